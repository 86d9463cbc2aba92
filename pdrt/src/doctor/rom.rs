//! The ROM image: its header, and the compressed segments that the game boots from.

use anyhow::{Context, Result};
use flate2::{Decompress, FlushDecompress, Status};

use super::Finding;
use super::code::words;
use crate::game::{BuiltGame, Segment};

/// The start of `lib` is the code that inflates the rest.
const LIB_PLAIN_BYTES: usize = 0x2000;
/// `boot` moves a fixed amount out of the way before inflating `lib`, whatever the allocation is.
const LIB_MOST_BYTES: usize = LIB_PLAIN_BYTES + 300_000;
/// 0x1173 and a 24-bit length.
const ZIP_HEADER_BYTES: usize = 5;
const PAGE_BYTES: usize = 0x1000;
const PAGE_CHECKSUM_BYTES: usize = 2;

pub fn save_type(game: &BuiltGame) -> Finding {
    match (&game.rom[0x3c..0x3e], game.rom[0x3f] >> 4) {
        (b"ED", 0) if game.is_probe() => Finding::Fine("the header declares no save memory".into()),
        (b"ED", 2) => Finding::Fine("the header declares a 16-kbit EEPROM".into()),
        (b"ED", 1 | 3..) => Finding::Note("the header declares a save type of your own".into()),
        _ => Finding::Problem("the header declares no save type: a flash cart won't save".into()),
    }
}

pub fn boot_checksum(game: &BuiltGame) -> Finding {
    if game.rom[0x10..0x18] == cic_6105_checksum(&game.rom) {
        Finding::Fine("the boot checksum is right".into())
    } else {
        Finding::Problem("the CIC-6105 boot checksum is wrong: a console won't start".into())
    }
}

/// What the boot code of a CIC-6105 cartridge computes over the first megabyte after itself.
pub fn cic_6105_checksum(rom: &[u8]) -> [u8; 8] {
    const SEED: u32 = 0xdf26_f436;
    let key: Vec<_> = words(0, &rom[0x750..0x850]).map(|(_, word)| word).collect();
    // Carries out of the low half count in the high half.
    let mut sum = u64::from(SEED) << 32 | u64::from(SEED);
    let [mut parity, mut rotations, mut mixed, mut keyed] = [SEED; 4];
    for ((_, word), key) in words(0, &rom[0x1000..0x10_1000]).zip(key.iter().cycle()) {
        let rotated = word.rotate_left(word);
        sum = sum.wrapping_add(word.into());
        parity ^= word;
        rotations = rotations.wrapping_add(rotated);
        mixed ^= if mixed > word {
            rotated
        } else {
            sum as u32 ^ word
        };
        keyed = keyed.wrapping_add(word ^ key);
    }
    let first = sum as u32 ^ (sum >> 32) as u32 ^ parity;
    (u64::from(first) << 32 | u64::from(rotations ^ mixed ^ keyed)).to_be_bytes()
}

/// Each segment's compressed size against its room, and whether it is the one in the ELF.
pub fn segments(game: &BuiltGame) -> Result<Vec<Finding>> {
    let examine = |segment: &Segment| {
        let name = segment.name.trim_start_matches('.');
        let offset = |end| {
            let symbol = format!("_{name}zipSegmentRom{end}");
            let found = game.symbol(&symbol);
            let found = found.with_context(|| format!("{}: no {symbol}", game.elf_path.display()));
            found.map(|symbol| symbol.address as usize)
        };
        let room = offset("Start")?..offset("End")?;
        let packed = game.rom.get(room.clone()).unwrap_or_default();
        let (used, limit) = match name {
            "lib" => (
                packed_lib(packed, &segment.bytes),
                room.len().min(LIB_MOST_BYTES),
            ),
            "game" => (packed_pages(packed, &segment.bytes), room.len()),
            _ => (packed_zip(packed, &segment.bytes), room.len()),
        };
        Ok(match used {
            None => Finding::Problem(format!(
                "{name} in the ROM is not the one in {}: they are from different builds, or damaged",
                game.elf_path.display()
            )),
            Some(used) if used > limit => Finding::Problem(format!(
                "{name} is {used} bytes compressed, and the game can boot only {limit}"
            )),
            Some(used) => Finding::Fine(format!("{name} is {used} of {limit} bytes, compressed")),
        })
    };
    game.segments.iter().map(examine).collect()
}

/// The length of the zip at the start of `packed`, if it inflates to `expected`.
fn packed_zip(packed: &[u8], expected: &[u8]) -> Option<usize> {
    let mut inflater = Decompress::new(false);
    let mut inflated = Vec::with_capacity(expected.len() + 1);
    let stream = packed.get(ZIP_HEADER_BYTES..)?;
    let status = inflater.decompress_vec(stream, &mut inflated, FlushDecompress::Finish);
    (status.ok()? == Status::StreamEnd && inflated == expected)
        .then(|| ZIP_HEADER_BYTES + inflater.total_in() as usize)
}

fn packed_lib(packed: &[u8], expected: &[u8]) -> Option<usize> {
    let (plain, rest) = expected.split_at_checked(LIB_PLAIN_BYTES)?;
    Some(LIB_PLAIN_BYTES + packed_zip(packed.strip_prefix(plain)?, rest)?)
}

/// `game` is a table of offsets, one more than it has pages, and then each page zipped alone.
fn packed_pages(packed: &[u8], expected: &[u8]) -> Option<usize> {
    let mut offsets = words(0, packed).map(|(_, offset)| offset as usize);
    for page in expected.chunks(PAGE_BYTES) {
        packed_zip(packed.get(offsets.next()? + PAGE_CHECKSUM_BYTES..)?, page)?;
    }
    offsets.next()
}
