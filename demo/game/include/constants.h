/*
 * The values are unlike the real game's on purpose: the runtime must take them from here.
 */
#pragma once

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { ACT_STAND = 40, ACT_WALK, ACT_ANIM, ACT_DIE, ACT_DEAD, ACT_DRUGGEDDROP, ACT_DRUGGEDKO, ACT_DRUGGEDCOMINGUP };
enum { PROPTYPE_CHR = 20, PROPTYPE_PLAYER, PROPTYPE_OBJ };
enum { MEMPOOL_STAGE = 9 };
enum { MEMBANK_EXPANSION, MEMBANK_ONBOARD, MEMBANK_COUNT };
enum { STAGE_TITLE = 3 };

enum { CHRCFLAG_NEAR_MISS = 1 << 0, CHRCFLAG_TRIGGERSHOTLIST = 1 << 15, CHRCFLAG_CONSIDER_DODGE = 1 << 16 };
enum { CHRHFLAG_TIMER_RUNNING = 1 << 17, CHRHFLAG_HAS_FIRED = 1 << 2 };
enum { OBJHFLAG_ACTIVATED_BY_BOND = 1 << 0, OBJHFLAG_ACTIVATED_BY_COOP = 1 << 1 };
enum { OBJH2FLAG_DESTROYED = 1 << 1 };
enum { ROOMFLAG_LIGHTS_DIRTY = 1 << 0, ROOMFLAG_BRIGHTNESS_DIRTY_PERM = 1 << 15, ROOMFLAG_ON_SCREEN = 1 << 4 };

/* A guard's ID is its index. */
enum { GUARD_COUNT = 6, CHR_PLAYER = 100, CHR_SELF };
enum { OBJECT_COUNT = 3 };
enum { MAX_ROOMS = 32, ROOM_WIDTH = 100 };
