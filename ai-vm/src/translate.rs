//! Turns one list into ops, in a single pass.
//!
//! The game finds a label by scanning: from the branch for most commands, from the list's start for
//! `goto_first`. The first match wins, and a missing label means the list's start. So a branch waits
//! in a chain until the next label of its number arrives, and what still waits at the end jumps to
//! the start.

use crate::command::{Command, Known, Opcode};
use crate::game::{ListAddr, Scripts};
use crate::lower::{Lowered, Op, lower};
use crate::op::{Head, Kind, Offsets};

/// The most words that one list may take, so that every jump fits its field.
const MAX_WORDS: usize = i16::MAX as usize;

/// Where a list's first command goes: after the entry that starts every list.
const START: Place = Place {
    word: Kind::Entry.words() as u16,
    offset: 0,
};

/// The most that a list needs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub words: usize,
    /// The places at which a run can start.
    pub entries: usize,
}

/// Calls `visit` with each command's offset and replacement, up to and including the list's end.
/// Returns false, at once, for a list that ops can't express.
#[inline(always)]
fn walk<S: Scripts>(
    scripts: &S,
    list: ListAddr,
    mut visit: impl FnMut(u16, Command<'_>, Lowered),
) -> bool {
    let mut offset = 0;
    loop {
        let length = scripts.command_length(list, offset.into());
        let command = Command::read(scripts, list, offset.into(), length);
        let lowered = lower(scripts, command);
        let too_long_to_call = length > u8::MAX.into() && !matches!(lowered, Lowered::Nothing);
        let next = u16::try_from(usize::from(offset) + length);
        let (Ok(next), false) = (next, length == 0 || too_long_to_call) else {
            return false;
        };
        visit(offset, command, lowered);
        if command.opcode == Opcode::END_LIST {
            return true;
        }
        offset = next;
    }
}

/// Measures a list, or returns `None` if it must be left to the byte interpreter.
pub(crate) fn measure(scripts: &impl Scripts, list: ListAddr) -> Option<Size> {
    let mut size = Size {
        words: Kind::Entry.words(),
        entries: 1,
    };
    let mut has_last_op = false;
    let whole = walk(scripts, list, |_, command, lowered| {
        let yields = command.opcode == Known::Yield.opcode();
        size.entries += usize::from(yields);
        size.words += match lowered {
            Lowered::Nothing => 0,
            Lowered::Yield => Kind::Yield.words(),
            Lowered::Plain(op) | Lowered::Branch(op) => op.kind.words(),
            Lowered::GoToFirst => Kind::Goto.words(),
            Lowered::Call(_) if yields => Kind::Call.words() + Kind::Entry.words(),
            Lowered::Call(_) => Kind::Call.words(),
            Lowered::CallUnless(op) => op.kind.words() + Kind::Call.words(),
        };
        has_last_op = !matches!(lowered, Lowered::Nothing);
    });
    (whole && has_last_op && size.words <= MAX_WORDS).then_some(size)
}

/// A point in a list, in both forms.
#[derive(Clone, Copy)]
struct Place {
    word: u16,
    offset: u16,
}

#[derive(Clone, Copy)]
struct Label {
    first: Option<Place>,
    /// The newest op that waits for this label. Its jump field holds the one before; zero ends the chain.
    waiting: u16,
}

struct Emitter<'a> {
    words: &'a mut [u32],
    len: usize,
    /// Where the latest label is. Ops on either side of it can't be merged.
    last_label: usize,
    labels: [Label; 256],
}

