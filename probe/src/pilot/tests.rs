//! The pilot in a model stage: a grid of rooms with a waypoint in each.

use std::cell::{Cell, RefCell};

use super::*;

const SIDE: i32 = 6;
const ROOM_SIZE: i32 = 600;
const ROOMS: u32 = (SIDE * SIDE) as u32;
const GUNS: u32 = 1 << 2 | 1 << 5 | 1 << 10;
const SHOTS_TO_KILL: u32 = 3;

fn centre(waypoint: WaypointId) -> Point {
    let index = i32::from(waypoint);
    Point::new(index % SIDE * ROOM_SIZE, 0, index / SIDE * ROOM_SIZE)
}

fn room_at(point: Point) -> RoomId {
    let cell = |part: i32| (part + ROOM_SIZE / 2).div_euclid(ROOM_SIZE);
    (cell(point.z) * SIDE + cell(point.x) + 1) as RoomId
}

fn prop_at(id: u16, position: Point) -> Prop {
    let room = room_at(position);
    Prop { position, id, room }
}

#[derive(Default)]
struct Stage {
    body: Cell<Body>,
    enemies: Vec<Prop>,
    /// Nobody can walk within 100 units of one.
    doors: Vec<Prop>,
    opened: RefCell<Vec<u16>>,
    /// A room that links lead into, but walls keep everybody out of.
    walled_room: RoomId,
    /// Whether the links between the grid's two halves are missing.
    split: bool,
    enemies_are_immortal: bool,
    hits: u32,
    combat_frames: u32,
    path: Vec<RoomId>,
}

impl World for Stage {
    fn enemies(&self) -> &[Prop] {
        &self.enemies
    }

    fn doors(&self) -> &[Prop] {
        &self.doors
    }

    fn can_see(&self, enemy: &Prop) -> bool {
        enemy.room == self.body.get().room
    }

    fn open(&self, door: &Prop) {
        self.opened.borrow_mut().push(door.id);
    }

    fn teleport(&self, to: WaypointId) -> bool {
        self.place(centre(to));
        true
    }

    fn equip(&self, weapon: u8) {
        assert!(GUNS & 1 << weapon != 0);
        self.body.update(|body| Body { weapon, ..body });
    }
}

impl Stage {
    fn place(&self, feet: Point) {
        self.body.update(|body| Body {
            feet,
            eyes: feet + Point::new(0, 160, 0),
            room: room_at(feet),
            arsenal: GUNS,
            ..body
        });
    }

    fn play(&mut self, seed: u32, frames: u32) -> Coverage {
        let mut pilots = Pilots::new();
        pilots.seed(seed);
        for id in 0..ROOMS as WaypointId {
            let half = |id| self.split && centre(id).z >= SIDE / 2 * ROOM_SIZE;
            let adjoins = |&other: &WaypointId| {
                (centre(other) - centre(id)).length() == ROOM_SIZE && half(other) == half(id)
            };
            let links: Vec<_> = (0..ROOMS as WaypointId).filter(adjoins).collect();
            pilots
                .map
                .add(room_at(centre(id)), Some(centre(id)), &links);
        }
        self.place(centre(0));

        for _ in 0..frames {
            let orders = pilots.steer(0, &self.body.get(), self);
            self.obey(&orders);
            pilots.count_frame(orders.shooting);
        }
        pilots.coverage()
    }

    fn obey(&mut self, orders: &Orders) {
        assert!(orders.stride.length() <= HURRIED_SPEED + 1);
        let (yaw, pitch) = (orders.yaw, orders.pitch);
        self.body.update(|body| Body { yaw, pitch, ..body });
        let body = self.body.get();

        let opened = self.opened.take();
        self.doors.retain(|door| !opened.contains(&door.id));
        let goal = body.feet + orders.stride;
        let at_door = |door: &Prop| (door.position - goal).length() < 100;
        let at_wall = room_at(goal) == self.walled_room && body.room != self.walled_room;
        if !at_wall && !self.doors.iter().any(at_door) {
            self.place(goal);
        }
        if self.path.last() != Some(&body.room) {
            self.path.push(body.room);
        }

        self.combat_frames += u32::from(orders.shooting);
        if orders.trigger {
            let aimed_at = |enemy: &Prop| (enemy.position - body.eyes).yaw() == yaw;
            let hit = self
                .enemies
                .iter()
                .position(aimed_at)
                .expect("it fires only at enemies");
            assert!(self.can_see(&self.enemies[hit]) || room_at(goal) != body.room);
            self.hits += 1;
            if self.hits.is_multiple_of(SHOTS_TO_KILL) && !self.enemies_are_immortal {
                self.enemies.remove(hit);
            }
        }
    }
}

fn guards(waypoints: &[WaypointId]) -> Vec<Prop> {
    let guard = |&id: &WaypointId| prop_at(id, centre(id) + Point::new(170, 100, 90));
    waypoints.iter().map(guard).collect()
}

#[test]
fn walks_into_every_room_through_doors_without_teleporting() {
    for seed in 0..4 {
        let doorway = |id| prop_at(id, centre(id) + Point::new(0, 0, ROOM_SIZE / 2));
        let mut stage = Stage {
            doors: (12..18).map(doorway).collect(),
            ..Stage::default()
        };
        let coverage = stage.play(seed, 1200);
        assert_eq!((coverage.rooms_visited, coverage.teleports), (ROOMS, 0));
        assert!(stage.doors.len() < 6);
        assert!((4..=8).contains(&coverage.weapon_switches));
    }
}

#[test]
fn the_seed_and_nothing_else_decides_the_route() {
    let path = |seed| {
        let mut stage = Stage::default();
        stage.play(seed, 400);
        stage.path
    };
    assert_eq!(path(1), path(1));
    assert_ne!(path(1), path(2));
}

#[test]
fn teleports_once_to_a_part_that_is_cut_off() {
    let mut stage = Stage {
        split: true,
        ..Stage::default()
    };
    let played = (600..).step_by(20).map(|frames| stage.play(1, frames));
    let whole = played
        .take(30)
        .find(|coverage| coverage.rooms_visited == ROOMS);
    assert_eq!(whole.map(|coverage| coverage.teleports), Some(1));
}

#[test]
fn a_blocked_way_costs_a_teleport_and_not_the_tour() {
    let mut stage = Stage {
        walled_room: 15,
        ..Stage::default()
    };
    let coverage = stage.play(1, 1000);
    assert!(coverage.rooms_visited >= ROOMS - 1);
    assert!((1..=4).contains(&coverage.teleports), "{coverage:?}");
}

#[test]
fn seeks_out_distant_enemies_and_kills_them() {
    let mut stage = Stage {
        enemies: guards(&[5, 30, 35]),
        ..Stage::default()
    };
    let coverage = stage.play(1, 520);
    assert!(stage.enemies.is_empty());
    assert!(coverage.rooms_visited < ROOMS);
}

#[test]
fn an_enemy_that_will_not_die_does_not_end_the_tour() {
    let mut stage = Stage {
        enemies: guards(&[0, 1]),
        enemies_are_immortal: true,
        ..Stage::default()
    };
    assert_eq!(stage.play(1, 2000).rooms_visited, ROOMS);
    assert!(stage.combat_frames > 20);
}

#[test]
fn stands_still_on_a_stage_without_waypoints() {
    let stage = Stage::default();
    let orders = Pilots::new().steer(0, &stage.body.get(), &stage);
    assert_eq!(orders, Orders::default());
}
