/*
 * What gcc calls to clear and copy structs. The Rust objects keep their own private.
 */
#include <ultra64.h>

void *memset(void *to, int value, size_t size)
{
	while (size--) {
		((u8 *)to)[size] = value;
	}
	return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
	while (size--) {
		((u8 *)to)[size] = ((const u8 *)from)[size];
	}
	return to;
}
