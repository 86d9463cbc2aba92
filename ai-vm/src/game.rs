//! What the VM needs from the game.

use core::num::NonZeroU32;

use crate::command::{Known, Opcode};
use crate::timer::Ticks60;

/// An AI list, by the address of its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListAddr(pub NonZeroU32);

/// A place in a script, as the game stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// With no list, nothing runs.
    pub list: Option<ListAddr>,
    /// Bytes from the list's start.
    pub offset: u32,
}

/// What a handler asks of the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Go on from [`Interpreter::position`].
    Continue,
    /// This run is over.
    Stop,
}

/// The bytecode, and which of the game's handlers are unmodified.
pub trait Scripts {
    /// Part of a list. The VM asks only for bytes that the game's own interpreter would read.
    fn bytes(&self, list: ListAddr, offset: u32, length: usize) -> &[u8];

    /// The length that the game gives the command at `offset`.
    fn command_length(&self, list: ListAddr, offset: u32) -> usize;

    /// Whether the game's table has a slot for this opcode.
    fn has_handler(&self, opcode: Opcode) -> bool;

    /// Whether the handler, and all of it that the VM would replace, is the unmodified game's.
    fn is_stock(&self, known: Known) -> bool;
}

/// The state that the game's handlers work on.
pub trait Interpreter: Scripts {
    /// Where the running script is.
    fn position(&self) -> Position;

    /// Moves the running script within its list.
    fn set_offset(&self, offset: u32);

    /// Runs the command at [`Self::position`]. [`Scripts::has_handler`] holds for `opcode`.
    fn run_handler(&self, opcode: Opcode) -> Flow;
}

/// What the replaced commands read and write.
pub trait World: Interpreter {
    /// A chr, with or without a body.
    type Chr: Chr;
    /// A tagged object that has a prop.
    type Object: Object;

    /// The chr whose script is running.
    fn running_chr(&self) -> Option<Self::Chr>;

    /// The chr that a script's chr operand means to `from`.
    fn find_chr(&self, from: Self::Chr, id: u8) -> Option<Self::Chr>;

    /// The object with this tag, if it is in the world.
    fn find_object(&self, tag: u8) -> Option<Self::Object>;

    /// The room that a script's room operand means to `from`, or a negative number.
    fn find_room(&self, from: Self::Chr, id: u16) -> i32;

    /// Whether `chr` is already targeting what a chr operand means to it.
    fn is_targeting(&self, chr: Self::Chr, id: u8) -> bool;

    /// Whether the player that `chr` is watching has an eyespy.
    fn has_eyespy(&self, chr: Self::Chr) -> bool;

    /// Asks the game's own function, which may draw random numbers and change the chr.
    fn sense(&self, chr: Self::Chr, what: Sense) -> bool;

    /// Whether a weapon of this number is in the world, and not in flight.
    fn has_weapon_landed(&self, weapon: u8) -> bool;

    /// One of the game's global numbers.
    fn global(&self, which: Global) -> i32;

    /// The flags that all scripts share.
    fn stage_flags(&self) -> u32;

    /// Whether there is a second, co-operating player.
    fn is_coop(&self) -> bool;

    /// Draws from the gameplay generator.
    fn random(&self) -> u32;
}

/// The bodiless chrs that run a stage's background lists.
pub trait Background: World {
    /// The chr with this index. They run in the order of their indexes.
    fn background_chr(&self, index: usize) -> Self::Chr;

    /// The game's whole tick of a chr, its script included.
    fn tick(&self, chr: Self::Chr);

    /// Where the chr's next run starts, if its ticks would do nothing but count time and run its script.
    fn resting_position(&self, chr: Self::Chr) -> Option<Position>;

    /// Makes `chr` the running chr, in `list`.
    fn enter(&self, chr: Self::Chr, list: ListAddr);

    /// Counts time on the chr's timers, as its ticks would have.
    fn pass_time(&self, chr: Self::Chr, ticks: Ticks60);
}

/// A question that guards ask on every frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Has it finished what it was doing?
    Stopped,
    /// Does it notice its target?
    SeesTarget,
    /// Is nothing between it and its target?
    LineToTarget,
    /// Is there a grenade or an explosion, as these flags choose?
    Danger(u8),
}

/// A global number that scripts compare with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Global {
    /// Above zero while the alarm sounds.
    AlarmTimer,
    /// Agent is zero.
    Difficulty,
    /// The stage's number.
    Stage,
}

/// A number of a chr's that scripts compare with a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    /// Zero to 255.
    Alertness,
    /// How often the chr has been hit.
    Arghs,
    /// The byte that the script last drew.
    Random,
    /// The chr that it saw being hurt, or -1.
    SeenInjured,
    /// The chr that it saw die, or -1.
    SeenDying,
    /// When it last heard its target; zero for never.
    LastHeard,
    /// Its vertical field of view; zero for unlimited.
    VerticalFov,
}

/// The two words of flags that belong to a chr's script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "numbered as in the game")]
pub enum Bank {
    Zero,
    One,
}

/// What a chr is doing, as far as the replaced commands care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "named after the game's actions")]
pub enum Action {
    Animating,
    Dying,
    Dead,
    /// Falling, lying or getting up.
    KnockedOut,
    Other,
}

/// What a chr is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// It has no prop: a background chr, or a free slot.
    None,
    /// Anyone but a player.
    Npc,
    /// A player.
    Player,
}

/// A handle to a chr.
pub trait Chr: Copy + PartialEq {
    /// Where its next run starts.
    fn save_position(self, list: ListAddr, offset: u16);
    /// One of its numbers.
    fn stat(self, which: Stat) -> i32;
    /// Sets [`Stat::Random`].
    fn set_random(self, value: u8);
    /// A word of its script's flags.
    fn flags(self, bank: Bank) -> u32;
    /// Replaces a word of its script's flags.
    fn set_flags(self, bank: Bank, flags: u32);
    /// The flags that the game calls hidden.
    fn hidden_flags(self) -> u32;
    /// Whether a shot has just missed it.
    fn had_near_miss(self) -> bool;
    /// Its script's timer.
    fn timer(self) -> Ticks60;
    /// Whether its script's timer is counting.
    fn timer_runs(self) -> bool;
    /// Tells its squadron what it is up to.
    fn announce_action(self, action: u8, keep_orders: bool);
    /// Zeroes the timer and lets it run.
    fn restart_timer(self);
    /// What it is doing.
    fn action(self) -> Action;
    /// What it is in the world.
    fn body(self) -> Body;
    /// Whether it has a model.
    fn has_model(self) -> bool;
    /// Whether the player is dead. [`Self::body`] is [`Body::Player`].
    fn player_is_dead(self) -> bool;
    /// The first of the rooms that its prop is in.
    fn room(self) -> Option<i32>;
}

/// A handle to an object.
pub trait Object: Copy {
    /// Whether it is not destroyed.
    fn is_healthy(self) -> bool;
    /// Whether a player has used it since a script last asked.
    fn was_activated(self) -> bool;
}
