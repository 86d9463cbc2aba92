/* The controllers and the save devices, none of them real: real ones answer by the clock. */
#include "probe.h"

/* The length of joy.c's ring of samples, which no header gives. */
#define RING_SAMPLES 20

typedef OSContPad sample[MAXCONTROLLERS];

/* The game's own hook for playing input back. */
extern s32 (*var8005eec4)(sample *ring, s32 last);
extern void *g_JoyDataPtr;
extern u8 g_JoyConnectedControllers;

void pdrt_next_joy_consume_samples(void *ring);

static sample held;
static u8 eeprom[EEP16K_MAXBLOCKS * EEPROM_BLOCK_SIZE];

/* The game counts samples as time, so each frame gets exactly one for each 60th of a second. */
static s32 play_back(sample *ring, s32 last)
{
	s32 i;

	/* The ring is the first member of the struct that the game reads its input from. */
	g_JoyDataPtr = ring;
	g_JoyConnectedControllers = (1 << MAXCONTROLLERS) - 1;

	for (i = 0; i < PROBE_TICKS60_PER_FRAME; i++) {
		last = (last + 1) % RING_SAMPLES;
		bcopy(held, ring[last], sizeof(held));
	}

	return last;
}

void pdrt_devices_attach_controllers(void)
{
	var8005eec4 = play_back;
}

void pdrt_devices_hold_buttons(s32 pad, u16 buttons)
{
	held[pad].button = buttons;
}

/* Even unread, the real controllers' samples would count down the input cooldown. */
void pdrt_probe_joy_consume_samples(void *ring)
{
	if (ring == g_JoyDataPtr) {
		pdrt_next_joy_consume_samples(ring);
	}
}

/* With no pak in any controller and the EEPROM in RAM, a probe ROM cannot touch a save. */
s32 pdrt_probe_osPfsIsPlug(OSMesgQueue *queue, u8 *pattern)
{
	*pattern = 0;
	return 0;
}

s32 pdrt_probe_osEepromProbe(OSMesgQueue *queue)
{
	return EEPROM_TYPE_16K;
}

static u32 within_eeprom(u8 block, u32 length)
{
	u32 room = sizeof(eeprom) - block * EEPROM_BLOCK_SIZE;

	return length < room ? length : room;
}

s32 pdrt_probe_osEepromLongRead(OSMesgQueue *queue, u8 block, u8 *buffer, int length)
{
	bcopy(&eeprom[block * EEPROM_BLOCK_SIZE], buffer, within_eeprom(block, length));
	return 0;
}

s32 pdrt_probe_osEepromLongWrite(OSMesgQueue *queue, u8 block, u8 *buffer, int length)
{
	bcopy(buffer, &eeprom[block * EEPROM_BLOCK_SIZE], within_eeprom(block, length));
	return 0;
}
