//! The model world that the host-side tests run in.

pub mod ai;
