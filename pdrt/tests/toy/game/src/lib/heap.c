#include "types.h"

int g_Taken;

int heap_take(int bytes)
{
	return g_Taken += bytes * sizeof(struct guard);
}
