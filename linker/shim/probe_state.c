/*
 * The state that two builds must agree on after every frame.
 *
 * Nothing here is an address: lists go by ID and props by index. Nor is it a
 * field that the game leaves uninitialised, since that depends on what the heap
 * held before.
 */
#include "probe.h"

#define ONLY_ONE 0xffffffff
#define NO_LIST  -1
#define UNLISTED -2
#define MAX_PROPS 4096

#define ROOM_FLAGS (ROOMFLAG_DISABLEDBYSCRIPT | ROOMFLAG_ONSCREEN | ROOMFLAG_STANDBY \
		| ROOMFLAG_LOADCANDIDATE | ROOMFLAG_LIGHTSOFF)

#define KIND(value) _Generic((value), u8: PROBE_U8, s8: PROBE_I8, u16: PROBE_U16, s16: PROBE_I16, \
		u32: PROBE_U32, s32: PROBE_I32, f32: PROBE_F32)
#define MEMBER(path) (((STRUCT *)0)->path)
#define OFFSET(path) __builtin_offsetof(STRUCT, path)

/* Rows of a table of STRUCT's fields. */
#define FIELD(path) { #path, OFFSET(path), KIND(MEMBER(path)), 1 }
#define ARRAY(path) { #path, OFFSET(path), KIND(MEMBER(path)[0]), ARRAYCOUNT(MEMBER(path)) }
#define COORD(path) { #path, OFFSET(path), PROBE_F32, 3 }

#define READ(base, table) pdrt_driver_fields(base, table, ARRAYCOUNT(table))
#define NUMBER(name, value) pdrt_driver_value(name, PROBE_I32, value)
#define BITS(name, value) pdrt_driver_value(name, PROBE_U32, value)

extern u64 g_RngSeed;
extern u64 g_Rng2Seed;

#define STRUCT struct g_vars
static const struct probe_field stage_fields[] = {
	FIELD(lvframenum), FIELD(lvframe60), FIELD(lvupdate240), FIELD(tickmode), FIELD(in_cutscene),
	FIELD(killcount), FIELD(knockoutcount), FIELD(numonscreenprops), FIELD(currentplayernum),
};
#undef STRUCT

#define STRUCT struct player
static const struct probe_field player_fields[] = {
	FIELD(vv_theta), FIELD(vv_verta), FIELD(vv_manground), FIELD(isfalling), FIELD(crouchpos),
	FIELD(isdead), FIELD(bondhealth), FIELD(bondmovemode), FIELD(cameramode), FIELD(cam_room),
	COORD(cam_pos), FIELD(devicesactive), ARRAY(ammoheldarr),
	FIELD(gunctrl.weaponnum), FIELD(gunctrl.switchtoweaponnum), FIELD(gunctrl.gunmemnew),
	FIELD(gunctrl.gunmemtype), FIELD(gunctrl.gunmemowner), FIELD(gunctrl.gunlocktimer),
	FIELD(gunctrl.masterloadstate), FIELD(gunctrl.gunloadstate), FIELD(gunctrl.handfilenum),
};
#undef STRUCT

#define STRUCT struct hand
static const struct probe_field hand_fields[] = {
	FIELD(gset.weaponnum), FIELD(gset.weaponfunc), FIELD(inuse), FIELD(firing), FIELD(visible),
	FIELD(mode), FIELD(state), FIELD(stateminor), FIELD(stateframes), FIELD(animmode), ARRAY(loadedammo),
};
#undef STRUCT

#define STRUCT struct playerstats
static const struct probe_field stats_fields[] = { ARRAY(shotcount), FIELD(killcount) };
#undef STRUCT

#define STRUCT struct chrdata
/* What background chrs use too. */
static const struct probe_field script_fields[] = {
	FIELD(aioffset), FIELD(aireturnlist), FIELD(aishotlist), FIELD(timer60), FIELD(sleep),
	FIELD(flags), FIELD(hidden), FIELD(hidden2), FIELD(chrflags), FIELD(actiontype),
	FIELD(alertness), FIELD(morale), FIELD(random), FIELD(target), FIELD(soundtimer), FIELD(talktimer),
	FIELD(padpreset1), FIELD(chrpreset1), FIELD(proppreset1), FIELD(myaction),
};

