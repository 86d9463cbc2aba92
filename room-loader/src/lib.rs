//! Stage data in memory: arena, budget, room cache and weapon cache.
#![no_std]
