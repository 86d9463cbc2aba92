/*
 * Fields have the names and types that the runtime asks for, in an order of our own: it must take
 * their offsets from here.
 */
#pragma once

#include <ultra64.h>

struct prop {
	RoomNum rooms[1];
	u8 type;
	struct chrdata *chr;
	struct prop *next, *child;
	struct weaponobj *weapon;
	union {
		f32 x;
		struct { f32 x, z; } pos;
	};
};

struct chrdata {
	const u8 *ailist;
	u16 aioffset;
	s16 aishotlist;
	s32 timer60;
	u32 hidden;
	u32 chrflags;
	u32 flags2;
	u32 flags;
	u8 random;
	u8 alertness;
	s8 actiontype;
	struct prop *prop;
	void *model;
	s32 lastheartarget60;
	s16 target;
	s16 chrseedie;
	s16 chrseeshot;
	s8 numarghs;
	u8 yvisang;
	s16 chrnum;
	u8 bdstart;
	s32 bdlist[60];
	s32 talktimer, soundtimer;
	u8 orders, myaction;
	void *aibot;
	u8 race, hidden2;
	s8 sleep, magicanim;
	u8 p1p2 : 1;
	u8 darkroomthing : 1;

	/* The runtime knows nothing of the rest. */
	s8 heading;
	s16 action60;
};

struct player {
	void *eyespy;
	struct prop *prop;
	bool isdead;
	s32 wounds;
	s32 cam_room;
	struct chrdata chr;
};

struct defaultobj {
	s16 damage;
	u8 hidden2;
	struct prop *prop;
	u32 hidden;
};

struct weaponobj {
	u8 weaponnum;
};

struct ailist {
	s32 id;
	const u8 *list;
};

struct stagesetup {
	s32 backgroundcount;
	const struct ailist *ailists;
};

struct vertex {
	s16 x, y, z;
	s16 scroll;
};

/* The heights that a run of vertices spans. */
struct batch {
	s16 low, high;
};

struct stagetableentry {
	u16 bgfileid;
};

struct bgroom {
	/* The address that the room's file is linked for. */
	u32 unk00;
};

/* A record of a visibility script. The sample has none. */
struct bgcmd {
	s32 param;
	u8 type;
};

/* A room's own part of its file. A colour for each vertex follows the vertices. */
struct roomfile {
	u16 vertexcount;
	u16 texture;
	/* This many of the first vertices are water, which scrolls. */
	u16 watercount;
	s16 waterspeed;
	struct vertex vertices[];
};

struct roomgfxdata {
	u32 *colours;
	struct vertex *vertices;
	const u8 *texture;
	struct roomfile *file;
};

struct room {
	s32 numvtxbatches;
	struct batch *vtxbatches;
	u32 *colours;
	/* 0 if unloaded, 1 while on screen, then counting up. */
	s16 loaded240;
	u16 flags;
	u8 numwaypoints;
	s32 gfxdatalen;
	struct roomgfxdata *gfxdata;
};

struct g_vars {
	u32 aioffset;
	const u8 *ailist;
	struct chrdata *chrdata;
	void *hovercar, *heli, *truck;
	s32 lvupdate60, lvupdate240;
	s8 autocutplaying;
	s32 roomcount;
	s32 coopplayernum, bondplayernum;
	struct player *players[1], *bond;
	struct prop *props, *activeprops;
};
