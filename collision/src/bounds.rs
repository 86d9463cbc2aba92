//! Boxes in the game's whole units.

/// An axis-aligned box, both ends included, as x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the two corners")]
pub struct Bounds {
    pub min: [i16; 3],
    pub max: [i16; 3],
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self {
        min: [i16::MAX; 3],
        max: [i16::MIN; 3],
    };

    #[inline]
    pub(crate) fn include(&mut self, other: &Self) {
        for axis in 0..3 {
            self.min[axis] = self.min[axis].min(other.min[axis]);
            self.max[axis] = self.max[axis].max(other.max[axis]);
        }
    }
}

/// What a line test is looking for.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub(crate) min: [i32; 3],
    pub(crate) max: [i32; 3],
}

impl Query {
    /// A line between two points, given as the bits of their floats.
    /// An axis on which a point is huge or not a number excludes nothing.
    #[inline(always)]
    pub fn new(from: &[u32; 3], to: &[u32; 3], minds_height: bool) -> Self {
        let mut query = Self {
            min: [i32::MIN; 3],
            max: [i32::MAX; 3],
        };
        for axis in (0..3).filter(|&axis| minds_height || axis != 1) {
            if let Some((from, to)) = truncate(from[axis]).zip(truncate(to[axis])) {
                // Tiles have whole coordinates, and rounding towards zero never carries a point past one.
                (query.min[axis], query.max[axis]) = (from.min(to), from.max(to));
            }
        }
        query
    }
}

/// In integers only: the game traps on an FPU conversion that is out of range.
#[inline(always)]
fn truncate(bits: u32) -> Option<i32> {
    const ONE: u32 = 127;
    let exponent = bits >> 23 & 0xff;
    let magnitude = match exponent.checked_sub(ONE) {
        None => 0,
        Some(power @ 0..31) => ((bits << 8 | 1 << 31) >> (31 - power)) as i32,
        Some(_) => return None,
    };
    Some(if (bits as i32) < 0 {
        -magnitude
    } else {
        magnitude
    })
}
