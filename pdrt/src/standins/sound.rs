//! Silence, in the formats of the game's sound effects, music and speech.

use anyhow::Result;
use serde::Deserialize;

use super::Files;
use super::checkout::Checkout;
use super::encode::{padded, rng_for};

/// The audio thread invalidates the data cache at a sample's ROM offset, as if it were an address.
/// Past the end of RAM that is harmless.
const FIRST_SAFE_SAMPLE_OFFSET: usize = 8 << 20;

const SOUND_EFFECTS: usize = 1545;
const SAMPLE_RATE_HZ: u32 = 22050;
/// Half a second of ADPCM, which has nine bytes for sixteen samples.
const WAVE_BYTES: usize = SAMPLE_RATE_HZ as usize / 2 / 16 * 9;

/// MPEG-2 layer III, mono, 22,050 Hz, at the 24 kbit/s from which the game works out durations.
const MP3_HEADER: [u8; 4] = [0xff, 0xf3, 0x30, 0xc0];
const MP3_FRAME_BYTES: usize = 78;
const MP3_FRAMES_PER_SECOND: usize = 38;

#[derive(Deserialize)]
struct Sequence {
    file: String,
}

/// `bytes_before` is how much of the ROM is known to come before the sound.
pub fn files(checkout: &Checkout, names: &[String], bytes_before: usize) -> Result<Files> {
    let mut effects = bank(SOUND_EFFECTS);
    let shortfall = FIRST_SAFE_SAMPLE_OFFSET.saturating_sub(bytes_before);
    effects.resize(effects.len().max(shortfall), 0);

    let mut files = Files::from([
        ("sfx.ctl".into(), effects),
        ("sfx.tbl".into(), vec![0; WAVE_BYTES]),
        ("seq.ctl".into(), bank(1)),
        ("seq.tbl".into(), vec![0; WAVE_BYTES]),
    ]);
    for Sequence { file } in checkout.asset_json::<Vec<_>>("sequences.json")? {
        files.insert(format!("sequences/{file}"), rest());
    }
    for name in names {
        if let Some(line) = name.strip_prefix('A').and_then(|n| n.strip_suffix('M')) {
            files.insert(format!("files/audio/{line}.mp3"), speech(line));
        }
    }
    Ok(files)
}

/// A libultra bank file with one instrument, whose sounds all play the same wave.
fn bank(sounds: usize) -> Vec<u8> {
    const BANK_FILE_BYTES: usize = 8;
    let mut bytes = vec![0; BANK_FILE_BYTES];
    let mut place = |record: Vec<u8>| {
        let offset = bytes.len() as u32;
        bytes.extend(padded(record, 8));
        offset
    };
    let (none, loudest, centre, middle_c) = (0u32, 127u8, 64u8, 60u8);

    let (order, predictors) = (2u32, 1u32);
    let book = place([be![order, predictors], vec![0; 32]].concat());
    let wave = place(be![0u32, WAVE_BYTES as u32, 0u32, none, book]);
    let (attack_us, decay_us, release_us) = (0u32, 500_000u32, 2000u32);
    let envelope = place(be![attack_us, decay_us, release_us, loudest, loudest]);
    // The effects player reads the key map's ranges as a sound to chain to and as flags.
    let key_map = place(vec![0, 0, 0, 0, middle_c, 0]);
    let sound = place(be![envelope, key_map, wave, centre, loudest]);

    let mut instrument = vec![loudest, centre];
    instrument.resize(14, 0);
    instrument.extend(be![sounds as u16]);
    instrument.extend(be![sound].repeat(sounds));
    let instrument = place(instrument);
    let bank = place(be![1u16, 0u16, SAMPLE_RATE_HZ, none, instrument]);

    bytes[..BANK_FILE_BYTES].copy_from_slice(&be![b'B', b'1', 1u16, bank]);
    bytes
}

/// A compact MIDI sequence with one track, which waits for half a minute and ends.
fn rest() -> Vec<u8> {
    let (track_at, ticks_per_beat) = (17 * 4u32, 384u32);
    let (wait, end_of_track) = ([0x83, 0xd4, 0x60], [0xff, 0x2f]);
    let mut bytes = be![track_at];
    bytes.resize(16 * 4, 0);
    bytes.extend(be![ticks_per_beat]);
    bytes.extend(wait);
    bytes.extend(end_of_track);
    padded(bytes, 4)
}

/// One to three seconds, depending on the line's name.
fn speech(line: &str) -> Vec<u8> {
    let frames = rng_for(line).usize(MP3_FRAMES_PER_SECOND..3 * MP3_FRAMES_PER_SECOND);
    padded(MP3_HEADER.into(), MP3_FRAME_BYTES).repeat(frames)
}
