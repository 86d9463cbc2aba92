//! Inflates the game's compressed files a slice at a time, while they arrive.

mod bits;
mod code;

use core::cell::Cell;

use bits::Bits;
use code::{Code, Lengths, Links};

use crate::Bytes;

/// Two bytes of magic and three of size, before a raw deflate stream.
const HEADER: usize = 5;
const END_OF_BLOCK: usize = 256;

/// The size that a file's header gives, if it has one.
pub fn inflated_size(file: &[u8]) -> Option<Bytes> {
    match *file {
        [0x11, 0x73, high, middle, low, ..] => {
            Some(Bytes(u32::from_be_bytes([0, high, middle, low])))
        }
        _ => None,
    }
}

/// Why a slice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Progress {
    /// It has made as much as it was asked for, or has come to the end of a block.
    Paused,
    /// It has used all the input. If that was the whole file, the file is truncated.
    Starved,
    /// The file has ended, and was this long.
    Done(Bytes),
    /// The file is not a valid stream of the size in its header, or that size doesn't fit.
    Corrupt,
}

/// A place in the stream that the inflater can go on from.
#[derive(Clone, Copy)]
struct Place {
    bit: usize,
    written: usize,
    block: Block,
    is_last_block: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    Between,
    Stored { left: usize },
    Coded,
}

/// One file's progress. About 3 KB.
pub struct Inflater {
    place: Place,
    literals: Code<512, 288>,
    /// While a block's header is read, the code of its code lengths.
    distances: Code<128, 32>,
    links: Links,
}

impl Default for Inflater {
    fn default() -> Self {
        Self::NEW
    }
}

impl Inflater {
    const NEW: Self = Self {
        place: Place {
            bit: 0,
            written: 0,
            block: Block::Between,
            is_last_block: false,
        },
        literals: Code::EMPTY,
        distances: Code::EMPTY,
        links: [0; _],
    };

    /// Readies it for another file.
    pub fn reset(&mut self) {
        self.place = Self::NEW.place;
    }

    /// Whether the next step starts by reading a block's codes, which takes up to 0.8 ms.
    pub fn is_at_header(&self) -> bool {
        self.place.block == Block::Between && !self.place.is_last_block
    }

    /// Makes `most` more bytes, and the rest of the run of up to 258 that the last is in. `file` is all
    /// that has arrived, from the header on, and `output` is the same each time. Nothing is written
    /// past the size in the header.
    pub fn step(&mut self, file: &[u8], output: &mut [u8], most: Bytes) -> Progress {
        let output = Cell::from_mut(output).as_slice_of_cells();
        let Some(input) = file.get(HEADER..) else {
            return Progress::Starved;
        };
        let Some(output) = inflated_size(file).and_then(|size| output.get(..size.0 as usize))
        else {
            return Progress::Corrupt;
        };
        let goal = self.place.written.saturating_add(most.0 as usize);
        loop {
            let mut place = self.place;
            if place.block == Block::Between && place.is_last_block {
                let is_whole = place.written == output.len();
                return if is_whole {
                    Progress::Done(Bytes(place.written as u32))
                } else {
                    Progress::Corrupt
                };
            }
            if place.written >= goal {
                return Progress::Paused;
            }
            let valid = match place.block {
                Block::Between => self.begin_block(input, &mut place),
                Block::Stored { left } => copy_stored(input, output, left, goal, &mut place),
                Block::Coded => self.decode(input, output, goal, &mut place),
            };
            // What was made of bits that haven't arrived is made again when they have.
            if place.bit.div_ceil(8) > input.len() {
                return Progress::Starved;
            }
            if valid.is_none() {
                return Progress::Corrupt;
            }
            self.place = place;
            if self.is_at_header() {
                return Progress::Paused;
            }
        }
    }

    #[inline(never)]
    fn begin_block(&mut self, input: &[u8], place: &mut Place) -> Option<()> {
        let mut bits = Bits::at(input, place.bit);
        place.is_last_block = bits.take(1) != 0;
        place.block = Block::Coded;
        let valid = match bits.take(2) {
            0 => {
                bits.take(bits.position().wrapping_neg() as u32 % 8);
                let left = bits.take(16);
                place.block = Block::Stored { left };
                (bits.take(16) == left ^ 0xffff).then_some(())
            }
            1 => self.use_fixed_codes(),
            2 => self.read_codes(&mut bits),
            _ => None,
        };
        place.bit = bits.position();
        valid
    }

    #[inline(never)]
    fn use_fixed_codes(&mut self) -> Option<()> {
        let mut lengths = Lengths::new(&mut self.links);
        for (symbols, length) in [(0..144, 8), (144..256, 9), (256..280, 7), (280..288, 8)] {
            symbols.for_each(|symbol| lengths.add(symbol, length));
        }
        self.literals.build(&lengths)?;
        let mut lengths = Lengths::new(&mut self.links);
        (0..32).for_each(|symbol| lengths.add(symbol, 5));
        self.distances.build(&lengths)
    }

