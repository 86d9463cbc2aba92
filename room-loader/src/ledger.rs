//! The record of the caches' blocks, and their return to the game.
//!
//! Returned memory is handed out as the game's heap does it: models from the low end, where the
//! newest can shrink, and textures from the high end, where they don't trap what a model gives up.

use core::num::NonZeroU32;

use crate::{Address, Bytes, Loan, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Holder {
    /// The span is what the game hasn't used yet.
    #[default]
    Game,
    Cache {
        pins: u16,
    },
}

/// Storage for the record of one block.
#[derive(Clone, Copy, Debug, Default)]
pub struct LedgerEntry {
    span: Span,
    holder: Holder,
}

static_assertions::const_assert!(size_of::<LedgerEntry>() <= 12);

/// Entries `first..=last`, which are one unbroken run of memory.
#[derive(Clone, Copy)]
struct Run {
    first: usize,
    last: usize,
    span: Span,
}

#[derive(Default)]
pub(crate) struct Ledger<'a> {
    /// In the order of lending, which is by address within a bank.
    entries: &'a mut [LedgerEntry],
    len: usize,
    /// The newest low allocation, and the entry that starts where it ends.
    newest: Option<(Address, usize)>,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(entries: &'a mut [LedgerEntry]) -> Self {
        Self {
            entries,
            len: 0,
            newest: None,
        }
    }

    pub(crate) fn record(&mut self, span: Span) -> Option<Loan> {
        let holder = Holder::Cache { pins: 0 };
        *self.entries.get_mut(self.len)? = LedgerEntry { span, holder };
        self.len += 1;
        NonZeroU32::new(self.len as u32).map(Loan)
    }

    pub(crate) fn pins(&mut self, loan: Loan) -> Option<&mut u16> {
        match &mut self.entries.get_mut(loan.0.get() as usize - 1)?.holder {
            Holder::Cache { pins } => Some(pins),
            Holder::Game => None,
        }
    }

    /// The first run of at least `size` that nothing pins, searching from one end.
    fn find(&self, size: Bytes, from_high_end: bool) -> Option<Run> {
        let mut run: Option<Run> = None;
        for step in 0..self.len {
            let index = if from_high_end {
                self.len - 1 - step
            } else {
                step
            };
            let LedgerEntry { span, holder } = *self.entries.get(index)?;
            if let Holder::Cache { pins: 1.. } = holder {
                run = None;
                continue;
            }
            if span.len == Bytes(0) {
                continue;
            }
            let (first, last, start, before) = match run {
                Some(run) if from_high_end && span.end() == run.span.start => {
                    (index, run.last, span.start, run.span.len)
                }
                Some(run) if !from_high_end && run.span.end() == span.start => {
                    (run.first, index, run.span.start, run.span.len)
                }
                _ => (index, index, span.start, Bytes(0)),
            };
            let len = before + span.len;
            let span = Span { start, len };
            run = Some(Run { first, last, span });
            if len >= size {
                return run;
            }
        }
        None
    }

    /// Ends the loans in `run`, and leaves `unused` in its first entry.
    fn take(&mut self, run: Run, unused: Span) -> Option<()> {
        log!(
            "giving {=u32} bytes back to the game",
            (run.span.len - unused.len).0
        );
        let entries = self.entries.get_mut(run.first..=run.last)?;
        entries.fill(LedgerEntry::default());
        entries.first_mut()?.span = unused;
        Some(())
    }

    pub(crate) fn can_give(&self, size: Bytes) -> bool {
        self.find(size.in_lines(), true).is_some()
    }

    pub(crate) fn give_low(&mut self, size: Bytes) -> Option<Address> {
        let size = size.in_lines();
        let run = self.find(size, false)?;
        let (start, len) = (run.span.start + size, run.span.len - size);
        self.take(run, Span { start, len })?;
        self.newest = Some((run.span.start, run.first));
        Some(run.span.start)
    }

    pub(crate) fn give_high(&mut self, size: Bytes) -> Option<Address> {
        let size = size.in_lines();
        let run = self.find(size, true)?;
        let len = run.span.len - size;
        self.take(run, Span { len, ..run.span })?;
        Some(run.span.start + len)
    }

    pub(crate) fn resize(&mut self, block: Address, size: Bytes) -> Option<()> {
        let (_, index) = self.newest.filter(|&(newest, _)| newest == block)?;
        let unused = &mut self.entries.get_mut(index)?.span;
        let end = unused.end();
        let start = end.min(block + size.in_lines());
        let len = end - start;
        *unused = Span { start, len };
        Some(())
    }
}
