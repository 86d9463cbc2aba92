//! The model game's state.
#![allow(
    missing_docs,
    reason = "the fields mirror the accessors of `ai_vm::game`"
)]

use ai_vm::game::{Action, Body, Position, Sense};

#[derive(Clone, Debug, PartialEq)]
pub struct ChrState {
    pub position: Position,
    pub body: Body,
    pub action: Action,
    pub has_model: bool,
    pub player_is_dead: bool,
    pub room: i32,
    pub target: i32,
    pub flags: [u32; 2],
    pub hidden: u32,
    pub timer: i32,
    /// Stands for the timers that always count.
    pub age: i32,
    /// The action and whether orders were kept, as last announced.
    pub announced: (u8, bool),
    /// Whether something other than its script needs ticking.
    pub restless: bool,
    pub near_miss: bool,
    pub alertness: u8,
    pub arghs: i8,
    pub random: u8,
    pub vertical_fov: u8,
    pub seen_injured: i32,
    pub seen_dying: i32,
    pub last_heard: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectState {
    pub healthy: bool,
    pub activated: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub chrs: Vec<ChrState>,
    pub objects: Vec<ObjectState>,
    pub stage_flags: u32,
    pub alarm_timer: i32,
    pub difficulty: i32,
    pub stage: i32,
    pub coop: bool,
    pub eyespy: bool,
    pub rng: u32,
    /// The opcodes of the commands that had an effect which the model doesn't spell out.
    pub log: Vec<u16>,
    pub senses: Vec<Sense>,
}

/// The chr operand that means the running chr.
pub const CHR_SELF: u8 = 0xfd;
/// The hidden flag that lets a chr's timer run.
pub const TIMER_RUNNING: u32 = 1 << 6;

impl ChrState {
    /// Lets time pass.
    pub fn pass_time(&mut self, ticks: i32) {
        self.age += ticks;
        if self.hidden & TIMER_RUNNING != 0 {
            self.timer += ticks;
        }
    }
}

impl State {
    pub(super) fn random(&mut self) -> u32 {
        self.rng = self.rng.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        self.rng >> 8
    }

    pub(super) fn sense(&mut self, what: Sense) -> bool {
        self.senses.push(what);
        self.random() & 1 == 0
    }

    pub(super) fn find_chr(&self, from: usize, id: u8) -> Option<usize> {
        let index = if id == CHR_SELF { from } else { id.into() };
        (index < self.chrs.len()).then_some(index)
    }

    /// Room 3 stands for a pad that is in no room.
    pub(super) fn find_room(id: u16) -> i32 {
        if id == 3 { -1 } else { id.into() }
    }

    pub(super) fn target_for(&self, from: usize, id: u8) -> i32 {
        self.find_chr(from, id).map_or(-1, |index| index as i32)
    }
}
