//! An index over a stage's collision tiles, so that a line test can skip most of them.
//!
//! The index never tests a tile. It only drops tiles that the game's own first check, of bounding
//! boxes, would drop, and it reads one word for each where the game reads two or three cache lines.
//! What is left goes to the game's test in the game's order, so the answer is the same.
#![no_std]

mod bounds;
mod grid;
mod index;

pub use bounds::{Bounds, Query};
pub use index::{Tile, TileIndex, Tiles};
