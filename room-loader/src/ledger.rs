//! The record of the caches' blocks: their reuse for nearer rooms, and their return to the game.
//!
//! Blocks never move, since rooms and models point into themselves. So every request is served from
//! a run of neighbouring blocks: the one whose loss costs least.
//!
//! Returned memory is handed out as the game's heap does it: models from the low end, where the
//! newest can shrink, and textures from the high end, where they don't trap what a model gives up.

use core::iter::successors;
use core::num::{NonZeroU16, NonZeroU32};

use crate::{Address, Bytes, Hops, Loan, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Holder {
    /// Empty, and for the caches to use.
    #[default]
    Nobody,
    /// A loan that only the game can end.
    Lasting,
    /// A loan that can make way for something nearer the cameras.
    Replaceable,
    /// Set aside for the game. It may still be pinned, but takes no new pins.
    Game,
}

/// An entry's place in the table, from 1.
type Link = NonZeroU16;

/// Storage for the record of one block.
#[derive(Clone, Copy, Debug, Default)]
pub struct LedgerEntry {
    span: Span,
    /// The graphics tasks that must have ended before the block is overwritten.
    drawn_by: u32,
    /// The block at the next higher address.
    next: Option<Link>,
    /// How often the entry has been lent, so that an old loan can't pass for the present one.
    generation: u16,
    holder: Holder,
    pins: u8,
    /// The last survey that wanted the block, and how far away it was then.
    survey: u8,
    distance: Hops,
}

static_assertions::const_assert!(size_of::<LedgerEntry>() <= 20);

/// What losing a byte costs. Anything that the present survey wants outweighs what it doesn't.
const HORIZON: u32 = 32;
const WANTED: u32 = 64;
const LASTING: u32 = WANTED * HORIZON;

/// The entries from `first` to `last`, which are one unbroken piece of memory.
#[derive(Clone, Copy)]
struct Run {
    first: Link,
    last: Link,
    span: Span,
}

#[derive(Default)]
pub(crate) struct Ledger<'a> {
    entries: &'a mut [LedgerEntry],
    lowest: Option<Link>,
    /// A list of the entries that describe no memory.
    spare: Option<Link>,
    /// The newest record, which the next usually follows.
    recorded: Option<Link>,
    /// The newest low allocation.
    given: Option<Span>,
    survey: u8,
    tasks_started: u32,
    tasks_ended: u32,
}

impl<'a> Ledger<'a> {
    pub(crate) fn new(entries: &'a mut [LedgerEntry]) -> Self {
        let mut spare = None;
        let count = entries.len().min(u16::MAX.into());
        for (index, entry) in entries.iter_mut().enumerate().take(count).rev() {
            entry.next = spare;
            spare = Link::new(index as u16 + 1);
        }
        Self {
            entries,
            spare,
            ..Self::default()
        }
    }

    fn at(&self, link: Link) -> &LedgerEntry {
        &self.entries[usize::from(link.get() - 1)]
    }

    fn at_mut(&mut self, link: Link) -> &mut LedgerEntry {
        &mut self.entries[usize::from(link.get() - 1)]
    }

    fn from(&self, first: Option<Link>) -> impl Iterator<Item = Link> {
        successors(first, |&link| self.at(link).next)
    }

    /// Adds an empty block to the list.
    fn insert(&mut self, after: Option<Link>, span: Span, holder: Holder) -> Option<Link> {
        let link = self.spare?;
        let next = match after {
            Some(after) => self.at_mut(after).next.replace(link),
            None => self.lowest.replace(link),
        };
        let LedgerEntry { generation, .. } = *self.at(link);
        self.spare = self.at(link).next;
        *self.at_mut(link) = LedgerEntry {
            span,
            next,
            generation,
            holder,
            ..LedgerEntry::default()
        };
        Some(link)
    }

    fn issue(&mut self, link: Link, holder: Holder) -> Option<Loan> {
        let entry = self.at_mut(link);
        entry.generation = entry.generation.checked_add(1)?;
        entry.holder = holder;
        NonZeroU32::new(u32::from(entry.generation) << 16 | u32::from(link.get())).map(Loan)
    }

    /// The entry that the loan was made from, unless it has been lent again.
    fn link_of(&self, loan: Loan) -> Option<Link> {
        let link = Link::new(loan.0.get() as u16)?;
        let entry = self.entries.get(usize::from(link.get() - 1))?;
        (u32::from(entry.generation) == loan.0.get() >> 16).then_some(link)
    }

