//! Sounds that last a fixed number of frames.
//!
//! Real sounds end by the audio thread's clock, which would make every run different. No sound at
//! all would let each script that waits for a line of dialogue go straight on. So the probe plays
//! nothing, and gives each sound a length that depends only on its number.

use crate::random::scramble;

/// How many effects can play at once, as in the game.
pub const EFFECT_VOICES: usize = 20;
/// The one voice for speech, which comes after the effects' voices.
pub const SPEECH_VOICE: usize = EFFECT_VOICES;

/// The time left on each voice, in 60ths of a second.
#[derive(Default)]
pub struct Voices([u16; EFFECT_VOICES + 1]);

impl Voices {
    /// Silence.
    pub const fn new() -> Self {
        Self([0; EFFECT_VOICES + 1])
    }

    /// Starts an effect of 0.2 to 1.2 seconds, and returns its voice if one was free.
    pub fn start_effect(&mut self, sound: u16) -> Option<usize> {
        let voice = self.0[..EFFECT_VOICES].iter().position(|&left| left == 0)?;
        self.0[voice] = length60(sound, 12, 72);
        Some(voice)
    }

    /// Starts a line of 1 to 4 seconds, in place of any that is playing.
    pub fn start_speech(&mut self, sound: u16) {
        self.0[SPEECH_VOICE] = length60(sound, 60, 240);
    }

    /// Makes a voice end on the next tick. The game's sounds don't stop at once either.
    pub fn stop(&mut self, voice: usize) {
        if let Some(left) = self.0.get_mut(voice) {
            *left = (*left).min(1);
        }
    }

    /// Lets time pass, and returns a bit for each voice that has just ended.
    pub fn tick(&mut self, ticks60: u16) -> u32 {
        let mut ended = 0;
        for (voice, left) in self.0.iter_mut().enumerate() {
            ended |= u32::from((1..=ticks60).contains(left)) << voice;
            *left = left.saturating_sub(ticks60);
        }
        ended
    }
}

fn length60(sound: u16, shortest: u32, longest: u32) -> u16 {
    (shortest + scramble(1, sound.into()) % (longest - shortest + 1)) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frames_until_end(voices: &mut Voices, voice: usize) -> usize {
        (1..1000).find(|_| voices.tick(2) == 1 << voice).unwrap()
    }

    #[test]
    fn every_line_of_speech_takes_seconds_and_always_as_many() {
        let mut voices = Voices::new();
        for sound in 0..500 {
            let [first, second] = [(); 2].map(|()| {
                voices.start_speech(sound);
                frames_until_end(&mut voices, SPEECH_VOICE)
            });
            assert_eq!(first, second);
            assert!((30..=120).contains(&first));
        }
    }

    #[test]
    fn a_stopped_voice_ends_once_and_is_then_free() {
        let mut voices = Voices::new();
        for voice in 0..EFFECT_VOICES {
            assert_eq!(voices.start_effect(7), Some(voice));
        }
        voices.stop(3);
        assert_eq!(voices.start_effect(7), None);
        assert_eq!(voices.tick(2), 1 << 3);
        voices.stop(3);
        assert_eq!(voices.tick(2), 0);
        assert_eq!(voices.start_effect(7), Some(3));
    }
}