static const struct probe_field body_fields[] = {
	FIELD(aipunchdodgelist), FIELD(aishootingatmelist), FIELD(aidarkroomlist), FIELD(aiplayerdeadlist),
	FIELD(aimtesttimer60), FIELD(damage), FIELD(maxdamage), FIELD(cshield), FIELD(numarghs),
	FIELD(numclosearghs), FIELD(team), FIELD(squadron), FIELD(orders), FIELD(listening), FIELD(cover),
	FIELD(path), FIELD(chrseeshot), FIELD(chrseedie), FIELD(chrdup), FIELD(lastseetarget60),
	FIELD(lastvisibletarget60), FIELD(lastheartarget60), COORD(targetlastseenp), ARRAY(firecount),
	FIELD(propsoundcount), FIELD(bdstart), ARRAY(bdlist),
};
#undef STRUCT

#define STRUCT struct anim
static const struct probe_field anim_fields[] = { FIELD(animnum), FIELD(frame), FIELD(speed) };
#undef STRUCT

#define STRUCT struct aibot
static const struct probe_field bot_fields[] = {
	FIELD(weaponnum), ARRAY(loadedammo), FIELD(attackingplayernum), FIELD(targetinsight), FIELD(roty),
};
#undef STRUCT

#define STRUCT struct prop
static const struct probe_field prop_fields[] = { FIELD(type), FIELD(flags), FIELD(timetoregen) };
static const struct probe_field place_fields[] = { COORD(pos), FIELD(rooms[0]) };
#undef STRUCT

#define STRUCT struct defaultobj
static const struct probe_field object_fields[] = {
	{ "objtype", OFFSET(type), KIND(MEMBER(type)), 1 },
	{ "objflags", OFFSET(flags), KIND(MEMBER(flags)), 1 },
	FIELD(flags2), FIELD(flags3), FIELD(hidden), FIELD(hidden2), FIELD(modelnum), FIELD(damage),
};
#undef STRUCT

#define STRUCT struct doorobj
static const struct probe_field door_fields[] = { FIELD(frac), FIELD(mode), FIELD(keyflags) };
#undef STRUCT

static s32 list_id(const u8 *list)
{
	const struct ailist *tables[] = { g_StageSetup.ailists, g_GlobalAilists };
	const struct ailist *entry;
	u32 i;

	if (!list) {
		return NO_LIST;
	}

	for (i = 0; i < ARRAYCOUNT(tables); i++) {
		for (entry = tables[i]; entry && entry->list; entry++) {
			if (entry->list == list) {
				return entry->id;
			}
		}
	}

	return UNLISTED;
}

static s32 prop_index(const struct prop *prop)
{
	return prop ? prop - g_Vars.props : -1;
}

static void read_stage(void)
{
	s32 i;

	pdrt_driver_entity("stage", ONLY_ONE);
	BITS("flags", g_StageFlags);
	NUMBER("alarm_timer", g_AlarmTimer);
	NUMBER("sounds_started", pdrt_run_summary.sounds);
	READ(&g_Vars, stage_fields);

	for (i = 0; i <= g_ObjectiveLastIndex && i < MAX_OBJECTIVES; i++) {
		pdrt_driver_entity("objective", i);
		NUMBER("status", g_ObjectiveStatuses[i]);
	}
}

static void read_players(void)
{
	s32 i;

	for (i = 0; i < PLAYERCOUNT(); i++) {
		pdrt_driver_entity("player", i);
		READ(g_Vars.players[i], player_fields);
		READ(&g_Vars.playerstats[i], stats_fields);
		pdrt_driver_entity("right hand of player", i);
		READ(&g_Vars.players[i]->hands[HAND_RIGHT], hand_fields);
		pdrt_driver_entity("left hand of player", i);
		READ(&g_Vars.players[i]->hands[HAND_LEFT], hand_fields);
	}
}

static void read_script(const char *entity, struct chrdata *chr)
{
	pdrt_driver_entity(entity, chr->chrnum);
	BITS("ailist", list_id(chr->ailist));
	READ(chr, script_fields);

	/* Nothing sets a player's or a bot's. */
	if (!chr->prop || (chr->prop->type == PROPTYPE_CHR && !chr->aibot)) {
		BITS("flags2", chr->flags2);
	}
}

/* Adds the time that a parked chr is owed. The chr itself stays behind, as it would with no probe. */
void pdrt_ai_catch_up(s32 index, struct chrdata *copy);

