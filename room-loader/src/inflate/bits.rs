//! Reads a deflate stream's bits, lowest first.

use core::cell::Cell;

/// A byte of input. The game inflates files in place, so its input is cells that the output shares.
pub trait Byte {
    /// Its value.
    fn value(&self) -> u8;
}

impl Byte for u8 {
    fn value(&self) -> u8 {
        *self
    }
}

impl Byte for Cell<u8> {
    fn value(&self) -> u8 {
        self.get()
    }
}

/// Past the input's end it reads zeros, so that the decoder asks whether it has overrun only once
/// in a while.
pub(super) struct Bits<'a, B> {
    input: &'a [B],
    next: usize,
    held: u32,
    count: u32,
}

impl<'a, B: Byte> Bits<'a, B> {
    #[inline(always)]
    pub fn at(input: &'a [B], position: usize) -> Self {
        let mut bits = Self {
            input,
            next: position / 8,
            held: 0,
            count: 0,
        };
        bits.take(position as u32 % 8);
        bits
    }

    /// How many bits have been used.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.next * 8 - self.count as usize
    }

    /// No more than are left.
    #[inline(always)]
    pub fn bytes_left(&self) -> usize {
        self.input.len().saturating_sub(self.next)
    }

    /// At least sixteen bits.
    #[inline(always)]
    pub fn peek(&mut self) -> u32 {
        if self.count < 16 {
            let next = self.next;
            let two = if next < self.input.len().saturating_sub(1) {
                u32::from(self.input[next].value()) | u32::from(self.input[next + 1].value()) << 8
            } else {
                core::hint::cold_path();
                self.input.get(next).map_or(0, |last| last.value().into())
            };
            self.held |= two << self.count;
            (self.next, self.count) = (next + 2, self.count + 16);
        }
        self.held
    }

    /// Drops some of what was peeked at.
    #[inline(always)]
    pub fn skip(&mut self, count: u32) {
        self.held >>= count;
        self.count -= count;
    }

    /// Up to sixteen bits.
    #[inline(always)]
    pub fn take(&mut self, count: u32) -> usize {
        let value = self.peek() & !(u32::MAX << count);
        self.skip(count);
        value as usize
    }
}
