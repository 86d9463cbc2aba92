//! The `defmt` logger. Logging only queues bytes and never waits; [`flush`] prints them.
//!
//! A frame is dropped, and counted, if it is too long, if the queue is full, or if it interrupts a flush.

use core::cell::RefCell;
use core::sync::atomic::{AtomicU32, Ordering};

use critical_section::{CriticalSection, Mutex, RestoreState};
use heapless::Vec;

use crate::frames::{DELIMITER, Frames};
use crate::{Cycles, LOG_LINE_PREFIX, isviewer};

const LONGEST_FRAME_BYTES: usize = 120;
const QUEUE_BYTES: usize = 4096;

/// Only ever tried, never waited for: its holder may be a thread that we have pre-empted.
static QUEUE: spin::Mutex<Frames<QUEUE_BYTES>> = spin::Mutex::new(Frames::new());
static DROPPED: AtomicU32 = AtomicU32::new(0);
static DRAFT: Mutex<RefCell<Draft>> = Mutex::new(RefCell::new(Draft {
    encoder: defmt::Encoder::new(),
    frame: Frame {
        bytes: Vec::new(),
        too_long: false,
    },
    depth: 0,
    restore: RestoreState::invalid(),
}));

defmt::timestamp!("{=u32}", Cycles::now().0);

/// Prints the queued frames through the IS-Viewer, a line each. Call it where time can be spared.
pub fn flush() {
    let Some(mut queue) = QUEUE.try_lock() else {
        return;
    };
    let mut line = [0; LOG_LINE_PREFIX.len() + 2 * LONGEST_FRAME_BYTES + 1];
    line[..LOG_LINE_PREFIX.len()].copy_from_slice(LOG_LINE_PREFIX.as_bytes());
    let mut length = LOG_LINE_PREFIX.len();
    while let Some(byte) = queue.pop() {
        isviewer::format_hex(byte.into(), &mut line[length..length + 2]);
        length += 2;
        if byte == DELIMITER {
            line[length] = b'\n';
            isviewer::write(&line[..=length]);
            length = LOG_LINE_PREFIX.len();
        }
    }
}

/// How many frames have been lost.
pub fn dropped() -> u32 {
    DROPPED.load(Ordering::Relaxed)
}

/// The frame being logged.
struct Draft {
    encoder: defmt::Encoder,
    frame: Frame,
    /// Over 1 when a value logs while it is being logged. The inner frame is dropped.
    depth: u32,
    restore: RestoreState,
}

struct Frame {
    bytes: Vec<u8, LONGEST_FRAME_BYTES>,
    too_long: bool,
}

impl Frame {
    fn append(&mut self, bytes: &[u8]) {
        self.too_long |= self.bytes.extend_from_slice(bytes).is_err();
    }
}

/// # Safety
/// Called between the logger's `acquire` and the end of its `release`.
unsafe fn with_draft<T>(work: impl FnOnce(&mut Draft) -> T) -> T {
    // SAFETY: the logger holds a critical section for that long.
    work(&mut DRAFT.borrow_ref_mut(unsafe { CriticalSection::new() }))
}

#[defmt::global_logger]
struct Logger;

// SAFETY: a critical section spans each outermost frame, and inner frames write nothing.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        // SAFETY: the outermost `release` ends this section; an inner one has nothing to restore.
        unsafe {
            let restore = critical_section::acquire();
            with_draft(|draft| {
                draft.depth += 1;
                if draft.depth == 1 {
                    draft.restore = restore;
                    draft.frame = Frame {
                        bytes: Vec::new(),
                        too_long: false,
                    };
                    // The first frame would open with a delimiter, which lines make needless.
                    draft.encoder.start_frame(|_| ());
                }
            });
        }
    }

    unsafe fn write(bytes: &[u8]) {
        // SAFETY: `defmt` calls this only after `acquire`.
        unsafe {
            with_draft(|draft| {
                if draft.depth == 1 {
                    draft
                        .encoder
                        .write(bytes, |encoded| draft.frame.append(encoded));
                }
            });
        }
    }

    unsafe fn release() {
        let finish = |draft: &mut Draft| {
            draft.depth -= 1;
            let outermost = draft.depth == 0;
            if outermost {
                draft
                    .encoder
                    .end_frame(|encoded| draft.frame.append(encoded));
            }
            let whole = outermost && !draft.frame.too_long;
            if !(whole
                && QUEUE
                    .try_lock()
                    .is_some_and(|mut queue| queue.push(&draft.frame.bytes)))
            {
                DROPPED.store(dropped().wrapping_add(1), Ordering::Relaxed);
            }
            outermost.then_some(draft.restore)
        };
        // SAFETY: `defmt` calls this once for each `acquire`, which saved the state to restore.
        unsafe {
            if let Some(restore) = with_draft(finish) {
                critical_section::release(restore);
            }
        }
    }

    /// Waiting for the output here would block, so this does nothing.
    unsafe fn flush() {}
}
