//! Where the game keeps a stage's weapons, and their files.

use room_loader::weapons::{FileNum, Source, Stage, WeaponNum};

use super::vars;
use crate::layout::{Field, game_const, game_struct};

game_struct! {
    struct Setup = stagesetup { props: ptr, ailists: ptr }
}

game_struct! {
    struct AiList = ailist { list: ptr }
}

game_struct! {
    struct Chr = chrdata { chrnum: i16, bodynum: i16 }
}

game_struct! {
    /// A record of the setup. Only the kind may be read of one that isn't a weapon.
    struct Placed = weaponobj { kind = base.type: u8, prop = base.prop: ptr, weaponnum: u8 }
}

game_struct! {
    struct Body = headorbody { handfilenum: u16 }
}

game_struct! {
    struct MatchSetup = mpsetup { weapons: any }
}

game_struct! {
    struct MatchWeapon = mpweapon { weaponnum: u8 }
}

game_struct! {
    struct ModelState = modelstate { modeldef: ptr }
}

game_struct! {
    struct WeaponDef = weapondef { ammos: any }
}

game_struct! {
    struct AmmoDef = ammodef { casingeject: i32 }
}

// The commands that name a weapon for the player. No header has these two.
const DRAW_WEAPON: u32 = 0xec;
const DRAW_WEAPON_IN_CUTSCENE: u32 = 0xed;

unsafe extern "C" {
    static mut g_ChrSlots: *mut u8;
    static mut g_NumChrSlots: i32;
    static mut g_StageSetup: u8;
    static mut g_HeadsAndBodies: u8;
    static mut g_MpSetup: u8;
    static mut g_MpWeapons: u8;
    static mut g_ModelStates: u8;
    static mut g_CartFileNums: u16;
    safe fn gset_get_weapondef(weapon: i32) -> *mut u8;
    safe fn playermgr_get_model_of_weapon(weapon: i32) -> i32;
    safe fn pdrt_weapons_swap_disguise(disguised: bool) -> bool;
    fn chrai_get_command_length(command: *const u8, offset: u32) -> usize;
    fn inv_has_single_weapon_inc_all_guns(weapon: i32) -> i32;
    fn gset_get_filenum(weapon: i32) -> u16;
    fn inv_has_single_weapon_exc_all_guns(weapon: i32) -> i32;
    fn inv_has_double_weapon_exc_all_guns(left: i32, right: i32) -> i32;
    fn player_choose_body_and_head(body: &mut i32, head: &mut i32, perfect_head: Option<&mut i32>);
    fn set_current_player_num(player: i32);
    fn setup_get_cmd_length(record: *mut u8) -> usize;
}

fn definition(weapon: WeaponNum) -> Option<WeaponDef> {
    // SAFETY: null for a number that is no weapon's, or else static data.
    unsafe { WeaponDef::new(gset_get_weapondef(weapon.0.into())) }
}

pub fn is_weapon(weapon: WeaponNum) -> bool {
    definition(weapon).is_some()
}

fn all_weapons() -> impl Iterator<Item = WeaponNum> {
    (0..=u8::MAX)
        .map(WeaponNum)
        .filter(|&weapon| is_weapon(weapon))
}

fn players() -> impl Iterator<Item = i32> {
    let players = vars().players().cast::<*mut u8>();
    // SAFETY: the array has that many pointers.
    let exists = move |&player: &i32| !unsafe { players.add(player as usize).read() }.is_null();
    (0..game_const!(MAX_PLAYERS) as i32).filter(exists)
}

/// The game answers questions only about its current player.
fn as_each_player(mut job: impl FnMut()) {
    let current = vars().currentplayernum().get();
    for player in players() {
        // SAFETY: the player exists.
        unsafe { set_current_player_num(player) };
        job();
    }
    // SAFETY: as it was.
    unsafe { set_current_player_num(current) };
}

fn in_inventory(weapon: WeaponNum) -> bool {
    let weapon = weapon.0.into();
    // SAFETY: the current player has been reset, and so has an inventory.
    unsafe {
        inv_has_single_weapon_exc_all_guns(weapon) != 0
            || inv_has_double_weapon_exc_all_guns(weapon, weapon) != 0
    }
}

fn match_set(mut visit: impl FnMut(WeaponNum)) {
    if vars().normmplayerisrunning().get() == 0 {
        return;
    }
    for slot in 0..game_const!(NUM_MPWEAPONSLOTS) as usize {
        // SAFETY: the set has that many slots, each an index into the table.
        let weapon = unsafe {
            let index = MatchSetup::at(&raw mut g_MpSetup)
                .weapons()
                .add(slot)
                .read();
            MatchWeapon::element(&raw mut g_MpWeapons, index.into())
        };
        visit(WeaponNum(weapon.weaponnum().get() as u8));
    }
}

fn placed(mut visit: impl FnMut(WeaponNum)) {
    // SAFETY: null, or the first record of the stage's setup.
    let mut next = unsafe { Placed::new(Setup::at(&raw mut g_StageSetup).props().get()) };
    while let Some(record) = next.filter(|record| record.kind().get() != game_const!(OBJTYPE_END)) {
        // One that this difficulty leaves out has no prop.
        if record.kind().get() == game_const!(OBJTYPE_WEAPON) && !record.prop().get().is_null() {
            visit(WeaponNum(record.weaponnum().get() as u8));
        }
        // SAFETY: a record that isn't the end has another after it. Lengths are in words.
        next = unsafe {
            let words = setup_get_cmd_length(record.address());
            Placed::new(record.address().add(words * size_of::<u32>()))
        };
    }
}

