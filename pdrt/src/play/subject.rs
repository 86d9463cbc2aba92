//! A built game with the probe in it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use probe::wire::{self, Params};
use sha2::{Digest, Sha256};

use crate::game::BuiltGame;

/// The ISViewer's registers take the cartridge's addresses from here up.
const LARGEST_ROM: usize = 0x3ff_0000;

pub struct Subject {
    /// The path as the user gave it.
    pub name: String,
    pub game: BuiltGame,
    pub rom_hash: [u8; 32],
    fingerprint: u32,
}

impl Subject {
    /// Opens games that are to be given the same input, which takes the same probe in each.
    pub fn open_all(paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let subjects = paths.iter().map(|path| Self::open(path.as_ref()));
        let subjects = subjects.collect::<Result<Vec<_>>>()?;
        for pair in subjects.windows(2) {
            ensure!(
                pair[0].fingerprint == pair[1].fingerprint,
                "{} and {} have different versions of the probe, so they would not play alike: \
                 install it in both with this pdrt, and build them again",
                pair[0].name,
                pair[1].name
            );
        }
        Ok(subjects)
    }

    fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let game = BuiltGame::open(path)?;
        let identity = game.symbol("pdrt_driver_identity");
        let word = |index: u32| word_at(&game, identity?.address + 4 * index);
        let (version, fingerprint) = word(0).zip(word(1)).with_context(|| {
            format!(
                "{name} was built without the probe: run pdrt install with --probe \
                 (or --probe-only for a baseline), and build it again"
            )
        })?;
        ensure!(
            game.is_probe() && version == wire::VERSION,
            "{name} has another pdrt's probe: install this one's, and build it again"
        );
        ensure!(
            game.rom.len() + 2 * size_of::<Params>() <= LARGEST_ROM,
            "{}: the probe needs the last 64 KB of a 64 MB cartridge",
            game.rom_path.display()
        );
        Ok(Self {
            name,
            rom_hash: Sha256::digest(&game.rom).into(),
            game,
            fingerprint,
        })
    }

    pub fn has_runtime(&self) -> bool {
        self.game.symbol("pdrt_fallbacks").is_some()
    }

    /// The length of the game's table of AI commands, if the probe may count through it. It may
    /// not under the runtime, which takes a replaced handler for a mod's and stops inlining it.
    pub fn countable_opcodes(&self) -> u32 {
        let table = self.game.symbol("g_CommandPointers");
        table
            .filter(|_| !self.has_runtime())
            .map_or(0, |table| table.size / 4)
    }

    /// The memory that the probe takes from the heap. Its code does so wherever the game's is.
    pub fn probe_bytes(&self) -> u32 {
        let size = |section| {
            let bound = |end| self.game.symbol(&format!("pdrt_probe_{section}_{end}"));
            bound("end")?.address.checked_sub(bound("start")?.address)
        };
        ["text", "rodata", "data", "bss"]
            .into_iter()
            .filter_map(size)
            .sum()
    }

    /// A copy of the ROM that plays `params`.
    pub fn rom_for(&self, params: &Params) -> Vec<u8> {
        with_params(&self.game.rom, params)
    }
}

pub(super) fn word_at(game: &BuiltGame, address: u32) -> Option<u32> {
    Some(u32::from_be_bytes(game.read(address, 4)?.try_into().ok()?))
}

fn with_params(rom: &[u8], params: &Params) -> Vec<u8> {
    let offset = rom.len().next_multiple_of(8);
    let end = (offset + size_of::<Params>()).next_multiple_of(8);
    let mut copy = Vec::with_capacity(end);
    copy.extend_from_slice(rom);
    copy.resize(offset, 0);
    copy.extend(params.to_words().into_iter().flat_map(u32::to_be_bytes));
    copy.resize(end, 0);
    copy[wire::PARAMS_POINTER..][..4].copy_from_slice(&(offset as u32).to_be_bytes());
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_leave_the_checksummed_part_alone() {
        let rom = vec![0xaa; 0x2001];
        let params = Params::from_words(std::array::from_fn(|index| index as u32 + 1));
        let copy = with_params(&rom, &params);
        let word = |at: usize| u32::from_be_bytes(copy[at..][..4].try_into().unwrap());
        let offset = word(wire::PARAMS_POINTER) as usize;
        let read = std::array::from_fn(|index| word(offset + 4 * index));
        assert_eq!(Params::from_words(read), params);
        assert_eq!(copy[0x40..rom.len()], rom[0x40..]);
    }
}
