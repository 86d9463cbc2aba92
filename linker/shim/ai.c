/*
 * What the AI module can't reach from Rust: bit fields, and this tree's table of handlers.
 */
#include <ultra64.h>
#include "constants.h"
#include "game/chraicommands.h"
#include "bss.h"
#include "data.h"
#include "types.h"
#include "pdrt_build.h"

_Static_assert(sizeof(RoomNum) == 2, "pdrt expects room numbers to be 16 bits wide");

extern bool (*g_CommandPointers[])(void);

/* Whether the build's check found this command unchanged, and it is still in its slot. */
_Bool pdrt_ai_is_stock(u32 opcode)
{
#define STOCK(handler, id) case id: return g_CommandPointers[id] == handler;
	switch (opcode) {
	PDRT_AI_PATHS(STOCK)
	}

	return 0;
}

_Bool pdrt_ai_noticed_darkness(struct chrdata *chr)
{
	return chr->darkroomthing;
}

_Bool pdrt_ai_has_eyespy(struct chrdata *chr)
{
	return g_Vars.players[chr->p1p2]->eyespy != NULL;
}
