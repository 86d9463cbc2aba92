//! The project's own build: set-up, the cross build and the scan of what it ships.
//!
//! This is a library as well as `cargo xtask`, because `pdrt`'s build script embeds the objects.

pub mod checks;
pub mod cross;
pub mod demo;
pub mod host;
pub mod scan;
pub mod setup;
pub mod workspace;
