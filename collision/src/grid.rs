//! Boxes rounded to a coarse grid over their room, so that one subtraction compares two of them.

use crate::bounds::{Bounds, Query};

/// For x, y and z: the bits in a cell's number, and where the axis's two fields start in a word.
/// Above each field is a guard bit, which a subtraction clears if the field would go negative.
const FIELDS: [(u32, u32); 3] = [(4, 4), (3, 14), (4, 22)];

/// The bits below the fields, which comparisons ignore.
pub(crate) const SPARE: u32 = 0xf;

const GUARDS: u32 = {
    let (mut guards, mut axis) = (0, 0);
    while axis < 3 {
        let (bits, at) = FIELDS[axis];
        guards |= 1 << (at + bits) | 1 << (at + 2 * bits + 1);
        axis += 1;
    }
    guards
};

/// Two words for each axis: the room's extent and lowest coordinate, then the cells in a unit as a
/// 16.16 number. Whatever they hold, a higher coordinate is never in a lower cell.
#[derive(Clone, Copy)]
pub(crate) struct Grid(pub [u32; Self::WORDS]);

impl Grid {
    pub const WORDS: usize = 6;

    pub fn over(room: &Bounds) -> Self {
        let mut words = [0; Self::WORDS];
        for (axis, (bits, _)) in FIELDS.into_iter().enumerate() {
            let extent = u32::from(room.max[axis].abs_diff(room.min[axis]));
            words[2 * axis] = u32::from(room.min[axis] as u16) | extent << 16;
            words[2 * axis + 1] = (1 << bits << 16) / (extent + 1);
        }
        Self(words)
    }

    /// A tile's word, which says how low a query's top, and how high its bottom, may be.
    #[inline(always)]
    pub fn tile(&self, bounds: &Bounds) -> u32 {
        self.pack(bounds.min.map(i32::from), bounds.max.map(i32::from))
    }

    /// The word for [`may_overlap`].
    #[inline(always)]
    pub fn query(&self, query: &Query) -> u32 {
        self.pack(query.max, query.min) | GUARDS | SPARE
    }

    /// For each axis: the cell of `rising` counted from the bottom, and of `falling` from the top.
    #[inline(always)]
    fn pack(&self, rising: [i32; 3], falling: [i32; 3]) -> u32 {
        let mut word = 0;
        for (axis, (bits, at)) in FIELDS.into_iter().enumerate() {
            let (low, extent) = (
                i32::from(self.0[2 * axis] as i16),
                (self.0[2 * axis] >> 16) as i32,
            );
            let cell = |at: i32| {
                ((at.max(low).min(low + extent) - low) as u32 * self.0[2 * axis + 1]) >> 16
            };
            word |=
                (cell(rising[axis]) | ((1 << bits) - 1 - cell(falling[axis])) << (bits + 1)) << at;
        }
        word
    }
}

/// False only if the boxes are apart on some axis.
#[inline(always)]
pub(crate) fn may_overlap(query: u32, tile: u32) -> bool {
    query.wrapping_sub(tile) & GUARDS == GUARDS
}
