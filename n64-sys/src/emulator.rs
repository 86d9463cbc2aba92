//! Requests that only an emulator answers.

/// Ends ares, if it is in homebrew mode. Its status is always 0, so print the result first.
/// A console ignores the request, and this thread then spins.
pub fn exit() -> ! {
    // SAFETY: an unassigned CP0 operation, which the VR4300 executes as a `nop`.
    unsafe { core::arch::asm!(".word 0x4200006c", options(nostack)) };
    // ares finishes the frame first.
    loop {
        core::hint::spin_loop();
    }
}
