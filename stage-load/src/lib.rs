//! Faster ways to the tables and textures that the game makes as it loads a stage.
//!
//! Each gives the game's own result, ties and order included, and differs only in how much it looks
//! at on the way. None takes memory from the stage.
#![no_std]
#![forbid(unsafe_code)]

pub mod mipmap;
mod palette;
pub mod room_grid;
pub mod texture_index;
pub mod waypoints;
