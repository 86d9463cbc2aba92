/*
 * Options of the pdrt runtime: 1 is on, 0 is off. Change one and build the game as usual.
 * What is off costs no bytes. `pdrt install` keeps your values and adds new options at the end.
 */

/* Run AI scripts in the runtime's interpreter, which translates them at stage load. */
#define PDRT_AI 1

/* Keep the stage's rooms in memory, so that entering one doesn't wait for the cartridge. */
#define PDRT_ROOMS 1

/* Keep the stage's weapons, hands and casings in memory, so that switching doesn't either. */
#define PDRT_WEAPONS 1

/*
 * Raise a cached gun as soon as the last one is down, without the frames that loading it took.
 * This changes gameplay, so `pdrt verify` reports a difference at the first switch.
 */
#define PDRT_QUICK_SWITCH 0

/* Find loaded textures through an index, and make their smaller levels with a faster search. */
#define PDRT_TEXTURES 1

/* Find the rooms of pads, cover and waypoints through an index at stage load. */
#define PDRT_PADS 1

/* Run the whole game from physical memory, with no paging. This needs an Expansion Pak. */
#define PDRT_PHYSICAL 1

/*
 * What the caches leave free, in KB, for the models and textures that the game loads during play.
 * If it needs more, it takes back what the caches aren't using.
 */
#define PDRT_RESERVE_KB 256

/* Index the stage's collision tiles, so that lines of sight skip most of them. It takes 4 bytes a tile. */
#define PDRT_COLLISION 1
