/*
 * Rooms lie in a row. The player's and its neighbours are on screen, and load when they come into view.
 */
#include "bss.h"

enum { BATCH_VERTICES = 16, FIRST_LOAD_SLACK = 512, MAX_AGE = 1000 };
/* A file starts with the header and the block that the runtime checks. The loader writes over them. */
enum { BG_SEGMENT = 0x0f000000, PREAMBLE_BYTES = 48, LARGEST_PACKED_BYTES = 8192 };

struct room *g_Rooms;
struct bgroom *g_BgRooms = (struct bgroom[MAX_ROOMS + 1]){ 0 };
struct bgcmd *g_BgCommands;
/* The real game's rooms lie this much before their addresses. */
u32 var8007fc54;
/* The runtime preloads the rooms with props first. All zeros says that every room has some. */
s16 *g_RoomPropListChunkIndexes = (s16[MAX_ROOMS]){ 0 };
bool g_FogEnabled, g_EnvHasTransparency;

/* Stands for the picture: it depends on all that the rooms on screen hold. */
static u32 drawn;

void rooms_reset(void)
{
	g_Vars.roomcount = host_room_count();
	g_Rooms = memp_alloc(g_Vars.roomcount * sizeof *g_Rooms, MEMPOOL_STAGE);
	g_Rooms[0] = (struct room){ 0 };

	/* A room's first load asks for too much and shrinks it, which the cache has to mirror. */
	for (s32 i = 1; i < g_Vars.roomcount; i++) {
		g_Rooms[i] = (struct room){ .gfxdatalen = host_room_size(i) + FIRST_LOAD_SLACK };
	}
	for (s32 i = 1; i <= g_Vars.roomcount; i++) {
		g_BgRooms[i].unk00 = BG_SEGMENT + host_room_offset(i);
	}
}

RoomNum room_at(f32 x)
{
	s32 room = 1 + (s32)x / ROOM_WIDTH;

	return room < 1 ? 1 : room < g_Vars.roomcount ? room : g_Vars.roomcount - 1;
}

s32 bg_room_get_neighbours(s32 room, RoomNum *neighbours, s32 most)
{
	neighbours[0] = room - 1;
	neighbours[1] = room + 1;
	return room + 1 < g_Vars.roomcount ? 2 : 1;
}

void bg_unload_room(s32 number)
{
	struct room *room = &g_Rooms[number];

	mema_realloc(room->gfxdata, room->gfxdatalen, 0);
	if (room->vtxbatches) {
		mema_realloc(room->vtxbatches, room->numvtxbatches * sizeof(struct batch), 0);
	}
	room->gfxdata = NULL;
	room->vtxbatches = NULL;
	room->loaded240 = 0;
}

/* Unloads the rooms that have been off screen longest, until mema has `size` in one piece. */
void bg_garbage_collect_rooms(u32 size, bool desperate)
{
	while (mema_longest_free() < size) {
		s32 oldest = 0;

		for (s32 i = 1; i < g_Vars.roomcount; i++) {
			if (!(g_Rooms[i].flags & ROOMFLAG_ON_SCREEN) && g_Rooms[i].loaded240 > g_Rooms[oldest].loaded240) {
				oldest = i;
			}
		}
		if (oldest == 0) {
			return;
		}
		bg_unload_room(oldest);
	}
}

static void register_water(s32 number, const struct roomfile *file)
{
	dyntex_set_current_room(number);
	if (file->watercount && dyntex_has_room()) {
		dyntex_set_current_type(file->waterspeed);
	}
	for (u32 i = 0; i < file->watercount; i++) {
		dyntex_add_vertex(i * sizeof(struct vertex));
	}
	dyntex_set_current_room(-1);
}

static void make_batches(struct room *room, const struct roomfile *file)
{
	s32 count = file->vertexcount / BATCH_VERTICES;

	room->vtxbatches = mema_alloc(count * sizeof(struct batch));
	if (!room->vtxbatches) {
		return;
	}
	room->numvtxbatches = count;
	for (s32 i = 0; i < count * BATCH_VERTICES; i++) {
		struct batch *batch = &room->vtxbatches[i / BATCH_VERTICES];
		bool is_first = i % BATCH_VERTICES == 0;
		s16 y = file->vertices[i].y;

		batch->low = is_first || y < batch->low ? y : batch->low;
		batch->high = is_first || y > batch->high ? y : batch->high;
	}
}

