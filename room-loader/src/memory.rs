//! Addresses and sizes, and the arena as a cache sees it.

use core::num::NonZeroU32;
use core::ops::{Add, Sub};

/// A size. Sums and differences saturate, so an absurd size from a file only fails to fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Bytes(pub u32);

/// A place in the console's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Address(pub u32);

/// A run of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Its first byte.
    pub start: Address,
    /// Its length.
    pub len: Bytes,
}

impl Bytes {
    /// A data cache line. No block shares one with another, so a DMA into a block, which
    /// invalidates whole lines, can't lose a neighbour's writes.
    pub const LINE: Self = Self(16);

    /// No texture needs more: the game inflates each into a smaller buffer.
    pub const LARGEST_TEXTURE: Self = Self(6 * 1024);

    /// Rounds up to whole cache lines.
    pub const fn in_lines(self) -> Self {
        Self(self.0.saturating_add(Self::LINE.0 - 1) & !(Self::LINE.0 - 1))
    }
}

impl Address {
    /// Rounds up to a multiple of `boundary`.
    pub const fn aligned(self, boundary: Bytes) -> Self {
        Self(self.0.next_multiple_of(boundary.0))
    }
}

impl Span {
    /// The address after its last byte.
    pub fn end(self) -> Address {
        self.start + self.len
    }
}

impl Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Bytes {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Add<Bytes> for Address {
    type Output = Self;

    fn add(self, offset: Bytes) -> Self {
        Self(self.0.saturating_add(offset.0))
    }
}

impl Sub for Address {
    type Output = Bytes;

    fn sub(self, other: Self) -> Bytes {
        Bytes(self.0.saturating_sub(other.0))
    }
}

/// Names a block that a cache has filled. Holding one doesn't prove that the block is still there:
/// only a successful [`Lender::pin`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Loan(pub(crate) NonZeroU32);

/// Where caches get memory.
///
/// A loader needs more room than its result, and the result's size is known only afterwards. So a
/// block is opened as a workspace, outside the budget, and what is kept of it is charged.
pub trait Lender {
    /// Whether the budget has room for this much more.
    fn affords(&mut self, size: Bytes) -> bool;

    /// Opens a workspace, aligned to a cache line. There is one at a time.
    fn open(&mut self, size: Bytes) -> Option<Address>;

    /// Closes the workspace and keeps its start, or nothing if the budget has no room for that.
    fn keep(&mut self, size: Bytes) -> Option<Loan>;

    /// Closes the workspace and keeps nothing.
    fn discard(&mut self);

    /// Unpins a block and keeps that much of its start, as a loan that only the game can end.
    fn trim(&mut self, loan: Loan, size: Bytes);

    /// Holds a block in place until as many calls of [`Self::unpin`]. False if the game has taken
    /// it back.
    fn pin(&mut self, loan: Loan) -> bool;

    /// Undoes one successful [`Self::pin`]. The block stays as it is until the graphics tasks that
    /// may draw from it have ended.
    fn unpin(&mut self, loan: Loan);
}

/// A distance in portals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Hops(pub u8);

/// The loans that a cache lets be replaced, as memory to use again.
pub trait Pool {
    /// Forgets which blocks are wanted, and returns the size of the pool.
    fn begin_survey(&mut self) -> Bytes;

    /// Puts a block in the pool, and has it make way only for something nearer than `distance`
    /// until the next survey. False if the loan has ended.
    fn want(&mut self, loan: Loan, distance: Hops) -> bool;

    /// Ends the loans that are least missed, to make a pinned workspace for something at `distance`.
    fn lend(&mut self, size: Bytes, distance: Hops) -> Option<(Loan, Address)>;

    /// Unpins a workspace from [`Self::lend`], and keeps that much of its start.
    fn settle(&mut self, loan: Loan, size: Bytes);
}
