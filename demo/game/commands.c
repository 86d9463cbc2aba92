/*
 * The handlers of the commands in game/chraicommands.h.
 */
#include "bss.h"
#include "game/chraicommands.h"

#define ME (g_Vars.chrdata)

/* The big-endian number in `width` bytes from byte `at` of the running command. */
static inline u32 operand(u32 at, u32 width)
{
	const u8 *bytes = g_Vars.ailist + g_Vars.aioffset + at;
	u32 value = 0;

	while (width--) {
		value = value << 8 | *bytes++;
	}
	return value;
}

static inline u8 byte(u32 at)
{
	return operand(at, 1);
}

/* Ends a command: on to the next one, or to its label. */
static bool jump_if(bool condition)
{
	u32 length = chrai_get_command_length(g_Vars.ailist, g_Vars.aioffset);

	g_Vars.aioffset = condition
		? chrai_go_to_label(g_Vars.ailist, g_Vars.aioffset, byte(length - 1))
		: g_Vars.aioffset + length;
	return false;
}

static bool next(void)
{
	return jump_if(false);
}

static struct chrdata *named_chr(void)
{
	return chr_find_by_id(ME, byte(2));
}

static u32 *flag_bank(u8 bank)
{
	return bank ? &ME->flags2 : &ME->flags;
}

/* The two sides round differently, so for an operand such as 180 equal ticks count as greater. */
static f32 timer_seconds(void)
{
	return ME->timer60 * (1 / 60.0f);
}

static f32 operand_seconds(void)
{
	return (s32)operand(2, 3) / 60.0f;
}

/* Flow */

bool ai_label(void) { return next(); }
bool ai_print(void) { return next(); }
bool ai_go_to_next(void) { return jump_if(true); }

/* The position isn't saved, so the next run starts again from the last yield. */
bool cmd_end(void) { return true; }

bool ai_go_to_first(void)
{
	g_Vars.aioffset = chrai_go_to_label(g_Vars.ailist, 0, byte(2));
	return false;
}

bool ai_yield(void)
{
	next();
	ME->ailist = g_Vars.ailist;
	ME->aioffset = g_Vars.aioffset;
	return true;
}

bool cmd_switch_list(void)
{
	g_Vars.ailist = list_by_id(byte(2));
	g_Vars.aioffset = 0;
	return false;
}

/* Tests */

bool ai_if_idle(void) { return jump_if(ME->actiontype == ACT_ANIM); }
bool ai_if_random_less_than(void) { return jump_if(ME->random < byte(2)); }
bool ai_if_alarm_active(void) { return jump_if(g_AlarmTimer > 0); }
bool ai_if_difficulty_less_than(void) { return jump_if(g_Difficulty < byte(2)); }
bool ai_if_alertness(void) { return jump_if(byte(3) ? ME->alertness > byte(2) : ME->alertness < byte(2)); }
bool ai_if_has_flag(void) { return jump_if(!!(*flag_bank(byte(7)) & operand(2, 4)) == byte(6)); }
bool ai_if_stage_flag_eq(void) { return jump_if(!!(g_StageFlags & operand(2, 4)) == byte(6)); }
bool ai_if_timer_less_than(void) { return jump_if(timer_seconds() < operand_seconds()); }
bool ai_if_timer_greater_than(void) { return jump_if(timer_seconds() > operand_seconds()); }
bool ai_if_object_healthy(void) { return jump_if(!(obj_find_by_tag_id(byte(2))->hidden2 & OBJH2FLAG_DESTROYED)); }
bool ai_if_chr_dead(void) { return jump_if(named_chr()->actiontype == ACT_DIE || named_chr()->actiontype == ACT_DEAD); }
bool ai_if_chr_death_animation_finished(void) { return jump_if(named_chr()->actiontype == ACT_DEAD); }
bool ai_if_chr_has_hidden_flag(void) { return jump_if((operand(3, 4) & ~named_chr()->hidden) == 0); }
bool ai_if_chr_in_room(void) { return jump_if(named_chr()->prop->rooms[0] == chr_get_pad_room(ME, operand(4, 2))); }

bool cmd_if_player_within(void)
{
	return jump_if(__builtin_fabsf(ME->prop->x - g_Vars.players[0]->chr.prop->x) < byte(2));
}

/* Tests that forget what they found */

bool ai_if_saw_death(void)
{
	bool saw = ME->chrseedie >= 0;

	ME->chrseedie = -1;
	return jump_if(saw);
}

bool ai_if_near_miss(void)
{
	bool missed = ME->chrflags & CHRCFLAG_NEAR_MISS;

	ME->chrflags &= ~CHRCFLAG_NEAR_MISS;
	return jump_if(missed);
}

/* Actions */

bool ai_random(void) { ME->random = random(); return next(); }
bool ai_set_flag(void) { *flag_bank(byte(6)) |= operand(2, 4); return next(); }
bool ai_unset_flag(void) { *flag_bank(byte(6)) &= ~operand(2, 4); return next(); }
bool ai_restart_timer(void) { ME->timer60 = 0; ME->hidden |= CHRHFLAG_TIMER_RUNNING; return next(); }
bool cmd_walk(void) { ME->heading = byte(2); chr_start(ME, ACT_WALK, 40); return next(); }
bool cmd_animate(void) { chr_start(ME, ACT_ANIM, byte(2)); return next(); }
bool cmd_fire(void) { ME->hidden |= CHRHFLAG_HAS_FIRED; g_Vars.players[0]->wounds++; return next(); }
bool cmd_add_alertness(void) { ME->alertness += byte(2); return next(); }
bool cmd_sound_alarm(void) { g_AlarmTimer = byte(2); return next(); }
bool cmd_set_stage_flags(void) { g_StageFlags |= byte(2); return next(); }
bool cmd_complete_objective(void) { host_log_objective(byte(2)); return next(); }
bool cmd_revive(void) { named_chr()->numarghs = 0; named_chr()->actiontype = ACT_STAND; return next(); }
