//! The model game's handlers. They read the bytes afresh each time and share nothing with the VM's ops.

use std::mem::{replace, take};

use ai_vm::game::{Action, Body, Flow, Interpreter, ListAddr, Position, Scripts, Sense};
use ai_vm::{Known, Opcode};

use super::state::{CHR_SELF, TIMER_RUNNING};
use super::{Model, State, list_addr};

/// Commands that the VM doesn't know: some of the game's, and some that a mod might add.
pub mod extra {
    use ai_vm::Opcode;

    /// Operands: a chr, and a list's index. An index past the last means no list.
    pub const SET_LIST: Opcode = Opcode(0x005);
    /// Operand: the stage flags to flip.
    pub const FLIP_STAGE_FLAGS: Opcode = Opcode(0x0b0);
    /// Branches at random. Its label is last.
    pub const IF_LUCKY: Opcode = Opcode(0x0b1);
    /// Branches at random. Its label is first.
    pub const IF_LUCKY_LABEL_FIRST: Opcode = Opcode(0x1c0);
    /// A mod's: jumps to one of two labels.
    pub const MOD_EITHER: Opcode = Opcode(0x1e1);
    /// A mod's: saves the position and stops.
    pub const MOD_WAIT: Opcode = Opcode(0x1e2);
    /// A mod's: the rest of the run acts on another chr.
    pub const MOD_BECOME: Opcode = Opcode(0x1e3);
    /// The first opcode with no slot.
    pub const TABLE_SIZE: u16 = 0x1e4;

    /// The command's length, opcode included.
    pub fn length(opcode: Opcode) -> usize {
        match opcode {
            MOD_WAIT => 2,
            FLIP_STAGE_FLAGS | IF_LUCKY | MOD_BECOME => 3,
            SET_LIST | IF_LUCKY_LABEL_FIRST | MOD_EITHER => 4,
            _ => 1,
        }
    }
}

impl Model<'_> {
    /// The game's search for a label, with the runtime's shortcut in front. Checks the shortcut.
    fn find_label(&self, list: ListAddr, from: u32, label: u8) -> u32 {
        let mut offset = from;
        let found = loop {
            match self.bytes(list, offset, 2) {
                [0, 2] if self.bytes(list, offset, 3)[2] == label => break offset,
                [0, 4] => break 0,
                _ => offset += self.command_length(list, offset) as u32,
            }
        };
        match self
            .program
            .and_then(|program| program.label_offset(self, list, from, label))
        {
            Some(shortcut) => assert_eq!(shortcut, found, "label {label} from offset {from}"),
            None => self.scans.update(|count| count + 1),
        }
        found
    }

    pub(super) fn handle(&self, opcode: Opcode) -> Flow {
        let Position { list, offset } = self.position();
        let list = list.expect("a script is running");
        let cmd = self.bytes(list, offset, self.command_length(list, offset));
        let next = offset + cmd.len() as u32;
        let go_to = |label| self.set_offset(self.find_label(list, offset, label));
        let me = self.running.get();
        if opcode == extra::SET_LIST {
            let chr = self.state.borrow().find_chr(me, cmd[2]);
            chr.inspect(|&chr| self.look_up(chr));
        }
        let state = &mut *self.state.borrow_mut();
        let known = Known::of(opcode);
        if known.is_some_and(|known| self.modded.contains(&known)) {
            state.log.push(opcode.0);
        }

        self.set_offset(next);
        match (known, opcode) {
            (Some(Known::Yield), _) | (_, extra::MOD_WAIT) => {
                state.chrs[me].position = self.position();
                return Flow::Stop;
            }
            (Some(Known::EndList), _) => return Flow::Stop,
            (Some(Known::GoToFirst), _) => self.set_offset(self.find_label(list, 0, cmd[2])),
            (Some(known), _) => {
                if holds(known, cmd, me, state) {
                    go_to(cmd[cmd.len() - 1]);
                }
            }
            (_, extra::SET_LIST) => {
                let index = usize::from(cmd[3]);
                let start = Position {
                    list: (index < self.lists.len()).then(|| list_addr(index)),
                    offset: 0,
                };
                if cmd[2] == CHR_SELF {
                    self.position.set(start);
                } else if let Some(chr) = state.find_chr(me, cmd[2]) {
                    state.chrs[chr].position = start;
                }
            }
            (_, extra::FLIP_STAGE_FLAGS) => state.stage_flags ^= u32::from(cmd[2]),
            (_, extra::IF_LUCKY | extra::IF_LUCKY_LABEL_FIRST) => {
                if state.random() & 1 == 0 {
                    go_to(cmd[2]);
                }
            }
            (_, extra::MOD_EITHER) => go_to(cmd[2 + state.random() as usize % 2]),
            (_, extra::MOD_BECOME) => self.running.set(state.find_chr(me, cmd[2]).unwrap_or(me)),
            _ => panic!("{opcode:x?} has an empty slot"),
        }
        Flow::Continue
    }
}

