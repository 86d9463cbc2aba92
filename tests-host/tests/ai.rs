//! Translated execution against the byte interpreter.

use ai_vm::{Known, Opcode, Program};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use tests_host::ai::generate::{self, COUNT, encode};
use tests_host::ai::{Model, State, list_addr};

/// What the translated game needed from the slow paths.
struct Costs {
    fallbacks: u32,
    scans: u32,
    handler_calls: u32,
}

/// Plays both ways until a script hangs, comparing the state after every run.
fn play_both(lists: &[Vec<u8>], modded: &[Known], state: &State) -> Costs {
    let reference = Model::new(lists, modded, state.clone());
    let mut memory = Vec::new();
    let program = reference.translate(&mut memory);
    let translated = Model::new(lists, modded, state.clone()).with_program(&program);

    'play: for frame in 0..24 {
        for chr in 0..COUNT {
            if !reference.run_chr(chr) {
                break 'play;
            }
            assert!(translated.run_chr(chr));
            assert_eq!(
                translated.state, reference.state,
                "frame {frame}, chr {chr}"
            );
        }
        for model in [&reference, &translated] {
            let chrs = &mut model.state.borrow_mut().chrs;
            chrs.iter_mut().for_each(|chr| chr.pass_time(frame % 3));
        }
    }
    Costs {
        fallbacks: translated.fallbacks.get(),
        scans: translated.scans.get(),
        handler_calls: translated.handler_calls.get(),
    }
}

fn some_state() -> State {
    generate::state()
        .new_tree(&mut TestRunner::deterministic())
        .unwrap()
        .current()
}

fn command(known: Known, operands: &[u8]) -> Vec<u8> {
    encode(known.opcode(), operands)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(64),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn stock_scripts_match_and_never_fall_back(
        lists in vec(generate::list(false), COUNT),
        state in generate::state(),
    ) {
        let costs = play_both(&lists, &[], &state);
        prop_assert_eq!((costs.fallbacks, costs.scans), (0, 0));
    }

    #[test]
    fn repeated_and_missing_labels_resolve_as_the_game_scans(
        lists in vec(generate::maze(), COUNT),
        state in generate::state(),
    ) {
        play_both(&lists, &[], &state);
    }

    #[test]
    fn merged_tests_match(lists in vec(generate::waiter(), COUNT), state in generate::state()) {
        play_both(&lists, &[], &state);
    }

    #[test]
    fn new_commands_and_changed_handlers_keep_their_meaning(
        lists in vec(generate::list(true), COUNT),
        modded in subsequence(Known::ALL, 0..12),
        state in generate::state(),
    ) {
        play_both(&lists, &modded, &state);
    }
}

#[test]
fn each_replaced_command_matches_its_handler() {
    let mut runner = TestRunner::deterministic();
    for known in Known::ALL {
        let commands = vec(generate::command(vec![known.opcode()]), COUNT);
        let case = (commands, generate::state());
        for _ in 0..if known.is_query() { 10 } else { 300 } {
            let (commands, state) = case.new_tree(&mut runner).unwrap().current();
            // Where the script comes to rest shows whether the command branched.
            let pause = command(Known::Yield, &[]);
            let around = |tested: Vec<u8>| {
                let label = command(Known::Label, &tested[tested.len() - 1..]);
                let end = encode(Opcode::END_LIST, &[]);
                [tested, pause.clone(), label, pause.clone(), end].concat()
            };
            play_both(
                &commands.into_iter().map(around).collect::<Vec<_>>(),
                &[],
                &state,
            );
        }
    }
}

#[test]
fn a_waiting_loop_calls_no_handler() {
    let list = [
        command(Known::RestartTimer, &[]),
        command(Known::Label, &[1]),
        command(Known::Yield, &[]),
        command(Known::Print, b"waiting\0"),
        command(Known::IfTimerGreaterThan, &[0, 1, 0, 2]),
        command(Known::GoToFirst, &[1]),
        command(Known::Label, &[2]),
        encode(Opcode::END_LIST, &[]),
    ];
    assert_eq!(
        play_both(&vec![list.concat(); COUNT], &[], &some_state()).handler_calls,
        0
    );
}

#[test]
fn a_list_too_long_for_ops_runs_as_bytes() {
    let body = command(Known::Yield, &[]).repeat(20_000);
    let list = [body, encode(Opcode::END_LIST, &[])].concat();
    assert_eq!(
        play_both(&vec![list; COUNT], &[], &some_state()).fallbacks,
        24 * COUNT as u32
    );
}

#[test]
fn a_list_named_twice_is_translated_once_and_refused_memory_gives_no_program() {
    let lists = [[command(Known::Yield, &[]), encode(Opcode::END_LIST, &[])].concat()];
    let model = Model::new(&lists, &[], some_state());
    let twice = [list_addr(0); 2].into_iter();
    assert!(Program::translate(&model, twice.clone(), |_| None).is_none());

    let mut memory = vec![u32::MAX; 100];
    assert!(Program::translate(&model, twice, |words| Some(&mut memory[..words])).is_some());
    let copies_of_address = memory
        .iter()
        .filter(|&&word| word == list_addr(0).0.get())
        .count();
    assert_eq!(
        copies_of_address, 2,
        "one for the list's start and one for its yield"
    );
}

#[test]
fn tests_with_a_label_between_them_stay_apart() {
    let list = [
        command(Known::GoToNext, &[1]),
        command(Known::IfStageFlagEq, &[0, 0, 0, 1, 1, 2]),
        command(Known::Label, &[1]),
        command(Known::IfStageFlagEq, &[0, 0, 0, 2, 1, 2]),
        command(Known::Yield, &[]),
        command(Known::Label, &[2]),
        command(Known::Yield, &[]),
        encode(Opcode::END_LIST, &[]),
    ];
    for stage_flags in 0..4 {
        play_both(
            &vec![list.concat(); COUNT],
            &[],
            &State {
                stage_flags,
                ..some_state()
            },
        );
    }
}
