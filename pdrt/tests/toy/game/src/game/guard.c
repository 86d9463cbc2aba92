#include "types.h"

int guard_is_alive(struct guard *guard)
{
	return guard->health > 0;
}

int guard_think(struct guard *guard)
{
	return guard->mood + ALERT;
}

int (*g_Thinkers[])(struct guard *) = { guard_think, guard_is_alive };

int guard_tick(struct guard *guard)
{
	return guard_think(guard) + heap_take(dice_roll());
}
