//! Makes the smaller levels of a paletted texture.
//!
//! Each texel of a level is the palette's nearest entry to the mean of four in the level above. The
//! game measures the distance to every entry, for every texel.

use crate::palette::Palette;

/// How many bits a texel has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Two texels a byte, the left one high.
    Four,
    /// One texel a byte.
    Eight,
}

/// The size of one level, in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// Its width.
    pub width: usize,
    /// Its height.
    pub height: usize,
    /// The size of a texel.
    pub depth: Depth,
}

impl Level {
    /// The next level.
    pub fn halved(self) -> Self {
        Self {
            width: self.width.div_ceil(2),
            height: self.height.div_ceil(2),
            ..self
        }
    }

    /// The bytes from one row to the next: whole words of texture memory.
    pub fn stride(self) -> usize {
        match self.depth {
            Depth::Four => self.width.div_ceil(16) * 8,
            Depth::Eight => self.width.div_ceil(8) * 8,
        }
    }

    /// Whether a row has fewer texels than its stride holds.
    pub fn is_padded(self) -> bool {
        !self
            .width
            .is_multiple_of(if self.depth == Depth::Four { 16 } else { 8 })
    }

    /// The bytes of all its rows.
    pub fn bytes(self) -> usize {
        self.stride() * self.height
    }
}

/// Remembers what it has learnt of the last palette.
pub struct Shrinker(Palette);

impl Shrinker {
    /// One that has seen no palette.
    pub const NEW: Self = Self(Palette::EMPTY);

    /// Writes the level after `level`, which is in `source`. The padding at the end of a row is left
    /// alone: the game fills it from the padding above, which nothing has set.
    pub fn shrink(&mut self, rgba16: &[u16], level: Level, source: &[u8], target: &mut [u8]) {
        let stride = level.stride();
        if stride == 0 {
            return;
        }
        self.0.set(rgba16);
        let rows = target.chunks_exact_mut(level.halved().stride());
        for (pair, row) in source.chunks(2 * stride).zip(rows) {
            // An odd last row counts twice, and so does an odd last column.
            let (upper, lower) = (&pair[..stride], &pair[pair.len() - stride..]);
            match level.depth {
                Depth::Four => self.nibbles(level.width, upper, lower, row),
                Depth::Eight => self.bytes(level.width, upper, lower, row),
            }
        }
    }

    #[inline(never)]
    fn nibbles(&mut self, width: usize, upper: &[u8], lower: &[u8], row: &mut [u8]) {
        let mut blend = |upper: u8, lower: u8| {
            self.0
                .blend([upper >> 4, upper & 15, lower >> 4, lower & 15])
        };
        let whole = width / 4;
        let fours = upper
            .as_chunks::<2>()
            .0
            .iter()
            .zip(lower.as_chunks::<2>().0);
        for ((upper, lower), byte) in fours.zip(&mut row[..whole]) {
            *byte = blend(upper[0], lower[0]) << 4 | blend(upper[1], lower[1]);
        }
        for x in 2 * whole..width.div_ceil(2) {
            let widen = |two: u8| {
                if x == width / 2 {
                    (two >> 4) * 0x11
                } else {
                    two
                }
            };
            let texel = blend(widen(upper[x]), widen(lower[x]));
            row[whole] = if x % 2 == 0 {
                texel << 4
            } else {
                row[whole] | texel
            };
        }
    }

    #[inline(never)]
    fn bytes(&mut self, width: usize, upper: &[u8], lower: &[u8], row: &mut [u8]) {
        let pairs = upper[..width].chunks(2).zip(lower[..width].chunks(2));
        for ((upper, lower), texel) in pairs.zip(row) {
            let right = upper.len() - 1;
            *texel = self
                .0
                .blend([upper[0], upper[right], lower[0], lower[right]]);
        }
    }
}
