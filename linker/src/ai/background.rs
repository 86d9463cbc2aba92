//! The game's background chrs, under [`Parking`].

use ai_vm::Parking;
use ai_vm::game::{Background, Chr as _, ListAddr, Position};
use ai_vm::timer::Ticks60;

use super::PROGRAM;
use super::chr::Chr;
use super::world::{Game, list_at, vars};
use crate::layout::Field;
use crate::per_stage::{PerStage, allocate_words};

unsafe extern "C" {
    static mut g_BgChrs: *mut u8;
    static mut g_NumBgChrs: i32;
    safe static pdrt_ai_parks: bool;
    fn pdrt_ai_is_resting(chr: Chr) -> bool;
    fn chra_tick(chr: Chr);
}

static PARKING: PerStage<Parking<'static>> = PerStage::new();

pub fn begin_stage() {
    // The last chr runs cutscenes, and stays the game's: `cutscene_start` writes to it directly, and
    // its tick leaves `g_Vars` as the game's loop would.
    // SAFETY: only the main thread writes it.
    let count = usize::try_from(unsafe { g_NumBgChrs } - 1)
        .ok()
        .filter(|_| pdrt_ai_parks);
    PARKING.replace(count.and_then(|count| Parking::new(count, allocate_words)));
}

pub fn end_stage() {
    PARKING.replace(None);
}

#[inline(always)]
pub fn hand_out(chr: Chr) {
    // A background chr is the only kind that has no prop while it can be found.
    if chr.prop().get().is_null() {
        hand_out_bodiless(chr);
    }
}

#[inline(never)]
fn hand_out_bodiless(chr: Chr) {
    // SAFETY: only the main thread writes it.
    let distance = chr
        .address()
        .addr()
        .wrapping_sub(unsafe { g_BgChrs }.addr());
    if let Some((parking, index)) = PARKING.get().zip(distance.checked_div(Chr::size())) {
        parking.hand_out(&Game, index);
    }
}

/// Ticks the background chrs from the first on, and returns how many.
#[unsafe(no_mangle)]
extern "C" fn pdrt_ai_tick_background() -> usize {
    let Some((parking, program)) = PARKING.get().zip(PROGRAM.get()) else {
        return 0;
    };
    let ticks = if vars().lvupdate240().get() < 1 {
        0
    } else {
        vars().lvupdate60().get()
    };
    // A longer frame would overflow a chr's sleep counter. The cinema skips most background chrs.
    if !(0..=i8::MAX.into()).contains(&ticks) || vars().autocutplaying().get() != 0 {
        parking.unpark_all(&Game);
        return 0;
    }
    Game.leave_vehicles();
    // SAFETY: both are replaced together.
    unsafe { parking.tick(program, &Game, ticks as u32) };
    parking.count()
}

/// Brings a copy of a background chr up to date, for a test driver to read.
#[unsafe(no_mangle)]
extern "C" fn pdrt_ai_catch_up(index: usize, copy: Chr) {
    if let Some(parking) = PARKING.get() {
        Game.pass_time(copy, parking.owed(index));
    }
}

impl Background for Game {
    #[inline(always)]
    fn background_chr(&self, index: usize) -> Chr {
        // SAFETY: `Parking` asks only for indexes below the count that it was given.
        unsafe { Chr::element(g_BgChrs, index) }
    }

    #[inline(always)]
    fn tick(&self, chr: Chr) {
        // SAFETY: a live chr, in its turn.
        unsafe { chra_tick(chr) }
    }

    #[inline(always)]
    fn resting_position(&self, chr: Chr) -> Option<Position> {
        // SAFETY: only reads the chr.
        (unsafe { pdrt_ai_is_resting(chr) } && !chr.may_switch_list()).then(|| Position {
            list: list_at(chr.ailist().get()),
            offset: chr.aioffset().get(),
        })
    }

    #[inline(always)]
    fn enter(&self, chr: Chr, list: ListAddr) {
        vars().chrdata().set(chr.address());
        vars().ailist().set(list.0.get() as *mut u8);
    }

    #[inline(always)]
    fn pass_time(&self, chr: Chr, Ticks60(ticks): Ticks60) {
        chr.soundtimer().update(|timer| timer.wrapping_add(ticks));
        chr.talktimer().update(|timer| timer.wrapping_add(ticks));
        if chr.timer_runs() {
            chr.timer60().update(|timer| timer.wrapping_add(ticks));
        }
    }
}
