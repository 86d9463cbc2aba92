/*
 * The scripts. Between them they have the quirks that the runtime must keep.
 */
#include "constants.h"
#include "data.h"
#include "game/chraicommands.h"

#define B2(n) (u8)((n) >> 8), (u8)(n)
#define B3(n) (u8)((n) >> 16), B2(n)
#define B4(n) (u8)((n) >> 24), B3(n)
#define AI(name, ...) B2(OP_ai_##name), ##__VA_ARGS__
#define CMD(name, ...) B2(OP_cmd_##name), ##__VA_ARGS__
#define AT(name) AI(label, name)

enum { LOOP = 1, NEXT, WARY, ALERT, DOWN, DONE, NOWHERE };
enum { BELOW, ABOVE };
enum { BANK_0, BANK_1 };
enum { GOING_WEST = 1 << 20, VETERAN = 1 << 3 };
enum { INTRUDER = 1, LOCKDOWN = 2, POWER_CUT = 4 };

/* Walks to and fro. NEXT is repeated, and each branch means the nearest one below it. */
static const u8 patrol[] = {
	AI(restart_timer),
	AI(if_has_flag, B4(GOING_WEST), true, BANK_0, NEXT),
	AI(set_flag, B4(GOING_WEST), BANK_0),
	CMD(walk, (u8)-1),
	AI(go_to_next, LOOP),
	AT(NEXT),
	AI(unset_flag, B4(GOING_WEST), BANK_0),
	CMD(walk, 1),

	AT(LOOP),
	AI(yield),
	AI(if_chr_dead, CHR_SELF, DOWN),
	AI(if_saw_death, 0, ALERT),
	AI(if_near_miss, WARY),
	AI(if_alarm_active, WARY),
	CMD(if_player_within, 90, WARY),
	AI(random),
	AI(if_random_less_than, 250, NEXT),
	AI(print, 'y', 'a', 'w', 'n', 0),
	CMD(animate, 20),
	AT(NEXT),
	/* A missing label leads to the list's start, which turns the guard round. */
	AI(if_timer_greater_than, B3(60), NOWHERE),
	AI(go_to_first, LOOP),

	AT(WARY),
	CMD(add_alertness, 3),
	AI(if_alertness, 20, ABOVE, ALERT),
	AI(go_to_first, LOOP),

	AT(ALERT),
	CMD(set_stage_flags, INTRUDER),
	CMD(switch_list, LIST_FIGHT),

	AT(DOWN),
	CMD(end),
};

static const u8 fight[] = {
	AI(restart_timer),
	AT(LOOP),
	AI(yield),
	AI(if_chr_dead, CHR_SELF, DOWN),
	AI(if_idle, NEXT),
	AI(if_timer_less_than, B3(15), NEXT),
	CMD(if_player_within, 150, ALERT),
	AI(if_timer_greater_than, B3(120), DONE),
	AT(NEXT),
	AI(go_to_first, LOOP),

	AT(ALERT),
	CMD(fire),
	AI(if_has_flag, B4(VETERAN), true, BANK_1, NEXT),
	AI(if_difficulty_less_than, 2, WARY),
	AI(set_flag, B4(VETERAN), BANK_1),
	AT(WARY),
	CMD(animate, 25),
	AT(NEXT),
	AI(restart_timer),
	AI(go_to_first, LOOP),

	AT(DONE),
	CMD(switch_list, LIST_PATROL),

	AT(DOWN),
	CMD(end),
};

/* The game starts this when a guard is hit. */
static const u8 flinch[] = {
	CMD(animate, 10),
	AT(LOOP),
	AI(yield),
	AI(if_idle, NEXT),
	CMD(switch_list, LIST_FIGHT),
	AT(NEXT),
	AI(go_to_first, LOOP),
	CMD(end),
};

static const u8 sentry[] = {
	AT(LOOP),
	AI(yield),
	AI(if_stage_flag_eq, B4(LOCKDOWN), false, NEXT),
	CMD(switch_list, LIST_PATROL),
	AT(NEXT),
	AI(go_to_first, LOOP),
	CMD(end),
};

/* Sounds the alarm on tick 180 of the intrusion, not 181: see timer_seconds. */
static const u8 security[] = {
	AT(LOOP),
	AI(yield),
	AI(if_stage_flag_eq, B4(INTRUDER), true, NEXT),
	AI(go_to_first, LOOP),
	AT(NEXT),
	AI(restart_timer),
	AT(WARY),
	AI(yield),
	AI(if_timer_greater_than, B3(180), NEXT),
	AI(go_to_first, WARY),
	AT(NEXT),
	CMD(sound_alarm, 45),
	CMD(set_stage_flags, LOCKDOWN),
	AI(go_to_first, LOOP),
	CMD(end),
};

/* Puts the first guard back on its feet a while after it falls. */
static const u8 medic[] = {
	AT(LOOP),
	AI(restart_timer),
	AT(WARY),
	AI(yield),
	AI(if_chr_death_animation_finished, 0, NEXT),
	AI(go_to_first, LOOP),
	AT(NEXT),
	AI(if_timer_less_than, B3(30), NEXT),
	CMD(revive, 0),
	AT(NEXT),
	AI(go_to_first, WARY),
	CMD(end),
};

static const u8 cut_the_power[] = {
	AT(LOOP),
	AI(yield),
	AI(if_object_healthy, 0, NEXT),
	AI(if_object_healthy, 1, NEXT),
	CMD(set_stage_flags, POWER_CUT),
	CMD(complete_objective, 1),
	/* There is no list 0, and a null list stops the run without saving, so yield first. */
	AI(yield),
	CMD(switch_list, 0),
	AT(NEXT),
	AI(go_to_first, LOOP),
	CMD(end),
};

static const u8 reach_the_vault[] = {
	AT(LOOP),
	AI(yield),
	AI(if_stage_flag_eq, B4(POWER_CUT), false, NEXT),
	AI(if_chr_has_hidden_flag, 2, B4(CHRHFLAG_HAS_FIRED), WARY),
	AI(go_to_first, LOOP),
	AT(WARY),
	AI(if_chr_in_room, CHR_PLAYER, 0, B2(11), DONE),
	AT(NEXT),
	AI(go_to_first, LOOP),
	AT(DONE),
	CMD(complete_objective, 2),
	AT(DOWN),
	AI(yield),
	AI(go_to_first, DOWN),
	CMD(end),
};

const struct ailist g_GlobalAilists[] = {
	{ LIST_PATROL, patrol },
	{ LIST_FIGHT, fight },
	{ LIST_FLINCH, flinch },
	{ 0, NULL },
};

static const struct ailist stage_lists[] = {
	{ LIST_SENTRY, sentry },
	{ LIST_FIRST_BACKGROUND, security },
	{ LIST_FIRST_BACKGROUND + 1, medic },
	{ LIST_FIRST_BACKGROUND + 2, cut_the_power },
	{ LIST_FIRST_BACKGROUND + 3, reach_the_vault },
	{ 0, NULL },
};

const struct stagesetup g_StageSetup = { .backgroundcount = 4, .ailists = stage_lists };
