//! The integer timer thresholds against the game's floating-point comparisons.

use ai_vm::timer::{Ticks60, first_greater, first_not_less};

fn seconds(ticks: i32) -> f32 {
    ticks as f32 * (1.0 / 60.0)
}

#[test]
fn every_operand_flips_at_its_threshold() {
    for operand in 0..1 << 24 {
        let limit = operand as f32 / 60.0;
        let Ticks60(greater) = first_greater(operand);
        assert!(
            seconds(greater) > limit && seconds(greater - 1) <= limit,
            "{operand}"
        );
        let Ticks60(not_less) = first_not_less(operand);
        assert!(
            seconds(not_less) >= limit && seconds(not_less - 1) < limit,
            "{operand}"
        );
    }
}

#[test]
fn greater_holds_on_equality_only_for_some_operands() {
    for operand in [3, 180, 300, 600] {
        assert_eq!(first_greater(operand), Ticks60(operand as i32));
    }
    for operand in [30, 60, 120, 240] {
        assert_eq!(first_greater(operand), Ticks60(operand as i32 + 1));
    }
}