static void read_chrs(void)
{
	s32 i;

	for (i = 0; i < g_NumBgChrs; i++) {
		struct chrdata copy = g_BgChrs[i];

#if PDRT_HAS_AI
		pdrt_ai_catch_up(i, &copy);
#endif
		read_script("background chr", &copy);
	}

	for (i = 0; i < g_NumChrSlots; i++) {
		struct chrdata *chr = &g_ChrSlots[i];

		if (chr->chrnum < 0 || !chr->prop) {
			continue;
		}

		read_script("chr", chr);
		READ(chr, body_fields);
		NUMBER("darkroomthing", chr->darkroomthing);
		NUMBER("prop", prop_index(chr->prop));
		READ(chr->prop, place_fields);

		if (chr->model && chr->model->anim) {
			READ(chr->model->anim, anim_fields);
		}

		if (chr->aibot) {
			READ(chr->aibot, bot_fields);
		}
	}
}

#define READ_VEHICLE(type, object) do { \
		const struct type *vehicle = (const struct type *)(object); \
		BITS("ailist", list_id(vehicle->ailist)); \
		NUMBER("aioffset", vehicle->aioffset); \
		NUMBER("aireturnlist", vehicle->aireturnlist); \
	} while (0)

static void read_object(const struct defaultobj *object)
{
	READ(object, object_fields);

	switch (object->type) {
	case OBJTYPE_DOOR:     READ(object, door_fields);         break;
	case OBJTYPE_TRUCK:    READ_VEHICLE(truckobj, object);    break;
	case OBJTYPE_HELI:     READ_VEHICLE(heliobj, object);     break;
	case OBJTYPE_HOVERCAR: READ_VEHICLE(hovercarobj, object); break;
	case OBJTYPE_CHOPPER:  READ_VEHICLE(chopperobj, object);  break;
	case OBJTYPE_WEAPON:
		NUMBER("weaponnum", ((const struct weaponobj *)object)->weaponnum);
		break;
	}
}

static void read_prop(const struct prop *prop)
{
	pdrt_driver_entity("prop", prop_index(prop));
	READ(prop, prop_fields);
	NUMBER("parent", prop_index(prop->parent));
	/* The order of the list is the order in which props tick. */
	NUMBER("next", prop_index(prop->next));
	NUMBER("active", prop->active | prop->backgrounded << 1);

	/* A prop that is carried, or not yet placed, has no position of its own. */
	if (!prop->parent && prop->rooms[0] != -1) {
		READ(prop, place_fields);
	}

	if (prop->obj && (prop->type == PROPTYPE_OBJ || prop->type == PROPTYPE_DOOR || prop->type == PROPTYPE_WEAPON)) {
		read_object(prop->obj);
	}
}

static void read_props(void)
{
	u32 unused[MAX_PROPS / 32];
	u32 count = g_Vars.maxprops < MAX_PROPS ? g_Vars.maxprops : MAX_PROPS;
	u32 i;

	bzero(unused, sizeof(unused));

	/* The game never terminates the free list, whose end is the last prop. */
	for (i = prop_index(g_Vars.freeprops); i < count && !(unused[i / 32] & 1 << i % 32); ) {
		unused[i / 32] |= 1 << i % 32;
		i = i == count - 1 ? count : prop_index(g_Vars.props[i].next);
	}

	for (i = 0; i < count; i++) {
		if (!(unused[i / 32] & 1 << i % 32)) {
			read_prop(&g_Vars.props[i]);
		}
	}
}

static void read_rooms(void)
{
	s32 i;

	for (i = 1; i < g_Vars.roomcount; i++) {
		pdrt_driver_entity("room", i);
		BITS("flags", g_Rooms[i].flags & ROOM_FLAGS);
		NUMBER("loaded240", g_Rooms[i].loaded240);
	}

	pdrt_driver_entity("loaded rooms", ONLY_ONE);
	BITS("contents", pdrt_caches_room_digest);

	for (i = 0; g_BgPortals && g_BgPortals[i].verticesoffset; i++) {
		pdrt_driver_entity("portal", i);
		BITS("flags", g_BgPortals[i].flags);
	}
}

/* Causes come before effects, as far as one order can put them, since verify names the first difference. */
void pdrt_state_read(void)
{
	if (pdrt_run_params.wide_state) {
		read_chrs();
		read_players();
		read_props();
		read_rooms();
		read_stage();
	}

	pdrt_driver_entity("random", ONLY_ONE);
	BITS("seed_high", g_RngSeed >> 32);
	BITS("seed_low", g_RngSeed);
	BITS("seed2_high", g_Rng2Seed >> 32);
	BITS("seed2_low", g_Rng2Seed);
}
