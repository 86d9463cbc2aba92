/*
 * What the AI module can't reach from Rust: bit fields, macros, and this tree's table of handlers.
 */
#include <ultra64.h>
#include "constants.h"
#include "game/chraicommands.h"
#include "bss.h"
#include "data.h"
#include "types.h"
#include "pdrt_build.h"

_Static_assert(sizeof(RoomNum) == 2, "pdrt expects room numbers to be 16 bits wide");
_Static_assert(sizeof(((struct chrdata *)0)->bdlist[0]) == 4, "pdrt expects chrdata.bdlist to hold s32s");

extern bool (*g_CommandPointers[])(void);

void pdrt_ai_forget_chrs(void);
void pdrt_game_chr_register(s32 chrnum, s32 index);
void pdrt_game_chr_deregister(s32 chrnum);
void pdrt_game_chr_set_chrnum(struct chrdata *chr, s16 chrnum);

const _Bool pdrt_ai_keeps_history = PDRT_AI_HAS_HISTORY;
const _Bool pdrt_ai_parks = PDRT_AI_HAS_PARKING;
const _Bool pdrt_ai_remembers_chrs = PDRT_AI_HAS_CHR_LOOKUP;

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

/* Whether the chr is awake for one run a frame, and its tick has nothing else left to do or undo. */
_Bool pdrt_ai_is_resting(struct chrdata *chr)
{
	return !chr->prop && !chr->model && !chr->aibot && chr->race == RACE_HUMAN
		&& chr->actiontype == ACT_NULL && chr->sleep == 0 && chr->alertness == 0
		&& !(chr->chrflags & CHRCFLAG_NEVERSLEEP)
		&& !(chr->hidden & CHRHFLAG_IS_HEARING_TARGET)
		&& !(chr->hidden2 & CHRH2FLAG_CONSIDERPROXIES)
		&& (chr->magicanim < 0 || PLAYERCOUNT() != 1);
}

void pdrt_chr_register(s32 chrnum, s32 index)
{
	pdrt_game_chr_register(chrnum, index);
	pdrt_ai_forget_chrs();
}

void pdrt_chr_deregister(s32 chrnum)
{
	pdrt_game_chr_deregister(chrnum);
	pdrt_ai_forget_chrs();
}

void pdrt_chr_set_chrnum(struct chrdata *chr, s16 chrnum)
{
	pdrt_game_chr_set_chrnum(chr, chrnum);
	pdrt_ai_forget_chrs();
}