    #[inline(always)]
    fn read_codes(&mut self, bits: &mut Bits) -> Option<()> {
        const ORDER: [u8; 19] = [
            16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
        ];
        let (literals, distances) = (bits.take(5) + 257, bits.take(5) + 1);
        let mut given = [0u8; ORDER.len()];
        for &symbol in ORDER.iter().take(bits.take(4) + 4) {
            given[usize::from(symbol)] = bits.take(3) as u8;
        }
        self.distances.build(&listed(&given, &mut self.links))?;

        // A run of one length may go on from the literals into the distances.
        let mut of_distances = [0u8; 32];
        let mut of_literals = Lengths::new(&mut self.links);
        let (mut symbol, mut length, end) = (0, 0, literals + distances);
        while symbol < end {
            let mut run = 1;
            match self.distances.decode(bits) {
                given @ 0..16 => length = given,
                16 if symbol > 0 => run = 3 + bits.take(2),
                17 => (length, run) = (0, 3 + bits.take(3)),
                18 => (length, run) = (0, 11 + bits.take(7)),
                _ => return None,
            }
            if length != 0 {
                for symbol in symbol..symbol + run {
                    match symbol.checked_sub(literals) {
                        None => of_literals.add(symbol, length),
                        Some(distance) => *of_distances.get_mut(distance)? = length as u8,
                    }
                }
            }
            symbol += run;
        }
        (symbol == end).then_some(())?;
        self.literals.build(&of_literals)?;
        self.distances
            .build(&listed(&of_distances[..distances], &mut self.links))
    }

    /// Decodes one symbol at least, and more only while the input is sure to last.
    #[inline(never)]
    fn decode(
        &self,
        input: &[u8],
        output: &[Cell<u8>],
        goal: usize,
        place: &mut Place,
    ) -> Option<()> {
        let mut bits = Bits::at(input, place.bit);
        let mut written = place.written;
        // No byte of output takes more than two of input, and no symbol more than six.
        let goal = goal.min(written + bits.bytes_left().saturating_sub(6) / 2);
        let literal_goal = goal.min(output.len());
        let valid = loop {
            let symbol = self.literals.decode(&mut bits);
            if symbol < END_OF_BLOCK && written < literal_goal {
                output[written].set(symbol as u8);
                written += 1;
                continue;
            }
            let made = match symbol {
                0..END_OF_BLOCK => output
                    .get(written)
                    .map(|byte| byte.set(symbol as u8))
                    .and(Some(1)),
                END_OF_BLOCK => {
                    place.block = Block::Between;
                    break Some(());
                }
                _ => self.repeat(symbol, &mut bits, output, written),
            };
            let Some(made) = made else { break None };
            written += made;
            if written >= goal {
                break Some(());
            }
        };
        (place.bit, place.written) = (bits.position(), written);
        valid
    }

    /// Copies a run of earlier output, and gives its length.
    #[inline(always)]
    fn repeat(
        &self,
        symbol: usize,
        bits: &mut Bits,
        output: &[Cell<u8>],
        written: usize,
    ) -> Option<usize> {
        let length = 3 + match symbol - (END_OF_BLOCK + 1) {
            short @ 0..8 => short,
            long @ 8..28 => scaled(4 | long & 3, long / 4 - 1, bits),
            28 => 255,
            _ => return None,
        };
        let distance = 1 + match self.distances.decode(bits) {
            near @ 0..4 => near,
            far @ 4..30 => scaled(2 | far & 1, far / 2 - 1, bits),
            _ => return None,
        };
        let target = output.get(written..written + length)?;
        let source = output
            .get(written.checked_sub(distance)?..)?
            .get(..length)?;
        // Most runs are the shortest, which is three bytes.
        for at in 0..3 {
            target[at].set(source[at].get());
        }
        for (to, from) in target[3..].iter().zip(&source[3..]) {
            to.set(from.get());
        }
        Some(length)
    }
}

/// A number of which the symbol gave the top, and the stream has the `low_bits` below.
#[inline(always)]
fn scaled(top: usize, low_bits: usize, bits: &mut Bits) -> usize {
    top << low_bits | bits.take(low_bits as u32)
}

fn listed<'a>(lengths: &[u8], links: &'a mut Links) -> Lengths<'a> {
    let mut listed = Lengths::new(links);
    for (symbol, &length) in lengths.iter().enumerate() {
        listed.add(symbol, length.into());
    }
    listed
}

fn copy_stored(
    input: &[u8],
    output: &[Cell<u8>],
    left: usize,
    goal: usize,
    place: &mut Place,
) -> Option<()> {
    let input = input.get(place.bit / 8..)?;
    let target = output.get(place.written..place.written + left)?;
    // Asking for a byte that hasn't arrived is how the caller learns that it is starved.
    let count = left.min(goal - place.written).min(input.len().max(1));
    for (to, from) in target.iter().zip(input).take(count) {
        to.set(*from);
    }
    place.bit += count * 8;
    place.written += count;
    place.block = if count == left {
        Block::Between
    } else {
        Block::Stored { left: left - count }
    };
    Some(())
}
