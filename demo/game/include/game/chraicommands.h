/*
 * The commands: handler, opcode and length. A handler returns true to stop the script for this frame.
 *
 * An ai_ command has the name, opcode and meaning of one that the runtime replaces. A cmd_ command is
 * the sample game's own, so the runtime has to call its handler. A branch's label is its last byte.
 */
#pragma once

#include <ultra64.h>

#define COMMANDS(X) \
	X(ai_go_to_next, 0x00, 3) \
	X(ai_go_to_first, 0x01, 3) \
	X(ai_label, 0x02, 3) \
	X(ai_yield, 0x03, 2) \
	X(cmd_end, 0x04, 2) \
	X(ai_if_idle, 0x0c, 3) \
	X(cmd_switch_list, 0x10, 3) \
	X(cmd_walk, 0x11, 3) \
	X(cmd_animate, 0x12, 3) \
	X(cmd_fire, 0x13, 2) \
	X(cmd_if_player_within, 0x14, 4) \
	X(cmd_add_alertness, 0x15, 3) \
	X(cmd_sound_alarm, 0x16, 3) \
	X(cmd_set_stage_flags, 0x17, 3) \
	X(cmd_complete_objective, 0x18, 3) \
	X(cmd_revive, 0x19, 3) \
	X(ai_if_chr_dead, 0x33, 4) \
	X(ai_if_chr_death_animation_finished, 0x34, 4) \
	X(ai_random, 0x36, 2) \
	X(ai_if_random_less_than, 0x37, 4) \
	X(ai_if_alarm_active, 0x3a, 3) \
	X(ai_if_saw_death, 0x3e, 4) \
	X(ai_if_near_miss, 0x4b, 3) \
	X(ai_if_chr_in_room, 0x5b, 7) \
	X(ai_if_object_healthy, 0x62, 4) \
	X(ai_if_difficulty_less_than, 0x77, 4) \
	X(ai_if_alertness, 0x8e, 5) \
	X(ai_set_flag, 0x9b, 7) \
	X(ai_unset_flag, 0x9c, 7) \
	X(ai_if_has_flag, 0x9d, 9) \
	X(ai_if_stage_flag_eq, 0xa3, 8) \
	X(ai_print, 0xb5, 0) /* ends at a zero */ \
	X(ai_restart_timer, 0xb6, 2) \
	X(ai_if_timer_less_than, 0xbc, 6) \
	X(ai_if_timer_greater_than, 0xbd, 6) \
	X(ai_if_chr_has_hidden_flag, 0x11d, 8)

#define DECLARE(handler, opcode, length) bool handler(void); enum { OP_##handler = opcode };
COMMANDS(DECLARE)
#undef DECLARE
