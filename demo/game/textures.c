/*
 * Textures, which stay for the stage once loaded, and water, which rewrites its room's vertices.
 */
#include "bss.h"

enum { TEXTURE_COUNT = 8, TEXTURE_BYTES = 256, MAX_WATER_VERTICES = 32 };

static u8 *textures[TEXTURE_COUNT];

static struct water {
	s16 speed;
	u16 count;
	u16 offsets[MAX_WATER_VERTICES];
} waters[MAX_ROOMS], *current;

void textures_reset(void)
{
	for (u32 i = 0; i < TEXTURE_COUNT; i++) {
		textures[i] = NULL;
	}
}

/* There is only one pool. */
const u8 *tex_find_in_pool(u32 number, void *pool)
{
	return textures[number];
}

void tex_load_from_texture_num(u32 number, void *pool)
{
	if (!textures[number]) {
		textures[number] = memp_alloc(TEXTURE_BYTES, MEMPOOL_STAGE);
		for (u32 i = 0; i < TEXTURE_BYTES; i++) {
			textures[number][i] = i * (2 * number + 1);
		}
	}
}

/* Starts the room's water afresh. Room -1 is none. */
void dyntex_set_current_room(s16 room)
{
	current = room < 0 ? NULL : &waters[room];
	if (current) {
		current->count = 0;
	}
}

bool dyntex_has_room(void)
{
	return current != NULL;
}

void dyntex_set_current_type(s16 speed)
{
	current->speed = speed;
}

/* `offset` counts bytes from the room's first vertex. */
void dyntex_add_vertex(u32 offset)
{
	if (current->count < MAX_WATER_VERTICES) {
		current->offsets[current->count++] = offset;
	}
}

void water_scroll(RoomNum room, struct vertex *vertices)
{
	for (u32 i = 0; i < waters[room].count; i++) {
		vertices[waters[room].offsets[i] / sizeof *vertices].scroll += waters[room].speed;
	}
}
