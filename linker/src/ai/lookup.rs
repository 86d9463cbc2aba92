//! Chrs by number, without the game's two binary searches.
//!
//! The game's searches have quirks when numbers repeat or were just removed. So their answers are
//! remembered, not recomputed, until the tables behind them next change.

use core::cell::Cell;

use super::chr::Chr;
use super::world::{Player, vars};
use crate::layout::{Field, game_const};
use crate::per_stage::{PerStage, allocate_words};

/// Stages number their chrs from zero, and have up to about this many.
const SLOTS: usize = 128;

unsafe extern "C" {
    safe static pdrt_ai_remembers_chrs: bool;
    fn pdrt_game_chr_find_by_id(from: Option<Chr>, id: i32) -> Option<Chr>;
    fn chr_resolve_id(from: Option<Chr>, id: i32) -> i32;
}

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Answer {
    number: i32,
    chr: Option<Chr>,
}

struct Answers([Cell<Answer>; SLOTS]);

static ANSWERS: PerStage<&'static Answers> = PerStage::new();

pub fn begin_stage() {
    let block = pdrt_ai_remembers_chrs
        .then(|| allocate_words(size_of::<Answers>() / 4))
        .flatten();
    // SAFETY: the block is big enough and 16-aligned, and any bits make an `Answer`.
    ANSWERS.replace(block.map(|block| unsafe { &*block.as_mut_ptr().cast() }));
    pdrt_ai_forget_chrs();
}

pub fn end_stage() {
    ANSWERS.replace(None);
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_ai_forget_chrs() {
    for (slot, answer) in ANSWERS
        .get()
        .iter()
        .flat_map(|answers| answers.0.iter().enumerate())
    {
        // A number that belongs in another slot matches no search.
        answer.set(Answer {
            number: slot as i32 + 1,
            chr: None,
        });
    }
}

/// What the game's `chr_find_by_id` returns.
#[inline(never)]
pub fn find_chr(from: Option<Chr>, id: i32) -> Option<Chr> {
    // SAFETY: the game takes any id.
    let ask_game = || unsafe { pdrt_game_chr_find_by_id(from, id) };
    let Some(answers) = ANSWERS.get() else {
        return ask_game();
    };
    // SAFETY: as above.
    let number =
        common_number(from, id as u32).unwrap_or_else(|| unsafe { chr_resolve_id(from, id) });
    let slot = &answers.0[number as usize % SLOTS];
    if slot.get().number != number {
        slot.set(Answer {
            number,
            chr: ask_game(),
        });
    }
    slot.get().chr
}

/// The chr number that an operand stands for, for those that scripts use on every frame.
#[inline(always)]
fn common_number(from: Option<Chr>, id: u32) -> Option<i32> {
    let chr = if id < game_const!(CHR_P1P2_OPPOSITE) {
        return Some(id as i32);
    } else if id == game_const!(CHR_SELF) {
        from?
    } else if id == game_const!(CHR_BOND) {
        Player::bond()?.own_prop()?.own_chr()?
    } else if id == game_const!(CHR_P1P2) && vars().coopplayernum().get() < 0 {
        Player::numbered(vars().bondplayernum().get())?
            .own_prop()?
            .own_chr()?
    } else {
        return None;
    };
    Some(chr.chrnum().get())
}
