//! The room cache's hooks.
//!
//! Loading and unloading are the cache's. The others matter only while a room is being built, when
//! they turn the game's loader away from mema, the cartridge and the texture animator.

mod game;

use core::cell::Cell;
use core::ptr::NonNull;

use room_loader::inflate::Inflater;
use room_loader::rooms::{Build, Outlook, RoomCache, RoomId, RoomSlot, Streamer};
use room_loader::{Address, Bytes, Lookup};

use self::game::{AnimatorCall, Bg, READER};
use crate::memory::{self, StageArena};

/// Rooms, mema and textures belong to the game's main thread, and so do these.
struct MainThread<T>(Cell<Option<T>>);

// SAFETY: only hooks touch one, and the functions that they hook are unsafe from any other thread.
unsafe impl<T> Sync for MainThread<T> {}

static CACHE: MainThread<RoomCache<'static>> = MainThread(Cell::new(None));
static BUILD: MainThread<NonNull<Build>> = MainThread(Cell::new(None));
static PREFETCH: MainThread<(&'static mut Streamer, &'static mut Inflater)> =
    MainThread(Cell::new(None));

unsafe extern "C" {
    fn pdrt_game_bg_load_room(room: i32);
    fn pdrt_game_bg_unload_room(room: i32);
    safe fn pdrt_game_mema_alloc(size: Bytes) -> Address;
    fn pdrt_game_mema_realloc(block: Address, old: Bytes, new: Bytes) -> i32;
    safe fn pdrt_game_dyntex_has_room() -> i32;
    safe fn pdrt_game_dyntex_set_current_type(kind: i16);
    fn pdrt_game_dyntex_add_vertex(offset: u32);
    fn pdrt_game_tex_load_from_texture_num(texture: u32, pool: Address);
    fn pdrt_game_bg_load_file(to: Address, offset: u32, len: Bytes);
    fn pdrt_game_bg_inflate(from: Address, to: Address, len: Bytes) -> Bytes;
    safe fn pdrt_game_bg_garbage_collect_rooms(size: Bytes, desperate: i32);
    fn tex_find_in_pool(texture: u32, pool: Address) -> Address;
}

/// Runs `job` if a room is being built.
fn with_build<T>(job: impl FnOnce(&mut Build) -> T) -> Option<T> {
    // SAFETY: `building` holds the build's borrow while it is set, and no job calls a hook that uses it.
    BUILD
        .0
        .get()
        .map(|mut build| job(unsafe { build.as_mut() }))
}

fn building(build: &mut Build, loader: impl FnOnce()) {
    BUILD.0.set(Some(NonNull::from(build)));
    loader();
    BUILD.0.set(None);
}

fn cached(room: i32) -> Option<(RoomCache<'static>, RoomId)> {
    Some((CACHE.0.get()?, RoomId(room.try_into().ok()?)))
}

fn preload() -> Option<()> {
    // SAFETY: the tables are reached only through `CACHE` and `PREFETCH`, which the stage's end clears.
    let (slots, outlook, streamer, inflater) = unsafe {
        (
            memory::table(Bg::room_count(), RoomSlot::default)?,
            memory::table(1, Cell::<Outlook>::default)?.first()?,
            memory::table(1, Streamer::default)?.first_mut()?,
            memory::table(1, Inflater::default)?.first_mut()?,
        )
    };
    let cache = RoomCache::new(slots, outlook, &Bg);
    cache.preload(inflater, &mut Bg, &mut StageArena);
    CACHE.0.set(Some(cache));
    PREFETCH.0.set(Some((streamer, inflater)));
    Some(())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_rooms_stage_begin() {
    preload();
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_rooms_end_frame() {
    if let (Some(cache), Some((streamer, inflater))) = (CACHE.0.get(), PREFETCH.0.take()) {
        streamer.tick(cache, inflater, &mut Bg, &mut StageArena);
        PREFETCH.0.set(Some((streamer, inflater)));
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_rooms_stage_end() {
    // A transfer under way would land in the next stage's memory.
    READER.wait();
    CACHE.0.set(None);
    PREFETCH.0.set(None);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bg_load_room(room: i32) {
    match cached(room).map(|(cache, room)| cache.load(room, &mut Bg, &mut StageArena)) {
        Some(Lookup::Hit) => return,
        Some(Lookup::Unusable) => memory::count_fallback(),
        Some(Lookup::Miss) | None => {}
    }
    // SAFETY: the game's own call.
    unsafe { pdrt_game_bg_load_room(room) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bg_unload_room(room: i32) {
    if let Some((cache, room)) = cached(room) {
        cache.release(room, &mut Bg, &mut StageArena);
    }
    // SAFETY: the game's own call, and the room now points to its blocks of mema.
    unsafe { pdrt_game_bg_unload_room(room) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bg_load_file(to: Address, offset: u32, len: Bytes) {
    if BUILD.0.get().is_none() {
        // SAFETY: the game's own call.
        unsafe { pdrt_game_bg_load_file(to, offset, len) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bg_inflate(from: Address, to: Address, len: Bytes) -> Bytes {
    // SAFETY: the game's own call.
    let inflate = || unsafe { pdrt_game_bg_inflate(from, to, len) };
    with_build(|build| build.inflated()).unwrap_or_else(inflate)
}

/// A build takes nothing of mema, and even asking for its longest free run would rearrange it.
#[unsafe(no_mangle)]
extern "C" fn pdrt_bg_garbage_collect_rooms(size: Bytes, desperate: i32) {
    if BUILD.0.get().is_none() {
        pdrt_game_bg_garbage_collect_rooms(size, desperate);
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_mema_alloc(size: Bytes) -> Address {
    with_build(|build| build.allocate(size).unwrap_or_default())
        .unwrap_or_else(|| pdrt_game_mema_alloc(size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_mema_realloc(block: Address, old: Bytes, new: Bytes) -> i32 {
    match with_build(|build| build.resize(block, new)) {
        Some(()) => 1,
        // SAFETY: the game's own call.
        None => unsafe { pdrt_game_mema_realloc(block, old, new) },
    }
}

/// The loader skips the animator for a room that it has met before. A build must still learn that the
/// room is animated, or a later hit would not put its vertices back.
#[unsafe(no_mangle)]
extern "C" fn pdrt_dyntex_has_room() -> i32 {
    with_build(|_| 1).unwrap_or_else(|| pdrt_game_dyntex_has_room())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_dyntex_set_current_type(kind: i16) {
    if with_build(|build| AnimatorCall::Kind(kind).log(build)).is_none() {
        pdrt_game_dyntex_set_current_type(kind);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_dyntex_add_vertex(offset: u32) {
    if with_build(|build| AnimatorCall::Vertex(offset as u16).log(build)).is_none() {
        // SAFETY: the game's own call.
        unsafe { pdrt_game_dyntex_add_vertex(offset) }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_tex_load_from_texture_num(texture: u32, pool: Address) {
    let admit = |build: &mut Build| {
        // SAFETY: the game has passed this pool to a function that starts with the same search.
        let in_memory = unsafe { tex_find_in_pool(texture, pool) }.0 != 0;
        !in_memory && build.admit_texture(&mut StageArena)
    };
    if with_build(admit).unwrap_or(true) {
        // SAFETY: the game's own call.
        unsafe { pdrt_game_tex_load_from_texture_num(texture, pool) }
    }
}