/// Translates a list that [`measure`] accepted into the start of `words`, and returns how many it
/// used. `on_entry` gets the byte offset and the word of each place at which a run can start.
pub(crate) fn translate(
    scripts: &impl Scripts,
    list: ListAddr,
    words: &mut [u32],
    mut on_entry: impl FnMut(u16, usize),
) -> usize {
    let mut out = Emitter {
        words,
        len: 0,
        last_label: 0,
        labels: [Label {
            first: None,
            waiting: 0,
        }; 256],
    };
    let mut entry = |out: &mut Emitter<'_>, kind, offset| {
        out.push(
            Op {
                kind,
                byte: 0,
                word: list.0.get(),
            },
            offset,
        );
        on_entry(offset, out.len);
    };
    entry(&mut out, Kind::Entry, START.offset);

    walk(scripts, list, |offset, command, lowered| {
        let label = command.label();
        let next = offset + command.bytes.len() as u16;
        if let (true, Some(&number)) = (
            command.opcode == Known::Label.opcode(),
            command.bytes.get(2),
        ) {
            out.define(number, offset);
        }
        match lowered {
            Lowered::Nothing => {}
            Lowered::Yield => entry(&mut out, Kind::Yield, next),
            Lowered::Plain(op) => out.push(op, 0),
            Lowered::Branch(op) => out.push_branch(op, label),
            Lowered::GoToFirst => out.push_go_to_first(label),
            Lowered::Call(_) | Lowered::CallUnless(_) => {
                if let Lowered::CallUnless(test) = lowered {
                    out.push(test, (test.kind.words() + Kind::Call.words()) as u16);
                }
                // A length of zero never matches, so nothing runs past the list's last op.
                let ends = command.opcode == Opcode::END_LIST;
                let byte = if ends { 0 } else { command.bytes.len() as u8 };
                let word = Offsets {
                    own: offset,
                    target: 0,
                }
                .pack();
                let kind = match lowered {
                    Lowered::Call(kind) => kind,
                    _ => Kind::Call,
                };
                out.push_branch(Op { kind, byte, word }, label);
                if command.opcode == Known::Yield.opcode() {
                    entry(&mut out, Kind::Entry, next);
                }
            }
        }
    });

    for label in 0..=u8::MAX {
        out.resolve(label, START);
    }
    out.len
}

impl Emitter<'_> {
    fn push(&mut self, op: Op, half: u16) {
        self.words[self.len] = Head::new(op.kind, op.byte, half).0;
        if op.kind.words() == 2 {
            self.words[self.len + 1] = op.word;
        }
        self.len += op.kind.words();
    }

    fn push_branch(&mut self, op: Op, label: u8) {
        let waiting = &mut self.labels[usize::from(label)].waiting;
        let previous = usize::from(*waiting);
        if op.tests_any_of_mask()
            && previous != 0
            && previous + op.kind.words() == self.len
            && self.last_label != self.len
            && Head(self.words[previous]).with_half(0).0 == Head::new(op.kind, op.byte, 0).0
        {
            self.words[previous + 1] |= op.word;
            return;
        }
        let earlier = core::mem::replace(waiting, self.len as u16);
        self.push(op, earlier);
    }

    fn push_go_to_first(&mut self, label: u8) {
        let op = Op {
            kind: Kind::Goto,
            byte: 0,
            word: 0,
        };
        match self.labels[usize::from(label)].first {
            Some(place) => self.push(op, place.word.wrapping_sub(self.len as u16)),
            None => self.push_branch(op, label),
        }
    }

    fn define(&mut self, label: u8, offset: u16) {
        let place = Place {
            word: self.len as u16,
            offset,
        };
        self.labels[usize::from(label)].first.get_or_insert(place);
        self.last_label = self.len;
        self.resolve(label, place);
    }

    #[inline]
    fn resolve(&mut self, label: u8, place: Place) {
        let mut at = core::mem::take(&mut self.labels[usize::from(label)].waiting);
        while at != 0 {
            let index = usize::from(at);
            let head = Head(self.words[index]);
            self.words[index] = head.with_half(place.word.wrapping_sub(at)).0;
            if head.calls_handler() {
                let own = Offsets::unpack(self.words[index + 1]).own;
                self.words[index + 1] = Offsets {
                    own,
                    target: place.offset,
                }
                .pack();
            }
            at = head.half();
        }
    }
}
