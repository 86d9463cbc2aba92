//! The weapon cache's hook, which takes the place of each step of the game's gun loader.

mod loader;
mod stage;

use room_loader::Lookup;
use room_loader::weapons::{WeaponCache, wanted_files};
use spin::mutex::SpinMutex;

use self::loader::{FileSizes, GunLoader};
use self::stage::LoadedStage;
use crate::layout::game_struct;
use crate::memory::{self, StageArena};

game_struct! {
    struct Vars = g_vars {
        currentplayer: ptr,
        currentplayernum: i32,
        players: any,
        normmplayerisrunning: i32,
    }
}

static CACHE: SpinMutex<Option<&'static mut WeaponCache<FileSizes>>> = SpinMutex::new(None);

unsafe extern "C" {
    static mut g_Vars: u8;
    fn pdrt_game_bgun_tick_gun_load();
}

fn vars() -> Vars {
    // SAFETY: the symbol is that struct.
    unsafe { Vars::at(&raw mut g_Vars) }
}

fn replace_cache(new: Option<&'static mut WeaponCache<FileSizes>>) {
    if let Some(mut cache) = CACHE.try_lock() {
        *cache = new;
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_weapons_stage_begin() {
    // SAFETY: the table is reached only through `CACHE`, which the stage's end clears.
    if let Some([cache]) = unsafe { memory::table(1, WeaponCache::default) }
        && let Some(mut loader) = GunLoader::of_current_player()
    {
        for &file in &wanted_files(&LoadedStage) {
            cache.preload(file, &mut loader, &mut StageArena);
        }
        replace_cache(Some(cache));
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_weapons_stage_end() {
    replace_cache(None);
}

fn step() -> Option<Lookup> {
    let mut loader = GunLoader::of_current_player()?;
    let mut cache = CACHE.try_lock()?;
    Some(cache.as_mut()?.step(&mut loader, &mut StageArena))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bgun_tick_gun_load() {
    match step() {
        Some(Lookup::Hit) => return,
        Some(Lookup::Unusable) => memory::count_fallback(),
        Some(Lookup::Miss) | None => {}
    }
    // SAFETY: the game's own call.
    unsafe { pdrt_game_bgun_tick_gun_load() }
}
