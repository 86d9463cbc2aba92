//! The message for a console without an Expansion Pak. The game's fonts can't be had that early.

use n64_sys::video::{HEIGHT, Picture, WIDTH};

const LINES: [&[u8]; 5] = [
    b"THIS GAME NEEDS",
    b"THE EXPANSION PAK",
    b"",
    b"SWITCH OFF THE POWER",
    b"TO INSERT IT",
];

const BACKGROUND: u16 = 0x0011;
const INK: u16 = 0xffff;
/// Screen pixels to a dot of the font, each way.
const SCALE: usize = 2;
const GLYPH_COLUMNS: usize = 5;
const CELL_WIDTH: usize = 6 * SCALE;
const CELL_HEIGHT: usize = 11 * SCALE;

/// The letters that the message uses, as rows of dots from the top.
#[rustfmt::skip]
const FONT: [(u8, [u8; 7]); 18] = [
    (b'A', [0b00100, 0b01010, 0b10001, 0b10001, 0b11111, 0b10001, 0b10001]),
    (b'C', [0b01111, 0b10000, 0b10000, 0b10000, 0b10000, 0b10000, 0b01111]),
    (b'D', [0b11110, 0b10001, 0b10001, 0b10001, 0b10001, 0b10001, 0b11110]),
    (b'E', [0b11111, 0b10000, 0b10000, 0b11110, 0b10000, 0b10000, 0b11111]),
    (b'F', [0b11111, 0b10000, 0b10000, 0b11110, 0b10000, 0b10000, 0b10000]),
    (b'G', [0b01111, 0b10000, 0b10000, 0b10011, 0b10001, 0b10001, 0b01111]),
    (b'H', [0b10001, 0b10001, 0b10001, 0b11111, 0b10001, 0b10001, 0b10001]),
    (b'I', [0b01110, 0b00100, 0b00100, 0b00100, 0b00100, 0b00100, 0b01110]),
    (b'K', [0b10001, 0b10010, 0b10100, 0b11000, 0b10100, 0b10010, 0b10001]),
    (b'M', [0b10001, 0b11011, 0b10101, 0b10001, 0b10001, 0b10001, 0b10001]),
    (b'N', [0b10001, 0b11001, 0b11001, 0b10101, 0b10011, 0b10011, 0b10001]),
    (b'O', [0b01110, 0b10001, 0b10001, 0b10001, 0b10001, 0b10001, 0b01110]),
    (b'P', [0b11110, 0b10001, 0b10001, 0b11110, 0b10000, 0b10000, 0b10000]),
    (b'R', [0b11110, 0b10001, 0b10001, 0b11110, 0b10010, 0b10001, 0b10001]),
    (b'S', [0b01111, 0b10000, 0b10000, 0b01110, 0b00001, 0b00001, 0b11110]),
    (b'T', [0b11111, 0b00100, 0b00100, 0b00100, 0b00100, 0b00100, 0b00100]),
    (b'W', [0b10001, 0b10001, 0b10001, 0b10001, 0b10101, 0b11011, 0b10001]),
    (b'X', [0b10001, 0b10001, 0b01010, 0b00100, 0b01010, 0b10001, 0b10001]),
];

/// Fills `picture` with the message, centred.
pub fn draw(picture: &mut Picture) {
    picture.0.as_flattened_mut().fill(BACKGROUND);
    let top = (HEIGHT - LINES.len() * CELL_HEIGHT) / 2;
    for (row, line) in LINES.iter().enumerate() {
        let left = (WIDTH - line.len() * CELL_WIDTH) / 2;
        for (column, letter) in line.iter().enumerate() {
            if let Some((_, glyph)) = FONT.iter().find(|(name, _)| name == letter) {
                draw_glyph(
                    picture,
                    glyph,
                    left + column * CELL_WIDTH,
                    top + row * CELL_HEIGHT,
                );
            }
        }
    }
}

fn draw_glyph(picture: &mut Picture, glyph: &[u8; 7], left: usize, top: usize) {
    for y in 0..glyph.len() * SCALE {
        for x in 0..GLYPH_COLUMNS * SCALE {
            if glyph[y / SCALE] >> (GLYPH_COLUMNS - 1 - x / SCALE) & 1 != 0 {
                picture.0[top + y][left + x] = INK;
            }
        }
    }
}
