/* The scripted players' senses and limbs. The probe crate makes their decisions. */
#include "probe.h"
#include "game/bondgun.h"
#include "game/bondmove.h"
#include "game/chr.h"
#include "game/chraction.h"
#include "game/inv.h"
#include "game/options.h"
#include "game/pad.h"
#include "game/player.h"
#include "game/playermgr.h"
#include "game/prop.h"
#include "game/propobj.h"
#include "lib/collision.h"

#define MAX_ENEMIES 96
#define MAX_DOORS   160
#define MAX_LINKS   16

/* Guns that fire bullets. Explosives would bring down too much of a stage. */
#define FIRST_GUN WEAPON_FALCON2
#define LAST_GUN  WEAPON_FARSIGHT

/* A waypoint's link is a number with flags; this one marks the foot of a ledge. */
#define LINK_NUMBER     0x3fff
#define LINK_INWARDS    0x8000
#define PLAYER_RADIUS   30
#define MAX_PAD_HEIGHT  400
#define WORLD_LIMIT     100000
#define ANGLE_TO_DEGREES (360.0f / 65536)

static u32 frames;

/* A chr that has lost its floor is at a height of -2^32, and converting that would trap. */
static s32 to_units(f32 value)
{
	return value < -WORLD_LIMIT ? -WORLD_LIMIT : value > WORLD_LIMIT ? WORLD_LIMIT : (s32)value;
}

static struct probe_point to_point(const struct coord *position)
{
	return (struct probe_point) { to_units(position->x), to_units(position->y), to_units(position->z) };
}

static void read_waypoint(u32 number, struct pad *pad, RoomNum rooms[2])
{
	pad_unpack(g_StageSetup.waypoints[number].padnum, PADFIELD_POS | PADFIELD_ROOM, pad);
	rooms[0] = pad->room;
	rooms[1] = -1;
}

/* Whether there is a floor under a pad that a player can stand on and live. */
static bool find_floor(struct pad *pad, RoomNum *rooms, struct probe_point *floor)
{
	u16 flags = 0;
	f32 ground;

	if (pad->room <= 0) {
		return false;
	}

	ground = cd_find_ground_at_cyl_ctfril(&pad->pos, PLAYER_RADIUS, rooms, NULL, NULL, &flags, NULL, NULL, NULL);

	if (ground < pad->pos.y - MAX_PAD_HEIGHT || (flags & GEOFLAG_DIE)) {
		return false;
	}

	*floor = to_point(&pad->pos);
	floor->y = ground;
	return true;
}

void pdrt_players_survey_stage(void)
{
	struct waypoint *waypoints = g_StageSetup.waypoints;
	u32 i;

	for (i = 0; waypoints && waypoints[i].padnum >= 0; i++) {
		struct probe_point floor;
		struct pad pad;
		RoomNum rooms[2];
		u16 links[MAX_LINKS];
		u32 count = 0;
		s32 *link;

		for (link = waypoints[i].neighbours; *link >= 0 && count < MAX_LINKS; link++) {
			if (!(*link & LINK_INWARDS)) {
				links[count++] = *link & LINK_NUMBER;
			}
		}

		read_waypoint(i, &pad, rooms);
		pdrt_driver_add_waypoint(pad.room, find_floor(&pad, rooms, &floor) ? &floor : NULL, links, count);
	}
}

u32 pdrt_world_can_see(u32 number)
{
	struct prop *from = g_Vars.currentplayer->prop;
	struct prop *to = &g_Vars.props[number];

	return cd_test_los_oobfail(&from->pos, from->rooms, &to->pos, to->rooms,
			CDTYPE_BG | CDTYPE_DOORS | CDTYPE_OBJS, GEOFLAG_BLOCK_SIGHT | GEOFLAG_BLOCK_SHOOT);
}

