//! Which rooms are wanted next: a search through portals, open or shut, done a room at a time.
//!
//! It starts from every camera and from the rooms that the game has loaded. Those include all that is
//! on screen, however many portals away, so their neighbours are what the game asks for next.

use super::{Game, RoomId, RoomSlot};
use crate::{Bytes, Hops, Pool};

const CAMERA: Hops = Hops(0);
pub(super) const LOADED: Hops = Hops(1);
/// A visibility script can show a room that no portal leads to. Its conditions aren't looked at.
const SCRIPTED: Hops = Hops(4);
/// Rooms further away than this are left as they are, so that a nearly complete cache stays quiet.
const HORIZON: Hops = Hops(10);

/// Blocks can't move, so a pool that was all wanted would lose a wanted room for each new one.
fn tight(size: Bytes) -> Bytes {
    Bytes(size.0 / 8 * 5)
}

/// A room's part in the search.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// `None` if the last survey didn't reach it.
    pub distance: Option<Hops>,
    /// The room that was reached after it.
    pub next: Option<RoomId>,
}

/// The rooms reached so far, as a list through their slots, nearest first.
#[derive(Default)]
pub(super) struct Survey {
    pub first: Option<RoomId>,
    last: Option<RoomId>,
    /// The next room whose portals are to be followed.
    frontier: Option<RoomId>,
    has_scripted: bool,
    /// What more the pool can be expected to hold.
    space: Bytes,
}

impl Survey {
    pub(super) fn begin(slots: &[RoomSlot], game: &impl Game, pool: &mut impl Pool) -> Self {
        let space = tight(pool.begin_survey());
        let mut survey = Self {
            space,
            ..Self::default()
        };
        slots.iter().for_each(|slot| slot.mark.set(Mark::default()));
        game.cameras(|room| survey.reach(room, CAMERA, slots));
        for room in (0..slots.len() as u16).map(RoomId) {
            if game.is_loaded(room) {
                survey.reach(room, LOADED, slots);
            }
        }
        survey
    }

    /// Takes in one more room. False once the survey is complete.
    pub(super) fn step(
        &mut self,
        slots: &[RoomSlot],
        game: &impl Game,
        pool: &mut impl Pool,
    ) -> bool {
        let mark = |room: RoomId| slots[usize::from(room.0)].mark.get();
        let distance = self.frontier.and_then(|room| mark(room).distance);
        if !self.has_scripted && distance.is_none_or(|distance| distance >= SCRIPTED) {
            self.has_scripted = true;
            game.scripted_rooms(|room| self.reach(room, SCRIPTED, slots));
            return true;
        }
        let (Some(room), Some(distance)) = (self.frontier, distance) else {
            return false;
        };

        let slot = &slots[usize::from(room.0)];
        let size = game.load_size(room).unwrap_or_default();
        // A loaded room stays where it is, so it needs no slack.
        self.space = self.space
            - if distance <= LOADED {
                tight(size)
            } else {
                size
            };
        slot.want(distance, pool);
        if self.space == Bytes(0) {
            slot.mark.update(|mark| Mark { next: None, ..mark });
            return false;
        }
        if distance < HORIZON {
            game.neighbours(room, |next| self.reach(next, Hops(distance.0 + 1), slots));
        }
        self.frontier = mark(room).next;
        true
    }

    /// Room numbers come from the stage's file, and may be anything.
    fn reach(&mut self, room: RoomId, distance: Hops, slots: &[RoomSlot]) {
        let slot = slots.get(usize::from(room.0)).filter(|_| room.0 != 0);
        let Some(slot) = slot.filter(|slot| slot.mark.get().distance.is_none()) else {
            return;
        };
        let (distance, next) = (Some(distance), Some(room));
        slot.mark.update(|mark| Mark { distance, ..mark });
        match self.last.replace(room) {
            Some(last) => (slots[usize::from(last.0)].mark).update(|mark| Mark { next, ..mark }),
            None => self.first = next,
        }
        self.frontier = self.frontier.or(next);
    }
}
