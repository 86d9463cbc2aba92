//! The arena and the caches, against a model game that runs with and without them.

mod arena;
mod cartridge;
mod gun_world;
mod heap;
mod inflate;
mod model_file;
mod room_files;
mod room_world;
mod rooms;
mod streaming;
mod weapons;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded() -> Config {
    Config {
        cases: 256,
        rng_seed: RngSeed::Fixed(0x6361_6368),
        failure_persistence: None,
        ..Config::default()
    }
}
