//! The game on physical memory: every segment is linked in KSEG0, and the TLB is empty.
//!
//! `modules/physical.toml` moves the segments. This loads `game` to its new place, and stands in
//! for the two things that the move takes away: paging on a 4 MB console, and code lying below data.

mod notice;

use core::ffi::c_void;

use n64_sys::{CachedAddr, cache, interrupts, video};

use crate::layout::game_const;

const ONBOARD_BYTES: u32 = 4 << 20;
const LAST_TLB_ENTRY: u32 = 31;
/// The ROM holds `game` in pages of this size, each compressed alone, after a table of their offsets.
const PAGE_BYTES: usize = 0x1000;
/// The most that the game's ROM packer lets a page grow to.
const PACKED_PAGE_BYTES: usize = 0x1100;
const PAGE_CHECKSUM_BYTES: usize = 2;
const INFLATE_SCRATCH_BYTES: usize = 0x1400;
/// What retail's heap ends on is at least this aligned, and so is whatever is taken from that end.
const HEAP_END_ALIGNMENT: u32 = 64;

unsafe extern "C" {
    static _dataSegmentStart: u8;
    static mut _gameSegmentStart: u8;
    static _gameSegmentEnd: u8;
    static _gamezipSegmentRomStart: u8;
    /// The end of the heap's onboard bank.
    static mut g_VmMarker: u32;

    safe fn osGetMemSize() -> u32;
    fn dma_exec(to: *mut u8, rom_offset: usize, bytes: usize);
    fn rzip_init();
    fn rzip_inflate(from: *const u8, to: *mut u8, scratch: *mut u8) -> usize;
    fn vm_unmap_range(first: u32, last: u32);

    fn pdrt_game_boot_create_threads(argument: *mut c_void);
    fn pdrt_game_menu_resolve_text(text: usize, owner: *mut c_void) -> *mut u8;
}

/// Whole cache lines, as a DMA's target must be.
#[repr(C, align(16))]
struct Lines<T>(T);

/// The first thread's first function: nothing drives the screen yet, or has looked above 4 MB.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_boot_create_threads(argument: *mut c_void) {
    // SAFETY: only `boot`, which is over, used a mapped address. A stray one now faults.
    interrupts::free(|| unsafe { vm_unmap_range(0, LAST_TLB_ENTRY) });
    if osGetMemSize() <= ONBOARD_BYTES {
        ask_for_expansion_pak();
    }
    // SAFETY: the game's own function, with its own argument.
    unsafe { pdrt_game_boot_create_threads(argument) }
}

fn ask_for_expansion_pak() -> ! {
    interrupts::disable();
    let address = (&raw const _gameSegmentStart)
        .addr()
        .next_multiple_of(align_of::<video::Picture>());
    let address = CachedAddr::new(address as u32).expect("linked in KSEG0");
    // SAFETY: `game`, which is far larger than a picture, will never be loaded there.
    let picture = unsafe { &mut *address.as_ptr() };
    notice::draw(picture);
    video::show(picture);
    loop {
        core::hint::spin_loop();
    }
}

/// Loads `game` where it was linked, and gives the heap the rest of the onboard memory.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_vm_init() {
    let start = &raw mut _gameSegmentStart;
    // SAFETY: the link reserves this much for `game`, and nothing runs there until it is loaded.
    let code = unsafe {
        core::slice::from_raw_parts_mut(start, (&raw const _gameSegmentEnd).addr() - start.addr())
    };
    // SAFETY: no other thread inflates yet.
    unsafe { rzip_init() };
    for (number, page) in code.chunks_mut(PAGE_BYTES).enumerate() {
        load_page(number, page);
    }
    cache::publish_code(code);

    // The word at STACK_START carries the memory's size across a Reset, so the heap stops below it.
    let heap_end = game_const!(STACK_START) & !(HEAP_END_ALIGNMENT - 1);
    // SAFETY: only this thread reads the marker, and later.
    unsafe { g_VmMarker = heap_end };
}

fn load_page(number: usize, page: &mut [u8]) {
    let table = (&raw const _gamezipSegmentRomStart).addr();
    let mut offsets = Lines([0usize; 4]);
    let mut packed = Lines([0u8; PACKED_PAGE_BYTES]);
    let mut scratch = Lines([0u8; INFLATE_SCRATCH_BYTES]);

    // SAFETY: the transfer fills exactly `offsets`.
    unsafe {
        dma_exec(
            offsets.0.as_mut_ptr().cast(),
            table + 4 * number,
            size_of_val(&offsets),
        )
    };
    let [start, end, ..] = offsets.0;
    let packed = &mut packed.0[..end
        .wrapping_sub(start)
        .next_multiple_of(cache::DATA_LINE_BYTES)];
    // SAFETY: the transfer fills exactly `packed`, which the same build made from this page.
    let inflated = unsafe {
        dma_exec(packed.as_mut_ptr(), table + start, packed.len());
        rzip_inflate(
            packed[PAGE_CHECKSUM_BYTES..].as_ptr(),
            page.as_mut_ptr(),
            scratch.0.as_mut_ptr(),
        )
    };
    assert!(inflated == page.len(), "the ROM is damaged");
}

/// A menu's text is an ID or a function, and the game takes any address above its last function for
/// neither. Its variables now lie below that function, and would be called.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_menu_resolve_text(text: usize, owner: *mut c_void) -> *mut u8 {
    if ((&raw const _dataSegmentStart).addr()..(&raw const _gameSegmentStart).addr())
        .contains(&text)
    {
        return core::ptr::null_mut();
    }
    // SAFETY: the game's own function, with its caller's arguments.
    unsafe { pdrt_game_menu_resolve_text(text, owner) }
}
