/* What a cache could get wrong without changing gameplay, and the camera cuts that none can foresee. */
#include "probe.h"

/* Far more than a player or a cutscene's camera moves in a frame: five metres. */
#define CUT_DISTANCE 500.0f
/* Opaque and translucent, which no header names. */
#define ALL_LAYERS 3

Gfx *bg_get_next_gdl_in_layer(s32 room, Gfx *after, u32 layers);
void pdrt_next_tex_load(s32 *word, struct texpool *pool, bool unused);

u32 pdrt_caches_room_digest;
static struct coord cameras[MAX_PLAYERS];

/* Short of memory, the game points a texture at the start of its pool, where no texture's pixels are. */
void pdrt_probe_tex_load(s32 *word, struct texpool *pool, bool unused)
{
	s32 before = *word;

	pdrt_next_tex_load(word, pool, unused);

	if (*word != before && *word == osVirtualToPhysical((pool ? pool : &g_TexSharedPool)->start)) {
		pdrt_run_summary.garbage_textures++;
	}
}

static void digest(u32 word)
{
	pdrt_caches_room_digest = (pdrt_caches_room_digest << 5 | pdrt_caches_room_digest >> 27) * 33 + word;
}

/* With a room's size, words that point into it count as offsets. */
static void digest_words(const void *start, const void *end, const struct room *room, u32 size)
{
	const u32 *word;

	for (word = start; word + 1 <= (const u32 *)end; word++) {
		u32 offset = *word - (u32)room->gfxdata;

		digest(offset < size ? offset : *word);
	}
}

static void digest_list(const Gfx *command)
{
	do {
		bool is_texture = command->words.w0 >> 24 == G_SETTIMG && command->words.w1 >> 31;

		digest(command->words.w0);
		/* The game keeps a texture's number just before its pixels. */
		digest(is_texture ? *(u16 *)(command->words.w1 - 8) : command->words.w1);
	} while (command++->words.w0 >> 24 != (u8)G_ENDDL);
}

/* Takes in all of a room that has just been loaded, addresses aside. */
void pdrt_caches_digest_room(s32 number)
{
	const struct room *room = &g_Rooms[number];
	const struct roomgfxdata *gfx = room->gfxdata;
	Gfx *list = bg_get_next_gdl_in_layer(number, NULL, ALL_LAYERS);

	digest(room->gfxdatalen);
	digest_words(gfx, gfx->vertices, room, room->gfxdatalen);
	digest_words(gfx->vertices, list, room, 0);

	for (; list; list = bg_get_next_gdl_in_layer(number, list, ALL_LAYERS)) {
		digest_list(list);
	}

	if (room->vtxbatches) {
		digest_words(room->vtxbatches, room->vtxbatches + room->numvtxbatches, room, room->gfxdatalen);
	}
}

bool pdrt_caches_camera_has_cut(void)
{
	bool has_cut = false;
	s32 i, axis;

	for (i = 0; i < PLAYERCOUNT(); i++) {
		for (axis = 0; axis < 3; axis++) {
			has_cut |= __builtin_fabsf(g_Vars.players[i]->cam_pos.f[axis] - cameras[i].f[axis]) > CUT_DISTANCE;
		}

		cameras[i] = g_Vars.players[i]->cam_pos;
	}

	return has_cut;
}
