//! Perfect Dark's AI bytecode, run exactly as the game runs it, with less work.
//!
//! - The game's own handlers are the specification. A [`Program`] replaces the few that are hot and
//!   calls the rest, so every command works, a mod's own included.
//! - All analysis happens at stage load, in [`Program::translate`]. [`Program::run`] only executes.
//! - A script's saved position is always the game's list and byte offset. So any run can be finished
//!   by [`run_bytes`], which knows nothing of translation.
//! - A background list that only waits is not ticked at all: see [`Parking`].
//! - The game is reached only through the traits in [`game`].
#![no_std]

mod bytes;
mod command;
mod execute;
pub mod game;
mod life;
mod lower;
mod op;
mod parking;
mod program;
pub mod timer;
mod translate;

pub use bytes::run_bytes;
pub use command::{Known, Opcode};
pub use execute::Finish;
pub use parking::Parking;
pub use program::Program;
