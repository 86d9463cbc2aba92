//! The one arena over the stage's heap, and its budget.
//!
//! The budget is never a running total. It is measured from what the heap has free, so it also
//! counts what the game allocates on a cache's behalf, such as a preloaded room's textures.

use crate::ledger::Ledger;
use crate::{Address, Bytes, Hops, LedgerEntry, Lender, Loan, Pool, Span};

/// The game's stage heap: a bump allocator in two separate banks.
pub trait Heap {
    /// What each bank has left.
    fn free(&self) -> [Bytes; 2];

    /// Takes a block from a bank that has room, at any alignment.
    fn allocate(&mut self, size: Bytes) -> Option<Address>;

    /// Shrinks a block if it is the newest.
    fn shrink(&mut self, block: Address, size: Bytes);
}

#[derive(Clone, Copy)]
struct Workspace {
    block: Address,
    /// The aligned part of `block`.
    span: Span,
}

/// Memory for one stage. Dropping it frees nothing: the game resets its heap between stages.
pub struct Arena<'a, H> {
    heap: H,
    reserve: Bytes,
    /// The caches' limit is reached when the whole heap has only this much free.
    floor: Bytes,
    /// The part of the budget that is being saved for a later cache.
    withheld: Bytes,
    /// Whether a piece of the loans has been set aside since the game last took from them.
    has_recalled: bool,
    workspace: Option<Workspace>,
    /// The last workspace that was kept, which may still be the heap's newest block.
    kept: Option<(Loan, Workspace)>,
    ledger: Ledger<'a>,
}

impl<'a, H: Heap> Arena<'a, H> {
    /// An arena that leaves `reserve` free in one piece, and lets the caches take up to `limit`.
    pub fn new(heap: H, reserve: Bytes, limit: Bytes) -> Self {
        let [onboard, expansion] = heap.free();
        Self {
            heap,
            reserve,
            floor: onboard + expansion - limit,
            withheld: Bytes(0),
            has_recalled: false,
            workspace: None,
            kept: None,
            ledger: Ledger::default(),
        }
    }

    /// Gives the arena room to record its loans. Until then it makes none.
    pub fn start_lending(&mut self, ledger: &'a mut [LedgerEntry]) {
        self.ledger = Ledger::new(ledger);
    }

    /// Memory for the rest of the stage, outside the caches' limit.
    pub fn allocate(&mut self, size: Bytes) -> Option<Address> {
        let before = self.total_free();
        let start = self.open(size)?;
        self.close(size, Bytes(0))?;
        self.floor = self.floor - (before - self.total_free());
        Some(start)
    }

    /// Memory for the rest of the stage, within the caches' limit.
    pub fn allocate_table(&mut self, size: Bytes) -> Option<Address> {
        self.open(size)?;
        self.close(size, self.cache_floor()).map(|span| span.start)
    }

    /// Saves `wish`, but at most two thirds of what is left of the budget, until the next call.
    pub fn withhold(&mut self, wish: Bytes) {
        let left = self.total_free() - self.floor.max(self.reserve);
        self.withheld = wish.min(Bytes(left.0 / 3 * 2));
    }

    /// Follows the start of each graphics task. `unfinished` counts that one too.
    ///
    /// Loaded rooms split what can be given back, and can't be moved while they are being drawn. So
    /// when the game has used half of the reserve, as much again starts to be cleared for it.
    pub fn end_frame(&mut self, unfinished: u32) {
        self.ledger.start_task(unfinished);
        let half = Bytes(self.reserve.0 / 2);
        if !self.has_recalled && self.largest_free() < half {
            self.has_recalled = true;
            self.ledger.recall(half);
        }
    }

    /// What to tell the game of a bank that has `free` left. The game asks before it loads a texture,
    /// and draws garbage if the answer is too small, so a texture's worth of loans counts as free.
    pub fn apparent_free(&self, free: Bytes) -> Bytes {
        let texture = Bytes::LARGEST_TEXTURE;
        if free < texture && self.ledger.can_give(texture) {
            texture
        } else {
            free
        }
    }

    /// Serves an allocation that the game's heap has refused, from blocks that aren't pinned.
    pub fn give_back_low(&mut self, size: Bytes) -> Option<Address> {
        self.has_recalled = false;
        self.ledger.give_low(size)
    }

