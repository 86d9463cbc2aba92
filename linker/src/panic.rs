//! What a panic does on the console.

/// The objects are built with `-Cpanic=immediate-abort`, which makes each panic a `break` where it
/// happens, so that the game's crash screen names the place. The language still wants a handler.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: the game takes this code of `break` for a fault, and never resumes the thread.
    unsafe { core::arch::asm!("break 6", options(noreturn, nomem, nostack)) }
}
