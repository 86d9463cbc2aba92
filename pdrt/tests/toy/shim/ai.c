#include "pdrt_build.h"
#include "types.h"

#define DEFINE_PATH(name, id) int toy_path_##name = id;
PDRT_AI_PATHS(DEFINE_PATH)

_Static_assert(sizeof(((struct guard *)0)->mood) == 2, "pdrt expects guard.mood to be i16");

int pdrt_guard_think(struct guard *guard)
{
	return ALERT + guard->mood;
}
