//! The translated form: an op is one aligned word, or two.

use static_assertions::const_assert_eq;

/// What an op does. A test jumps when it holds. "Byte" is the operand in the op's first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Kind {
    // One word, and no test.
    Goto,
    /// Stops without saving the position.
    Stop,
    Random,
    RestartTimer,

    // Two words, and no test of more than flags and the timer.
    /// Saves the position and stops. In place of a jump it has the offset; the second word is the list.
    Yield,
    /// Laid out as `Yield`, but does nothing: a run may start after it.
    Entry,
    /// The byte says whether any of the mask must be set, or none.
    IfFlags0,
    IfFlags1,
    IfStageFlags,
    IfAllStageFlags,
    /// The byte says whether the timer must have reached the second word, or not.
    IfTimer,
    /// The byte says whether to set the mask or clear it.
    PutFlags0,
    PutFlags1,
    /// The byte is the action; the second word says whether to keep the chr's orders.
    SetAction,

    // Two words.
    /// Runs the game's handler. The byte is the command's length; the second word is [`Offsets`].
    Call,
    /// A `Call` of a handler that changes nothing.
    Query,
    /// The byte is the chr; the second word is a `Down` mask.
    IfDown,
    /// The byte is the chr; the second word is the room.
    IfInRoom,
    /// The byte is the chr; the second word is a mask that must be all set.
    IfHidden,

    // One word.
    IfAnimating,
    IfRandomBelow,
    IfRandomAbove,
    IfAlertnessBelow,
    IfAlertnessAbove,
    IfArghsAbove,
    IfAlarm,
    IfDifficultyBelow,
    IfDifficultyAbove,
    IfStageBelow,
    IfStageAbove,
    IfObjectHealthy,
    /// The byte is the weapon.
    IfWeaponLanded,

    // One word. These call the function that the handler would, which may change the chr.
    IfStopped,
    IfSeesTarget,
    IfLineToTarget,
    IfDangerNearby,

    // One word. These hold when the command that follows would do nothing, and jump over it.
    IfNoInjurySeen,
    IfNoDeathSeen,
    IfNeverHeard,
    IfNoNearMiss,
    IfNoVerticalFov,
    IfNotActivated,
    IfTargeting,
    IfNoEyespy,
    IfNotCoop,
}

impl Kind {
    pub(crate) const fn words(self) -> usize {
        if self as u8 >= Self::Yield as u8 && self as u8 <= Self::IfHidden as u8 {
            2
        } else {
            1
        }
    }

    /// Whether it depends on more than flags and the timer.
    pub(crate) const fn reads_world(self) -> bool {
        self as u8 >= Self::Call as u8
    }
}

/// An op's first word: a kind, a byte, and a jump in words from the op's start.
#[derive(Clone, Copy)]
pub(crate) struct Head(pub u32);

impl Head {
    pub(crate) const fn new(kind: Kind, byte: u8, half: u16) -> Self {
        Self(kind as u32 | (byte as u32) << 8 | (half as u32) << 16)
    }

    /// # Safety
    /// The word was made by [`Self::new`].
    #[inline(always)]
    pub(crate) const unsafe fn kind(self) -> Kind {
        // SAFETY: `new` put a `Kind` in the low byte.
        unsafe { core::mem::transmute::<u8, Kind>(self.0 as u8) }
    }

    pub(crate) const fn calls_handler(self) -> bool {
        self.is(Kind::Call) || self.is(Kind::Query)
    }

    pub(crate) const fn is(self, kind: Kind) -> bool {
        self.0 as u8 == kind as u8
    }

    #[inline(always)]
    pub(crate) const fn byte(self) -> u8 {
        (self.0 >> 8) as u8
    }

    #[inline(always)]
    pub(crate) const fn half(self) -> u16 {
        (self.0 >> 16) as u16
    }

    #[inline(always)]
    pub(crate) const fn jump(self) -> isize {
        (self.0 as i32 >> 16) as isize
    }

    pub(crate) const fn with_half(self, half: u16) -> Self {
        Self(self.0 & 0xffff | (half as u32) << 16)
    }
}

/// A [`Kind::Call`]'s second word: byte offsets in the original list.
#[derive(Clone, Copy)]
pub(crate) struct Offsets {
    /// The command itself.
    pub own: u16,
    /// Where the game's search for its label would end.
    pub target: u16,
}

impl Offsets {
    pub(crate) const fn pack(self) -> u32 {
        self.own as u32 | (self.target as u32) << 16
    }

    #[inline(always)]
    pub(crate) const fn unpack(word: u32) -> Self {
        Self {
            own: word as u16,
            target: (word >> 16) as u16,
        }
    }
}

// The index checks an entry point by the two words before it, whichever of the two wrote them.
const_assert_eq!(Kind::Yield.words(), Kind::Entry.words());
