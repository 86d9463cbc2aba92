//! What each command becomes.

use crate::command::{Command, Known};
use crate::game::Scripts;
use crate::life::Down;
use crate::op::Kind;
use crate::timer;

/// An op, short of its jump.
#[derive(Clone, Copy)]
pub(crate) struct Op {
    pub kind: Kind,
    pub byte: u8,
    /// Dropped if the kind has one word.
    pub word: u32,
}

impl Op {
    /// Whether two of these in a row, with the same target, are one with both masks.
    pub(crate) fn tests_any_of_mask(&self) -> bool {
        match self.kind {
            Kind::IfDown => true,
            Kind::IfFlags0 | Kind::IfFlags1 | Kind::IfStageFlags => self.byte != 0,
            _ => false,
        }
    }
}

/// The replacement for one command.
#[derive(Clone, Copy)]
pub(crate) enum Lowered {
    Nothing,
    Yield,
    /// Goes on to the next command.
    Plain(Op),
    /// May jump to the next label of the command's number.
    Branch(Op),
    /// Jumps to the list's first label of the command's number.
    GoToFirst,
    /// The game's handler, by [`Kind::Call`] or [`Kind::Query`].
    Call(Kind),
    /// The game's handler, unless this test shows that it would do nothing.
    CallUnless(Op),
}

const fn op(kind: Kind, byte: u8, word: u32) -> Op {
    Op { kind, byte, word }
}

pub(crate) fn lower(scripts: &impl Scripts, command: Command<'_>) -> Lowered {
    if !scripts.has_handler(command.opcode) {
        return Lowered::Nothing;
    }
    match Known::of(command.opcode) {
        Some(known)
            if known
                .length()
                .is_none_or(|length| length == command.bytes.len())
                && scripts.is_stock(known) =>
        {
            lower_known(known, command.bytes)
        }
        _ => Lowered::Call(Kind::Call),
    }
}

/// Operands that the shipped scripts never use are left to the handler.
fn lower_known(known: Known, bytes: &[u8]) -> Lowered {
    use Lowered::{Branch, Call, CallUnless, Plain};

    // Operands are numbered by their place in the command, as the game's handlers do.
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    let word = |at: usize| u32::from_be_bytes([byte(at), byte(at + 1), byte(at + 2), byte(at + 3)]);
    let first = byte(2);
    let test = |kind| Branch(op(kind, first, 0));
    let unless = |kind| CallUnless(op(kind, first, 0));
    let down = |mask: Down| Branch(op(Kind::IfDown, first, mask.bits().into()));
    let put_flags = |set| {
        let kind = if byte(6) == 0 {
            Kind::PutFlags0
        } else {
            Kind::PutFlags1
        };
        Plain(op(kind, set, word(2)))
    };

    match known {
        Known::Label | Known::Print => Lowered::Nothing,
        Known::Yield => Lowered::Yield,
        Known::GoToNext => test(Kind::Goto),
        Known::GoToFirst => Lowered::GoToFirst,

        Known::EndList => Plain(op(Kind::Stop, 0, 0)),
        Known::SetAction => Plain(op(Kind::SetAction, first, byte(3).into())),
        Known::Random => Plain(op(Kind::Random, 0, 0)),
        Known::RestartTimer => Plain(op(Kind::RestartTimer, 0, 0)),
        Known::SetFlag => put_flags(1),
        Known::UnsetFlag => put_flags(0),

        Known::IfIdle => test(Kind::IfAnimating),
        Known::IfRandomLessThan => test(Kind::IfRandomBelow),
        Known::IfRandomGreaterThan => test(Kind::IfRandomAbove),
        Known::IfAlertness if byte(3) == 0 => test(Kind::IfAlertnessBelow),
        Known::IfAlertness if byte(3) == 1 => test(Kind::IfAlertnessAbove),
        Known::IfNumArghsGreaterThan => test(Kind::IfArghsAbove),
        Known::IfAlarmActive => test(Kind::IfAlarm),
        Known::IfDifficultyLessThan => test(Kind::IfDifficultyBelow),
        Known::IfDifficultyGreaterThan => test(Kind::IfDifficultyAbove),
        Known::IfStageIdLessThan => test(Kind::IfStageBelow),
        Known::IfStageIdGreaterThan => test(Kind::IfStageAbove),
        Known::IfObjectHealthy => test(Kind::IfObjectHealthy),
        Known::IfWeaponThrown => test(Kind::IfWeaponLanded),
        Known::IfStopped => test(Kind::IfStopped),
        Known::IfCanSeeTarget => test(Kind::IfSeesTarget),
        Known::IfLosToTarget => test(Kind::IfLineToTarget),
        Known::IfDangerousObjectNearby => test(Kind::IfDangerNearby),
        Known::IfChrDead => down(Down::DEAD),
        Known::IfChrDeathAnimationFinished => down(Down::DEATH_FINISHED),
        Known::IfChrKnockedOut => down(Down::KNOCKED_OUT),
        Known::IfChrInRoom if byte(3) == 0 => Branch(op(Kind::IfInRoom, first, word(4) >> 16)),
        Known::IfChrHasHiddenFlag => Branch(op(Kind::IfHidden, first, word(3))),
        Known::IfHasFlag => {
            let kind = if byte(7) == 0 {
                Kind::IfFlags0
            } else {
                Kind::IfFlags1
            };
            Branch(op(kind, u8::from(byte(6) != 0), word(2)))
        }
        Known::IfStageFlagEq if byte(6) <= 1 => Branch(op(Kind::IfStageFlags, byte(6), word(2))),
        Known::IfTimerLessThan => Branch(op(
            Kind::IfTimer,
            0,
            timer::first_not_less(word(2) >> 8).0 as u32,
        )),
        Known::IfTimerGreaterThan => Branch(op(
            Kind::IfTimer,
            1,
            timer::first_greater(word(2) >> 8).0 as u32,
        )),

        Known::IfSawInjury => unless(Kind::IfNoInjurySeen),
        Known::IfSawDeath => unless(Kind::IfNoDeathSeen),
        Known::IfHeardTargetRecently => unless(Kind::IfNeverHeard),
        Known::IfNearMiss => unless(Kind::IfNoNearMiss),
        Known::IfCheckFovWithTarget if byte(4) != 0 => unless(Kind::IfNoVerticalFov),
        Known::IfChrActivatedObject => CallUnless(op(Kind::IfNotActivated, byte(3), 0)),
        Known::SetTarget if byte(3) == 0 && byte(4) == 0 => unless(Kind::IfTargeting),
        Known::SetTargetToEyespyIfInSight => unless(Kind::IfNoEyespy),
        Known::ToggleP1P2 => unless(Kind::IfNotCoop),

        Known::SetStageFlag => CallUnless(op(Kind::IfAllStageFlags, 0, word(2))),
        Known::UnsetStageFlag => CallUnless(op(Kind::IfStageFlags, 0, word(2))),

        _ if known.is_query() => Call(Kind::Query),
        _ => Call(Kind::Call),
    }
}
