/*
 * The core's hooks: where a stage begins and ends, where a frame ends, and where the game runs out of memory.
 */
#include <ultra64.h>
#include "constants.h"
#include "bss.h"
#include "types.h"
#include "pdrt_build.h"
#include "stage.h"

/* What the weapons leave of a tight budget, so that the rooms near the cameras can stream. */
#define STREAMING_BYTES (384 * 1024)

extern u32 g_MainNumGfxTasks;

void pdrt_game_main_tick(void);
void pdrt_game_vi_reset(s32 stagenum);
void pdrt_game_memp_reset_pool(u8 pool);
void *pdrt_game_memp_alloc(u32 size, u8 pool);
void *pdrt_game_memp_alloc_from_right(u32 size, u8 pool);
s32 pdrt_game_memp_realloc(void *block, s32 size, u8 pool);
u32 pdrt_game_memp_get_pool_free(u8 pool, u32 bank);

/*
 * The framebuffers are the last thing that a stage's load allocates, and by then nothing uses the
 * heap's free part as scratch. So what is free now is what the stage has left.
 */
void pdrt_vi_reset(s32 stagenum)
{
	pdrt_game_vi_reset(stagenum);
	pdrt_arena_begin(PDRT_RESERVE_KB * 1024);

#if PDRT_HAS_AI
	pdrt_ai_stage_begin();
#endif
#if PDRT_HAS_COLLISION
	if (stagenum < STAGE_TITLE) {
		pdrt_collision_stage_begin();
	}
#endif

#if PDRT_HAS_ROOMS || PDRT_HAS_WEAPONS
	/* The title, the credits and the boot menus keep the last stage's stale rooms and players. */
	if (stagenum < STAGE_TITLE && pdrt_arena_start_lending(g_Vars.roomcount)) {
#if PDRT_HAS_WEAPONS
		pdrt_arena_withhold(PDRT_HAS_ROOMS ? STREAMING_BYTES : 0);
		pdrt_weapons_stage_begin();
		pdrt_arena_withhold(0);
#endif
#if PDRT_HAS_ROOMS
		pdrt_rooms_stage_begin();
#endif
	}
#endif
}

/* Prefetch follows the frame's graphics task, so that it works while the RCP draws. */
void pdrt_main_tick(void)
{
	u32 before = g_MainNumGfxTasks;

	pdrt_game_main_tick();

	/* A tick may start no task. Counting one then is harmless only if none is running. */
	if (g_MainNumGfxTasks > before || g_MainNumGfxTasks == 0) {
		pdrt_arena_end_frame(g_MainNumGfxTasks);
#if PDRT_HAS_ROOMS
		pdrt_rooms_end_frame();
#endif
	}
}

void pdrt_memp_reset_pool(u8 pool)
{
	if (pool == MEMPOOL_STAGE) {
#if PDRT_HAS_AI
		pdrt_ai_stage_end();
#endif
#if PDRT_HAS_COLLISION
		pdrt_collision_stage_end();
#endif
#if PDRT_HAS_WEAPONS
		pdrt_weapons_stage_end();
#endif
#if PDRT_HAS_ROOMS
		pdrt_rooms_stage_end();
#endif
		pdrt_arena_end();
	}

	pdrt_game_memp_reset_pool(pool);
}

void *pdrt_memp_alloc(u32 size, u8 pool)
{
	void *block = pdrt_game_memp_alloc(size, pool);

	return block || pool != MEMPOOL_STAGE ? block : pdrt_arena_give_back_low(size);
}

void *pdrt_memp_alloc_from_right(u32 size, u8 pool)
{
	void *block = pdrt_game_memp_alloc_from_right(size, pool);

	return block || pool != MEMPOOL_STAGE ? block : pdrt_arena_give_back_high(size);
}

s32 pdrt_memp_realloc(void *block, s32 size, u8 pool)
{
	if (pool == MEMPOOL_STAGE && pdrt_arena_resize_given(block, size)) {
		return 1;
	}

	return pdrt_game_memp_realloc(block, size, pool);
}

u32 pdrt_memp_get_pool_free(u8 pool, u32 bank)
{
	u32 free = pdrt_game_memp_get_pool_free(pool, bank);

	return pool == MEMPOOL_STAGE && bank == MEMBANK_EXPANSION ? pdrt_arena_apparent_free(free) : free;
}
