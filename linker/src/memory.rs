//! From `room-loader`'s addresses to memory, and the core's arena as the caches' objects reach it.
#![allow(dead_code, reason = "each module uses its own share")]

use core::sync::atomic::{AtomicU32, Ordering};

use room_loader::{Address, Bytes, Hops, Lender, Loan, Pool};

unsafe extern "C" {
    safe static pdrt_fallbacks: AtomicU32;
    safe fn pdrt_arena_alloc_table(size: Bytes) -> Address;
    safe fn pdrt_arena_affords(size: Bytes) -> bool;
    safe fn pdrt_arena_open(size: Bytes) -> Address;
    safe fn pdrt_arena_keep(size: Bytes) -> Option<Loan>;
    safe fn pdrt_arena_discard();
    safe fn pdrt_arena_trim(loan: Loan, size: Bytes);
    safe fn pdrt_arena_pin(loan: Loan) -> bool;
    safe fn pdrt_arena_unpin(loan: Loan);
    safe fn pdrt_arena_begin_survey() -> Bytes;
    safe fn pdrt_arena_want(loan: Loan, distance: Hops) -> bool;
    safe fn pdrt_arena_lend(size: Bytes, distance: Hops, start: &mut Address) -> Option<Loan>;
    safe fn pdrt_arena_settle(loan: Loan, size: Bytes);
}

pub fn pointer(address: Address) -> *mut u8 {
    core::ptr::with_exposed_provenance_mut(address.0 as usize)
}

pub fn address(pointer: *mut u8) -> Address {
    Address(pointer.expose_provenance() as u32)
}

pub fn non_null(address: Address) -> Option<Address> {
    (address.0 != 0).then_some(address)
}

/// Makes a slice of raw memory.
///
/// # Safety
/// `start` is aligned room for `len` values, which nothing else uses while the slice lives.
pub unsafe fn fill<'a, T>(start: Address, len: usize, value: impl Fn() -> T) -> &'a mut [T] {
    let start = pointer(start).cast::<T>();
    // SAFETY: the caller's promise. Every value is written before the slice exists.
    unsafe {
        (0..len).for_each(|index| start.add(index).write(value()));
        core::slice::from_raw_parts_mut(start, len)
    }
}

/// A cache's table, within the caches' budget.
///
/// # Safety
/// The table is not used after the stage's end.
pub unsafe fn table<T>(len: u16, value: impl Fn() -> T) -> Option<&'static mut [T]> {
    const { assert!(align_of::<T>() <= Bytes::LINE.0 as usize) };
    let len = usize::from(len);
    let start = non_null(pdrt_arena_alloc_table(Bytes((len * size_of::<T>()) as u32)))?;
    // SAFETY: just allocated, and ours for the rest of the stage.
    Some(unsafe { fill(start, len, value) })
}

pub fn count_fallback() {
    pdrt_fallbacks.fetch_add(1, Ordering::Relaxed);
}

/// The core's arena.
pub struct StageArena;

impl Lender for StageArena {
    fn affords(&mut self, size: Bytes) -> bool {
        pdrt_arena_affords(size)
    }

    fn open(&mut self, size: Bytes) -> Option<Address> {
        non_null(pdrt_arena_open(size))
    }

    fn keep(&mut self, size: Bytes) -> Option<Loan> {
        pdrt_arena_keep(size)
    }

    fn discard(&mut self) {
        pdrt_arena_discard();
    }

    fn trim(&mut self, loan: Loan, size: Bytes) {
        pdrt_arena_trim(loan, size);
    }

    fn pin(&mut self, loan: Loan) -> bool {
        pdrt_arena_pin(loan)
    }

    fn unpin(&mut self, loan: Loan) {
        pdrt_arena_unpin(loan);
    }
}

impl Pool for StageArena {
    fn begin_survey(&mut self) -> Bytes {
        pdrt_arena_begin_survey()
    }

    fn want(&mut self, loan: Loan, distance: Hops) -> bool {
        pdrt_arena_want(loan, distance)
    }

    fn lend(&mut self, size: Bytes, distance: Hops) -> Option<(Loan, Address)> {
        let mut start = Address::default();
        pdrt_arena_lend(size, distance, &mut start).map(|loan| (loan, start))
    }

    fn settle(&mut self, loan: Loan, size: Bytes) {
        pdrt_arena_settle(loan, size);
    }
}
