//! The game's rooms, as the room cache sees them.

use n64_sys::Cycles;
use room_loader::rooms::{Blocks, Build, Cartridge, Contents, Environment, Game, RoomFile, RoomId};
use room_loader::{Address, Bytes, Span};

use super::{
    building, pdrt_game_bg_garbage_collect_rooms, pdrt_game_bg_load_room,
    pdrt_game_dyntex_add_vertex, pdrt_game_dyntex_set_current_type, pdrt_game_mema_alloc,
    pdrt_game_mema_realloc,
};
use crate::cartridge::Reader;
use crate::layout::{Field, game_const, game_struct};
use crate::memory::{address, non_null, pointer};

/// The address for which a stage's file is linked.
const BG_SEGMENT: u32 = 0x0f00_0000;
// Records of a visibility script. One that shows a room is followed by one with the room's number.
const SCRIPT_END: u32 = 0x00;
const SCRIPT_SHOW_ROOM: u32 = 0x20;

pub static READER: Reader = Reader::new();

game_struct! {
    struct Vars = g_vars { roomcount: i32, players: any }
}

game_struct! {
    struct Player = player { cam_room: i32, prop: ptr }
}

game_struct! {
    struct Prop = prop { rooms: any }
}

game_struct! {
    struct Stage = stagetableentry { bgfileid: u16 }
}

game_struct! {
    struct TableRow = bgroom { base = unk00: u32 }
}

game_struct! {
    struct ScriptRecord = bgcmd { kind = type: u8, param: i32 }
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
    static mut g_BgRooms: *mut u8;
    static mut g_BgCommands: *mut u8;
    static mut g_Stages: u8;
    static mut g_StageIndex: usize;
    /// How much nearer the file's start the rooms are than their addresses say.
    #[link_name = "var8007fc54"]
    static mut ROOMS_SHIFT: u32;
    fn file_get_rom_address(file: u32) -> u32;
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

impl Cartridge for Bg {
    fn start_read(&mut self, rom: u32, into: Span) -> bool {
        // SAFETY: a fetch reads into lines of its own workspace, and leaves them alone meanwhile.
        unsafe { READER.start(rom, into) }
    }

    fn is_reading(&mut self) -> bool {
        !READER.is_idle()
    }

    fn wait_for_read(&mut self) {
        READER.wait();
    }

    fn bytes(&self, span: Span) -> &[u8] {
        // SAFETY: the cache holds the workspace, and no transfer is writing to this part.
        unsafe { core::slice::from_raw_parts(pointer(span.start), span.len.0 as usize) }
    }

    fn buffers(&mut self, input: Span, output: Span) -> (&[u8], &mut [u8]) {
        let (start, len) = (pointer(output.start), output.len.0 as usize);
        // SAFETY: as above, and the two parts don't overlap.
        let output = unsafe { core::slice::from_raw_parts_mut(start, len) };
        (self.bytes(input), output)
    }
}

impl Game for Bg {
    fn cycles(&self) -> u32 {
        Cycles::now().0
    }

    fn file(&self, room: RoomId) -> Option<RoomFile> {
        // SAFETY: the stage's table has a row after the last room's, and the ROM's table an address
        // after the last file's.
        let (base, next, shift, file, file_end) = unsafe {
            let base = |room| TableRow::element(g_BgRooms, room).base().get();
            let stage = Stage::element(&raw mut g_Stages, g_StageIndex);
            let id = stage.bgfileid().get();
            let (file, file_end) = (file_get_rom_address(id), file_get_rom_address(id + 1));
            let room = usize::from(room.0);
            (base(room), base(room + 1), ROOMS_SHIFT, file, file_end)
        };
        let rom = file.checked_add(base.wrapping_sub(BG_SEGMENT).wrapping_sub(shift))?;
        let len = Bytes(next.checked_sub(base)?);
        let is_sound = len.0 <= file_end.checked_sub(rom)? && rom.is_multiple_of(2);
        is_sound.then_some(RoomFile { rom, len, base })
    }

    fn cameras(&self, mut visit: impl FnMut(RoomId)) {
        // SAFETY: the symbol is that struct.
        let players = unsafe { Vars::at(&raw mut g_Vars) }.players();
        for index in 0..game_const!(MAX_PLAYERS) as usize {
            // SAFETY: the array is that long, and each entry is null or a player.
            let player = unsafe { Player::new(players.cast::<*mut u8>().add(index).read()) };
            if let Some(player) = player {
                visit(RoomId(player.cam_room().get() as u16));
                // SAFETY: null or a prop, whose list of rooms has a first entry even when empty.
                unsafe {
                    if let Some(body) = Prop::new(player.prop().get()) {
                        visit(RoomId(body.rooms().cast::<u16>().read()));
                    }
                }
            }
        }
    }

    fn scripted_rooms(&self, mut visit: impl FnMut(RoomId)) {
        // SAFETY: a plain read of the main thread's variable.
        let script = unsafe { g_BgCommands };
        if script.is_null() {
            return;
        }
        let mut shows_room = false;
        // SAFETY: the stage's load has walked these records to their end in the same way.
        for record in (0..).map(|index| unsafe { ScriptRecord::element(script, index) }) {
            let kind = record.kind().get();
            if kind == SCRIPT_END {
                return;
            }
            if shows_room {
                visit(RoomId(record.param().get() as u16));
            }
            shows_room = kind == SCRIPT_SHOW_ROOM;
        }
    }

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
        let age = room.loaded240().get();
        let (gfx, batches) = (room.gfxdata().get(), room.vtxbatches().get());

        room.loaded240().set(0);
        room.vtxbatches().set(core::ptr::null_mut());
        room.gfxdatalen().set(build.loader_size().0 as i32);

        // SAFETY: the room exists, and the hooks keep the loader within the build's workspace.
        building(build, || unsafe { pdrt_game_bg_load_room(id.0.into()) });

        // SAFETY: null, or the header that the loader has just built.
        let built = unsafe { RoomGfx::new(room.gfxdata().get()) };
        let contents = built.filter(|_| self.is_loaded(id)).map(|gfx| {
            let start = address(gfx.vertices().get());
            let len = address(gfx.colours().get()) - start;
            Contents {
                vertices: Span { start, len },
                batch_count: room.numvtxbatches().get() as u16,
            }
        });

        room.loaded240().set(age);
        room.gfxdata().set(gfx);
        room.vtxbatches().set(batches);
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
        pdrt_game_bg_garbage_collect_rooms(size, 0);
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
