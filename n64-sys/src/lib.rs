//! The Nintendo 64's hardware, for no_std programs.
//!
//! - An address's type says how the CPU or the cartridge bus sees it, so the two can't be mixed up.
//! - Nothing waits for another thread: under a priority scheduler that would never end.
//! - What touches hardware exists only on the console. The types build anywhere, for tests.
#![no_std]
#![cfg_attr(target_arch = "mips", feature(asm_experimental_arch))]

mod address;
pub mod cache;
mod cycles;
#[cfg(target_arch = "mips")]
pub mod emulator;
#[cfg(any(test, all(target_arch = "mips", feature = "log")))]
mod frames;
#[cfg(target_arch = "mips")]
pub mod interrupts;
#[cfg(target_arch = "mips")]
pub mod isviewer;
#[cfg(all(target_arch = "mips", feature = "log"))]
pub mod log;
#[cfg(target_arch = "mips")]
pub mod pi;
#[cfg(target_arch = "mips")]
mod register;
#[cfg(all(target_arch = "mips", feature = "rt"))]
mod rt;
#[cfg(target_arch = "mips")]
pub mod video;

pub use address::{CachedAddr, PhysAddr, RomOffset, UncachedAddr};
pub use cycles::Cycles;

/// What starts each line that the logger prints. The rest is one rzCOBS frame in hexadecimal.
pub const LOG_LINE_PREFIX: &str = "defmt ";
