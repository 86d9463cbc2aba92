//! Stage data in memory: arena, budget, room cache and weapon cache.
//!
//! - **The game's own loaders build everything.** A cache runs them early, into its own memory, and
//!   later repeats only their effects on the game's state.
//! - **Cached is not loaded.** The game still decides what is loaded and when.
//! - **A cache's memory is a loan.** The game gets back whatever isn't in use when it runs short.
//!
//! The crate has no `unsafe`. The game and its memory are reached through traits.
#![no_std]
#![forbid(unsafe_code)]

/// Logs a decision, with the `log` feature.
macro_rules! log {
    ($($message:tt)*) => {
        #[cfg(feature = "log")]
        defmt::info!($($message)*);
    };
}

mod arena;
pub mod inflate;
mod ledger;
mod memory;
pub mod rooms;
pub mod weapons;

pub use arena::{Arena, Heap};
pub use ledger::LedgerEntry;
pub use memory::{Address, Bytes, Hops, Lender, Loan, Pool, Span};

/// What became of a request to load something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Lookup {
    /// The cache has done all that the game's loader would.
    Hit,
    /// It isn't cached. The game's loader must run.
    Miss,
    /// It is cached, but isn't what the game's loader would build now. That loader must run.
    Unusable,
}
