/*
 * Two heaps. Memp hands out the stage's memory from either end of two banks, and takes it all back at
 * once. Mema is a small part of that, for rooms, which come and go.
 */
#include "bss.h"

enum { ONBOARD_BYTES = 48 << 10, EXPANSION_BYTES = 576 << 10, CELL_BYTES = 256, CELLS = 128 };

static u8 memory[ONBOARD_BYTES + EXPANSION_BYTES] __attribute__((aligned(16)));

static struct bank {
	u8 *low, *high, *newest;
} banks[MEMBANK_COUNT];

static u8 *cells;
static u8 is_taken[CELLS];

static u32 in_lines(u32 size)
{
	return (size + 15) & ~15;
}

void memp_reset_pool(u8 pool)
{
	/* Whatever still uses the last stage's memory now reads nonsense. */
	for (u32 *word = (u32 *)memory; word < (u32 *)(memory + sizeof memory); word++) {
		*word = 0xdeadbeef;
	}
	banks[MEMBANK_ONBOARD] = (struct bank){ memory, memory + ONBOARD_BYTES };
	banks[MEMBANK_EXPANSION] = (struct bank){ memory + ONBOARD_BYTES, memory + sizeof memory };
}

u32 memp_get_pool_free(u8 pool, u32 bank)
{
	return banks[bank].high - banks[bank].low;
}

static struct bank *bank_for(u32 size)
{
	for (s32 i = MEMBANK_ONBOARD; i >= MEMBANK_EXPANSION; i--) {
		if (size <= (u32)(banks[i].high - banks[i].low)) {
			return &banks[i];
		}
	}
	return NULL;
}

void *memp_alloc(u32 size, u8 pool)
{
	struct bank *bank = bank_for(in_lines(size));

	if (!bank) {
		return NULL;
	}
	bank->newest = bank->low;
	bank->low += in_lines(size);
	return bank->newest;
}

void *memp_alloc_from_right(u32 size, u8 pool)
{
	struct bank *bank = bank_for(in_lines(size));

	return bank ? bank->high -= in_lines(size) : NULL;
}

/* Only a bank's newest block can be resized. */
s32 memp_realloc(void *block, s32 size, u8 pool)
{
	for (struct bank *bank = banks; bank < banks + MEMBANK_COUNT; bank++) {
		if (block == bank->newest && bank->newest + in_lines(size) <= bank->high) {
			bank->low = bank->newest + in_lines(size);
			return true;
		}
	}
	return false;
}

static u32 in_cells(u32 size)
{
	return (size + CELL_BYTES - 1) / CELL_BYTES;
}

static void mark(u32 first, u32 end, bool taken)
{
	while (first < end) {
		is_taken[first++] = taken;
	}
}

void mema_reset(void)
{
	cells = memp_alloc(CELLS * CELL_BYTES, MEMPOOL_STAGE);
	mark(0, CELLS, false);
}

void *mema_alloc(u32 size)
{
	for (u32 end = 1, run = 0; end <= CELLS; end++) {
		run = is_taken[end - 1] ? 0 : run + 1;
		if (run == in_cells(size)) {
			mark(end - run, end, true);
			return cells + (end - run) * CELL_BYTES;
		}
	}
	return NULL;
}

/* Shrinks a block, to nothing if need be. */
bool mema_realloc(void *block, u32 size, u32 newsize)
{
	u32 first = ((u8 *)block - cells) / CELL_BYTES;

	if (first >= CELLS) {
		/* A cached room must have been given its own block back by now. */
		__builtin_trap();
	}
	mark(first + in_cells(newsize), first + in_cells(size), false);
	return newsize <= size;
}

u32 mema_longest_free(void)
{
	u32 longest = 0;

	for (u32 i = 0, run = 0; i < CELLS; i++) {
		run = is_taken[i] ? 0 : run + 1;
		longest = run > longest ? run : longest;
	}
	return longest * CELL_BYTES;
}
