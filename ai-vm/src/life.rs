//! The three ways in which a script can ask whether a chr is down.

use bitflags::bitflags;

use crate::game::{Action, Body, Chr};

bitflags! {
    /// The answers for one chr. Scripts mostly ask all three in a row.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Down: u8 {
        const DEAD = 1;
        const DEATH_FINISHED = 2;
        const KNOCKED_OUT = 4;
    }
}

impl Down {
    /// A chr that is gone counts as all three. A player is only ever "finished".
    #[inline]
    pub(crate) fn of(chr: Option<impl Chr>) -> Self {
        let Some(chr) = chr else {
            return Self::all();
        };
        let mut down = match chr.body() {
            Body::Player if chr.player_is_dead() => return Self::DEATH_FINISHED,
            Body::Player => return Self::empty(),
            Body::Npc => Self::empty(),
            Body::None => Self::DEATH_FINISHED,
        };
        if !chr.has_model() {
            down |= Self::DEAD | Self::KNOCKED_OUT;
        }
        down | match chr.action() {
            Action::Dying => Self::DEAD,
            Action::Dead => Self::DEAD | Self::DEATH_FINISHED,
            Action::KnockedOut => Self::KNOCKED_OUT,
            Action::Animating | Action::Other => Self::empty(),
        }
    }
}
