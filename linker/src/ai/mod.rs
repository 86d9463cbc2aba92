//! The AI interpreter's hooks.
//!
//! Scripts run on the main thread only, and so does everything here.

mod chr;
mod world;

use core::cell::UnsafeCell;
use core::num::NonZeroU32;

use ai_vm::game::ListAddr;
use ai_vm::{Finish, Program, run_bytes};

use self::chr::Chr;
use self::world::Game;
use crate::layout::game_const;

unsafe extern "C" {
    static mut pdrt_fallbacks: u32;
    fn pdrt_arena_alloc(bytes: u32) -> *mut u8;
    fn pdrt_game_chrai_execute(entity: *mut u8, proptype: u32);
    fn pdrt_game_chrai_go_to_label(list: u32, offset: u32, label: u8) -> u32;
}

struct StageProgram(UnsafeCell<Option<Program<'static>>>);

// SAFETY: only the main thread touches it.
unsafe impl Sync for StageProgram {}

static PROGRAM: StageProgram = StageProgram(UnsafeCell::new(None));

impl StageProgram {
    fn get(&self) -> Option<&Program<'static>> {
        // SAFETY: it is replaced only between stages, when no script is running.
        unsafe { (*self.0.get()).as_ref() }
    }

    fn replace(&self, program: Option<Program<'static>>) {
        // SAFETY: as for `get`.
        unsafe { *self.0.get() = program }
    }
}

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
    let program = Program::translate(&Game, lists, |words| {
        // SAFETY: the arena's blocks are aligned, ours alone, and last until `pdrt_ai_stage_end`.
        unsafe {
            let block = pdrt_arena_alloc(u32::try_from(words.checked_mul(4)?).ok()?);
            (!block.is_null()).then(|| core::slice::from_raw_parts_mut(block.cast(), words))
        }
    });
    if program.is_none() {
        count_fallback();
    }
    PROGRAM.replace(program);
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_ai_stage_end() {
    PROGRAM.replace(None);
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
