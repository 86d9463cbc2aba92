//! The scripted player: it tours the rooms, fights what it meets and changes guns.
//!
//! A tour always heads for the closest room that it has not seen. When too little of the run has
//! been combat, it stands to fight and fires slowly; when far too little, it heads for the closest
//! room with an enemy instead. When it has seen too few rooms, it hurries.

mod gunner;
#[cfg(test)]
mod tests;
mod walker;

use crate::geometry::{Angle, Point};
use crate::map::{Map, RoomId, Rooms, Route, Router, WaypointId};
use crate::random::scramble;
use gunner::Gunner;
use walker::{Step, Walker};

/// The most players that the game has.
pub const MAX_PLAYERS: usize = 4;

/// While fewer than one frame in this many has been combat, the pilot draws out its fights.
const LINGER_RATIO: u32 = 5;
/// While fewer than one in this many has, it leaves the tour to find one, which costs many rooms.
const HUNT_RATIO: u32 = 8;
/// The trigger is down for two frames in this many, since pistols fire once for each pull.
const PULL_PERIOD: u32 = 6;
const LINGERING_PULL_PERIOD: u32 = 20;
/// Units a frame. A player runs at about 20, too slowly to see a big stage in a short run.
const SPEED: i32 = 32;
/// The speed while the tour is behind the pace that would see every room in `FRAMES_PER_LAP`.
const HURRIED_SPEED: i32 = 72;
const FRAMES_PER_LAP: u32 = 4000;
/// How far the view turns in a frame.
const TURN_RATE: Angle = Angle::degrees(24);

/// What a player knows of itself.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// Where its feet are.
    pub feet: Point,
    /// Where its eyes are.
    pub eyes: Point,
    /// A bit for each gun that it may change to, by weapon number.
    pub arsenal: u32,
    /// The way it faces.
    pub yaw: Angle,
    /// How far up it looks.
    pub pitch: Angle,
    /// The room that it stands in.
    pub room: RoomId,
    /// The number of the weapon in its hand.
    pub weapon: u8,
}

/// An enemy, or a door that is not yet open.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Prop {
    /// Its middle.
    pub position: Point,
    /// Its index among the game's props.
    pub id: u16,
    /// The room that it is in.
    pub room: RoomId,
}

/// The game, as one player meets it on one frame.
pub trait World {
    /// The enemies that can be hurt.
    fn enemies(&self) -> &[Prop];
    /// The doors that are not fully open.
    fn doors(&self) -> &[Prop];
    /// Whether nothing blocks the player's view of an enemy.
    fn can_see(&self, enemy: &Prop) -> bool;
    /// Starts a door opening.
    fn open(&self, door: &Prop);
    /// Puts the player on a waypoint, unless its floor has gone.
    fn teleport(&self, to: WaypointId) -> bool;
    /// Puts a loaded gun in the player's hand.
    fn equip(&self, weapon: u8);
}

/// What a player does on a frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orders {
    /// How far to walk. The game's collision has the last word.
    pub stride: Point,
    /// The way to face.
    pub yaw: Angle,
    /// How far up to look.
    pub pitch: Angle,
    /// Whether the trigger is down.
    pub trigger: bool,
    /// Whether it is shooting at an enemy in sight, between pulls of the trigger too.
    pub shooting: bool,
}

/// What all players have done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// Rooms with a waypoint that a player has stood in.
    pub rooms_visited: u32,
    /// Rooms with a waypoint.
    pub waypoint_rooms: u32,
    /// Times that a player was stuck or cut off, and was moved.
    pub teleports: u32,
    /// Times that a player was given another gun.
    pub weapon_switches: u32,
}

/// Where to go next. All players share one, so they spread out.
struct Tour {
    router: Router,
    visited: Rooms,
    /// Rooms that this lap has entered or given up on.
    toured: Rooms,
    /// Rooms where this lap has looked for an enemy.
    hunted: Rooms,
}

