//! One player's legs: following a route, opening the doors on it, and getting unstuck.

use super::{Body, World};
use crate::geometry::Point;
use crate::map::{Map, Route, WaypointId};

/// Coming this much closer to a waypoint is progress.
const PROGRESS: i32 = 10;
/// A waypoint counts as reached this close, and within `STOREY` of its height.
const REACH: i32 = 45;
const STOREY: i32 = 150;
/// Moving further than this in a frame is a script's doing.
const WARP: i32 = 400;
/// Frames without progress until it tries to sidestep, and until it gives up.
const SIDESTEP_AFTER: u32 = 2;
const GIVE_UP_AFTER: u32 = 14;
const GIVE_UP_AT_DOOR_AFTER: u32 = 45;
/// Doors this close to the route are opened, up to `DOOR_LOOKAHEAD` times this far along it.
const DOOR_REACH: i32 = 160;
const DOOR_LOOKAHEAD: usize = 10;

/// A frame's walking.
#[derive(Default)]
pub(super) struct Step {
    pub stride: Point,
    /// The level offset to the next waypoint.
    pub ahead: Point,
}

pub(super) struct Walker {
    route: Route,
    /// Where the player was on the last frame, unless it has been moved since.
    was_at: Option<Point>,
    /// The height of the waypoint that this leg started from.
    start_height: i32,
    /// The closest that this leg has come to its end, once it has begun.
    closest: Option<i32>,
    frames_stuck: u32,
    pub teleports: u32,
}

impl Walker {
    pub const fn new() -> Self {
        Self {
            route: Route::new(),
            was_at: None,
            start_height: 0,
            closest: None,
            frames_stuck: 0,
            teleports: 0,
        }
    }

    /// Walks on by up to `speed`. `plan` gives the way on from each waypoint reached,
    /// or a waypoint to teleport to.
    pub fn step(
        &mut self,
        map: &Map,
        body: &Body,
        world: &impl World,
        speed: i32,
        plan: impl FnOnce(WaypointId) -> Result<Route, Option<WaypointId>>,
    ) -> Step {
        let moved = self.was_at.replace(body.feet).map(|at| body.feet - at);
        if self.route.is_empty() || moved.is_some_and(|moved| moved.length() > WARP) {
            let in_room = map.nearest(body.feet, |room| room == body.room);
            let nearest = in_room.or_else(|| map.nearest(body.feet, |_| true));
            self.follow(nearest.into_iter().collect(), body.feet.y);
        }
        let Some(&next) = self.route.last() else {
            return Step::default();
        };

        let mut offset = map.floor(next) - body.feet;
        let at_door = self.open_doors(map, body.feet, world);
        let patience = if at_door {
            GIVE_UP_AT_DOOR_AFTER
        } else {
            GIVE_UP_AFTER
        };
        // A fall kills even an invincible player, so it must be cut short.
        let fell = body.feet.y < self.start_height.min(map.floor(next).y) - STOREY;
        let arrived = offset.level().length() <= REACH && offset.y.abs() <= STOREY;
        let gives_up = !arrived && (fell || self.frames_stuck > patience);

        if arrived || gives_up {
            // If it can't even be put there, it plans from there all the same, so that it never
            // keeps trying one waypoint.
            if gives_up {
                self.teleport(next, world);
            }
            match plan(next) {
                Ok(route) => self.follow(route, map.floor(next).y),
                Err(None) => self.route.clear(),
                Err(Some(cut_off)) => {
                    self.teleport(cut_off, world);
                    self.follow([cut_off].into_iter().collect(), map.floor(cut_off).y);
                }
            }
            match (self.route.last(), self.was_at) {
                (Some(&next), Some(_)) => offset = map.floor(next) - body.feet,
                _ => return Step::default(),
            }
        }

        let ahead = offset.level();
        let stride = if speed == 0 {
            Point::ZERO
        } else {
            self.stride(offset, speed)
        };
        Step { stride, ahead }
    }

    fn follow(&mut self, route: Route, start_height: i32) {
        self.route = route;
        self.start_height = start_height;
        self.closest = None;
        self.frames_stuck = 0;
    }

    fn teleport(&mut self, to: WaypointId, world: &impl World) {
        if world.teleport(to) {
            self.teleports += 1;
            self.was_at = None;
        }
    }

    /// Straight for the waypoint while that gets closer, and otherwise to one side, then the other.
    fn stride(&mut self, offset: Point, speed: i32) -> Point {
        let distance = offset.length();
        if self
            .closest
            .is_none_or(|closest| distance < closest - PROGRESS)
        {
            self.closest = Some(distance);
            self.frames_stuck = 0;
        } else {
            self.frames_stuck += 1;
        }

        let straight = offset.level().at_most(speed);
        let aside = Point::new(straight.z, 0, -straight.x);
        match self.frames_stuck.checked_sub(SIDESTEP_AFTER) {
            Some(0..2) => (straight + aside + aside).at_most(speed),
            Some(4..8) => (straight - aside - aside).at_most(speed),
            _ => straight,
        }
    }

    /// Opens the doors on the way ahead, and says whether one is right in front.
    fn open_doors(&self, map: &Map, feet: Point, world: &impl World) -> bool {
        let mut legs = self.route.iter().rev().map(|&id| map.floor(id)).peekable();
        let mut spot = feet;
        let mut at_door = false;
        for index in 0..DOOR_LOOKAHEAD {
            for door in world.doors() {
                let apart = door.position - spot;
                if apart.x.abs().max(apart.z.abs()) <= DOOR_REACH && apart.y.abs() <= 2 * STOREY {
                    world.open(door);
                    at_door |= index == 0;
                }
            }
            let Some(&end) = legs.peek() else { break };
            spot = spot + (end - spot).at_most(DOOR_REACH);
            legs.next_if_eq(&spot);
        }
        at_door
    }
}