    /// The entry of a loan that hasn't ended.
    fn lent(&mut self, loan: Loan) -> Option<&mut LedgerEntry> {
        let entry = self.at_mut(self.link_of(loan)?);
        matches!(entry.holder, Holder::Lasting | Holder::Replaceable).then_some(entry)
    }

    pub(crate) fn record(&mut self, span: Span) -> Option<Loan> {
        self.spare
            .filter(|&link| self.at(link).generation < u16::MAX)?;
        let is_below = |&link: &Link| self.at(link).span.start <= span.start;
        let start = self.recorded.filter(is_below).or(self.lowest);
        let after = self.from(start).take_while(is_below).last();
        self.recorded = self.insert(after, span, Holder::Nobody);
        self.issue(self.recorded?, Holder::Lasting)
    }

    pub(crate) fn pin(&mut self, loan: Loan) -> Option<()> {
        let entry = self.lent(loan)?;
        entry.pins = entry.pins.checked_add(1)?;
        Some(())
    }

    pub(crate) fn unpin(&mut self, loan: Loan) {
        // The display list being built may already refer to the block.
        let drawn_by = self.tasks_started + 1;
        if let Some(link) = self.link_of(loan) {
            let entry = self.at_mut(link);
            entry.pins = entry.pins.saturating_sub(1);
            entry.drawn_by = drawn_by;
        }
    }

    pub(crate) fn start_task(&mut self, unfinished: u32) {
        self.tasks_started += 1;
        let ended = self.tasks_started.saturating_sub(unfinished);
        self.tasks_ended = self.tasks_ended.max(ended);
    }

    fn is_idle(&self, entry: &LedgerEntry) -> bool {
        entry.pins == 0 && entry.drawn_by <= self.tasks_ended
    }

    fn worth(&self, entry: &LedgerEntry) -> u32 {
        let nearness = HORIZON.saturating_sub(entry.distance.0.into()).max(1);
        match entry.holder {
            Holder::Game => 0,
            Holder::Nobody => 1,
            Holder::Lasting => LASTING,
            Holder::Replaceable if entry.survey == self.survey => WANTED * nearness,
            Holder::Replaceable => HORIZON + nearness,
        }
    }

    /// The cheapest run of at least `size`, of blocks that have a price for each byte.
    fn find(&self, size: Bytes, price: impl Fn(&LedgerEntry) -> Option<u32>) -> Option<Run> {
        // In cache lines, so that all of the console's memory at the highest price fits in a word.
        let cost = |entry: &LedgerEntry| Some(price(entry)? * (entry.span.len.0 / Bytes::LINE.0));
        let mut best: Option<(Run, u32)> = None;
        let mut window: Option<(Run, u32)> = None;
        for last in self.from(self.lowest) {
            let entry = self.at(last);
            let Some(own) = cost(entry) else {
                window = None;
                continue;
            };
            let (mut first, mut span, mut total) = match window {
                Some((run, total)) if run.span.end() == entry.span.start => {
                    let len = run.span.len + entry.span.len;
                    (run.first, Span { len, ..run.span }, total + own)
                }
                _ => (last, entry.span, own),
            };
            while first != last && span.len - self.at(first).span.len >= size {
                let dropped = self.at(first);
                span = Span {
                    start: dropped.span.end(),
                    len: span.len - dropped.span.len,
                };
                total -= cost(dropped)?;
                first = dropped.next?;
            }
            window = Some((Run { first, last, span }, total));
            if span.len >= size && best.is_none_or(|(_, least)| total < least) {
                best = window;
            }
        }
        best.map(|(run, _)| run)
    }

    /// Ends the loans in `run`, and makes it one block.
    fn merge(&mut self, run: Run, holder: Holder) -> &mut LedgerEntry {
        let after = self.at(run.last).next;
        while let Some(link) = self.at(run.first).next.filter(|&link| Some(link) != after) {
            self.at_mut(run.first).next = self.at(link).next;
            self.at_mut(link).next = self.spare.replace(link);
            self.at_mut(link).holder = Holder::Nobody;
        }
        self.recorded = None;
        let entry = self.at_mut(run.first);
        (entry.span, entry.holder) = (run.span, holder);
        entry
    }

    pub(crate) fn begin_survey(&mut self) -> Bytes {
        self.survey = self.survey.wrapping_add(1);
        let entries = self.from(self.lowest).map(|link| self.at(link));
        entries
            .filter(|entry| matches!(entry.holder, Holder::Nobody | Holder::Replaceable))
            .fold(Bytes(0), |total, entry| total + entry.span.len)
    }

    pub(crate) fn want(&mut self, loan: Loan, distance: Hops) -> Option<()> {
        let survey = self.survey;
        let entry = self.lent(loan)?;
        (entry.holder, entry.survey, entry.distance) = (Holder::Replaceable, survey, distance);
        Some(())
    }

