use probe::wire::{Frame, FrameFlags, Summary};

use super::compare::FieldDifference;
use super::*;
use crate::play::{Failure, Transcript};

fn run_of(frames: usize, fallbacks: u32) -> Run {
    let frame = |number| Frame {
        flag_bits: (FrameFlags::GAMEPLAY | FrameFlags::SHOOTING).bits() >> (number % 2 * 2),
        ..Frame::default()
    };
    let transcript = Transcript {
        frames: (0..frames).map(frame).collect(),
        summary: Some(Summary {
            fallbacks,
            ..Summary::default()
        }),
        ..Transcript::default()
    };
    Run {
        transcript,
        failure: None,
    }
}

#[test]
fn a_stage_that_agrees_passes_and_shows_the_games_fallbacks() {
    let stage = summarise("villa".into(), &[run_of(10, 0), run_of(10, 3)], None);
    assert!(stage.passed());
    let json = serde_json::to_value(&stage).unwrap();
    assert_eq!(json["frames"], 10);
    assert_eq!(json["combat_frames"], 5);
    assert_eq!(json["fallbacks"], 3);
    assert!(json["first_difference"].is_null() && json["opcodes_executed"].is_null());
}

#[test]
fn a_crash_fails_and_only_the_frames_compared_are_claimed() {
    let mut crashed = run_of(4, 0);
    crashed.failure = Some(Failure {
        game: "ours".into(),
        frame: 5,
        what: "hung".into(),
        functions: Vec::new(),
    });
    let stage = summarise("villa".into(), &[run_of(10, 0), crashed], None);
    assert!(!stage.passed());
    assert_eq!(stage.coverage.frames, 4);
}

#[test]
fn a_difference_fails_and_names_frame_entity_and_field() {
    let field = |number| FieldDifference {
        entity: format!("chr {number}"),
        field: "timer60".into(),
        base: "0".into(),
        game: "2".into(),
    };
    let difference = Difference::new(77, (1..=12).map(field).collect());
    let text = difference.to_string();
    assert!(text.contains("frame 77\n    chr 1: timer60 is 0 in the base, 2 in the game"));
    assert!(text.ends_with("and 2 more"));

    let stage = summarise(
        "villa".into(),
        &[run_of(77, 0), run_of(77, 0)],
        Some(difference),
    );
    assert!(!stage.passed());
    let json = &serde_json::to_value(&stage).unwrap()["first_difference"];
    assert_eq!(json["frame"], 77);
    assert_eq!([&json["entity"], &json["field"]], ["chr 1", "timer60"]);
}

#[test]
fn a_difference_that_does_not_repeat_is_still_one() {
    assert!(
        Difference::new(3, Vec::new())
            .to_string()
            .contains("not deterministic")
    );
}

#[test]
fn a_garbage_texture_fails_though_the_state_agrees() {
    let mut starved = run_of(10, 0);
    starved
        .transcript
        .summary
        .as_mut()
        .unwrap()
        .garbage_textures = 2;
    assert!(!summarise("villa".into(), &[run_of(10, 0), starved], None).passed());
}
