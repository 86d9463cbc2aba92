/*
 * The stage, and a player who runs down a corridor of rooms and back, shooting at what is near.
 */
#include "bss.h"

enum { FRAMEBUFFER_BYTES = 320 * 240 * 2, PLAYER_SPEED = 4, RANGE = 120, FRAMES_PER_SHOT = 11 };

struct g_vars g_Vars;
s32 g_StageNum, g_Difficulty, g_AlarmTimer;
u32 g_StageFlags, g_MainNumGfxTasks;
struct defaultobj g_Objects[OBJECT_COUNT];

static struct player player;
static struct prop player_body, object_bodies[OBJECT_COUNT];
static u32 seed;

/* Only the link with the runtime has this. */
extern u32 pdrt_fallbacks __attribute__((weak));

u32 game_fallbacks(void)
{
	return &pdrt_fallbacks ? pdrt_fallbacks : 0;
}

u32 random(void)
{
	seed = seed * 1664525 + 1013904223;
	return seed >> 16;
}

struct defaultobj *obj_find_by_tag_id(s32 tag)
{
	return tag < OBJECT_COUNT ? &g_Objects[tag] : NULL;
}

s32 playermgr_get_player_num_by_prop(struct prop *prop)
{
	return prop == &player_body ? 0 : -1;
}

/* The last step of a stage's load, after which the runtime takes what memory is left. */
void vi_reset(s32 stage)
{
	memp_alloc_from_right(FRAMEBUFFER_BYTES, MEMPOOL_STAGE);
}

/* Ends a frame. The sample draws with the CPU, so no graphics task is ever left running. */
void main_tick(void)
{
}

void game_load_stage(u32 stage)
{
	memp_reset_pool(MEMPOOL_STAGE);
	g_Vars = (struct g_vars){ .players = { &player }, .coopplayernum = -1 };
	g_StageNum = g_Difficulty = seed = stage;
	g_StageFlags = g_AlarmTimer = 0;

	player_body = (struct prop){ .type = PROPTYPE_PLAYER };
	player = (struct player){ .prop = &player_body, .chr = { .chrnum = CHR_PLAYER, .prop = &player_body, .heading = 1 } };
	for (s32 i = 0; i < OBJECT_COUNT; i++) {
		object_bodies[i] = (struct prop){ .type = PROPTYPE_OBJ, .x = (3 * i + 2) * ROOM_WIDTH };
		g_Objects[i] = (struct defaultobj){ .prop = &object_bodies[i] };
	}

	mema_reset();
	textures_reset();
	rooms_reset();
	chrs_reset();
	vi_reset(stage);
}

static bool in_range(const struct prop *prop)
{
	return __builtin_fabsf(prop->x - player_body.x) < RANGE;
}

static void shoot(void)
{
	for (s32 id = 0; id < GUARD_COUNT; id++) {
		struct chrdata *guard = chr_find_by_id(NULL, id);

		if (in_range(guard->prop)) {
			chr_take_fire(guard);
		}
	}
	for (struct defaultobj *object = g_Objects; object < g_Objects + OBJECT_COUNT; object++) {
		if (in_range(object->prop) && ++object->damage > 1) {
			object->hidden2 |= OBJH2FLAG_DESTROYED;
		}
	}
}

void game_move(u32 frame)
{
	/* The first stage's timers see every tick. The second drops frames, so they skip some. */
	g_Vars.lvupdate60 = 1 + frame % g_StageNum;
	g_AlarmTimer = g_AlarmTimer > g_Vars.lvupdate60 ? g_AlarmTimer - g_Vars.lvupdate60 : 0;

	player_body.x += player.chr.heading * PLAYER_SPEED * g_Vars.lvupdate60;
	player.cam_room = player_body.rooms[0] = room_at(player_body.x);
	if (player_body.x <= 0) {
		player.chr.heading = 1;
	} else if (player_body.x >= (g_Vars.roomcount - 1) * ROOM_WIDTH) {
		player.chr.heading = -1;
	}

	if (frame % FRAMES_PER_SHOT == 0) {
		shoot();
	}
	chrs_move();
}

void game_hash_scripts(struct hasher *hasher)
{
	host_hash(hasher, seed);
	host_hash(hasher, g_StageFlags);
	host_hash(hasher, g_AlarmTimer);
	host_hash(hasher, player.wounds);
	chrs_hash(hasher);
}
