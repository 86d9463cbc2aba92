//! Binds the runtime to the game: the only crate that names the game's symbols.
//!
//! Each Cargo feature is one module, described by `modules/NAME.toml` and built to an object of its
//! own. Objects share state only through C symbols that start with `pdrt_`. On the host the crate is
//! empty.
#![no_std]
#![cfg(target_arch = "mips")]
#![feature(asm_experimental_arch)]

#[cfg(feature = "ai")]
mod ai;
#[cfg(any(feature = "rooms", feature = "weapons"))]
mod cartridge;
#[cfg(feature = "collision")]
mod collision;
mod layout;
#[cfg(any(feature = "core", feature = "rooms", feature = "weapons"))]
mod memory;
#[cfg(feature = "pads")]
mod pads;
mod panic;
#[cfg(any(feature = "ai", feature = "collision"))]
mod per_stage;
#[cfg(feature = "physical")]
mod physical;
#[cfg(feature = "probe")]
mod probe;
#[cfg(feature = "rooms")]
mod rooms;
#[cfg(feature = "core")]
mod stage;
#[cfg(feature = "textures")]
mod textures;
#[cfg(feature = "weapons")]
mod weapons;
