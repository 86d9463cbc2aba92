/*
 * What the probe's shims share with each other and with its Rust half.
 *
 * pdrt_probe_f takes the place of the game's f, and pdrt_next_f is the f that
 * the build would otherwise have. pdrt_driver_* is in Rust, which calls back to
 * pdrt_world_*. The structs mirror the probe crate's, which documents them.
 */
#ifndef PDRT_PROBE_H
#define PDRT_PROBE_H

#include <ultra64.h>
#include "constants.h"
#include "bss.h"
#include "data.h"
#include "types.h"
#include "pdrt_build.h"

/* The game compiles without -fzero-initialized-in-bss, so statics here have no "= 0". */

#define PROBE_TICKS60_PER_FRAME 2

enum probe_mode { PROBE_SOLO, PROBE_COOP, PROBE_COUNTEROP, PROBE_COMBAT_SIMULATOR };
enum probe_flag { PROBE_GAMEPLAY = 1, PROBE_ATTACKED = 2, PROBE_SHOOTING = 4, PROBE_STAGE_OVER = 8, PROBE_CUT = 16 };
enum probe_kind { PROBE_U8, PROBE_I8, PROBE_U16, PROBE_I16, PROBE_U32, PROBE_I32, PROBE_F32 };

struct probe_params {
	u32 stage, difficulty, mode, players, bots, frames, seed;
	u32 cache_limit, wide_state, opcode_slots, dump_frame;
};

struct probe_loads {
	u32 count, time;
};

struct probe_frame {
	u32 flags, digest, tick_time, script_time, query_time;
	struct probe_loads rooms, guns, other, after_task;
};

/* The first words of the summary. */
struct probe_summary {
	u32 stage_load_time, heap_bytes, free_heap_bytes, fallbacks, kills, commands, sounds, garbage_textures;
};

struct probe_fault {
	u32 hung, thread, cause, bad_address, pc, ra, sp, query_ra;
};

struct probe_point {
	s32 x, y, z;
};

struct probe_body {
	struct probe_point feet, eyes;
	u32 arsenal;
	s16 yaw, pitch, room;
	u8 weapon;
};

struct probe_prop {
	struct probe_point position;
	u16 id;
	s16 room;
};

struct probe_surroundings {
	struct probe_prop *enemies;
	u32 enemy_count;
	struct probe_prop *doors;
	u32 door_count;
};

struct probe_orders {
	struct probe_point stride;
	s16 yaw, pitch;
	u8 trigger, shooting;
};

struct probe_field {
	const char *name;
	u16 offset;
	u8 kind, count;
};

void pdrt_driver_boot(struct probe_params *params);
void pdrt_driver_end_frame(const struct probe_frame *frame);
void pdrt_driver_fault(const struct probe_fault *fault);
void pdrt_driver_add_waypoint(s32 room, const struct probe_point *floor, const u16 *links, u32 count);
void pdrt_driver_steer(u32 player, const struct probe_body *body,
		const struct probe_surroundings *surroundings, struct probe_orders *orders);
void pdrt_driver_entity(const char *name, u32 id);
void pdrt_driver_value(const char *name, u32 kind, u32 bits);
void pdrt_driver_fields(const void *base, const struct probe_field *fields, u32 count);
s32 pdrt_driver_start_effect(u32 sound);
void pdrt_driver_start_speech(u32 sound);
void pdrt_driver_stop_voice(u32 voice);
u32 pdrt_driver_tick_voices(u32 ticks60);

/* probe_run.c */
extern struct probe_params pdrt_run_params;
extern struct probe_summary pdrt_run_summary;

/* probe_caches.c */
extern u32 pdrt_caches_room_digest;
void pdrt_caches_digest_room(s32 room);
bool pdrt_caches_camera_has_cut(void);

/* probe_devices.c */
void pdrt_devices_attach_controllers(void);
void pdrt_devices_hold_buttons(s32 pad, u16 buttons);

/* probe_player.c */
void pdrt_players_survey_stage(void);
bool pdrt_players_have_control(void);
u32 pdrt_players_steer(void);

/* probe_sound.c */
void pdrt_sounds_tick(void);

/* probe_state.c */
void pdrt_state_read(void);

/* probe_timers.c */
void pdrt_timers_begin_frame(void);
void pdrt_timers_start_task(void);
void pdrt_timers_end_frame(struct probe_frame *frame);
u32 pdrt_timers_query_ra(void);

/* probe_watchdog.c */
void pdrt_watchdog_start(void);
void pdrt_watchdog_feed(void);

static inline u32 probe_now(void)
{
	u32 count;

	__asm__ volatile("mfc0 %0, $9" : "=r"(count) : : "memory");
	return count;
}

#endif
