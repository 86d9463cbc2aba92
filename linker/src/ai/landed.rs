//! The search for a thrown weapon, which some stages make on every frame.
//!
//! It is nearly always in vain. So one pass with no calls looks for any weapon of the number, and
//! only then does the game's own search decide whether it has landed.

use super::chr::Prop;
use super::world::vars;
use crate::layout::{Field, game_const, game_struct};

game_struct! {
    struct Weapon = weaponobj { weaponnum: u8 }
}

unsafe extern "C" {
    fn weapon_find_landed(weapon: i32) -> *mut u8;
}

#[inline(always)]
pub fn has_weapon_landed(weapon: u8) -> bool {
    // SAFETY: the game takes any number.
    is_among(vars().activeprops().get(), weapon.into())
        && !unsafe { weapon_find_landed(weapon.into()) }.is_null()
}

/// Whether the weapon is one of a chain of props, or is held by one of them.
#[inline(never)]
fn is_among(mut next: *mut u8, weapon: u32) -> bool {
    // SAFETY: the chains link live props, and a weapon's prop points to the weapon.
    while let Some(prop) = unsafe { Prop::new(next) } {
        let child = prop.child().get();
        // SAFETY: as above.
        let number = || unsafe { Weapon::at(prop.weapon().get()) }.weaponnum().get();
        if prop.kind().get() == game_const!(PROPTYPE_WEAPON) && number() == weapon
            || !child.is_null() && is_among(child, weapon)
        {
            return true;
        }
        next = prop.next().get();
    }
    false
}
