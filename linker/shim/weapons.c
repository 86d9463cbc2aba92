/*
 * The weapon cache's options, and what it needs of the player that has no offset or no fixed size.
 */
#include <ultra64.h>
#include "constants.h"
#include "bss.h"
#include "types.h"
#include "pdrt_build.h"

void pdrt_game_bgun_tick_load(void);
void pdrt_weapons_hurry(void);
void pdrt_weapons_tick(void);

/* The loader's state for a model that is being built for the cache. */
struct gunctrl pdrt_weapons_gunctrl;

void pdrt_weapons_swap_gunctrl(void)
{
	struct gunctrl players = g_Vars.currentplayer->gunctrl;

	g_Vars.currentplayer->gunctrl = pdrt_weapons_gunctrl;
	pdrt_weapons_gunctrl = players;
}

_Bool pdrt_weapons_swap_disguise(_Bool disguised)
{
	_Bool was = g_Vars.currentplayer->disguised;

	g_Vars.currentplayer->disguised = disguised;
	return was;
}

void pdrt_bgun_tick_load(void)
{
	pdrt_game_bgun_tick_load();

#if PDRT_QUICK_SWITCH
	if (g_Vars.lvupdate240 > 0) {
		pdrt_weapons_hurry();
	}
#endif

	pdrt_weapons_tick();
}
