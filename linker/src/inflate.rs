//! Takes the place of the game's inflater, for every file that says how long it will be.

use core::cell::Cell;
use core::slice;

use room_loader::Bytes;
use room_loader::inflate::{Inflater, Progress, inflated_size};
use spin::mutex::SpinMutex;

/// The end of RAM with an Expansion Pak. The game tells its inflater the length of neither buffer.
const RAM_END: usize = 0x8080_0000;
const RAM_START: usize = 0x8000_0000;

static INFLATER: SpinMutex<Inflater> = SpinMutex::new(Inflater::NEW);

unsafe extern "C" {
    /// Where the last stream ended, which is where a texture's next level starts.
    #[link_name = "var80091558"]
    static mut STREAM_END: *const Cell<u8>;
    fn pdrt_game_rzip_inflate(
        file: *const Cell<u8>,
        output: *const Cell<u8>,
        scratch: *mut u8,
    ) -> u32;
}

/// How much RAM there is from `start` on.
fn ram_from(start: *const Cell<u8>) -> Option<usize> {
    (RAM_START..RAM_END)
        .contains(&start.addr())
        .then(|| RAM_END - start.addr())
}

/// # Safety
/// As for the game's inflater.
unsafe fn inflate(file: *const Cell<u8>, output: *const Cell<u8>) -> Option<Bytes> {
    let mut inflater = INFLATER.try_lock()?;
    inflater.reset();
    // SAFETY: both are RAM, seen as cells, and only the stream and its output are touched.
    let (file, output) = unsafe {
        let file = slice::from_raw_parts(file, ram_from(file)?);
        let size = inflated_size(file)?.0 as usize;
        (
            file,
            slice::from_raw_parts(output, size.min(ram_from(output)?)),
        )
    };
    let Progress::Done(size) = inflater.step_in_place(file, output, Bytes(u32::MAX)) else {
        return None;
    };
    // SAFETY: the game's inflater sets it too, and the lock keeps this to one thread.
    unsafe { STREAM_END = file.as_ptr().add(inflater.used()) };
    Some(size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_rzip_inflate(
    file: *const Cell<u8>,
    output: *const Cell<u8>,
    scratch: *mut u8,
) -> u32 {
    // SAFETY: the game's own call, in either case.
    unsafe {
        inflate(file, output).map_or_else(
            || pdrt_game_rzip_inflate(file, output, scratch),
            |size| size.0,
        )
    }
}
