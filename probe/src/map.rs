//! The stage's waypoints, and routes over them.

use heapless::Vec;
use heapless::binary_heap::{BinaryHeap, Min};

use crate::geometry::Point;
use crate::random::scramble;

/// Waypoints past this many are left out of the tour.
pub const MAX_WAYPOINTS: usize = 1024;
const MAX_LINKS: usize = 4 * MAX_WAYPOINTS;
const MAX_ROOMS: usize = 1024;

/// An index into the stage's waypoints.
pub type WaypointId = u16;
/// The game's number for a room. Real rooms start at 1.
pub type RoomId = i16;

/// The first legs of a way to somewhere, last leg first.
pub type Route = Vec<WaypointId, 32>;

/// A set of rooms. It ignores numbers that are not a room's.
#[derive(Clone)]
pub struct Rooms([u32; MAX_ROOMS / 32]);

impl Rooms {
    /// No rooms.
    pub const EMPTY: Self = Self([0; MAX_ROOMS / 32]);

    /// Adds a room.
    pub fn insert(&mut self, room: RoomId) {
        if let (1.., Some(word)) = (room, self.0.get_mut(room as usize / 32)) {
            *word |= 1 << (room & 31);
        }
    }

    /// Whether the room is in the set.
    pub fn contains(&self, room: RoomId) -> bool {
        let word = self.0.get(room as usize / 32);
        word.is_some_and(|word| word >> (room & 31) & 1 != 0)
    }

    /// How many rooms are in both sets.
    pub fn count_shared(&self, other: &Self) -> u32 {
        let shared = self.0.iter().zip(&other.0);
        shared.map(|(a, b)| (a & b).count_ones()).sum()
    }
}

struct Waypoint {
    floor: [i16; 3],
    room: RoomId,
    links_end: u16,
    standable: bool,
}

/// The waypoint graph, copied once so that the scripts that cut and join it don't move the tour.
pub struct Map {
    waypoints: Vec<Waypoint, MAX_WAYPOINTS>,
    links: Vec<WaypointId, MAX_LINKS>,
    rooms: Rooms,
}

impl Default for Map {
    fn default() -> Self {
        Self::new()
    }
}

impl Map {
    /// A map with no waypoints.
    pub const fn new() -> Self {
        Self {
            waypoints: Vec::new(),
            links: Vec::new(),
            rooms: Rooms::EMPTY,
        }
    }

    /// Adds the next waypoint: its room, the floor under it if there is one to stand on, and the
    /// waypoints that can be walked to from it.
    pub fn add(&mut self, room: RoomId, floor: Option<Point>, links: &[WaypointId]) {
        self.rooms.insert(room);
        if self.waypoints.is_full() {
            return;
        }
        // A waypoint whose links don't fit is a dead end, which the tour can leave.
        let _ = self.links.extend_from_slice(links);
        let at = floor.unwrap_or(Point::ZERO);
        let _ = self.waypoints.push(Waypoint {
            floor: [at.x, at.y, at.z].map(|part| part as i16),
            room,
            links_end: self.links.len() as u16,
            standable: floor.is_some() && room > 0,
        });
    }

    /// The rooms that have a waypoint.
    pub fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    /// The floor under a waypoint.
    pub fn floor(&self, id: WaypointId) -> Point {
        let floor = self.get(id).map_or([0; 3], |waypoint| waypoint.floor);
        Point::new(floor[0].into(), floor[1].into(), floor[2].into())
    }

    /// A waypoint's room.
    pub fn room(&self, id: WaypointId) -> RoomId {
        self.get(id).map_or(0, |waypoint| waypoint.room)
    }

    /// The closest waypoint, as the crow flies, in a room that is `wanted`.
    pub fn nearest(&self, to: Point, wanted: impl Fn(RoomId) -> bool) -> Option<WaypointId> {
        (0..self.waypoints.len() as WaypointId)
            .filter(|&id| self.get(id).is_some_and(|waypoint| wanted(waypoint.room)))
            .min_by_key(|&id| (self.floor(id) - to).length())
    }

