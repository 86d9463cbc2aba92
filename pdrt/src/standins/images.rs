//! Fonts and the pictures shown at boot.

use super::Files;
use super::encode::rng_for;

const FONTS: [&str; 10] = [
    "bankgothic",
    "handelgothiclg",
    "handelgothicmd",
    "handelgothicsm",
    "handelgothicxs",
    "numeric",
    "ocralg",
    "ocramd",
    "tahoma",
    "zurich",
];
const KERNING_BYTES: usize = 13 * 13 * 4;
const GLYPHS: usize = 94;
const GLYPH_RECORD_BYTES: usize = 12;
const BANNER_BYTES: usize = 507 * 48 * 2;

pub fn files() -> Files {
    let mut files: Files = FONTS
        .iter()
        .map(|name| (format!("fonts/{name}.bin"), block_font()))
        .collect();
    for name in ["jpnsingle", "jpnmulti"] {
        files.insert(format!("fonts/{name}.bin"), vec![0; 16]);
    }
    for name in ["copyright.bin", "accessingpak.bin"] {
        files.insert(name.into(), banner());
    }
    files
}

/// GoldenEye's title segment, which the game links and never shows.
pub fn unused_title() -> Vec<u8> {
    vec![0; 0x65d0]
}

/// Every glyph is the same small block.
fn block_font() -> Vec<u8> {
    let pixels_at = (KERNING_BYTES + GLYPHS * GLYPH_RECORD_BYTES).next_multiple_of(8);
    let (baseline, height, width, kerning_class) = (0u8, 7u8, 5u8, 0u32);
    let mut bytes = vec![0; KERNING_BYTES];
    for glyph in (b'!'..).take(GLYPHS) {
        bytes.extend([glyph, baseline, height, width]);
        bytes.extend(be![kerning_class, pixels_at as u32]);
    }
    bytes.resize(pixels_at, 0);
    bytes.extend([0x0f, 0xff, 0xf0, 0, 0, 0, 0, 0].repeat(16));
    bytes
}

/// Dark noise. The game inflates this before it has built its fixed Huffman tables, and few
/// symbols with few repeats make gzip choose dynamic ones.
fn banner() -> Vec<u8> {
    let mut rng = rng_for("banner");
    let row: Vec<u8> = (0..507 * 2).map(|_| rng.u8(..4)).collect();
    row.into_iter().cycle().take(BANNER_BYTES).collect()
}
