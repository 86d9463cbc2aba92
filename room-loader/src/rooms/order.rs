//! The order of preloading, which decides what is cached when not everything fits.
//!
//! The rooms around the players come first, since streaming has had no time for those. Several missions
//! can share one large map, but each has props only where it is played. So the rooms with props come
//! next, and the others follow by their distance from those.

use super::{Game, RoomId, RoomSlot};

/// The distance through one portal. A room without waypoints is mostly scenery, or out of reach.
const TO_WALKED_ROOM: u16 = 1;
const TO_OTHER_ROOM: u16 = 3;
/// The distance that a room with props has at most.
const TO_PROPS: u16 = 8;

/// Visits every room but room 0 once, nearest first. Those that no portal leads to come last.
pub(super) fn visit<G: Game>(
    slots: &[RoomSlot],
    game: &mut G,
    mut job: impl FnMut(RoomId, &RoomSlot, &mut G),
) {
    let rooms = || (0..).map(RoomId).zip(slots).skip(1);
    for (room, slot) in rooms() {
        slot.distance.set(game.has_props(room).then_some(TO_PROPS));
    }
    game.cameras(|room| {
        if let Some(slot) = slots.get(usize::from(room.0)) {
            slot.distance.set(Some(0));
        }
    });

    let mut ring = Some(0);
    loop {
        for (room, slot) in rooms().filter(|(_, slot)| slot.distance.get() == ring) {
            job(room, slot, game);
            if let Some(distance) = ring {
                game.neighbours(room, |neighbour| reach(slots, neighbour, distance, game));
            }
        }
        if ring.is_none() {
            return;
        }
        let distances = rooms().map(|(_, slot)| slot.distance.get());
        ring = distances
            .filter(|&distance| distance > ring)
            .min()
            .flatten();
    }
}

fn reach(slots: &[RoomSlot], room: RoomId, from: u16, game: &impl Game) {
    if let Some(slot) = slots.get(usize::from(room.0)) {
        let step = if game.has_waypoints(room) {
            TO_WALKED_ROOM
        } else {
            TO_OTHER_ROOM
        };
        let distance = from.saturating_add(step);
        let shortest = slot
            .distance
            .get()
            .map_or(distance, |known| known.min(distance));
        slot.distance.set(Some(shortest));
    }
}
