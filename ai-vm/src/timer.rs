//! Integer thresholds that give the answers of the game's floating-point timer tests.
//!
//! The game compares `ticks * (1 / 60.0)` with `operand / 60.0`. The two round differently, so for
//! some operands (3, 180, 300, ...) "greater than" already holds when the two are equal. Both sides
//! are monotonic, so each test flips at exactly one tick, which is found once, at stage load.

/// Sixtieths of a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticks60(pub i32);

/// The first tick at which the timer is greater than `operand`, a 24-bit number.
pub fn first_greater(operand: u32) -> Ticks60 {
    first_tick(operand, |timer, limit| timer > limit)
}

/// The first tick at which the timer is no longer less than `operand`, a 24-bit number.
pub fn first_not_less(operand: u32) -> Ticks60 {
    first_tick(operand, |timer, limit| timer >= limit)
}

fn first_tick(operand: u32, reached: impl Fn(f32, f32) -> bool) -> Ticks60 {
    let operand = (operand & 0xff_ffff) as i32;
    let limit = operand as f32 / 60.0;
    let is_reached = |ticks: i32| reached(ticks as f32 * (1.0 / 60.0), limit);

    let mut ticks = operand;
    while is_reached(ticks - 1) {
        ticks -= 1;
    }
    while !is_reached(ticks) {
        ticks += 1;
    }
    Ticks60(ticks)
}
