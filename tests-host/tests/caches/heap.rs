//! A model of the stage heap: two banks, each used from both ends.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use room_loader::{Address, Arena, Bytes, Heap, Hops, LedgerEntry, Lender, Loan, Pool, Span};

/// Neither bank starts on a cache line, as the game's don't by the end of a stage's load.
const BANK_STARTS: [u32; 2] = [0x4_0004, 0x10_0008];

/// Every address that the model uses is below this.
pub const MEMORY_SIZE: usize = 0x20_0000;

#[derive(Clone, Copy)]
struct Bank {
    low: u32,
    high: u32,
    newest: Option<Address>,
}

/// Clones are the same heap, so that the game and the arena can each have one.
#[derive(Clone)]
pub struct ModelHeap(Rc<RefCell<[Bank; 2]>>);

impl ModelHeap {
    pub fn new(sizes: [u32; 2]) -> Self {
        let bank = |index: usize| Bank {
            low: BANK_STARTS[index],
            high: (BANK_STARTS[index] + sizes[index] + 16) & !15,
            newest: None,
        };
        Self(Rc::new(RefCell::new([bank(0), bank(1)])))
    }

    pub fn allocate_high(&self, size: Bytes) -> Option<Address> {
        let mut banks = self.0.borrow_mut();
        let size = size.in_lines().0;
        let bank = banks.iter_mut().find(|bank| bank.high - bank.low >= size)?;
        bank.high -= size;
        Some(Address(bank.high))
    }

    pub fn total_free(&self) -> Bytes {
        let [onboard, expansion] = self.free();
        onboard + expansion
    }

    pub fn largest_free(&self) -> Bytes {
        let [onboard, expansion] = self.free();
        onboard.max(expansion)
    }

    pub fn arena(&self, reserve: Bytes, limit: Bytes) -> Arena<'static, Self> {
        let mut arena = Arena::new(self.clone(), reserve, limit);
        arena.start_lending(vec![LedgerEntry::default(); 100].leak());
        arena
    }
}

impl Heap for ModelHeap {
    fn free(&self) -> [Bytes; 2] {
        self.0.borrow().map(|bank| Bytes(bank.high - bank.low))
    }

    fn allocate(&mut self, size: Bytes) -> Option<Address> {
        let mut banks = self.0.borrow_mut();
        let has_room = |bank: &&mut Bank| bank.high - bank.low >= size.0;
        let bank = banks.iter_mut().find(has_room)?;
        bank.newest = Some(Address(bank.low));
        bank.low += size.0;
        bank.newest
    }

    fn shrink(&mut self, block: Address, size: Bytes) {
        let mut banks = self.0.borrow_mut();
        let bank = banks.iter_mut().find(|bank| bank.newest == Some(block));
        let Some(bank) = bank else { return };
        assert!(block.0 + size.0 <= bank.low, "a block can't grow");
        bank.low = (block.0 + size.0).next_multiple_of(16);
    }
}

/// The arena, for a cache that the game can call back into.
#[derive(Clone)]
pub struct Shared(pub Rc<RefCell<Arena<'static, ModelHeap>>>);

impl Lender for Shared {
    fn affords(&mut self, size: Bytes) -> bool {
        self.0.borrow_mut().affords(size)
    }

    fn open(&mut self, size: Bytes) -> Option<Address> {
        self.0.borrow_mut().open(size)
    }

    fn keep(&mut self, size: Bytes) -> Option<Loan> {
        self.0.borrow_mut().keep(size)
    }

    fn discard(&mut self) {
        self.0.borrow_mut().discard();
    }

    fn trim(&mut self, loan: Loan, size: Bytes) {
        self.0.borrow_mut().trim(loan, size);
    }

    fn pin(&mut self, loan: Loan) -> bool {
        self.0.borrow_mut().pin(loan)
    }

    fn unpin(&mut self, loan: Loan) {
        self.0.borrow_mut().unpin(loan);
    }
}

impl Pool for Shared {
    fn begin_survey(&mut self) -> Bytes {
        self.0.borrow_mut().begin_survey()
    }

    fn want(&mut self, loan: Loan, distance: Hops) -> bool {
        self.0.borrow_mut().want(loan, distance)
    }

    fn lend(&mut self, size: Bytes, distance: Hops) -> Option<(Loan, Address)> {
        self.0.borrow_mut().lend(size, distance)
    }

    fn settle(&mut self, loan: Loan, size: Bytes) {
        self.0.borrow_mut().settle(loan, size);
    }
}

pub fn range(span: Span) -> Range<usize> {
    span.start.0 as usize..span.end().0 as usize
}

/// Rounding a bank's start to a cache line can cost this much, once.
pub const ALIGNMENT_LOSS: Bytes = Bytes(32);

pub fn overlap(a: Span, b: Span) -> bool {
    a.start.max(b.start) < a.end().min(b.end())
}
