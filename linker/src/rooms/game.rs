//! The game's rooms, as the room cache sees them.

use room_loader::rooms::{Blocks, Build, Contents, Environment, Game, RoomId};
use room_loader::{Address, Bytes, Span};

use super::{
    building, pdrt_game_bg_load_room, pdrt_game_dyntex_add_vertex,
    pdrt_game_dyntex_set_current_type, pdrt_game_mema_alloc, pdrt_game_mema_realloc,
};
use crate::layout::{Field, game_const, game_struct};
use crate::memory::{address, non_null, pointer};

game_struct! {
    struct Vars = g_vars { roomcount: i32 }
}

game_struct! {
    struct Room = room {
        flags: u16,
        loaded240: i16,
        numwaypoints: u8,
        gfxdata: ptr,
        gfxdatalen: i32,
        vtxbatches: ptr,
        numvtxbatches: i32,
        colours: ptr,
    }
}

game_struct! {
    struct RoomGfx = roomgfxdata { vertices: ptr, colours: ptr }
}

unsafe extern "C" {
    static mut g_Vars: u8;
    static mut g_Rooms: *mut u8;
    static mut g_RoomPropListChunkIndexes: *const i16;
    static mut g_FogEnabled: i32;
    static mut g_EnvHasTransparency: i32;
    safe fn bg_garbage_collect_rooms(size: Bytes, desperate: i32);
    fn bg_room_get_neighbours(room: i32, neighbours: *mut i16, most: usize) -> usize;
    safe fn dyntex_set_current_room(room: i16);
}

/// One of the loader's calls to the texture animator.
#[derive(Clone, Copy)]
pub enum AnimatorCall {
    Kind(i16),
    Vertex(u16),
}

impl AnimatorCall {
    pub fn log(self, build: &mut Build) {
        if let Some(place) = build.log_animation(Bytes(size_of::<Self>() as u32)) {
            // SAFETY: the place is ours. The log grows from an aligned end, by this size only.
            unsafe { pointer(place).cast::<Self>().write(self) }
        }
    }
}

/// The stage's rooms. Every `RoomId` that the cache passes is below [`Bg::room_count`].
pub struct Bg;

impl Bg {
    pub fn room_count() -> u16 {
        // SAFETY: the symbol is that struct.
        let vars = unsafe { Vars::at(&raw mut g_Vars) };
        vars.roomcount().get() as u16
    }

    fn room(&self, room: RoomId) -> Room {
        // SAFETY: the stage has that many rooms, and a handle lasts for one call.
        unsafe { Room::element(g_Rooms, room.0.into()) }
    }
}

impl Game for Bg {
    fn is_loaded(&self, room: RoomId) -> bool {
        self.room(room).loaded240().get() != 0
    }

    fn load_size(&self, room: RoomId) -> Option<Bytes> {
        let size = self.room(room).gfxdatalen().get();
        (size > 0).then_some(Bytes(size as u32))
    }

    fn has_props(&self, room: RoomId) -> bool {
        // SAFETY: the table has an entry for each room: the start of its list of props, or -1.
        unsafe { g_RoomPropListChunkIndexes.add(room.0.into()).read() >= 0 }
    }

    fn has_waypoints(&self, room: RoomId) -> bool {
        self.room(room).numwaypoints().get() != 0
    }

    fn neighbours(&self, room: RoomId, mut visit: impl FnMut(RoomId)) {
        const MOST: usize = 31;
        let mut rooms = [0; MOST + 1];
        // SAFETY: the room exists, and there is space for the list's terminator.
        let count = unsafe { bg_room_get_neighbours(room.0.into(), rooms.as_mut_ptr(), MOST) };
        for &room in rooms.iter().take(count) {
            visit(RoomId(room as u16));
        }
    }

