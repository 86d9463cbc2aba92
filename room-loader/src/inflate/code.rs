//! A block's Huffman codes.
//!
//! Most of the game's streams are textures of a few hundred bytes, so making the tables costs as
//! much as using them. The work here is by the symbol in use, with no pass over the whole alphabet.

use super::bits::Bits;

const LONGEST: usize = 15;
/// A power of two, so that a mask stands in for a bounds check.
const LINKS: usize = 512;

const REVERSED: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = (byte as u8).reverse_bits();
        byte += 1;
    }
    table
};

/// The symbols of each length, as linked lists from the highest down.
pub(super) struct Lengths<'a> {
    counts: [u16; LONGEST + 1],
    highest: [u16; LONGEST + 1],
    links: &'a mut Links,
}

/// Scratch for [`Lengths`].
pub(super) type Links = [u16; LINKS];

impl<'a> Lengths<'a> {
    pub fn new(links: &'a mut Links) -> Self {
        Self {
            counts: [0; _],
            highest: [0; _],
            links,
        }
    }

    /// Symbols come in rising order. Those of length zero may be left out.
    #[inline(always)]
    pub fn add(&mut self, symbol: usize, length: usize) {
        let length = length & LONGEST;
        self.links[symbol % LINKS] = core::mem::replace(&mut self.highest[length], symbol as u16);
        self.counts[length] += 1;
    }
}

/// A code with a table of `TABLE` entries, which is at most 512, for up to `SYMBOLS` symbols.
pub(super) struct Code<const TABLE: usize, const SYMBOLS: usize> {
    /// By the next bits: a symbol above four bits of length, or zero if the code is longer.
    table: [u16; TABLE],
    counts: [u16; LONGEST + 1],
    /// The first code that is too long for the table.
    first_long: usize,
    /// The symbols that have such codes, in the codes' order.
    long: [u16; SYMBOLS],
}

impl<const TABLE: usize, const SYMBOLS: usize> Code<TABLE, SYMBOLS> {
    pub const EMPTY: Self = Self {
        table: [0; _],
        counts: [0; _],
        first_long: 0,
        long: [0; _],
    };
    const BITS: usize = TABLE.ilog2() as usize;

    /// None if there are more symbols than codes for them.
    #[inline(never)]
    pub fn build(&mut self, lengths: &Lengths) -> Option<()> {
        self.counts = lengths.counts;
        self.table[0] = 0;
        let (mut first, mut long_count) = (0, 0);
        for length in 1..LONGEST + 1 {
            let count = usize::from(lengths.counts[length]);
            let mut symbol = usize::from(lengths.highest[length]);
            if first + count > 1 << length {
                return None;
            }
            if length <= Self::BITS {
                // The shorter codes hold whatever the new bit is.
                let (shorter, rest) = self.table.split_at_mut(1 << (length - 1));
                rest[..shorter.len()].copy_from_slice(shorter);
                for code in (first..first + count).rev() {
                    let place = reversed_nine(code << (9 - length));
                    self.table[place % TABLE] = (symbol << 4 | length) as u16;
                    symbol = lengths.links[symbol % LINKS].into();
                }
                self.first_long = (first + count) << 1;
            } else {
                for place in self
                    .long
                    .get_mut(long_count..long_count + count)?
                    .iter_mut()
                    .rev()
                {
                    *place = symbol as u16;
                    symbol = lengths.links[symbol % LINKS].into();
                }
                long_count += count;
            }
            first = (first + count) << 1;
        }
        Some(())
    }

    /// The next symbol. For bits that are no code, one that is in no alphabet.
    #[inline(always)]
    pub fn decode(&self, bits: &mut Bits) -> usize {
        let ahead = bits.peek() as usize;
        let mut entry = usize::from(self.table[ahead % TABLE]);
        if entry == 0 {
            core::hint::cold_path();
            entry = self.decode_long(ahead);
        }
        bits.skip(entry as u32 & 15);
        entry >> 4
    }

    #[inline(never)]
    fn decode_long(&self, ahead: usize) -> usize {
        let mut code = reversed_nine(ahead % TABLE) >> (9 - Self::BITS);
        let (mut first, mut passed) = (self.first_long, 0);
        for length in Self::BITS + 1..LONGEST + 1 {
            code = code << 1 | ahead >> (length - 1) & 1;
            let count = usize::from(self.counts[length]);
            if code.wrapping_sub(first) < count {
                return usize::from(self.long[passed + code - first]) << 4 | length;
            }
            (first, passed) = ((first + count) << 1, passed + count);
        }
        LINKS << 4 | LONGEST
    }
}

#[inline(always)]
fn reversed_nine(bits: usize) -> usize {
    usize::from(REVERSED[bits >> 1 & 255]) | (bits & 1) << 8
}
