//! A chr's `bdlist`: a ring of where its target was, with an x and a z for each tick.
//!
//! Every run of a script adds to it. The game converts and divides afresh for each entry.

use super::chr::{Chr, Prop};
use super::world::vars;
use crate::layout::Field;

/// A literal in the game's function, so the check for changes covers it.
const ENTRIES: u32 = 60;

unsafe extern "C" {
    safe static pdrt_ai_keeps_history: bool;
    fn chr_add_target_to_bdlist(chr: Chr);
    fn chr_get_target_prop(chr: Chr) -> Option<Prop>;
}

#[inline(always)]
pub fn record(chr: Chr) {
    let (mut next, ticks) = (chr.bdstart().get(), vars().lvupdate60().get());
    if !pdrt_ai_keeps_history || next >= ENTRIES || next % 2 != 0 || ticks < 1 {
        // SAFETY: a live chr.
        return unsafe { chr_add_target_to_bdlist(chr) };
    }
    let Some(own) = chr.own_prop() else { return };
    // SAFETY: a live chr.
    let Some(target) = (unsafe { chr_get_target_prop(chr) }) else {
        return;
    };

    let offset = [
        truncate(target.x().get() - own.x().get()),
        truncate(target.z().get() - own.z().get()),
    ];
    for _ in 0..ticks {
        // SAFETY: an even index below the ring's length.
        unsafe {
            chr.bdlist()
                .cast::<i32>()
                .add(next as usize)
                .cast::<[i32; 2]>()
                .write(offset)
        };
        next = if next + 2 == ENTRIES { 0 } else { next + 2 };
    }
    chr.bdstart().set(next);
}

/// C's conversion, which traps out of range. As assembly, it can't be moved to where C wouldn't run it.
#[inline(always)]
fn truncate(value: f32) -> i32 {
    let whole;
    // SAFETY: only sets registers.
    unsafe {
        core::arch::asm!(
            "trunc.w.s {0}, {0}",
            "mfc1 {1}, {0}",
            inout(freg) value => _,
            out(reg) whole,
            options(nomem, nostack),
        );
    }
    whole
}