    fn get(&self, id: WaypointId) -> Option<&Waypoint> {
        let waypoint = self.waypoints.get(usize::from(id));
        waypoint.filter(|waypoint| waypoint.standable)
    }

    fn links(&self, id: WaypointId) -> impl Iterator<Item = WaypointId> {
        let end_of = |index: usize| self.waypoints.get(index).map_or(0, |w| w.links_end.into());
        let index = usize::from(id);
        let links = self.links.get(end_of(index.wrapping_sub(1))..end_of(index));
        let links = links.unwrap_or_default().iter().copied();
        links.filter(|&link| self.get(link).is_some())
    }
}

/// Finds routes. It holds the search's tables, which are too big for the game's stack.
pub struct Router {
    costs: [u32; MAX_WAYPOINTS],
    came_from: [WaypointId; MAX_WAYPOINTS],
    frontier: BinaryHeap<(u32, WaypointId), Min, 256>,
}

impl Default for Router {
    fn default() -> Self {
        Self::new()
    }
}

impl Router {
    /// A router.
    pub const fn new() -> Self {
        Self {
            costs: [0; MAX_WAYPOINTS],
            came_from: [0; MAX_WAYPOINTS],
            frontier: BinaryHeap::new(),
        }
    }

    /// The cheapest way from a waypoint to any other in a `wanted` room. The seed makes each link
    /// up to twice as dear, so that different seeds take different turnings.
    pub fn route(
        &mut self,
        map: &Map,
        from: WaypointId,
        seed: u32,
        wanted: impl Fn(RoomId) -> bool,
    ) -> Option<Route> {
        let slot = |id: WaypointId| usize::from(id) % MAX_WAYPOINTS;
        self.costs.fill(u32::MAX);
        self.costs[slot(from)] = 0;
        self.frontier.clear();
        self.frontier.push((0, from)).ok()?;

        while let Some((cost, id)) = self.frontier.pop() {
            if cost > self.costs[slot(id)] {
                continue;
            }
            if id != from && wanted(map.room(id)) {
                let back = core::iter::successors(Some(id), |&id| Some(self.came_from[slot(id)]));
                let legs = back.take_while(|&id| id != from);
                let excess = legs.clone().count().saturating_sub(Route::new().capacity());
                return Some(legs.skip(excess).collect());
            }
            for next in map.links(id) {
                let length = (map.floor(next) - map.floor(id)).length() as u32;
                let surcharge = scramble(seed, u32::from(id) << 16 | u32::from(next)) & 0xff;
                let total = cost + 1 + length + length * surcharge / 0x100;
                if total < self.costs[slot(next)] && self.frontier.push((total, next)).is_ok() {
                    self.costs[slot(next)] = total;
                    self.came_from[slot(next)] = id;
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A corridor with a room for each waypoint. Waypoint `hole` has no floor.
    fn corridor(length: u16, hole: u16) -> Map {
        let mut map = Map::new();
        for id in 0..length {
            let floor = (id != hole).then_some(Point::new(i32::from(id) * 100, 0, 0));
            map.add(id as RoomId + 1, floor, &[id.wrapping_sub(1), id + 1]);
        }
        map
    }

    #[test]
    fn a_long_route_keeps_its_first_legs() {
        let route = Router::new().route(&corridor(100, 100), 0, 1, |room| room == 90);
        assert_eq!(route.unwrap(), (1..=32).rev().collect::<Route>());
    }

    #[test]
    fn no_route_crosses_a_waypoint_without_a_floor() {
        let map = corridor(10, 5);
        assert_eq!(Router::new().route(&map, 0, 1, |room| room == 9), None);
        assert_eq!(map.rooms().count_shared(map.rooms()), 10);
    }

    #[test]
    fn room_sets_ignore_what_is_not_a_room() {
        let mut rooms = Rooms::EMPTY;
        for room in [-1, 0, 7, i16::MAX] {
            rooms.insert(room);
            assert_eq!(rooms.contains(room), room == 7);
        }
    }
}
