//! Reads a deflate stream's bits, lowest first.

/// Past the input's end it reads zeros, so that the decoder asks whether it has overrun only once
/// in a while.
pub(super) struct Bits<'a> {
    input: &'a [u8],
    next: usize,
    held: u32,
    count: u32,
}

impl<'a> Bits<'a> {
    #[inline(always)]
    pub fn at(input: &'a [u8], position: usize) -> Self {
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
            let two = if next < self.input.len() && next + 1 < self.input.len() {
                u32::from(self.input[next]) | u32::from(self.input[next + 1]) << 8
            } else {
                core::hint::cold_path();
                self.input.get(next).map_or(0, |&last| last.into())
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
