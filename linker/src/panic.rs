//! What a panic does on the console.

/// The objects are built with `-Cpanic=immediate-abort`, which makes each panic a `break` where it
/// happens, so that the game's crash screen names the place. The language still wants a handler.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: `break` raises an exception, and the game never resumes a thread that faulted.
    unsafe { core::arch::asm!("break", options(noreturn, nomem, nostack)) }
}
