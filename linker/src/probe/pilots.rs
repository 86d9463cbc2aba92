//! The scripted players, over the real game.

use core::slice;

use probe::geometry::Point;
use probe::map::WaypointId;
use probe::pilot::{Body, Orders, Pilots, Prop, World};

use super::MainThread;

pub(super) static PILOTS: MainThread<Pilots> = MainThread::new(Pilots::new());

// These act for the game's current player.
unsafe extern "C" {
    safe fn pdrt_world_can_see(prop: u32) -> u32;
    safe fn pdrt_world_open_door(prop: u32);
    safe fn pdrt_world_teleport(waypoint: u32) -> u32;
    safe fn pdrt_world_equip(weapon: u32);
}

/// The props that a player heeds.
#[repr(C)]
struct Surroundings {
    enemies: *const Prop,
    enemy_count: usize,
    doors: *const Prop,
    door_count: usize,
}

impl World for Surroundings {
    fn enemies(&self) -> &[Prop] {
        // SAFETY: the shim passes an array and how much of it is filled.
        unsafe { slice::from_raw_parts(self.enemies, self.enemy_count) }
    }

    fn doors(&self) -> &[Prop] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts(self.doors, self.door_count) }
    }

    fn can_see(&self, enemy: &Prop) -> bool {
        pdrt_world_can_see(enemy.id.into()) != 0
    }

    fn open(&self, door: &Prop) {
        pdrt_world_open_door(door.id.into());
    }

    fn teleport(&self, to: WaypointId) -> bool {
        pdrt_world_teleport(to.into()) != 0
    }

    fn equip(&self, weapon: u8) {
        pdrt_world_equip(weapon.into());
    }
}

/// # Safety
/// `links` points to `link_count` waypoint numbers.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_driver_add_waypoint(
    room: i32,
    floor: Option<&Point>,
    links: *const WaypointId,
    link_count: usize,
) {
    // SAFETY: the caller's promise.
    let links = unsafe { slice::from_raw_parts(links, link_count) };
    PILOTS.with(|pilots| pilots.map.add(room as i16, floor.copied(), links));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_steer(
    player: usize,
    body: &Body,
    surroundings: &Surroundings,
    orders: &mut Orders,
) {
    *orders = PILOTS.with(|pilots| pilots.steer(player, body, surroundings));
}
