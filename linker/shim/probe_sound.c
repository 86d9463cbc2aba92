/* Gives the game handles to sounds that make no noise. The probe crate decides when each ends. */
#include "probe.h"
#include "lib/memp.h"
#include "lib/snd.h"

#define EFFECT_VOICES    20
#define SPEECH_VOICE     EFFECT_VOICES
#define AUDIO_HEAP_BYTES (441 * 1024)

void pdrt_next_snd_init(void);

static struct sndstate voices[EFFECT_VOICES];
/* Where the game keeps each voice's handle, which it expects to be cleared when the sound ends. */
static struct sndstate **handles[EFFECT_VOICES];
static bool speaking;

/* A silent run has to fit in the same memory as a real one. */
void pdrt_probe_snd_init(void)
{
	memp_alloc(AUDIO_HEAP_BYTES, MEMPOOL_PERMANENT);
	pdrt_next_snd_init();
}

void pdrt_probe_snd_start_mp3(s16 sound, s32 volume, s32 pan, s32 flags)
{
	pdrt_driver_start_speech(sound);
	pdrt_run_summary.sounds++;
	speaking = true;
}

bool pdrt_probe_snd_stop_mp3(s16 sound)
{
	speaking = false;
	return true;
}

bool pdrt_probe_snd_is_playing_mp3(void)
{
	return speaking;
}

struct sndstate *pdrt_probe_snd_start(s32 bank, s16 sound, struct sndstate **handle,
		s32 volume, s32 pan, f32 pitch, s32 fxbus, s32 fxmix)
{
	union soundnumhack number = { .packed = sound };
	struct sndstate *state = NULL;
	s32 voice;

	if (number.hasconfig) {
		number.packed = g_AudioRussMappings[number.confignum].soundnum;
	}

	if (snd_is_mp3(number.packed)) {
		pdrt_probe_snd_start_mp3(number.packed, volume, pan, 0);
	} else if (number.id != 0 && (voice = pdrt_driver_start_effect(number.id)) >= 0) {
		pdrt_run_summary.sounds++;
		state = &voices[voice];
		state->state = AL_PLAYING;
		handles[voice] = handle;
	}

	if (handle) {
		*handle = state;
	}

	return state;
}

void pdrt_probe_sndp_stop_sound(struct sndstate *state)
{
	if (state) {
		pdrt_driver_stop_voice(state - voices);
	}
}

void pdrt_probe_sndp_stop_all(void)
{
	s32 i;

	for (i = 0; i < EFFECT_VOICES; i++) {
		pdrt_driver_stop_voice(i);
	}
}

/* Volume, pan and pitch. */
void pdrt_probe_sndp_post_event(struct sndstate *state, s16 type, s32 data)
{
}

void pdrt_sounds_tick(void)
{
	u32 ended = pdrt_driver_tick_voices(PROBE_TICKS60_PER_FRAME);
	s32 i;

	for (i = 0; i < EFFECT_VOICES; i++) {
		if (ended & 1 << i) {
			voices[i].state = AL_STOPPED;

			if (handles[i] && *handles[i] == &voices[i]) {
				*handles[i] = NULL;
			}
		}
	}

	if (ended & 1 << SPEECH_VOICE) {
		speaking = false;
	}
}
