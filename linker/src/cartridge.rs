//! Reads the cartridge while the CPU does something else.
//!
//! Requests go through the game's PI manager, behind those of audio and animations. The game's own
//! `dma_start` won't do: it waits for every transfer under way.
#![allow(dead_code, reason = "each module uses its own share")]

use core::cell::{Cell, UnsafeCell};

use n64_sys::cache;
use room_loader::{Address, Bytes, Span};

use crate::memory::pointer;

// libultra's values and sizes, which its precompiled forms fix.
const NO_BLOCK: i32 = 0;
const BLOCK: i32 = 1;
const NORMAL_PRIORITY: i32 = 0;
const READ: i32 = 0;
type Queue = [u32; 6];
type IoMessage = [u32; 6];

unsafe extern "C" {
    fn osCreateMesgQueue(queue: *mut Queue, slots: *mut u32, count: i32);
    fn osRecvMesg(queue: *mut Queue, message: *mut u32, block: i32) -> i32;
    fn osPiStartDma(
        message: *mut IoMessage,
        priority: i32,
        direction: i32,
        rom: u32,
        ram: Address,
        len: Bytes,
        queue: *mut Queue,
    ) -> i32;
}

/// One transfer at a time, so a reader takes one slot of the PI manager's queue at most.
pub struct Reader {
    queue: UnsafeCell<Queue>,
    slot: UnsafeCell<u32>,
    message: UnsafeCell<IoMessage>,
    busy: Cell<bool>,
}

// SAFETY: only the game's main thread calls a reader. The PI manager's thread reaches the message and
// the queue alone, through libultra, which turns interrupts off to use a queue.
unsafe impl Sync for Reader {}

impl Reader {
    pub const fn new() -> Self {
        Self {
            queue: UnsafeCell::new([0; 6]),
            slot: UnsafeCell::new(0),
            message: UnsafeCell::new([0; 6]),
            busy: Cell::new(false),
        }
    }

    /// Starts a transfer from an even offset in the ROM. False if one is under way, or the PI
    /// manager's queue is full.
    ///
    /// # Safety
    /// `into` is whole cache lines, which nothing reads or writes until the reader is idle again.
    #[must_use]
    pub unsafe fn start(&'static self, rom: u32, into: Span) -> bool {
        if !self.is_idle() {
            return false;
        }
        let (message, queue) = (self.message.get(), self.queue.get());
        // SAFETY: the caller's promise. While the reader is idle, libultra holds none of its parts.
        let refused = unsafe {
            let lines = core::slice::from_raw_parts(pointer(into.start), into.len.0 as usize);
            cache::write_back_invalidate(lines);
            osCreateMesgQueue(queue, self.slot.get(), 1);
            osPiStartDma(
                message,
                NORMAL_PRIORITY,
                READ,
                rom,
                into.start,
                into.len,
                queue,
            )
        };
        self.busy.set(refused == 0);
        self.busy.get()
    }

    /// Whether the last transfer has ended. Doesn't wait.
    pub fn is_idle(&self) -> bool {
        self.receive(NO_BLOCK);
        !self.busy.get()
    }

    /// Waits for the last transfer to end.
    pub fn wait(&self) {
        self.receive(BLOCK);
    }

    fn receive(&self, block: i32) {
        if self.busy.get() {
            // SAFETY: `start` has made the queue, and libultra accepts null for the message.
            let empty = unsafe { osRecvMesg(self.queue.get(), core::ptr::null_mut(), block) };
            self.busy.set(empty != 0);
        }
    }
}
