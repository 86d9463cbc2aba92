//! Binds the runtime to the game's symbols.
#![no_std]
