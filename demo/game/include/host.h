/*
 * Where the game meets the Rust crate around it.
 */
#pragma once

#include <ultra64.h>

struct hasher;

/* The main loop calls these: the first for each stage, and the rest, in order, for each frame. */
void game_load_stage(u32 stage);
void game_move(u32 frame);
void game_run_scripts(void);
void game_load_rooms(void);
void game_draw(void);
/* No address may be hashed, since the two links differ in them. */
void game_hash_scripts(struct hasher *hasher);
void game_hash_rooms(struct hasher *hasher);
u32 game_fallbacks(void);

void host_hash(struct hasher *hasher, u32 word);
void host_log_objective(u8 objective);
u32 host_room_count(void);
u32 host_room_size(u32 room);
u32 host_stage_rom_offset(void);
/* From the start of the stage's file. The room after the last is at its end. */
u32 host_room_offset(u32 room);
/* Waits for the cartridge to fill whole cache lines. */
void host_read(u32 rom, void *to, u32 length);
/* Returns the unpacked size. */
u32 host_inflate(const u8 *from, u32 length, u8 *to);
