//! The hooks that find the room of each pad, cover and waypoint at stage load.

use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering};

use stage_load::room_grid::{Place, RoomBox, RoomGrid};
use stage_load::waypoints::{Waypoint, order_by_room};

use crate::layout::{Field, game_const, game_struct};

game_struct! {
    struct Vars = g_vars { roomcount: i32, waypointnums: ptr, padrandomroutes: u32 }
}

game_struct! {
    struct Room = room {
        bbmin: any,
        bbmax: any,
        numportals: i8,
        numwaypoints: u8,
        firstwaypoint: u16,
    }
}

game_struct! {
    struct Setup = stagesetup { waypoints: ptr }
}

game_struct! {
    struct WaypointDef = waypoint { padnum: i32 }
}

game_struct! {
    struct Pad = pad { room: i32, flags: u32 }
}

/// Set while the game prepares its pads.
static GRID: AtomicPtr<RoomGrid> = AtomicPtr::new(ptr::null_mut());

/// Room for an unpacked pad, in words. The game's takes 21.
const PAD_WORDS: usize = 32;

unsafe extern "C" {
    static mut g_Vars: u8;
    static mut g_Rooms: *mut u8;
    static mut g_StageSetup: u8;
    safe fn memp_alloc(size: usize, pool: u32) -> *mut u16;
    fn pad_unpack(pad: i32, fields: u32, into: *mut u8);
    fn pdrt_game_setup_prepare_pads();
    fn pdrt_game_setup_load_waypoints();
    fn pdrt_game_bg_find_rooms_by_pos(
        point: &[f32; 3],
        inside: *mut i16,
        above: *mut i16,
        most: i32,
        nearest: *mut i16,
    );
}

fn vars() -> Vars {
    // SAFETY: the symbol is that struct.
    unsafe { Vars::at(&raw mut g_Vars) }
}

fn room_count() -> usize {
    vars().roomcount().get() as usize
}

/// Callers pass numbers below [`room_count`].
fn room(number: usize) -> Room {
    // SAFETY: the stage has that many rooms.
    unsafe { Room::element(g_Rooms, number) }
}

#[inline(always)]
fn room_box(number: usize) -> RoomBox {
    let room = room(number);
    // SAFETY: each corner is three floats.
    let [min, max] = [room.bbmin(), room.bbmax()].map(|corner| unsafe { *corner.cast() });
    RoomBox {
        min,
        max,
        has_portals: room.numportals().get() > 0,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_setup_prepare_pads() {
    let mut grid = RoomGrid::new(room_count(), room_box);
    GRID.store(
        grid.as_mut().map_or(ptr::null_mut(), ptr::from_mut),
        Ordering::Relaxed,
    );
    // SAFETY: the game's own call.
    unsafe { pdrt_game_setup_prepare_pads() };
    GRID.store(ptr::null_mut(), Ordering::Relaxed);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bg_find_rooms_by_pos(
    point: &[f32; 3],
    inside: *mut i16,
    above: *mut i16,
    most: i32,
    nearest: *mut i16,
) {
    // SAFETY: null, or the grid of a caller that is still running.
    let grid = unsafe { GRID.load(Ordering::Relaxed).as_ref() };
    let Some(grid) = grid.filter(|_| nearest.is_null() && most > 0) else {
        // SAFETY: the game's own call.
        return unsafe { pdrt_game_bg_find_rooms_by_pos(point, inside, above, most, nearest) };
    };
    let mut lists = [(inside, 0), (above, 0)];
    grid.find(*point, room_box, |room, place| {
        let (list, len) = &mut lists[usize::from(place == Place::Above)];
        if *len < most as usize {
            // SAFETY: each list has space for that many, and a terminator.
            unsafe { list.add(*len).write(room as i16) };
            *len += 1;
        }
    });
    for (list, len) in lists {
        // SAFETY: as above.
        unsafe { list.add(len).write(-1) };
    }
}

/// Negative for the record after the last waypoint, which callers don't go past.
fn pad_of(waypoint: usize) -> i32 {
    // SAFETY: the setup's waypoints have been relocated, and the record exists.
    unsafe {
        let first = Setup::at(&raw mut g_StageSetup).waypoints().get();
        WaypointDef::element(first, waypoint).padnum().get()
    }
}

fn waypoint(number: u16) -> Waypoint {
    let pad = pad_of(number.into());
    let mut space = core::mem::MaybeUninit::<[u32; PAD_WORDS]>::uninit();
    let fields = game_const!(PADFIELD_ROOM) | game_const!(PADFIELD_FLAGS);
    // SAFETY: the hook has checked that a pad fits, and only the fields asked for are read.
    let unpacked = unsafe {
        pad_unpack(pad, fields, space.as_mut_ptr().cast());
        Pad::at(space.as_mut_ptr().cast())
    };
    Waypoint {
        pad,
        room: unpacked.room().get(),
        is_drop: unpacked.flags().get() & game_const!(PADFLAG_AIDROP) != 0,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_setup_load_waypoints() {
    let count = (0..).take_while(|&number| pad_of(number) >= 0).count();
    if count == 0 || Pad::size() > size_of::<[u32; PAD_WORDS]>() {
        // SAFETY: the game's own call.
        return unsafe { pdrt_game_setup_load_waypoints() };
    }
    let size = (count * size_of::<u16>()).next_multiple_of(16);
    let table = memp_alloc(size, game_const!(MEMPOOL_STAGE));
    vars().waypointnums().set(table.cast());
    // SAFETY: just allocated. The game doesn't survive a full heap this early either.
    let order = unsafe { core::slice::from_raw_parts_mut(table, count) };
    order_by_room(order, waypoint);

    for room in (0..room_count()).map(room) {
        room.numwaypoints().set(0);
        room.firstwaypoint().set(0);
    }
    // Backwards, so that a room is left with its first.
    for (place, &number) in order.iter().enumerate().rev() {
        let waypoint = waypoint(number);
        if (waypoint.room as usize) < room_count() {
            let room = room(waypoint.room as usize);
            room.firstwaypoint().set(place as u32);
            room.numwaypoints()
                .update(|count| count + u32::from(!waypoint.is_drop));
        }
    }
    vars().padrandomroutes().set(1);
}
