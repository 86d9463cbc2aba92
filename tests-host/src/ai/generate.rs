//! Generated scripts and states. Values come from small ranges, so that labels repeat, go missing
//! and match, and tests fall on both sides of their limits.

use ai_vm::game::{Action, Body, Position};
use ai_vm::{Known, Opcode};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::state::CHR_SELF;
use super::{ChrState, ObjectState, State, extra, list_addr};

/// How many lists and chrs a generated game has.
pub const COUNT: usize = 3;

/// A command's bytes.
pub fn encode(opcode: Opcode, operands: &[u8]) -> Vec<u8> {
    [&opcode.0.to_be_bytes(), operands].concat()
}

fn operand() -> impl Strategy<Value = u8> {
    prop_oneof![10 => Just(0), 10 => 1..4u8, 2 => Just(CHR_SELF), 1 => any::<u8>()]
}

fn opcodes(wanted: fn(Known) -> bool) -> Vec<Opcode> {
    let known = Known::ALL
        .iter()
        .filter(|&&known| known != Known::EndList && wanted(known));
    known.map(|known| known.opcode()).collect()
}

/// One of these commands.
pub fn command(opcodes: Vec<Opcode>) -> impl Strategy<Value = Vec<u8>> {
    (select(opcodes), vec(operand(), 8)).prop_map(|(opcode, operands)| {
        match Known::of(opcode).map_or(Some(extra::length(opcode)), Known::length) {
            Some(length) => encode(opcode, &operands[..length - 2]),
            // Text that looks like commands.
            None => encode(opcode, &[2, 4, 0]),
        }
    })
}

/// A list of the game's commands and, if `with_mod`, a mod's.
pub fn list(with_mod: bool) -> impl Strategy<Value = Vec<u8>> {
    let known = opcodes(|known| !known.is_query());
    let mut extras = vec![
        extra::SET_LIST,
        extra::FLIP_STAGE_FLAGS,
        extra::IF_LUCKY,
        extra::IF_LUCKY_LABEL_FIRST,
    ];
    if with_mod {
        extras.extend([extra::MOD_EITHER, extra::MOD_WAIT, extra::MOD_BECOME]);
    }
    let any_command = prop_oneof![
        12 => command(known),
        1 => command(opcodes(Known::is_query)),
        5 => command(vec![Known::Label.opcode()]),
        4 => command(vec![Known::Yield.opcode()]),
        3 => command(extras),
        // An opcode with no slot is stepped over one byte at a time.
        1 => Just(vec![0xff]),
    ];
    // Most lists begin with a yield, or a missing label would usually hang them.
    (prop::bool::weighted(0.8), vec(any_command, 0..60)).prop_map(|(yields, commands)| {
        let start = if yields {
            encode(Known::Yield.opcode(), &[])
        } else {
            vec![]
        };
        [start, commands.concat(), encode(Opcode::END_LIST, &[])].concat()
    })
}

/// A list that is nearly all control flow, with so few labels that each repeats.
pub fn maze() -> impl Strategy<Value = Vec<u8>> {
    let [label, next, first] = [Known::Label, Known::GoToNext, Known::GoToFirst].map(Known::opcode);
    let opcode = select(vec![label, label, label, next, first, extra::IF_LUCKY]);
    vec((opcode, 0..3u8), 1..30).prop_map(|commands| {
        let mut list = Vec::new();
        for (opcode, number) in commands {
            list.extend(encode(Known::Yield.opcode(), &[]));
            list.extend(encode(opcode, &[number]));
        }
        [list, encode(Opcode::END_LIST, &[])].concat()
    })
}