/// The stage's own scripts. What the shared ones give out is left to the background.
fn scripted(mut visit: impl FnMut(WeaponNum)) {
    // SAFETY: the symbol is that struct.
    let lists = unsafe { Setup::at(&raw mut g_StageSetup) }.ailists().get();
    if lists.is_null() {
        return;
    }
    // SAFETY: a null list ends the table.
    let lists = (0..).map(|index| unsafe { AiList::element(lists, index) }.list().get());
    for mut command in lists.take_while(|list| !list.is_null()) {
        loop {
            // SAFETY: a list is whole commands up to its end, as the game's own walk assumes.
            let byte = |at| unsafe { command.add(at).read() };
            match u32::from(byte(0)) << 8 | u32::from(byte(1)) {
                DRAW_WEAPON | DRAW_WEAPON_IN_CUTSCENE => visit(WeaponNum(byte(3))),
                opcode if opcode == game_const!(AICMD_EQUIPWEAPON) => visit(WeaponNum(byte(4))),
                opcode if opcode == game_const!(AICMD_END) => break,
                _ => {}
            }
            // SAFETY: as above.
            command = unsafe { command.add(chrai_get_command_length(command, 0).max(1)) };
        }
    }
}

fn hands_of(body: i32) -> FileNum {
    // SAFETY: the game has made a chr or a player of this body, so it is an index into the table.
    let body = unsafe { Body::element(&raw mut g_HeadsAndBodies, body as usize) };
    FileNum(body.handfilenum().get() as u16)
}

/// The current player's.
pub fn current_hands() -> FileNum {
    let (mut body, mut head) = (0, 0);
    // SAFETY: the current player exists.
    unsafe { player_choose_body_and_head(&mut body, &mut head, None) };
    hands_of(body)
}

/// Whether the current player can draw the weapon, by a cheat or otherwise.
pub fn is_at_hand(weapon: WeaponNum) -> bool {
    // SAFETY: the weapon exists, and the current player has an inventory.
    is_weapon(weapon) && unsafe { inv_has_single_weapon_inc_all_guns(weapon.0.into()) } != 0
}

fn is_modelled(weapon: WeaponNum) -> bool {
    usize::try_from(playermgr_get_model_of_weapon(weapon.0.into())).is_ok_and(|model| {
        // SAFETY: a model's number is an index into the table.
        let state = unsafe { ModelState::element(&raw mut g_ModelStates, model) };
        !state.modeldef().get().is_null()
    })
}

/// A gameplay stage whose load has finished.
pub struct LoadedStage;

impl Stage for LoadedStage {
    fn hands(&self, mut visit: impl FnMut(FileNum)) {
        as_each_player(|| visit(current_hands()));
    }

    fn later_hands(&self, mut visit: impl FnMut(FileNum)) {
        as_each_player(|| {
            let was = pdrt_weapons_swap_disguise(true);
            visit(current_hands());
            pdrt_weapons_swap_disguise(was);
        });
        if vars().antiplayernum().get() >= 0 {
            // SAFETY: the stage has that many slots.
            let chrs =
                unsafe { (0..g_NumChrSlots).map(|slot| Chr::element(g_ChrSlots, slot as usize)) };
            for chr in chrs.filter(|chr| chr.chrnum().get() >= 0) {
                visit(hands_of(chr.bodynum().get()));
            }
        }
    }

    fn weapons(&self, source: Source, mut visit: impl FnMut(WeaponNum)) {
        match source {
            Source::Inventory => as_each_player(|| {
                let held = all_weapons().filter(|&weapon| in_inventory(weapon));
                held.for_each(&mut visit);
            }),
            Source::MatchSet => match_set(visit),
            Source::Placed => placed(visit),
            Source::Scripted => scripted(visit),
            Source::Modelled => all_weapons()
                .filter(|&weapon| is_modelled(weapon))
                .for_each(visit),
        }
    }

    fn files(&self, weapon: WeaponNum, mut visit: impl FnMut(FileNum)) {
        // Unarmed names a model, but the game draws the player's hands instead.
        let armed = u32::from(weapon.0) != game_const!(WEAPON_UNARMED);
        let Some(definition) = definition(weapon).filter(|_| armed) else {
            return;
        };
        // SAFETY: the weapon has a definition, so its number is an index into the table.
        visit(FileNum(unsafe { gset_get_filenum(weapon.0.into()) }));

        // Only a lone player's gun ejects casings.
        if players().count() > 1 {
            return;
        }
        // SAFETY: a weapon has two kinds of ammo, each null or static data.
        let ammos = unsafe { definition.ammos().cast::<[*mut u8; 2]>().read() };
        for ammo in ammos {
            // SAFETY: as above.
            if let Some(ammo) = unsafe { AmmoDef::new(ammo) }
                && let Ok(casing) = usize::try_from(ammo.casingeject().get())
            {
                // SAFETY: a casing's number is an index into the table.
                visit(FileNum(unsafe {
                    (&raw const g_CartFileNums).add(casing).read()
                }));
            }
        }
    }
}
