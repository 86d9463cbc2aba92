//! Text output through the IS-Viewer, a development cartridge that ares and SummerCart64 imitate.
//! On a plain cartridge the writes go nowhere.

use crate::register::Register;
use crate::{interrupts, pi};

// SAFETY: the device's length register, in the cartridge's address space.
const LENGTH: Register = unsafe { Register::at(0x13ff_0014) };
// SAFETY: the first word of the device's buffer.
const BUFFER: Register = unsafe { Register::at(0x13ff_0020) };

/// Well inside the buffer, and few enough that interrupts are never off for long.
const CHUNK_BYTES: usize = 256;

/// Prints `text`. Any thread may call this, with a PI manager running too.
pub fn write(text: &[u8]) {
    for chunk in text.chunks(CHUNK_BYTES) {
        // With interrupts off, no other thread can start a DMA between a wait and its write.
        interrupts::free(|| write_chunk(chunk));
    }
}

/// Fills `text` with the low hexadecimal digits of `value`.
pub fn format_hex(value: u32, text: &mut [u8]) {
    let mut rest = value;
    for digit in text.iter_mut().rev() {
        *digit = b"0123456789abcdef"[rest as usize & 0xf];
        rest >>= 4;
    }
}

fn write_chunk(chunk: &[u8]) {
    for (index, bytes) in chunk.chunks(4).enumerate() {
        let word = (0..4).fold(0, |word, at| {
            word << 8 | u32::from(bytes.get(at).copied().unwrap_or(0))
        });
        pi::wait();
        // SAFETY: a chunk fits the buffer, and the device only prints it.
        unsafe { BUFFER.nth(index).write(word) };
    }
    pi::wait();
    // SAFETY: the device only prints.
    unsafe { LENGTH.write(chunk.len() as u32) };
    pi::wait();
}
