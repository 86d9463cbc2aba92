/*
 * What the core's hooks call in the runtime's objects.
 */
#ifndef PDRT_STAGE_H
#define PDRT_STAGE_H

#include <ultra64.h>

void pdrt_arena_begin(u32 reserve);
void pdrt_arena_end(void);
_Bool pdrt_arena_start_lending(u16 rooms);
void pdrt_arena_withhold(u32 wish);
void pdrt_arena_end_frame(u32 unfinished_tasks);
u32 pdrt_arena_apparent_free(u32 free);
void *pdrt_arena_give_back_low(u32 size);
void *pdrt_arena_give_back_high(u32 size);
_Bool pdrt_arena_resize_given(void *block, u32 size);

void pdrt_ai_stage_begin(void);
void pdrt_ai_stage_end(void);
void pdrt_collision_stage_begin(void);
void pdrt_collision_stage_end(void);
void pdrt_rooms_stage_begin(void);
void pdrt_rooms_end_frame(void);
void pdrt_rooms_stage_end(void);
void pdrt_weapons_stage_begin(void);
void pdrt_weapons_stage_end(void);

#endif
