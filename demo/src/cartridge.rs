//! Reads the room files, which `xtask` puts in the ROM after the program.
//!
//! They start with a directory: for each room, big-endian words for its offset from the directory,
//! its packed and unpacked sizes, and one spare. Each file is a raw deflate stream.

use core::sync::atomic::{AtomicU32, Ordering};

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};
use n64_sys::RomOffset;
use n64_sys::cache::DATA_LINE_BYTES;
use n64_sys::pi::Dma;

const ENTRY_BYTES: usize = 16;
const LARGEST_PACKED_BYTES: usize = 8192;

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
    packed: usize,
    unpacked: usize,
}

/// How many rooms have been read since boot.
pub fn room_reads() -> u32 {
    ROOM_READS.load(Ordering::Relaxed)
}

fn read(offset: usize, buffer: &mut [u8]) {
    let from = RomOffset(((&raw const demo_rooms_rom_offset).addr() + offset) as u32);
    // SAFETY: there is one thread, with interrupts off, and no other function starts a transfer.
    let mut dma = unsafe { Dma::take() };
    dma.read(from, buffer).expect("aligned files and buffers");
}

fn entry(room: usize) -> Entry {
    let mut bytes = Lines([0; ENTRY_BYTES]);
    read(room * ENTRY_BYTES, &mut bytes.0);
    let word = |index: usize| u32::from_be_bytes(bytes.0.as_chunks().0[index]) as usize;
    Entry {
        offset: word(0),
        packed: word(1),
        unpacked: word(2),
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

/// # Safety
/// `to` has space for [`host_room_size`] bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn host_read_room(room: usize, to: *mut u8) -> usize {
    let entry = entry(room);
    let mut packed = Lines([0; LARGEST_PACKED_BYTES]);
    read(
        entry.offset,
        &mut packed.0[..entry.packed.next_multiple_of(DATA_LINE_BYTES)],
    );

    // SAFETY: the caller's promise.
    let file = unsafe { core::slice::from_raw_parts_mut(to, entry.unpacked) };
    let (status, _, written) = decompress(
        &mut DecompressorOxide::new(),
        &packed.0[..entry.packed],
        file,
        0,
        TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
    );
    assert!(status == TINFLStatus::Done && written == entry.unpacked);
    ROOM_READS.fetch_add(1, Ordering::Relaxed);
    written
}
