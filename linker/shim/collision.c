/*
 * Sends tests of the stage's tiles to the index, and tests of props straight on to the game.
 */
#include <ultra64.h>
#include "constants.h"
#include "bss.h"
#include "types.h"
#include "pdrt_build.h"

_Static_assert(sizeof(((struct geotilei *)0)->vertices[0]) == 6, "pdrt expects a tile's vertex to be three s16s");

#define PARAMETERS u8 *start, u8 *end, struct coord *from, struct coord *to, struct coord *distance, \
	u16 flags, bool issight, bool checksheight, f32 top, f32 bottom
#define ARGUMENTS start, end, from, to, distance, flags, issight, checksheight, top, bottom

bool pdrt_game_cd_test_atobany_from_bytes(PARAMETERS);
bool pdrt_collision_test_room(PARAMETERS);

const _Bool pdrt_collision_tiles_are_constant = PDRT_COLLISION_HAS_TILE_INDEX;

bool pdrt_cd_test_atobany_from_bytes(PARAMETERS)
{
	/* A prop has one block or cylinder, or a lift's few tiles. */
	if (start < end && ((struct geo *)start)->type == GEOTYPE_TILE_I) {
		return pdrt_collision_test_room(ARGUMENTS);
	}

	return pdrt_game_cd_test_atobany_from_bytes(ARGUMENTS);
}
