/*
 * The sample game's own interpreter: it reads bytes, and scans for every label.
 */
#include "bss.h"
#include "data.h"
#include "game/chraicommands.h"

#define HANDLER(handler, opcode, length) [opcode] = handler,
#define BYTES(handler, opcode, length) [opcode] = length,

bool (*g_CommandPointers[])(void) = { COMMANDS(HANDLER) };
static const u8 lengths[] = { COMMANDS(BYTES) };

/* `pdrt install` adds such a line to a user's game. */
const u32 pdrt_ai_handler_count = LENGTH(g_CommandPointers);

static u32 opcode_at(const u8 *command)
{
	return command[0] << 8 | command[1];
}

u32 chrai_get_command_length(const u8 *list, u32 offset)
{
	const u8 *command = list + offset;
	u32 length = lengths[opcode_at(command)];

	if (opcode_at(command) == OP_ai_print) {
		for (length = 3; command[length - 1]; length++) {
		}
	}
	return length;
}

/* The first such label from `offset` on. A missing one means the list's start. */
u32 chrai_go_to_label(const u8 *list, u32 offset, u8 label)
{
	for (u32 at = offset; opcode_at(list + at) != OP_cmd_end; at += chrai_get_command_length(list, at)) {
		if (opcode_at(list + at) == OP_ai_label && list[at + 2] == label) {
			return at;
		}
	}
	return 0;
}

const u8 *list_by_id(s32 id)
{
	const struct ailist *entry = id < LIST_SENTRY ? g_GlobalAilists : g_StageSetup.ailists;

	while (entry->list && entry->id != id) {
		entry++;
	}
	return entry->list;
}

/* Only chrs have scripts here. */
void chrai_execute(void *entity, s32 proptype)
{
	struct chrdata *chr = entity;

	if (chr->chrflags & CHRCFLAG_TRIGGERSHOTLIST && chr->aishotlist >= 0) {
		chr->chrflags &= ~CHRCFLAG_TRIGGERSHOTLIST;
		chr->ailist = list_by_id(chr->aishotlist);
		chr->aioffset = 0;
	}
	g_Vars.chrdata = chr;
	g_Vars.ailist = chr->ailist;
	g_Vars.aioffset = chr->aioffset;

	if (chr->ailist) {
		chr_add_target_to_bdlist(chr);
	}
	while (g_Vars.ailist && !g_CommandPointers[opcode_at(g_Vars.ailist + g_Vars.aioffset)]()) {
	}
}