    /// The same for an allocation from the heap's far end, which is never resized.
    pub fn give_back_high(&mut self, size: Bytes) -> Option<Address> {
        self.has_recalled = false;
        self.ledger.give_high(size)
    }

    /// Resizes the newest block from [`Self::give_back_low`]. False for any other block.
    pub fn resize_given(&mut self, block: Address, size: Bytes) -> bool {
        self.ledger.resize(block, size).is_some()
    }

    fn total_free(&self) -> Bytes {
        let [onboard, expansion] = self.heap.free();
        onboard + expansion
    }

    /// What the heap must still have free in all when a cache has taken its memory.
    fn cache_floor(&self) -> Bytes {
        self.floor.max(self.reserve) + self.withheld
    }

    /// A model must fit in one bank, so a reserve split between the two would be no reserve.
    fn largest_free(&self) -> Bytes {
        let [onboard, expansion] = self.heap.free();
        onboard.max(expansion)
    }

    /// Shrinks the workspace to `size`, or to nothing if that would overrun the budget.
    fn close(&mut self, size: Bytes, floor: Bytes) -> Option<Span> {
        let Workspace { block, span } = self.workspace.take()?;
        let len = size.in_lines();
        if len <= span.len {
            self.heap.shrink(block, span.start - block + len);
            if self.largest_free() >= self.reserve && self.total_free() >= floor {
                return Some(Span { len, ..span });
            }
        }
        self.heap.shrink(block, Bytes(0));
        None
    }
}

impl<H: Heap> Lender for Arena<'_, H> {
    fn affords(&mut self, size: Bytes) -> bool {
        // The game's allocator takes the first bank with room.
        let [onboard, expansion] = self.heap.free();
        let largest_after = if size <= onboard {
            expansion.max(onboard - size)
        } else if size <= expansion {
            onboard.max(expansion - size)
        } else {
            return false;
        };
        let on_loan = self.workspace.map_or(Bytes(0), |open| open.span.len);
        largest_after >= self.reserve && onboard + expansion + on_loan >= self.cache_floor() + size
    }

    fn open(&mut self, size: Bytes) -> Option<Address> {
        let len = size.in_lines();
        // The game's allocator adds the size to a pointer unchecked, so a huge one would wrap.
        if self.workspace.is_some() || len + Bytes::LINE > self.largest_free() {
            return None;
        }
        let block = self.heap.allocate(len + Bytes::LINE)?;
        let start = block.aligned(Bytes::LINE);
        let span = Span { start, len };
        self.workspace = Some(Workspace { block, span });
        Some(start)
    }

    fn keep(&mut self, size: Bytes) -> Option<Loan> {
        let workspace = self.workspace?;
        let span = self.close(size, self.cache_floor())?;
        let loan = self.ledger.record(span);
        if loan.is_none() {
            self.heap.shrink(workspace.block, Bytes(0));
        }
        self.kept = loan.zip(Some(workspace));
        loan
    }

    fn discard(&mut self) {
        if let Some(Workspace { block, .. }) = self.workspace.take() {
            self.heap.shrink(block, Bytes(0));
        }
    }

    fn trim(&mut self, loan: Loan, size: Bytes) {
        if let Some((_, Workspace { block, span })) = self.kept.take_if(|(kept, _)| *kept == loan) {
            let before = self.total_free();
            self.heap
                .shrink(block, span.start - block + size.in_lines());
            if self.total_free() > before {
                self.ledger.shorten(loan, size);
            }
        }
        self.ledger.trim(loan, size);
    }

    fn pin(&mut self, loan: Loan) -> bool {
        self.ledger.pin(loan).is_some()
    }

    fn unpin(&mut self, loan: Loan) {
        self.ledger.unpin(loan);
    }
}

impl<H: Heap> Pool for Arena<'_, H> {
    fn begin_survey(&mut self) -> Bytes {
        self.ledger.begin_survey()
    }

    fn want(&mut self, loan: Loan, distance: Hops) -> bool {
        self.ledger.want(loan, distance).is_some()
    }

    fn lend(&mut self, size: Bytes, distance: Hops) -> Option<(Loan, Address)> {
        self.ledger.lend(size, distance)
    }

    fn settle(&mut self, loan: Loan, size: Bytes) {
        self.ledger.settle(loan, size);
    }
}