    pub(crate) fn lend(&mut self, size: Bytes, distance: Hops) -> Option<(Loan, Address)> {
        let size = size.in_lines();
        let run = self.find(size, |entry| {
            let makes_way = match entry.holder {
                Holder::Nobody => true,
                Holder::Replaceable => entry.survey != self.survey || entry.distance > distance,
                Holder::Lasting | Holder::Game => false,
            };
            let usable = makes_way && self.is_idle(entry) && entry.generation < u16::MAX;
            usable.then(|| self.worth(entry))
        })?;
        self.merge(run, Holder::Nobody);
        let loan = self.issue(run.first, Holder::Replaceable)?;
        self.want(loan, distance)?;
        self.pin(loan)?;
        Some((loan, run.span.start))
    }

    pub(crate) fn settle(&mut self, loan: Loan, size: Bytes) -> Option<()> {
        let link = self.link_of(loan)?;
        let entry = self.at_mut(link);
        entry.pins = entry.pins.checked_sub(1)?;
        let (span, len) = (entry.span, size.in_lines());
        if entry.holder == Holder::Replaceable && len == Bytes(0) {
            entry.holder = Holder::Nobody;
        } else if entry.holder == Holder::Replaceable && len < span.len {
            let rest = Span {
                start: span.start + len,
                len: span.len - len,
            };
            // With no entry to describe it, the rest stays part of the loan.
            self.insert(Some(link), rest, Holder::Nobody)?;
            self.at_mut(link).span.len = len;
        }
        Some(())
    }

    /// Forgets the end of a block, which has gone back to the heap.
    pub(crate) fn shorten(&mut self, loan: Loan, size: Bytes) -> Option<()> {
        self.lent(loan)?.span.len = size.in_lines();
        Some(())
    }

    /// As [`Self::settle`], for any loan, and what is kept lasts.
    pub(crate) fn trim(&mut self, loan: Loan, size: Bytes) -> Option<()> {
        self.want(loan, Hops(0));
        self.settle(loan, size);
        self.lent(loan)?.holder = Holder::Lasting;
        Some(())
    }

    /// Sets one piece of `size` aside for the game, if that hasn't been done. Rooms in it that are
    /// loaded stay until the game unloads them.
    pub(crate) fn recall(&mut self, size: Bytes) -> Option<()> {
        let run = self.find(size, |entry| match entry.holder {
            Holder::Lasting => None,
            Holder::Replaceable if entry.pins > 0 => Some(LASTING),
            _ => Some(self.worth(entry)),
        })?;
        let mut link = run.first;
        loop {
            self.at_mut(link).holder = Holder::Game;
            link = self.at(link).next.filter(|_| link != run.last)?;
        }
    }

    fn find_for_game(&self, size: Bytes) -> Option<Run> {
        self.find(size, |entry| self.is_idle(entry).then(|| self.worth(entry)))
    }

    pub(crate) fn can_give(&self, size: Bytes) -> bool {
        self.find_for_game(size.in_lines()).is_some()
    }

    /// The block from which the game is to have `size`.
    fn give(&mut self, size: Bytes) -> Option<&mut Span> {
        let run = self.find_for_game(size)?;
        log!("giving {=u32} bytes back to the game", size.0);
        Some(&mut self.merge(run, Holder::Game).span)
    }

    pub(crate) fn give_low(&mut self, size: Bytes) -> Option<Address> {
        let len = size.in_lines();
        let unused = self.give(len)?;
        let start = unused.start;
        (unused.start, unused.len) = (start + len, unused.len - len);
        self.given = Some(Span { start, len });
        Some(start)
    }

    pub(crate) fn give_high(&mut self, size: Bytes) -> Option<Address> {
        let len = size.in_lines();
        let unused = self.give(len)?;
        unused.len = unused.len - len;
        Some(unused.end())
    }

    pub(crate) fn resize(&mut self, block: Address, size: Bytes) -> Option<()> {
        let given = self.given.filter(|given| given.start == block)?;
        let follows = |entry: &LedgerEntry| {
            entry.holder == Holder::Game && entry.span.start == given.end() && self.is_idle(entry)
        };
        let link = self.from(self.lowest).find(|&link| follows(self.at(link)));
        let unused = &mut self.at_mut(link?).span;
        let end = unused.end();
        let start = end.min(block + size.in_lines());
        (unused.start, unused.len) = (start, end - start);
        let len = start - block;
        self.given = Some(Span { len, ..given });
        Some(())
    }
}
