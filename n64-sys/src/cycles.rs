//! The cycle counter.

/// A number of CPU cycles, or a reading of the counter. Readings wrap every 45 seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Cycles(pub u32);

impl Cycles {
    /// The CPU runs at 93.75 MHz.
    pub const PER_MILLISECOND: Self = Self(93_750);

    /// Reads the counter, which steps once in two cycles.
    #[cfg(target_arch = "mips")]
    #[inline(always)]
    pub fn now() -> Self {
        let count: u32;
        // SAFETY: only reads CP0 Count. Without `nomem`, the work being timed stays on its side.
        unsafe { core::arch::asm!(".set noat", "mfc0 {}, $9", out(reg) count, options(nostack)) };
        Self(count << 1)
    }

    /// The time from an earlier reading to this one.
    #[inline(always)]
    pub const fn since(self, earlier: Self) -> Self {
        Self(self.0.wrapping_sub(earlier.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_may_cross_the_counters_wrap() {
        assert_eq!(Cycles(6).since(Cycles(u32::MAX - 3)), Cycles(10));
    }
}
