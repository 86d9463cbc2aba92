//! The lines that the sample game prints: one for each frame, then [`END`].

use core::fmt;

/// The last line of a run that finished.
pub const END: &str = "end";

const FRAME: &str = "frame";

/// What happened in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// A hash of the chrs, the stage's flags and the random numbers, after the frame.
    pub script_state: u32,
    /// A hash of the rooms, their heap and what was drawn, after the frame.
    pub room_state: u32,
    /// Cycles in scripts, all that they call, and the loops over chrs.
    pub script_cycles: u32,
    /// Cycles in loading and unloading rooms.
    pub room_cycles: u32,
    /// How often the frame waited for a room from the cartridge.
    pub blocking_room_loads: u32,
    /// How often a fast path has given up since boot.
    pub fallbacks: u32,
}

impl Frame {
    /// Reads what [`fmt::Display`] wrote. `None` for any other line.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.strip_prefix(FRAME)?.split_ascii_whitespace();
        let mut next = || u32::from_str_radix(words.next()?, 16).ok();
        let frame = Self {
            script_state: next()?,
            room_state: next()?,
            script_cycles: next()?,
            room_cycles: next()?,
            blocking_room_loads: next()?,
            fallbacks: next()?,
        };
        words.next().is_none().then_some(frame)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(FRAME)?;
        [
            self.script_state,
            self.room_state,
            self.script_cycles,
            self.room_cycles,
            self.blocking_room_loads,
            self.fallbacks,
        ]
        .iter()
        .try_for_each(|word| write!(f, " {word:x}"))
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use std::string::ToString;

    use super::*;

    #[test]
    fn a_frame_reads_back_and_a_damaged_one_does_not() {
        let frame = Frame {
            script_state: u32::MAX,
            room_state: 2,
            script_cycles: 30,
            room_cycles: 400,
            blocking_room_loads: 5,
            fallbacks: 0,
        };
        assert_eq!(Frame::parse(&frame.to_string()), Some(frame));
        for line in [
            "frame 1 2 3 4 5",
            "frame 1 2 3 4 5 6 7",
            "frame 1 2 x 4 5 6",
            END,
        ] {
            assert_eq!(Frame::parse(line), None, "{line}");
        }
    }
}
