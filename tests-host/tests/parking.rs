//! Parked background lists against ticking every chr on every frame.

use ai_vm::{Known, Opcode, Parking};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use tests_host::ai::generate::{self, COUNT, encode};
use tests_host::ai::{Model, State};

/// What the rest of the game does before a frame.
#[derive(Clone, Copy, Debug)]
enum Event {
    Nothing,
    FlipStageFlags(u32),
    SetAlarm(i32),
    ChangeObject(usize),
    /// C code looks a chr up and changes it.
    Disturb(usize),
    /// It changes a chr through a pointer that it has kept, if it has one.
    DisturbAgain(usize),
    UnparkAll,
}

fn frame() -> impl Strategy<Value = (Event, u8)> {
    let event = prop_oneof![
        80 => Just(Event::Nothing),
        12 => (1..4u32).prop_map(Event::FlipStageFlags),
        6 => (0..2).prop_map(Event::SetAlarm),
        6 => (0..COUNT).prop_map(Event::ChangeObject),
        1 => (0..COUNT).prop_map(Event::Disturb),
        4 => (0..COUNT).prop_map(Event::DisturbAgain),
        1 => Just(Event::UnparkAll),
    ];
    (event, 0..4u8)
}

/// Compares the state after every frame, and returns how many real ticks the parked game needed.
fn play_both(lists: &[Vec<u8>], modded: &[Known], state: &State, frames: &[(Event, u8)]) -> u32 {
    let reference = Model::new(lists, modded, state.clone());
    let (mut ops, mut table) = (Vec::new(), vec![u32::MAX; 64]);
    let program = reference.translate(&mut ops);
    let parking = Parking::new(COUNT, |words| Some(&mut table[..words])).unwrap();
    let parked = Model::new(lists, modded, state.clone())
        .with_program(&program)
        .with_parking(&parking);

    let mut kept = [false; COUNT];
    for (number, &(event, ticks)) in frames.iter().enumerate() {
        match event {
            Event::Disturb(chr) => {
                parked.look_up(chr);
                kept[chr] = true;
            }
            Event::UnparkAll => parking.unpark_all(&parked),
            _ => {}
        }
        for model in [&reference, &parked] {
            let state = &mut *model.state.borrow_mut();
            match event {
                Event::FlipStageFlags(flags) => state.stage_flags ^= flags,
                Event::SetAlarm(timer) => state.alarm_timer = timer,
                Event::ChangeObject(tag) => {
                    state.objects[tag].healthy ^= true;
                    state.objects[tag].activated = true;
                }
                Event::Disturb(chr) | Event::DisturbAgain(chr) if kept[chr] => {
                    let chr = &mut state.chrs[chr];
                    (chr.timer, chr.flags[0], chr.restless) = (chr.timer / 2, !chr.flags[0], true);
                }
                _ => {}
            }
        }
        if !reference.run_frame(ticks) {
            break;
        }
        assert!(parked.run_frame(ticks));
        assert_eq!(
            parked.settled_state(),
            reference.settled_state(),
            "frame {number}"
        );
    }
    parked.real_ticks.get()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(64),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn lists_wake_on_the_same_frame_and_in_the_same_order(
        lists in vec(prop_oneof![6 => generate::waiter(), 1 => generate::list(false)], COUNT),
        modded in subsequence(Known::ALL, 0..4),
        state in generate::state(),
        frames in vec(frame(), 100),
    ) {
        play_both(&lists, &modded, &state, &frames);
    }
}

#[test]
fn a_list_that_only_waits_is_ticked_once() {
    let state = generate::state()
        .new_tree(&mut TestRunner::deterministic())
        .unwrap()
        .current();
    let waiting_for = |known: Known, operands: &[u8]| {
        let commands = [
            encode(Known::Label.opcode(), &[0]),
            encode(Known::Yield.opcode(), &[]),
            encode(known.opcode(), operands),
            encode(Known::GoToFirst.opcode(), &[0]),
            encode(Opcode::END_LIST, &[]),
        ];
        commands.concat()
    };
    let lists = [
        waiting_for(Known::IfTimerGreaterThan, &[0, 0xff, 0, 1]),
        waiting_for(Known::IfStageFlagEq, &[0, 0, 0, 0, 1, 1]),
        waiting_for(Known::IfDoorState, &[9, 0, 1]),
    ];
    assert_eq!(
        play_both(&lists, &[], &state, &[(Event::Nothing, 2); 100]),
        COUNT as u32
    );
}