/// A list shaped as background lists are: loops that wait for something, with actions between them.
pub fn waiter() -> impl Strategy<Value = Vec<u8>> {
    let flags = |known: Known| {
        (1..4u8, 0..2u8).prop_map(move |(mask, set)| {
            let operands = [0, 0, 0, mask, set, 0, 0];
            encode(known.opcode(), &operands[..known.length().unwrap_or(2) - 2])
        })
    };
    let timer = (
        select(&[Known::IfTimerGreaterThan, Known::IfTimerLessThan][..]),
        0..20u8,
    )
        .prop_map(|(known, ticks)| encode(known.opcode(), &[0, 0, ticks, 0]));
    let polls = [
        Known::IfObjectHealthy,
        Known::IfChrDead,
        Known::IfDoorState,
        Known::IfChrActivatedObject,
    ];
    let test = prop_oneof![
        3 => flags(Known::IfStageFlagEq),
        1 => flags(Known::IfHasFlag),
        3 => timer,
        2 => command(polls.map(Known::opcode).to_vec()),
    ];
    let action = prop_oneof![
        2 => flags(Known::SetStageFlag),
        2 => flags(Known::UnsetStageFlag),
        1 => flags(Known::SetFlag),
        4 => command(vec![Known::RestartTimer.opcode(), Known::Random.opcode()]),
        1 => command(vec![extra::SET_LIST]),
    ];
    let step = (
        vec(action.clone(), 0..3),
        vec(test, 0..3),
        prop::option::weighted(0.2, action),
    );
    (vec(step, 1..5), any::<bool>()).prop_map(|(steps, repeats)| {
        let mut list = encode(Known::Yield.opcode(), &[]);
        for (number, (actions, tests, each_time)) in (0..).step_by(2).zip(steps) {
            list.extend(actions.concat());
            list.extend(encode(Known::Label.opcode(), &[number]));
            list.extend(encode(Known::Yield.opcode(), &[]));
            list.extend(each_time.unwrap_or_default());
            for test in tests {
                list.extend(&test[..test.len() - 1]);
                list.push(number + 1);
            }
            list.extend(encode(Known::GoToFirst.opcode(), &[number]));
            list.extend(encode(Known::Label.opcode(), &[number + 1]));
        }
        if repeats {
            list.extend(encode(Known::GoToFirst.opcode(), &[0]));
        }
        [list, encode(Opcode::END_LIST, &[])].concat()
    })
}

fn chr() -> impl Strategy<Value = ChrState> {
    let body = select(&[Body::None, Body::Npc, Body::Player][..]);
    let action = select(
        &[
            Action::Animating,
            Action::Dying,
            Action::Dead,
            Action::KnockedOut,
            Action::Other,
        ][..],
    );
    (
        0..COUNT,
        body,
        action,
        any::<[bool; 3]>(),
        any::<[u32; 3]>(),
        vec(-2..4i32, 10),
    )
        .prop_map(
            |(
                list,
                body,
                action,
                [has_model, player_is_dead, near_miss],
                [flags0, flags1, hidden],
                small,
            )| ChrState {
                position: Position {
                    list: Some(list_addr(list)),
                    offset: 0,
                },
                body,
                action,
                has_model,
                player_is_dead,
                near_miss,
                flags: [flags0, flags1],
                hidden,
                age: 0,
                announced: (0, false),
                restless: false,
                room: small[0],
                target: small[1],
                timer: small[2],
                alertness: small[3] as u8,
                arghs: small[4] as i8,
                random: small[5] as u8,
                vertical_fov: small[6].max(0) as u8,
                seen_injured: small[7],
                seen_dying: small[8],
                last_heard: small[9],
            },
        )
}

/// A state in which each chr is at the start of a list.
pub fn state() -> impl Strategy<Value = State> {
    let object =
        any::<[bool; 2]>().prop_map(|[healthy, activated]| ObjectState { healthy, activated });
    (
        vec(chr(), COUNT),
        vec(object, COUNT),
        any::<[u32; 2]>(),
        any::<[bool; 2]>(),
        vec(0..3i32, 3),
    )
        .prop_map(
            |(chrs, objects, [stage_flags, rng], [coop, eyespy], small)| State {
                chrs,
                objects,
                stage_flags,
                alarm_timer: small[0],
                difficulty: small[1],
                stage: small[2],
                coop,
                eyespy,
                rng,
                log: vec![],
                senses: vec![],
            },
        )
}
