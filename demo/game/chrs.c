/*
 * The guards, and the bodiless chrs that run the background lists.
 */
#include "bss.h"
#include "data.h"

enum { HITS_TO_KILL = 2, GUARD_SPACING = 180 };

/* Only the link with the runtime has these. `pdrt install` adds a call of the first to a user's game. */
s32 pdrt_ai_tick_background(void) __attribute__((weak));
void pdrt_ai_catch_up(s32 index, struct chrdata *copy) __attribute__((weak));

struct chrdata *g_BgChrs;
s32 g_NumBgChrs;

static struct chrdata guards[GUARD_COUNT];
static struct prop bodies[GUARD_COUNT];

static struct chrdata new_chr(s32 number, s32 list)
{
	return (struct chrdata){
		.chrnum = number,
		.magicanim = -1,
		.ailist = list_by_id(list),
		.actiontype = ACT_STAND,
		.aishotlist = -1,
		.chrseeshot = -1,
		.chrseedie = -1,
	};
}

void chrs_reset(void)
{
	for (s32 i = 0; i < GUARD_COUNT; i++) {
		bodies[i] = (struct prop){ .type = PROPTYPE_CHR, .x = (i + 1) * GUARD_SPACING };
		guards[i] = new_chr(i, i % 3 == 1 ? LIST_SENTRY : LIST_PATROL);
		guards[i].aishotlist = LIST_FLINCH;
		guards[i].prop = guards[i].model = &bodies[i];
	}

	g_NumBgChrs = g_StageSetup.backgroundcount;
	g_BgChrs = memp_alloc(g_NumBgChrs * sizeof *g_BgChrs, MEMPOOL_STAGE);
	for (s32 i = 0; i < g_NumBgChrs; i++) {
		g_BgChrs[i] = new_chr(FIRST_BACKGROUND_CHR + i, LIST_FIRST_BACKGROUND + i);
		g_BgChrs[i].actiontype = ACT_NULL;
	}
}

s32 chr_resolve_id(struct chrdata *from, s32 id)
{
	return id == CHR_SELF ? from->chrnum : id;
}

struct chrdata *chr_find_by_id(struct chrdata *from, s32 id)
{
	u32 number = chr_resolve_id(from, id);

	if (number < GUARD_COUNT) {
		return &guards[number];
	}
	if (number - FIRST_BACKGROUND_CHR < (u32)g_NumBgChrs) {
		return &g_BgChrs[number - FIRST_BACKGROUND_CHR];
	}
	return number == CHR_PLAYER ? &g_Vars.players[0]->chr : NULL;
}

/* The runtime hooks these to learn of spawns. The sample's chrs are there for the whole stage. */
void chr_register(s32 number, s32 index) {}
void chr_deregister(s32 number) {}
void chr_set_chrnum(struct chrdata *chr, s16 number) {}

/* The runtime calls these for commands that the sample doesn't have. */
bool chr_is_stopped(struct chrdata *chr) { __builtin_trap(); }
bool chr_check_can_see_target(struct chrdata *chr) { __builtin_trap(); }
bool chr_has_los_to_target(struct chrdata *chr) { __builtin_trap(); }
bool chr_detect_dangerous_object(struct chrdata *chr, u8 flags) { __builtin_trap(); }
struct weaponobj *weapon_find_landed(s32 weapon) { __builtin_trap(); }

/* Each room has one pad, with the room's number. */
s32 chr_get_pad_room(struct chrdata *from, s32 pad)
{
	return pad < g_Vars.roomcount ? pad : -1;
}

struct prop *chr_get_target_prop(struct chrdata *chr)
{
	return g_Vars.players[0]->chr.prop;
}

/* A ring with a pair for each tick: how far ahead the player is, and how far aside, which is never. */
void chr_add_target_to_bdlist(struct chrdata *chr)
{
	for (s32 i = 0; chr->prop && i < g_Vars.lvupdate60; i++) {
		chr->bdlist[chr->bdstart] = chr_get_target_prop(chr)->x - chr->prop->x;
		chr->bdstart = (chr->bdstart + 2) % LENGTH(chr->bdlist);
	}
}

