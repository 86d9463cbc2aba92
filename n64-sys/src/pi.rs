//! The peripheral interface, which carries everything to and from the cartridge.

use bitflags::bitflags;

use crate::cache::{self, DATA_LINE_BYTES};
use crate::register::Register;
use crate::{CachedAddr, RomOffset};

const RAM_ADDRESS: Register = register(0);
const CARTRIDGE_ADDRESS: Register = register(1);
/// Writing a length, less one, starts a transfer to RAM.
const LENGTH_TO_RAM: Register = register(3);
const STATUS: Register = register(4);

/// Written to [`STATUS`].
const ACKNOWLEDGE_INTERRUPT: u32 = 2;
const LONGEST_TRANSFER_BYTES: usize = 1 << 24;

const fn register(index: u32) -> Register {
    assert!(index < 13);
    // SAFETY: the PI has thirteen registers, and reads change none.
    unsafe { Register::at(0x0460_0000 + 4 * index) }
}

bitflags! {
    struct Status: u32 {
        const DMA_BUSY = 1 << 0;
        const IO_BUSY = 1 << 1;
    }
}

/// Waits until the PI is free. It ignores or garbles what it is asked while it is busy.
pub fn wait() {
    while Status::from_bits_retain(STATUS.read()).intersects(Status::DMA_BUSY | Status::IO_BUSY) {}
}

/// Why a transfer was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmaError {
    /// The buffer isn't whole cache lines, or the ROM offset is odd.
    Misaligned,
    /// The buffer isn't in KSEG0 or is over 16 MB, or the offset is outside any cartridge.
    OutOfRange,
}

/// The right to start transfers. An operating system that runs a PI manager has it instead.
#[derive(Debug)]
pub struct Dma(());

impl Dma {
    /// # Safety
    /// Nothing else starts a transfer, or waits for the PI's interrupt, while this exists.
    pub unsafe fn take() -> Self {
        Self(())
    }

    /// Fills `buffer` from the ROM, and waits for it.
    pub fn read(&mut self, from: RomOffset, buffer: &mut [u8]) -> Result<(), DmaError> {
        if buffer.is_empty() {
            return Ok(());
        }
        // Whole lines, so that no neighbour can bring one back into the cache meanwhile.
        if !(buffer.as_ptr().addr() | buffer.len()).is_multiple_of(DATA_LINE_BYTES)
            || !from.0.is_multiple_of(2)
        {
            return Err(DmaError::Misaligned);
        }
        let (Some(source), Some(target), ..=LONGEST_TRANSFER_BYTES) = (
            from.physical(),
            CachedAddr::of(buffer.as_mut_ptr()),
            buffer.len(),
        ) else {
            return Err(DmaError::OutOfRange);
        };
        cache::write_back_invalidate(buffer);
        wait();
        // SAFETY: the PI is ours and idle, and it writes only `buffer`, which we hold until it ends.
        unsafe {
            RAM_ADDRESS.write(target.physical().get());
            CARTRIDGE_ADDRESS.write(source.get());
            LENGTH_TO_RAM.write(buffer.len() as u32 - 1);
            wait();
            STATUS.write(ACKNOWLEDGE_INTERRUPT);
            // Tells the compiler that memory has changed.
            core::arch::asm!("", options(nostack));
        }
        Ok(())
    }
}
