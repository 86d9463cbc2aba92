//! Memory-mapped registers.

use crate::{PhysAddr, UncachedAddr};

/// A 32-bit register. Making one is unsafe; reading it is safe.
#[derive(Clone, Copy)]
pub(crate) struct Register(UncachedAddr);

impl Register {
    /// # Safety
    /// There is a register at `address`, and reading it has no effect.
    pub const unsafe fn at(address: u32) -> Self {
        Self(
            PhysAddr::new(address)
                .expect("a physical address")
                .uncached(),
        )
    }

    /// The register `index` words further on.
    ///
    /// # Safety
    /// As for [`Self::at`].
    pub unsafe fn nth(self, index: usize) -> Self {
        // SAFETY: the caller's promise that a register is there puts it inside KSEG1.
        Self(unsafe { UncachedAddr::new(self.0.get() + 4 * index as u32).unwrap_unchecked() })
    }

    pub fn read(self) -> u32 {
        // SAFETY: promised when the handle was made.
        unsafe { self.0.as_ptr::<u32>().read_volatile() }
    }

    /// # Safety
    /// What the device does next, DMA above all, breaks no promise about memory.
    pub unsafe fn write(self, value: u32) {
        // SAFETY: a register is there, and the caller answers for the effect.
        unsafe { self.0.as_ptr::<u32>().write_volatile(value) }
    }
}
