//! Critical sections. There is one core, so with interrupts off no other thread runs.

use core::arch::asm;

/// In CP0 Status.
const ENABLE: u32 = 1;

/// Runs `work` with interrupts off. Calls may nest.
#[inline]
pub fn free<T>(work: impl FnOnce() -> T) -> T {
    let were_enabled = disable();
    let result = work();
    // SAFETY: ends the section that began above, and any begun since has ended.
    unsafe { restore(were_enabled) };
    result
}

/// Turns interrupts off, and tells whether they were on.
#[inline]
pub fn disable() -> bool {
    let status = status();
    // SAFETY: only interrupts change, and with them off no promise is broken.
    unsafe { set_status(status & !ENABLE) };
    status & ENABLE != 0
}

/// Undoes [`disable`].
///
/// # Safety
/// `were_enabled` comes from the latest `disable` that hasn't been undone.
#[inline]
pub unsafe fn restore(were_enabled: bool) {
    // SAFETY: the caller's promise; no other bit changes.
    unsafe { set_status(status() | u32::from(were_enabled)) };
}

fn status() -> u32 {
    let status;
    // SAFETY: only reads a register.
    unsafe { asm!(".set noat", "mfc0 {}, $12", out(reg) status, options(nostack)) };
    status
}

unsafe fn set_status(status: u32) {
    // SAFETY: the caller answers for the value. CP0 has no interlocks: the write lands after the `nop`s.
    unsafe { asm!(".set noat", "mtc0 {}, $12", "nop", "nop", in(reg) status, options(nostack)) };
}

#[cfg(feature = "log")]
mod provider {
    struct SingleCore;
    critical_section::set_impl!(SingleCore);

    // SAFETY: nothing else runs while interrupts are off, and each `asm!` is a compiler barrier.
    unsafe impl critical_section::Impl for SingleCore {
        unsafe fn acquire() -> bool {
            super::disable()
        }

        unsafe fn release(were_enabled: bool) {
            // SAFETY: the trait's caller pairs this with `acquire`.
            unsafe { super::restore(were_enabled) };
        }
    }
}