/// Carries out a command that stays in its list, and says whether it branches.
fn holds(known: Known, cmd: &[u8], me: usize, state: &mut State) -> bool {
    let number = |from: usize, to: usize| {
        cmd[from..to]
            .iter()
            .fold(0, |sum, &byte| sum << 8 | u32::from(byte))
    };
    let first = cmd.get(2).copied().unwrap_or(0);
    let other = state
        .find_chr(me, first)
        .map(|index| state.chrs[index].clone());
    let is_player = other.as_ref().is_some_and(|chr| chr.body == Body::Player);
    let gone_or = |actions: &[Action]| {
        !is_player
            && other
                .as_ref()
                .is_none_or(|chr| !chr.has_model || actions.contains(&chr.action))
    };
    // What the model doesn't spell out leaves a mark, and branches at random.
    let unmodelled = |state: &mut State| {
        state.log.push(known.opcode().0);
        state.random() & 1 == 0
    };
    let new_target = state.target_for(me, first);
    let chr = &mut state.chrs[me];
    let seconds = chr.timer as f32 * (1.0 / 60.0);

    match known {
        Known::GoToNext => return true,
        Known::IfIdle => return chr.action == Action::Animating,
        Known::IfChrDead => return gone_or(&[Action::Dying, Action::Dead]),
        Known::IfChrKnockedOut => return gone_or(&[Action::KnockedOut]),
        Known::IfChrDeathAnimationFinished => {
            return other.is_none_or(|chr| match chr.body {
                Body::None => true,
                Body::Player => chr.player_is_dead,
                Body::Npc => chr.action == Action::Dead,
            });
        }
        Known::IfRandomLessThan => return chr.random < first,
        Known::IfRandomGreaterThan => return chr.random > first,
        Known::IfAlarmActive => return state.alarm_timer > 0,
        Known::IfSawInjury => return replace(&mut chr.seen_injured, -1) >= 0,
        Known::IfSawDeath => return replace(&mut chr.seen_dying, -1) >= 0,
        Known::IfHeardTargetRecently => return chr.last_heard > 0 && unmodelled(state),
        Known::IfWeaponThrown => return state.difficulty == first.into(),
        Known::IfStopped => return state.sense(Sense::Stopped),
        Known::IfCanSeeTarget => return state.sense(Sense::SeesTarget),
        Known::IfLosToTarget => return state.sense(Sense::LineToTarget),
        Known::IfDangerousObjectNearby => return state.sense(Sense::Danger(first)),
        Known::IfNearMiss => return take(&mut chr.near_miss),
        Known::IfCheckFovWithTarget => {
            return (cmd[4] == 0 || chr.vertical_fov != 0) && unmodelled(state);
        }
        Known::IfChrInRoom if cmd[3] != 0 => return unmodelled(state),
        Known::IfChrInRoom => {
            let room = State::find_room(number(4, 6) as u16);
            return room >= 0
                && other.is_some_and(|chr| chr.body != Body::None && chr.room == room);
        }
        Known::IfObjectHealthy => {
            return state
                .objects
                .get(usize::from(first))
                .is_some_and(|object| object.healthy);
        }
        Known::IfChrActivatedObject => {
            return state
                .objects
                .get_mut(usize::from(cmd[3]))
                .is_some_and(|object| take(&mut object.activated));
        }
        Known::IfDifficultyLessThan => return state.difficulty < first.into(),
        Known::IfDifficultyGreaterThan => return state.difficulty > first.into(),
        Known::IfStageIdLessThan => return state.stage < first.into(),
        Known::IfStageIdGreaterThan => return state.stage > first.into(),
        Known::IfNumArghsGreaterThan => return i32::from(chr.arghs) > first.into(),
        Known::IfAlertness => {
            return [chr.alertness < first, chr.alertness > first, false]
                [usize::from(cmd[3].min(2))];
        }
        Known::IfHasFlag => {
            return (chr.flags[usize::from(cmd[7] != 0)] & number(2, 6) == 0) == (cmd[6] == 0);
        }
        Known::IfStageFlagEq => return u8::from(state.stage_flags & number(2, 6) != 0) == cmd[6],
        Known::IfTimerLessThan => return seconds < number(2, 5) as f32 / 60.0,
        Known::IfTimerGreaterThan => return seconds > number(2, 5) as f32 / 60.0,
        Known::IfChrHasHiddenFlag => {
            return other.is_some_and(|chr| !chr.hidden & number(3, 7) == 0);
        }
        Known::SetTargetToEyespyIfInSight => return state.eyespy && unmodelled(state),

        Known::Random => state.chrs[me].random = state.random() as u8,
        Known::SetFlag => chr.flags[usize::from(cmd[6] != 0)] |= number(2, 6),
        Known::UnsetFlag => chr.flags[usize::from(cmd[6] != 0)] &= !number(2, 6),
        Known::SetStageFlag => state.stage_flags |= number(2, 6),
        Known::UnsetStageFlag => state.stage_flags &= !number(2, 6),
        Known::SetAction => chr.announced = (first, cmd[3] != 0),
        Known::RestartTimer => (chr.timer, chr.hidden) = (0, chr.hidden | TIMER_RUNNING),
        Known::SetTarget if number(3, 5) != 0 => _ = unmodelled(state),
        Known::SetTarget if chr.target != new_target => {
            (chr.target, chr.last_heard) = (new_target, 0)
        }
        Known::ToggleP1P2 if state.coop => _ = unmodelled(state),
        Known::SetTarget | Known::ToggleP1P2 | Known::Label | Known::Print => {}
        _ => {
            assert!(known.is_query(), "{known:?} has no handler in the model");
            return state.alarm_timer == first.into();
        }
    }
    false
}