impl Tour {
    /// The way on from a waypoint. `Err` is a waypoint that no links lead to.
    fn plan(
        &mut self,
        map: &Map,
        from: WaypointId,
        seed: u32,
        quarry: &[Prop],
    ) -> Result<Route, Option<WaypointId>> {
        let mut lairs = Rooms::EMPTY;
        for enemy in quarry {
            if !self.hunted.contains(enemy.room) {
                lairs.insert(enemy.room);
            }
        }
        if lairs.count_shared(map.rooms()) > 0
            && let Some(route) = self.router.route(map, from, seed, |r| lairs.contains(r))
        {
            return Ok(route);
        }

        let here = map.floor(from);
        if map.nearest(here, |r| !self.toured.contains(r)).is_none() {
            self.toured = Rooms::EMPTY;
            self.hunted = Rooms::EMPTY;
        }
        let fresh = |room| !self.toured.contains(room);
        let route = self.router.route(map, from, seed, fresh);
        route.ok_or_else(|| map.nearest(here, fresh).filter(|&id| id != from))
    }
}

/// The scripted players of a run.
pub struct Pilots {
    /// The stage's waypoints, to be filled in before the first call of [`Self::steer`].
    pub map: Map,
    tour: Tour,
    players: [(Walker, Gunner); MAX_PLAYERS],
    seed: u32,
    frames: u32,
    combat_frames: u32,
}

impl Default for Pilots {
    fn default() -> Self {
        Self::new()
    }
}

impl Pilots {
    /// Players that have been nowhere.
    pub const fn new() -> Self {
        Self {
            map: Map::new(),
            tour: Tour {
                router: Router::new(),
                visited: Rooms::EMPTY,
                toured: Rooms::EMPTY,
                hunted: Rooms::EMPTY,
            },
            players: [const { (Walker::new(), Gunner::new(0)) }; MAX_PLAYERS],
            seed: 0,
            frames: 0,
            combat_frames: 0,
        }
    }

    /// Sets the seed of the routes and of the choice of guns.
    pub fn seed(&mut self, seed: u32) {
        self.seed = seed;
        for (number, (_, gunner)) in (0..).zip(&mut self.players) {
            *gunner = Gunner::new(scramble(seed, number));
        }
    }

    /// Counts a gameplay frame.
    pub fn count_frame(&mut self, combat: bool) {
        self.frames += 1;
        self.combat_frames += u32::from(combat);
    }

    /// Decides what a player does on this frame.
    pub fn steer(&mut self, player: usize, body: &Body, world: &impl World) -> Orders {
        let (map, tour) = (&self.map, &mut self.tour);
        let (walker, gunner) = &mut self.players[player % MAX_PLAYERS];
        let lingers = self.combat_frames * LINGER_RATIO < self.frames;
        let hunts = self.combat_frames * HUNT_RATIO < self.frames;
        tour.visited.insert(body.room);
        tour.toured.insert(body.room);
        if hunts {
            tour.hunted.insert(body.room);
        }

        let target = gunner.watch(body, world);
        let rooms = map.rooms();
        let lap_done = tour.visited.count_shared(rooms) * FRAMES_PER_LAP;
        let speed = if lingers && target.is_some() {
            0
        } else if lap_done < rooms.count_shared(rooms) * self.frames && self.frames < FRAMES_PER_LAP
        {
            HURRIED_SPEED
        } else {
            SPEED
        };
        let seed = scramble(self.seed, player as u32);
        let quarry = if hunts { world.enemies() } else { &[] };
        let Step { stride, ahead } = walker.step(map, body, world, speed, |from| {
            tour.toured.insert(map.room(from));
            if hunts {
                tour.hunted.insert(map.room(from));
            }
            tour.plan(map, from, seed, quarry)
        });

        let (yaw, pitch) = match target {
            Some(target) => ((target - body.eyes).yaw(), (target - body.eyes).pitch()),
            None if ahead == Point::ZERO => (body.yaw, Angle(0)),
            None => (ahead.yaw(), Angle(0)),
        };
        let turned = body.yaw.towards(yaw, TURN_RATE);
        let shooting = target.is_some() && turned == yaw && gunner.is_ready(body);
        let period = if lingers {
            LINGERING_PULL_PERIOD
        } else {
            PULL_PERIOD
        };
        Orders {
            stride,
            yaw: turned,
            pitch: body.pitch.towards(pitch, TURN_RATE),
            trigger: shooting && self.frames % period < 2,
            shooting,
        }
    }

    /// What the players have done so far.
    pub fn coverage(&self) -> Coverage {
        let rooms = self.map.rooms();
        Coverage {
            rooms_visited: self.tour.visited.count_shared(rooms),
            waypoint_rooms: rooms.count_shared(rooms),
            teleports: self.players.iter().map(|(w, _)| w.teleports).sum(),
            weapon_switches: self.players.iter().map(|(_, g)| g.switches).sum(),
        }
    }
}