/* Locked or not: the player carries every key. */
void pdrt_world_open_door(u32 number)
{
	struct doorobj *door = g_Vars.props[number].door;

	if (door->mode == DOORMODE_IDLE || door->mode == DOORMODE_CLOSING) {
		if (door->frac <= 0) {
			doors_choose_swing_direction(g_Vars.currentplayer->prop, door);
		}

		doors_request_mode(door, DOORMODE_OPENING);
	}
}

/* The game's own way, chr_move_to_pos, needs a body, which a solo player has only in cutscenes. */
u32 pdrt_world_teleport(u32 waypoint)
{
	struct player *player = g_Vars.currentplayer;
	struct prop *prop = player->prop;
	struct probe_point floor;
	struct pad pad;
	RoomNum rooms[2];

	read_waypoint(waypoint, &pad, rooms);

	/* A lift may have left since the survey. */
	if (!find_floor(&pad, rooms, &floor)) {
		return false;
	}

	player->vv_ground = player->vv_manground = floor.y;
	player->isfalling = false;
	player->bdeltapos.y = 0;
	player->floorroom = pad.room;
	pad.pos.y = floor.y + player->vv_eyeheight;
	prop->pos = player->bondprevpos = pad.pos;

	prop_deregister_rooms(prop);
	rooms_copy(rooms, prop->rooms);
	bmove_update_rooms(player);
	player_reset_bond(&player->bond2, &pad.pos);
	player_set_cam_properties_in_bounds(&pad.pos, &player->bond2.up, &player->bond2.look, pad.room);
	return true;
}

void pdrt_world_equip(u32 weapon)
{
	s32 ammo = bgun_get_ammo_type_for_weapon(weapon, FUNC_PRIMARY);

	inv_give_single_weapon(weapon);
	bgun_set_ammo_quantity(ammo, bgun_get_ammo_capacity_for_weapon(weapon, FUNC_PRIMARY));
	bgun_equip_weapon2(HAND_RIGHT, weapon);
	bgun_equip_weapon2(HAND_LEFT, WEAPON_NONE);
}

static bool is_enemy(struct chrdata *chr)
{
	struct chrdata *self = g_Vars.currentplayer->prop->chr;

	return chr->prop->type == PROPTYPE_CHR
		&& (chr->prop->flags & PROPFLAG_ENABLED)
		&& !(chr->chrflags & CHRCFLAG_HIDDEN)
		&& !chr_is_dead(chr)
		&& chr->actiontype != ACT_DRUGGEDKO
		&& (chr->aibot || !(chr->team & TEAM_NONCOMBAT))
		&& chr_compare_teams(self, chr, COMPARE_ENEMIES);
}

static bool is_attacking(struct chrdata *chr)
{
	switch (chr->actiontype) {
	case ACT_ATTACK:
	case ACT_ATTACKWALK:
	case ACT_ATTACKROLL:
	case ACT_ATTACKAMOUNT:
	case ACT_ROBOTATTACK:
	case ACT_THROWGRENADE:
		return true;
	}

	return chr->aibot && chr->aibot->targetinsight;
}

/* Guards also shoot at each other, at targets and at walls, far from any player. */
static bool is_attacking_player(struct chrdata *chr)
{
	return is_attacking(chr)
		&& chr_get_target_prop(chr) == g_Vars.currentplayer->prop
		&& pdrt_world_can_see(chr->prop - g_Vars.props);
}

static u32 gun_bit(u32 weapon)
{
	return weapon >= FIRST_GUN && weapon <= LAST_GUN ? 1 << weapon : 0;
}

static struct probe_prop describe(struct prop *prop)
{
	return (struct probe_prop) { to_point(&prop->pos), prop - g_Vars.props, prop->rooms[0] };
}

/* Lists the enemies, adds their guns to the arsenal, and says whether one is attacking. */
static bool find_enemies(struct probe_surroundings *around, u32 *arsenal)
{
	bool attacked = false;
	s32 i;

	for (i = 0; i < g_NumChrSlots; i++) {
		struct chrdata *chr = &g_ChrSlots[i];

		if (chr->chrnum < 0 || !chr->prop || !is_enemy(chr)) {
			continue;
		}

		attacked = attacked || is_attacking_player(chr);

		if (chr->weapons_held[HAND_RIGHT]) {
			*arsenal |= gun_bit(chr->weapons_held[HAND_RIGHT]->weapon->weaponnum);
		}

		if (!(chr->chrflags & CHRCFLAG_INVINCIBLE) && around->enemy_count < MAX_ENEMIES) {
			around->enemies[around->enemy_count++] = describe(chr->prop);
		}
	}

	return attacked;
}

