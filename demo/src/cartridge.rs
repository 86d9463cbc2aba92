//! Reads the room files, which `xtask` puts in the ROM after the program.
//!
//! They start with a directory: for each room and for the end, big-endian words for its offset from
//! the directory and its unpacked size, and two spare. Each file is packed as the real game's are.

use core::sync::atomic::{AtomicU32, Ordering};

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};
use n64_sys::RomOffset;
use n64_sys::pi::Dma;

const ENTRY_BYTES: usize = 16;
const MAGIC: [u8; 2] = [0x11, 0x73];
/// The magic and three bytes of size, before a raw deflate stream.
const HEADER_BYTES: usize = 5;

unsafe extern "C" {
    /// The link sets this symbol's address to the directory's offset in the ROM.
    static demo_rooms_rom_offset: u8;
}

static ROOM_READS: AtomicU32 = AtomicU32::new(0);

/// Whole cache lines, as DMA needs.
#[repr(align(16))]
struct Lines<const BYTES: usize>([u8; BYTES]);

struct Entry {
    offset: usize,
    unpacked: usize,
}

/// How many rooms have been read since boot.
pub fn room_reads() -> u32 {
    ROOM_READS.load(Ordering::Relaxed)
}

fn read(from: usize, buffer: &mut [u8]) {
    let from = RomOffset(from as u32);
    // SAFETY: there is one thread, with interrupts off, and no other function starts a transfer.
    let mut dma = unsafe { Dma::take() };
    dma.read(from, buffer).expect("aligned files and buffers");
}

fn entry(room: usize) -> Entry {
    let mut bytes = Lines([0; ENTRY_BYTES]);
    read(host_stage_rom_offset() + room * ENTRY_BYTES, &mut bytes.0);
    let word = |index: usize| u32::from_be_bytes(bytes.0.as_chunks().0[index]) as usize;
    Entry {
        offset: word(0),
        unpacked: word(1),
    }
}

/// Room 0 has no file, so its entry holds the count where a size would be.
#[unsafe(no_mangle)]
extern "C" fn host_room_count() -> usize {
    entry(0).unpacked
}

#[unsafe(no_mangle)]
extern "C" fn host_room_size(room: usize) -> usize {
    entry(room).unpacked
}

#[unsafe(no_mangle)]
extern "C" fn host_room_offset(room: usize) -> usize {
    entry(room).offset
}

#[unsafe(no_mangle)]
extern "C" fn host_stage_rom_offset() -> usize {
    (&raw const demo_rooms_rom_offset).addr()
}

/// # Safety
/// `to` has space for `len` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn host_read(from: usize, to: *mut u8, len: usize) {
    // SAFETY: the caller's promise.
    let buffer = unsafe { core::slice::from_raw_parts_mut(to, len) };
    read(from, buffer);
    // The runtime reads a room in several parts.
    ROOM_READS.fetch_add(buffer.starts_with(&MAGIC).into(), Ordering::Relaxed);
}

/// # Safety
/// `from` holds a room's file of `len` bytes, and `to` has space for [`host_room_size`] bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn host_inflate(from: *const u8, len: usize, to: *mut u8) -> usize {
    // SAFETY: the caller's promise.
    let (header, stream) = unsafe { core::slice::from_raw_parts(from, len) }.split_at(HEADER_BYTES);
    let size = u32::from_be_bytes([0, header[2], header[3], header[4]]) as usize;
    // SAFETY: the caller's promise.
    let file = unsafe { core::slice::from_raw_parts_mut(to, size) };
    let (status, _, written) = decompress(
        &mut DecompressorOxide::new(),
        stream,
        file,
        0,
        TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
    );
    assert!(status == TINFLStatus::Done && written == size);
    written
}
