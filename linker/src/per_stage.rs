//! State that lasts for one stage.

use core::cell::UnsafeCell;

unsafe extern "C" {
    fn pdrt_arena_alloc(bytes: u32) -> *mut u8;
}

/// A value that is replaced only between stages.
pub struct PerStage<T>(UnsafeCell<Option<T>>);

// SAFETY: only the main thread loads and ticks a stage.
unsafe impl<T> Sync for PerStage<T> {}

impl<T> PerStage<T> {
    pub const fn new() -> Self {
        Self(UnsafeCell::new(None))
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        // SAFETY: no caller keeps the reference across a change of stage.
        unsafe { (*self.0.get()).as_ref() }
    }

    pub fn replace(&self, value: Option<T>) {
        // SAFETY: as for `get`.
        unsafe { *self.0.get() = value }
    }
}

/// Memory for a [`PerStage`] value, which must be dropped when the stage ends.
pub fn allocate_words(words: usize) -> Option<&'static mut [u32]> {
    // SAFETY: the arena's blocks are aligned, ours alone, and last as long as the stage.
    unsafe {
        let block = pdrt_arena_alloc(u32::try_from(words.checked_mul(4)?).ok()?);
        (!block.is_null()).then(|| core::slice::from_raw_parts_mut(block.cast(), words))
    }
}