static bool is_alive(const struct chrdata *chr)
{
	return chr->actiontype != ACT_DIE && chr->actiontype != ACT_DEAD;
}

void chr_start(struct chrdata *chr, s32 action, s32 ticks60)
{
	if (is_alive(chr)) {
		chr->actiontype = action;
		chr->action60 = ticks60;
	}
}

void chr_take_fire(struct chrdata *chr)
{
	if (!is_alive(chr) || random() % 2) {
		chr->chrflags |= CHRCFLAG_NEAR_MISS;
	} else if (++chr->numarghs < HITS_TO_KILL) {
		chr->chrflags |= CHRCFLAG_TRIGGERSHOTLIST;
	} else {
		s32 id = chr - guards;

		chr_start(chr, ACT_DIE, 30);
		guards[(id + 1) % GUARD_COUNT].chrseedie = id;
	}
}

void chrs_move(void)
{
	for (struct chrdata *chr = guards; chr < guards + GUARD_COUNT; chr++) {
		if (chr->actiontype == ACT_WALK) {
			chr->prop->x += 0.75f * chr->heading * g_Vars.lvupdate60;
		}
		chr->prop->rooms[0] = room_at(chr->prop->x);

		if (chr->action60 > 0 && (chr->action60 -= g_Vars.lvupdate60) <= 0) {
			chr->actiontype = is_alive(chr) ? ACT_STAND : ACT_DEAD;
		}
	}
}

void chra_tick(struct chrdata *chr)
{
	chr->soundtimer += g_Vars.lvupdate60;
	chr->talktimer += g_Vars.lvupdate60;
	if (chr->hidden & CHRHFLAG_TIMER_RUNNING) {
		chr->timer60 += g_Vars.lvupdate60;
	}
	chrai_execute(chr, PROPTYPE_CHR);
}

void chra_tick_bg(void)
{
	g_Vars.lvupdate240 = 4 * g_Vars.lvupdate60;
	for (s32 i = pdrt_ai_tick_background ? pdrt_ai_tick_background() : 0; i < g_NumBgChrs; i++) {
		chra_tick(&g_BgChrs[i]);
	}
}

void game_run_scripts(void)
{
	chra_tick_bg();
	for (s32 i = 0; i < GUARD_COUNT; i++) {
		chra_tick(&guards[i]);
	}
}

static s32 id_of_list(const u8 *list)
{
	const struct ailist *tables[] = { g_GlobalAilists, g_StageSetup.ailists };

	for (u32 i = 0; i < LENGTH(tables); i++) {
		for (const struct ailist *entry = tables[i]; entry->list; entry++) {
			if (entry->list == list) {
				return entry->id;
			}
		}
	}
	return 0;
}

static void hash_chr(struct hasher *hasher, const struct chrdata *chr)
{
	const u32 state[] = {
		id_of_list(chr->ailist), chr->aioffset, chr->bdstart, chr->bdlist[0], chr->timer60, chr->hidden, chr->chrflags,
		chr->flags, chr->flags2, chr->random, chr->alertness, chr->actiontype, chr->action60,
		chr->soundtimer, chr->talktimer, chr->chrseedie, chr->numarghs, chr->prop ? (s32)(chr->prop->x * 4) : 0,
	};

	for (u32 i = 0; i < LENGTH(state); i++) {
		host_hash(hasher, state[i]);
	}
}

void chrs_hash(struct hasher *hasher)
{
	for (s32 i = 0; i < g_NumBgChrs; i++) {
		struct chrdata copy = g_BgChrs[i];

		if (pdrt_ai_catch_up) {
			pdrt_ai_catch_up(i, &copy);
		}
		hash_chr(hasher, &copy);
	}
	for (s32 i = 0; i < GUARD_COUNT; i++) {
		hash_chr(hasher, &guards[i]);
	}
}
