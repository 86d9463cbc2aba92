/*
 * The variables and functions that the sample game's files share.
 */
#pragma once

#include "constants.h"
#include "host.h"
#include "types.h"

/* main.c */
extern struct g_vars g_Vars;
extern s32 g_StageNum, g_Difficulty, g_AlarmTimer;
extern u32 g_StageFlags;
extern struct defaultobj g_Objects[OBJECT_COUNT];
u32 random(void);
void main_tick(void);
struct defaultobj *obj_find_by_tag_id(s32 tag);

/* chrs.c */
void chrs_reset(void);
void chrs_move(void);
void chrs_hash(struct hasher *hasher);
void chr_start(struct chrdata *chr, s32 action, s32 ticks60);
void chr_take_fire(struct chrdata *chr);
void chr_add_target_to_bdlist(struct chrdata *chr);
s32 chr_resolve_id(struct chrdata *from, s32 id);
struct chrdata *chr_find_by_id(struct chrdata *from, s32 id);
s32 chr_get_pad_room(struct chrdata *from, s32 pad);

/* interpreter.c */
void chrai_execute(void *entity, s32 proptype);
u32 chrai_get_command_length(const u8 *list, u32 offset);
u32 chrai_go_to_label(const u8 *list, u32 offset, u8 label);
const u8 *list_by_id(s32 id);

/* cartridge.c */
void bg_load_file(void *to, u32 offset, u32 length);
u32 bg_inflate(u8 *from, u8 *to, u32 length);

/* rooms.c */
void rooms_reset(void);
RoomNum room_at(f32 x);

/* textures.c */
void textures_reset(void);
const u8 *tex_find_in_pool(u32 number, void *pool);
void tex_load_from_texture_num(u32 number, void *pool);
void dyntex_set_current_room(s16 room);
bool dyntex_has_room(void);
void dyntex_set_current_type(s16 speed);
void dyntex_add_vertex(u32 offset);
void water_scroll(RoomNum room, struct vertex *vertices);

/* heaps.c */
void memp_reset_pool(u8 pool);
void *memp_alloc(u32 size, u8 pool);
void *memp_alloc_from_right(u32 size, u8 pool);
void mema_reset(void);
void *mema_alloc(u32 size);
bool mema_realloc(void *block, u32 size, u32 newsize);
u32 mema_longest_free(void);