    fn environment(&self) -> Environment {
        // SAFETY: plain reads of the main thread's variables.
        match unsafe { (g_FogEnabled, g_EnvHasTransparency) } {
            (0, 0) => Environment::Clear,
            (0, _) => Environment::Transparent,
            _ => Environment::Fog,
        }
    }

    fn build(&mut self, id: RoomId, build: &mut Build) -> Option<Contents> {
        let room = self.room(id);
        let flags = room.flags().get();
        let size = room.gfxdatalen().get();
        let batch_count = room.numvtxbatches().get();
        let colours = room.colours().get();

        // SAFETY: the room exists, and the hooks keep the loader within the build's workspace.
        building(build, || unsafe { pdrt_game_bg_load_room(id.0.into()) });

        // SAFETY: null, or the header that the loader has just built.
        let gfx = unsafe { RoomGfx::new(room.gfxdata().get()) };
        let contents = gfx.filter(|_| self.is_loaded(id)).map(|gfx| {
            let start = address(gfx.vertices().get());
            let len = address(gfx.colours().get()) - start;
            Contents {
                vertices: Span { start, len },
                batch_count: room.numvtxbatches().get() as u16,
            }
        });

        room.loaded240().set(0);
        room.gfxdata().set(core::ptr::null_mut());
        room.vtxbatches().set(core::ptr::null_mut());
        room.flags().set(flags);
        room.gfxdatalen().set(size);
        room.numvtxbatches().set(batch_count);
        room.colours().set(colours);
        contents
    }

    // The game writes the whole data cache back before each graphics task, so the RSP sees this.
    fn copy(&mut self, from: Span, to: Address) {
        // SAFETY: the cache copies only within a block that it holds.
        unsafe { pointer(to).copy_from(pointer(from.start), from.len.0 as usize) }
    }

    fn evict_for(&mut self, size: Bytes) {
        bg_garbage_collect_rooms(size, 0);
    }

    fn mema_alloc(&mut self, size: Bytes) -> Option<Address> {
        non_null(pdrt_game_mema_alloc(size))
    }

    fn mema_resize(&mut self, block: Span, size: Bytes) {
        // SAFETY: the block is from `mema_alloc`, and holds nothing.
        unsafe { pdrt_game_mema_realloc(block.start, block.len, size) };
    }

    fn register_animation(&mut self, room: RoomId, log: Span) {
        let count = log.len.0 as usize / size_of::<AnimatorCall>();
        // SAFETY: `AnimatorCall::log` wrote these, and the cache has them pinned.
        let calls = unsafe { core::slice::from_raw_parts(pointer(log.start).cast(), count) };
        dyntex_set_current_room(room.0 as i16);
        for call in calls.iter().rev() {
            match *call {
                AnimatorCall::Kind(kind) => pdrt_game_dyntex_set_current_type(kind),
                // SAFETY: the loader's own call, for this room.
                AnimatorCall::Vertex(at) => unsafe { pdrt_game_dyntex_add_vertex(at.into()) },
            }
        }
        dyntex_set_current_room(-1);
    }

    fn publish(&mut self, id: RoomId, blocks: Blocks, batch_count: u16) {
        self.repoint(id, blocks);
        let room = self.room(id);
        if blocks.batches.is_some() {
            room.numvtxbatches().set(batch_count.into());
        }
        room.gfxdatalen().set(blocks.gfx.len.0 as i32);
        room.loaded240().set(1);
        room.colours().set(core::ptr::null_mut());
        let relight =
            game_const!(ROOMFLAG_LIGHTS_DIRTY) | game_const!(ROOMFLAG_BRIGHTNESS_DIRTY_PERM);
        room.flags().update(|flags| flags | relight);
    }

    fn repoint(&mut self, room: RoomId, blocks: Blocks) {
        let room = self.room(room);
        let batches = blocks.batches.unwrap_or_default();
        room.gfxdata().set(pointer(blocks.gfx.start));
        room.vtxbatches().set(pointer(batches.start));
    }
}