void bg_load_room(s32 number)
{
	struct room *room = &g_Rooms[number];

	bg_garbage_collect_rooms(room->gfxdatalen, false);
	struct roomgfxdata *gfx = mema_alloc(room->gfxdatalen);
	if (!gfx) {
		return;
	}

	static u8 packed[LARGEST_PACKED_BYTES] __attribute__((aligned(16)));
	u32 length = g_BgRooms[number + 1].unk00 - g_BgRooms[number].unk00;
	bg_load_file(packed, g_BgRooms[number].unk00 - BG_SEGMENT, length);

	struct roomfile *file = (struct roomfile *)((u8 *)gfx + PREAMBLE_BYTES);
	s32 size = bg_inflate(packed, (u8 *)gfx, length);
	if (size != room->gfxdatalen) {
		mema_realloc(gfx, room->gfxdatalen, size);
	}

	tex_load_from_texture_num(file->texture, NULL);
	*gfx = (struct roomgfxdata){
		.file = file,
		.vertices = file->vertices,
		.colours = (u32 *)(file->vertices + file->vertexcount),
		.texture = tex_find_in_pool(file->texture, NULL),
	};
	register_water(number, file);
	make_batches(room, file);

	room->gfxdata = gfx;
	room->gfxdatalen = size;
	room->colours = NULL;
	room->flags |= ROOMFLAG_LIGHTS_DIRTY | ROOMFLAG_BRIGHTNESS_DIRTY_PERM;
	room->loaded240 = 1;
}

void game_load_rooms(void)
{
	s32 here = g_Vars.players[0]->chr.prop->rooms[0];

	for (s32 i = 1; i < g_Vars.roomcount; i++) {
		struct room *room = &g_Rooms[i];

		if (i >= here - 1 && i <= here + 1) {
			room->flags |= ROOMFLAG_ON_SCREEN;
			room->loaded240 = room->loaded240 != 0;
		} else {
			room->flags &= ~ROOMFLAG_ON_SCREEN;
			room->loaded240 += room->loaded240 && room->loaded240 < MAX_AGE;
		}
	}
	for (s32 i = 1; i < g_Vars.roomcount; i++) {
		if (g_Rooms[i].flags & ROOMFLAG_ON_SCREEN && !g_Rooms[i].loaded240) {
			bg_load_room(i);
		}
	}
}

static void plot(u32 value)
{
	drawn = drawn * 33 + value;
}

static void draw_room(RoomNum number, struct room *room)
{
	struct roomgfxdata *gfx = room->gfxdata;

	plot(room->flags);
	if (room->flags & ROOMFLAG_LIGHTS_DIRTY) {
		room->flags &= ~(ROOMFLAG_LIGHTS_DIRTY | ROOMFLAG_BRIGHTNESS_DIRTY_PERM);
		room->colours = gfx->colours;
	}
	water_scroll(number, gfx->vertices);

	for (u32 i = 0; i < gfx->file->vertexcount; i++) {
		struct vertex *vertex = &gfx->vertices[i];

		plot(vertex->x + 3 * vertex->y + 5 * vertex->z + vertex->scroll + gfx->texture[(u8)i] + room->colours[i]);
	}
	for (s32 i = 0; room->vtxbatches && i < room->numvtxbatches; i++) {
		plot(room->vtxbatches[i].high - 2 * room->vtxbatches[i].low);
	}
}

void game_draw(void)
{
	drawn = 0;
	for (s32 i = 1; i < g_Vars.roomcount; i++) {
		if (g_Rooms[i].flags & ROOMFLAG_ON_SCREEN && g_Rooms[i].loaded240) {
			draw_room(i, &g_Rooms[i]);
		}
	}
	main_tick();
}

void game_hash_rooms(struct hasher *hasher)
{
	host_hash(hasher, drawn);
	host_hash(hasher, mema_longest_free());
	for (struct room *room = g_Rooms + 1; room < g_Rooms + g_Vars.roomcount; room++) {
		host_hash(hasher, room->flags << 16 | room->loaded240);
		host_hash(hasher, room->numvtxbatches << 16 | room->gfxdatalen);
	}
}
