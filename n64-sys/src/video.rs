//! The video interface, as far as showing one still picture.

use crate::register::Register;
use crate::{CachedAddr, cache};

/// Pixels in a row.
pub const WIDTH: usize = 320;
/// Rows in the picture.
pub const HEIGHT: usize = 240;

/// Rows of RGBA 5551 pixels.
#[repr(C, align(64))]
pub struct Picture(pub [[u16; WIDTH]; HEIGHT]);

// SAFETY: the first of the video interface's fourteen registers.
const CONTROL: Register = unsafe { Register::at(0x0440_0000) };
// SAFETY: the boot code leaves the television standard in this word of RAM.
const TV_TYPE: Register = unsafe { Register::at(0x300) };

/// 16-bit pixels, resampled, with the pixel advance that every console takes.
const MODE: u32 = 0x3202;
/// A line that the beam never reaches.
const NO_INTERRUPT: u32 = 0x3ff;
const X_SCALE: u32 = 0x200;
const Y_SCALE: u32 = 0x400;

/// A standard's progressive timing: colour burst, lines, line length, leap pattern, the picture's
/// columns and lines, and the burst's lines.
type Timing = [u32; 7];

const PAL: Timing = [
    0x0454_1e3a,
    0x271,
    0x0017_0c69,
    0x0c6f_0c6d,
    0x0080_0300,
    0x005f_0239,
    0x0009_026b,
];
const NTSC: Timing = [
    0x03e5_2239,
    0x20d,
    0x0000_0c15,
    0x0c15_0c15,
    0x006c_02ec,
    0x0025_01ff,
    0x000e_0204,
];
const MPAL: Timing = [
    0x0465_1e39,
    0x20d,
    0x0004_0c11,
    0x0c19_0c1a,
    0x006c_02ec,
    0x0025_01ff,
    0x000e_0204,
];

/// Shows `picture` from now on, in the console's own television standard. Nothing else may be
/// driving the video interface, or the two will fight over the screen.
///
/// # Panics
/// If `picture` is not in KSEG0.
pub fn show(picture: &'static Picture) {
    let origin = CachedAddr::of(picture).expect("a picture in KSEG0");
    // SAFETY: the same memory, as bytes.
    cache::write_back(unsafe {
        core::slice::from_raw_parts(origin.as_ptr(), size_of::<Picture>())
    });

    let timing = match TV_TYPE.read() {
        0 => &PAL,
        2 => &MPAL,
        _ => &NTSC,
    };
    let source = [origin.physical().get(), WIDTH as u32, NO_INTERRUPT, 0];
    // SAFETY: these are the thirteen registers after the first, and the device only reads `picture`.
    unsafe {
        for (index, &value) in source
            .iter()
            .chain(timing)
            .chain(&[X_SCALE, Y_SCALE])
            .enumerate()
        {
            CONTROL.nth(1 + index).write(value);
        }
        CONTROL.write(MODE);
    }
}
