//! The probe's own random numbers. Drawing from the game's would change the game.

/// Scrambles two words into one.
pub(crate) const fn scramble(a: u32, b: u32) -> u32 {
    let mut x = a.wrapping_mul(0x9e37_79b9) ^ b;
    x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
    x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
    x ^ (x >> 16)
}

/// A seeded sequence.
pub(crate) struct Random {
    seed: u32,
    draws: u32,
}

impl Random {
    pub(crate) const fn new(seed: u32) -> Self {
        Self { seed, draws: 0 }
    }

    /// A number below `bound`, or 0 if that is 0.
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.draws = self.draws.wrapping_add(1);
        scramble(self.seed, self.draws)
            .checked_rem(bound)
            .unwrap_or(0)
    }
}
