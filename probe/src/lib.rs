//! The logic of the probe, the test driver that `pdrt install --probe` links into the game.
//!
//! Everything here is a function of the run's parameters and the game's state, never of the clock
//! or of an address, so two builds that are the same game get the same input on every frame. It
//! uses integers only, because the game traps on invalid floating-point operations.
//!
//! `pdrt` uses [`wire`] to write a run's parameters and to read its messages.
#![cfg_attr(not(test), no_std)]

pub mod geometry;
pub mod map;
pub mod pilot;
mod random;
pub mod referee;
pub mod sound;
pub mod state;
pub mod wire;
