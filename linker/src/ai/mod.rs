//! The AI interpreter's hooks.
//!
//! Scripts run on the main thread only, and so does everything here.

mod background;
mod chr;
mod history;
mod landed;
mod lookup;
mod world;

use core::num::NonZeroU32;

use ai_vm::game::ListAddr;
use ai_vm::{Finish, Program, run_bytes};

use self::chr::Chr;
use self::world::Game;
use crate::layout::game_const;
use crate::per_stage::{PerStage, allocate_words};

unsafe extern "C" {
    static mut pdrt_fallbacks: u32;
    fn pdrt_game_chrai_execute(entity: *mut u8, proptype: u32);
    fn pdrt_game_chrai_go_to_label(list: u32, offset: u32, label: u8) -> u32;
}

static PROGRAM: PerStage<Program<'static>> = PerStage::new();

#[cold]
fn count_fallback() {
    // SAFETY: only the main thread writes the counter.
    unsafe { pdrt_fallbacks = pdrt_fallbacks.wrapping_add(1) }
}

/// Translates the new stage's lists and the global ones.
#[unsafe(no_mangle)]
extern "C" fn pdrt_ai_stage_begin() {
    // The title screen and the credits have no scripts.
    let Some(lists) = world::lists() else { return };
    let program = Program::translate(&Game, lists, allocate_words);
    if program.is_none() {
        count_fallback();
    }
    PROGRAM.replace(program);
    background::begin_stage();
    lookup::begin_stage();
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_ai_stage_end() {
    PROGRAM.replace(None);
    background::end_stage();
    lookup::end_stage();
}

/// # Safety
/// As for the game's `chrai_execute`: `entity` is a chr or an object, as `proptype` says.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_chrai_execute(entity: *mut u8, proptype: u32) {
    // SAFETY: the caller's promise.
    let chr = unsafe { Chr::new(entity) }.filter(|_| proptype == game_const!(PROPTYPE_CHR));
    match (PROGRAM.get(), chr) {
        (Some(program), Some(chr)) if !chr.may_switch_list() => {
            if Game.begin_run(chr) && program.run(&Game, chr) == Finish::NeedsBytes {
                finish_as_bytes();
            }
        }
        // Vehicles, and the rare run that starts with a reaction to being shot, aimed at or in the dark.
        // SAFETY: the caller's promise.
        _ => unsafe { pdrt_game_chrai_execute(entity, proptype) },
    }
}

#[cold]
#[inline(never)]
fn finish_as_bytes() {
    count_fallback();
    run_bytes(&Game);
}

/// # Safety
/// As for the game's `chrai_go_to_label`: a command of `list` starts at `offset`.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_chrai_go_to_label(list: u32, offset: u32, label: u8) -> u32 {
    PROGRAM
        .get()
        .zip(NonZeroU32::new(list))
        .and_then(|(program, list)| program.label_offset(&Game, ListAddr(list), offset, label))
        // SAFETY: the caller's promise.
        .unwrap_or_else(|| unsafe { pdrt_game_chrai_go_to_label(list, offset, label) })
}

/// Hands a chr to the game's code, which may read or write any of it.
#[unsafe(no_mangle)]
extern "C" fn pdrt_chr_find_by_id(from: Option<Chr>, id: i32) -> Option<Chr> {
    lookup::find_chr(from, id).inspect(|&chr| background::hand_out(chr))
}
