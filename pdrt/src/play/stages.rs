//! The stages' names: the game's `STAGE_` constants in lower case.

use std::fmt;
use std::str::FromStr;

/// In the order of the game's menu.
const MISSIONS: [(&str, u8); 21] = [
    ("defection", 0x30),
    ("investigation", 0x33),
    ("extraction", 0x22),
    ("villa", 0x2c),
    ("chicago", 0x1d),
    ("g5building", 0x1e),
    ("infiltration", 0x2f),
    ("rescue", 0x35),
    ("escape", 0x19),
    ("airbase", 0x27),
    ("airforceone", 0x31),
    ("crashsite", 0x1c),
    ("pelagic", 0x21),
    ("deepsea", 0x38),
    ("defense", 0x2d),
    ("attackship", 0x34),
    ("skedarruins", 0x2a),
    ("mbr", 0x37),
    ("maiansos", 0x09),
    ("war", 0x16),
    ("duel", 0x4f),
];

const ARENAS: [(&str, u8); 16] = [
    ("mp_skedar", 0x32),
    ("mp_pipes", 0x29),
    ("mp_ravine", 0x17),
    ("mp_g5building", 0x20),
    ("mp_sewers", 0x42),
    ("mp_warehouse", 0x3c),
    ("mp_grid", 0x47),
    ("mp_ruins", 0x41),
    ("mp_area52", 0x3b),
    ("mp_base", 0x39),
    ("mp_fortress", 0x44),
    ("mp_villa", 0x45),
    ("mp_carpark", 0x3d),
    ("mp_temple", 0x25),
    ("mp_complex", 0x1f),
    ("mp_felicity", 0x43),
];

const INSTITUTE: (&str, u8) = ("citraining", 0x26);

/// Numbers from here up are the title screen and the menus, and 1 stands for a random arena.
const PLAYABLE: std::ops::Range<u8> = 2..0x5a;

/// The game's number for a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage(pub u8);

fn named() -> impl Iterator<Item = (&'static str, u8)> {
    MISSIONS.into_iter().chain([INSTITUTE]).chain(ARENAS)
}

impl Stage {
    pub fn missions() -> Vec<Self> {
        MISSIONS.map(|(_, number)| Self(number)).into()
    }

    pub fn arenas() -> Vec<Self> {
        ARENAS.map(|(_, number)| Self(number)).into()
    }
}

impl FromStr for Stage {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((_, number)) = named().find(|(name, _)| *name == text) {
            return Ok(Self(number));
        }
        match super::options::number(text).map(u8::try_from) {
            Ok(Ok(number)) if PLAYABLE.contains(&number) => Ok(Self(number)),
            Ok(_) => Err(format!(
                "stage numbers go from {} to {:#x}",
                PLAYABLE.start,
                PLAYABLE.end - 1
            )),
            Err(_) => {
                let names: Vec<_> = named().map(|(name, _)| name).collect();
                Err(format!("give a number, or one of: {}", names.join(", ")))
            }
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match named().find(|&(_, number)| number == self.0) {
            Some((name, _)) => f.pad(name),
            None => f.pad(&format!("{:#04x}", self.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_reads_back_from_its_name() {
        for stage in PLAYABLE.map(Stage) {
            assert_eq!(stage.to_string().parse(), Ok(stage));
        }
        assert_eq!("29".parse::<Stage>().unwrap().to_string(), "chicago");
    }

    #[test]
    fn what_is_not_a_stage_is_refused() {
        for text in ["", "Chicago", "1", "0x5a", "300", "-3"] {
            assert!(text.parse::<Stage>().is_err(), "{text}");
        }
    }
}