static void find_doors(struct probe_surroundings *around)
{
	struct prop *prop;

	for (prop = g_Vars.activeprops; prop && around->door_count < MAX_DOORS; prop = prop->next) {
		if (prop->type == PROPTYPE_DOOR && prop->door->frac < prop->door->maxfrac) {
			around->doors[around->door_count++] = describe(prop);
		}
	}
}

static u32 steer_current_player(s32 pad)
{
	struct player *player = g_Vars.currentplayer;
	struct probe_prop enemies[MAX_ENEMIES];
	struct probe_prop doors[MAX_DOORS];
	struct probe_surroundings around = { enemies, 0, doors, 0 };
	struct probe_orders orders;
	struct probe_body body = {
		.feet = { to_units(player->prop->pos.x), to_units(player->vv_manground), to_units(player->prop->pos.z) },
		.eyes = to_point(&player->prop->pos),
		.yaw = (s32)(player->vv_theta / ANGLE_TO_DEGREES),
		.pitch = (s32)(player->vv_verta / ANGLE_TO_DEGREES),
		.room = player->prop->rooms[0],
		.weapon = player->gunctrl.weaponnum,
	};
	bool attacked = find_enemies(&around, &body.arsenal);
	s32 gun;

	for (gun = FIRST_GUN; gun <= LAST_GUN; gun++) {
		body.arsenal |= inv_has_single_weapon_exc_all_guns(gun) ? gun_bit(gun) : 0;
	}

	find_doors(&around);
	pdrt_driver_steer(g_Vars.currentplayernum, &body, &around, &orders);

	/* A push, unlike the stick, is the same whichever way the player faces and whatever its animations. */
	player->bondforcespeed.x = orders.stride.x / (f32)PROBE_TICKS60_PER_FRAME;
	player->bondforcespeed.z = orders.stride.z / (f32)PROBE_TICKS60_PER_FRAME;
	player->vv_theta = (u16)orders.yaw * ANGLE_TO_DEGREES;
	player->vv_verta = orders.pitch * ANGLE_TO_DEGREES;
	pdrt_devices_hold_buttons(pad, orders.trigger ? Z_TRIG : 0);

	return (attacked ? PROBE_ATTACKED : 0) | (orders.shooting ? PROBE_SHOOTING : 0);
}

bool pdrt_players_have_control(void)
{
	return g_Vars.tickmode == TICKMODE_NORMAL && !g_Vars.in_cutscene && !g_MainIsEndscreen
		&& (g_Vars.mplayerisrunning || !g_Vars.players[0]->isdead);
}

/* Gives each player its input for the coming frame. Returns the frame's flags for fighting. */
u32 pdrt_players_steer(void)
{
	s32 previous = g_Vars.currentplayernum;
	bool have_control = pdrt_players_have_control();
	u32 flags = 0;
	s32 i;

	frames++;

	for (i = 0; i < PLAYERCOUNT(); i++) {
		struct player *player = g_Vars.players[i];
		s32 pad = options_get_contpad_num1(g_Vars.playerstats[i].mpindex);

		set_current_player_num(i);
		player->invincible = true;

		if (have_control && !player->isdead && g_PlayersWithControl[i]) {
			flags |= steer_current_player(pad);
		} else {
			/* Tapping the trigger skips a cutscene, and starts a new life. */
			player->bondforcespeed.x = player->bondforcespeed.z = 0;
			pdrt_devices_hold_buttons(pad, frames & 2 ? Z_TRIG : 0);
		}
	}

	set_current_player_num(previous);
	return flags;
}
