//! The weapon cache's hooks: each step of the game's gun loader, and the frame's work around them.

mod loader;
mod stage;
mod workshop;

use room_loader::Lookup;
use room_loader::weapons::{Stage, WeaponCache, WeaponNum, wanted_files};
use spin::mutex::SpinMutex;

use self::loader::{GunLoader, Traces};
use self::stage::LoadedStage;
use crate::layout::{Field, game_struct};
use crate::memory::{self, StageArena};

game_struct! {
    struct Vars = g_vars {
        antiplayernum: i32,
        lvframenum: i32,
        currentplayer: ptr,
        currentplayernum: i32,
        players: any,
        normmplayerisrunning: i32,
    }
}

/// A frame looks for this many weapons in a player's inventory, so all of the game's take 24 frames.
const WEAPONS_PER_FRAME: u8 = 4;

/// More than a switch to a gun with hands, a casing and a hundred textures takes.
const MOST_STEPS: usize = 128;

#[derive(Default)]
struct Weapons {
    cache: WeaponCache<Traces>,
    /// Where each player's search of the inventory goes on from.
    next_weapon: [u8; 4],
    last_frame: i32,
    /// The game's loader has had to run since this was cleared.
    missed: bool,
}

static WEAPONS: SpinMutex<Option<&'static mut Weapons>> = SpinMutex::new(None);

unsafe extern "C" {
    static mut g_Vars: u8;
    fn bgun_tick_master_load();
    fn pdrt_game_bgun_tick_gun_load();
}

fn vars() -> Vars {
    // SAFETY: the symbol is that struct.
    unsafe { Vars::at(&raw mut g_Vars) }
}

fn with_weapons<T>(job: impl FnOnce(&mut Weapons, &mut GunLoader) -> T) -> Option<T> {
    let mut loader = GunLoader::of_current_player()?;
    Some(job(WEAPONS.try_lock()?.as_mut()?, &mut loader))
}

fn replace_weapons(new: Option<&'static mut Weapons>) {
    if let Some(mut weapons) = WEAPONS.try_lock() {
        *weapons = new;
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_weapons_stage_begin() {
    // SAFETY: the table is reached only through `WEAPONS`, which the stage's end clears.
    if let Some([weapons]) = unsafe { memory::table(1, Weapons::default) }
        && let Some(mut loader) = GunLoader::of_current_player()
    {
        for &file in &wanted_files(&LoadedStage) {
            weapons.cache.preload(file, &mut loader, &mut StageArena);
        }
        replace_weapons(Some(weapons));
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_weapons_stage_end() {
    workshop::abandon();
    replace_weapons(None);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_bgun_tick_gun_load() {
    let lookup = with_weapons(|weapons, loader| {
        let lookup = weapons.cache.step(loader, &mut StageArena);
        weapons.missed |= lookup != Lookup::Hit;
        lookup
    });
    match lookup {
        Some(Lookup::Hit) => return,
        Some(Lookup::Unusable) => memory::count_fallback(),
        Some(Lookup::Miss) | None => {}
    }
    // SAFETY: the game's own call.
    unsafe { pdrt_game_bgun_tick_gun_load() }
}

/// After the current player's loader has had its turn in this frame.
#[unsafe(no_mangle)]
extern "C" fn pdrt_weapons_tick() {
    with_weapons(|weapons, loader| {
        let Weapons {
            cache, next_weapon, ..
        } = weapons;
        let next = &mut next_weapon[vars().currentplayernum().get() as usize % 4];
        if *next == 0 {
            cache.want(stage::current_hands());
        }
        for weapon in (*next..=*next + (WEAPONS_PER_FRAME - 1)).map(WeaponNum) {
            if stage::is_at_hand(weapon) {
                LoadedStage.files(weapon, |file| cache.want(file));
            }
        }
        *next = next.wrapping_add(WEAPONS_PER_FRAME);
        if !stage::is_weapon(WeaponNum(*next)) {
            *next = 0;
        }

        let frame = vars().lvframenum().get();
        if core::mem::replace(&mut weapons.last_frame, frame) != frame {
            cache.work(loader, &mut StageArena);
        }
        weapons.missed = false;
    });
}

/// Takes the rest of the current player's steps at once, until one is not the cache's.
#[unsafe(no_mangle)]
extern "C" fn pdrt_weapons_hurry() {
    for _ in 0..MOST_STEPS {
        if with_weapons(|weapons, loader| !weapons.missed && loader.has_work()) != Some(true) {
            return;
        }
        // SAFETY: the game calls it in a loop too, when it returns from a menu.
        unsafe { bgun_tick_master_load() }
    }
}
