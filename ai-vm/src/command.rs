//! The commands whose meaning the VM knows, and one command as it lies in a list.

use crate::game::{ListAddr, Scripts};

/// The first two bytes of a command, big-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opcode(pub u16);

macro_rules! known_commands {
    (
        replaced { $($replaced:ident = $replaced_opcode:literal, $replaced_length:literal;)* }
        queries { $($query:ident = $query_opcode:literal, $query_length:literal;)* }
    ) => {
        known_commands! {
            $($replaced = $replaced_opcode, $replaced_length;)*
            $($query = $query_opcode, $query_length;)*
        }

        impl Known {
            /// Whether this command is left to the game's handler, which is known to change nothing.
            pub const fn is_query(self) -> bool {
                matches!(self, $(Self::$query)|*)
            }
        }
    };
    ($($name:ident = $opcode:literal, $length:literal;)*) => {
        /// A command that the translator knows something about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        #[allow(missing_docs, reason = "named after the game's handlers")]
        pub enum Known { $($name),* }

        impl Known {
            /// Every known command.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The known command with this opcode.
            #[inline]
            pub fn of(opcode: Opcode) -> Option<Self> {
                match opcode.0 {
                    $($opcode => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The opcode in the unmodified game.
            pub const fn opcode(self) -> Opcode {
                match self { $(Self::$name => Opcode($opcode)),* }
            }

            /// The length in the unmodified game, opcode included. `Print` has none: a zero ends it.
            pub const fn length(self) -> Option<usize> {
                let length: u8 = match self { $(Self::$name => $length),* };
                if length == 0 { None } else { Some(length as usize) }
            }
        }
    };
}

known_commands! {
    replaced {
        GoToNext = 0x000, 3;
        GoToFirst = 0x001, 3;
        Label = 0x002, 3;
        Yield = 0x003, 2;
        EndList = 0x004, 2;
        IfIdle = 0x00c, 3;
        IfStopped = 0x032, 3;
        IfChrDead = 0x033, 4;
        IfChrDeathAnimationFinished = 0x034, 4;
        IfCanSeeTarget = 0x035, 3;
        Random = 0x036, 2;
        IfRandomLessThan = 0x037, 4;
        IfRandomGreaterThan = 0x038, 4;
        IfAlarmActive = 0x03a, 3;
        IfSawInjury = 0x03d, 4;
        IfSawDeath = 0x03e, 4;
        IfLosToTarget = 0x03f, 3;
        IfHeardTargetRecently = 0x044, 3;
        IfNearMiss = 0x04b, 3;
        IfCheckFovWithTarget = 0x04e, 6;
        IfChrInRoom = 0x05b, 7;
        IfWeaponThrown = 0x05e, 4;
        IfObjectHealthy = 0x062, 4;
        IfChrActivatedObject = 0x063, 5;
        IfDifficultyLessThan = 0x077, 4;
        IfDifficultyGreaterThan = 0x078, 4;
        IfStageIdLessThan = 0x07b, 4;
        IfStageIdGreaterThan = 0x07c, 4;
        IfNumArghsGreaterThan = 0x07e, 4;
        IfAlertness = 0x08e, 5;
        SetFlag = 0x09b, 7;
        UnsetFlag = 0x09c, 7;
        IfHasFlag = 0x09d, 9;
        SetStageFlag = 0x0a1, 6;
        UnsetStageFlag = 0x0a2, 6;
        IfStageFlagEq = 0x0a3, 8;
        Print = 0x0b5, 0;
        RestartTimer = 0x0b6, 2;
        IfTimerLessThan = 0x0bc, 6;
        IfTimerGreaterThan = 0x0bd, 6;
        SetTarget = 0x106, 5;
        IfChrHasHiddenFlag = 0x11d, 8;
        SetAction = 0x132, 4;
        IfDangerousObjectNearby = 0x13d, 4;
        IfChrKnockedOut = 0x17b, 4;
        SetTargetToEyespyIfInSight = 0x187, 3;
        ToggleP1P2 = 0x1b3, 3;
    }
    queries {
        IfGasActive = 0x03b, 3;
        IfChrInOnScreenRoom = 0x048, 4;
        IfRoomIsOnScreen = 0x049, 5;
        IfChrDistanceToPadLessThan = 0x054, 8;
        IfChrDistanceToPadGreaterThan = 0x055, 8;
        IfChrHasObject = 0x05d, 5;
        IfWeaponThrownOnObject = 0x05f, 5;
        IfChrHasWeaponEquipped = 0x060, 5;
        IfDoorState = 0x06e, 5;
        IfDoorLocked = 0x072, 5;
        IfObjectiveComplete = 0x073, 4;
        IfObjectiveFailed = 0x074, 4;
        IfStageTimerLessThan = 0x079, 5;
        IfStageTimerGreaterThan = 0x07a, 5;
        IfChrHealthLt = 0x081, 5;
        IfChrHealthGt = 0x082, 5;
        IfMoraleLessThan = 0x088, 4;
        IfChrAlertnessLessThan = 0x08f, 5;
        IfChrHasFlag = 0x0a0, 9;
        IfChrHasChrflag = 0x0a9, 8;
        IfObjHasFlag = 0x0ac, 8;
        IfObjHasFlag2 = 0x0af, 8;
        IfCountdownTimerStopped = 0x0c3, 3;
        IfCountdownTimerLessThan = 0x0c4, 5;
        IfCountdownTimerGreaterThan = 0x0c5, 5;
        IfChrAmmoQuantityLessThan = 0x0eb, 6;
        IfObjInRoom = 0x0ef, 6;
        IfAllObjectivesComplete = 0x0f7, 3;
        IfKillCountGreaterThan = 0x0fc, 4;
        IfChrShieldLessThan = 0x10f, 6;
        IfChrShieldGreaterThan = 0x110, 6;
        IfInCutscene = 0x113, 3;
        IfChannelFree = 0x138, 4;
        IfY = 0x16a, 7;
        IfCutsceneButtonPressed = 0x174, 3;
        IfLiftStationary = 0x188, 4;
        IfLiftAtStop = 0x18a, 5;
        IfObjectDistanceToPadLessThan = 0x18f, 8;
        IfObjHealthLessThan = 0x19e, 6;
        IfNumKnockedOutChrs = 0x1ab, 5;
        IfPlayerUsingDevice = 0x1be, 5;
        IfChrSameFloorDistanceToPadLessThan = 0x1df, 8;
    }
}

impl Opcode {
    /// Ends a list, and every search for a label.
    pub const END_LIST: Self = Known::EndList.opcode();
    /// The one command whose label comes before its other operands.
    const IF_CHR_TELEPORT_FULL_WHITE: Self = Self(0x1c0);

    /// The opcode at `offset`.
    #[inline(always)]
    pub fn read(scripts: &impl Scripts, list: ListAddr, offset: u32) -> Self {
        let bytes = scripts.bytes(list, offset, 2);
        Self(u16::from_be_bytes([bytes[0], bytes[1]]))
    }
}

/// One command in a list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Command<'a> {
    /// Read apart from `bytes`, since the game gives an unknown opcode a length of one.
    pub opcode: Opcode,
    /// As many bytes as the game steps over, starting with the opcode.
    pub bytes: &'a [u8],
}

impl<'a> Command<'a> {
    #[inline(always)]
    pub(crate) fn read(
        scripts: &'a impl Scripts,
        list: ListAddr,
        offset: u32,
        length: usize,
    ) -> Self {
        Self {
            opcode: Opcode::read(scripts, list, offset),
            bytes: scripts.bytes(list, offset, length),
        }
    }

    /// The byte that holds the label, should this command branch.
    #[inline]
    pub(crate) fn label(&self) -> u8 {
        match self.bytes {
            [_, _, label, ..] if self.opcode == Opcode::IF_CHR_TELEPORT_FULL_WHITE => *label,
            [.., label] => *label,
            [] => 0,
        }
    }
}
