//! The sample game's main loop, its cartridge, and the report that it prints.
//!
//! The part that stands for the user's game is C, in `game/`. It is linked with this crate twice,
//! without and with the runtime, and this crate measures both alike. The host sees only [`report`].
#![no_std]

#[cfg(target_arch = "mips")]
mod cartridge;
#[cfg(target_arch = "mips")]
mod play;
pub mod report;

/// A panic is a `break` where it happens, which the start-up code reports. This is never reached.
#[cfg(target_arch = "mips")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    n64_sys::emulator::exit()
}
