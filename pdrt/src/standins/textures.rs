//! Paletted noise in the sizes that the game's textures mostly have.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::Files;
use super::checkout::Checkout;
use super::encode::{rng_for, rzip};

/// The texture that the game scrolls as a river.
pub const FLOWING_WATER: u16 = 0x0dae;
/// The game animates these by number, so they are kept off walls.
const ANIMATED: [u16; 9] = [
    0x01c7, 0x029b, 0x06cb, 0x06e2, 0x090f, 0x0a42, 0x0a69, 0x0a6a, 0x0dae,
];
/// Texture macros have twelve bits for the number.
const MACRO_RANGE: u16 = 0x1000;

const DEFLATED: u8 = 0x40;
/// The game makes the smaller levels itself as it loads.
const MIP_LEVELS: u8 = 5;
const FORMAT_CI8: u8 = 9;
const FORMAT_CI4: u8 = 10;

#[derive(Deserialize)]
struct Row {
    file: String,
    surfacetype: u8,
}

pub struct Catalogue {
    rows: Vec<Row>,
    /// Textures fit for any solid surface.
    pub plain: Vec<u16>,
    /// Textures that shots pass through where they are translucent.
    pub see_through: Vec<u16>,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub width: u8,
    pub height: u8,
    pub bits_per_texel: u8,
}

impl Shape {
    pub fn of(number: u16) -> Self {
        let (width, height, bits_per_texel) = match number % 8 {
            0 => (16, 16, 4),
            1 | 2 => (64, 32, 4),
            3 => (32, 32, 8),
            _ => (32, 32, 4),
        };
        Self {
            width,
            height,
            bits_per_texel,
        }
    }
}

impl Catalogue {
    pub fn read(checkout: &Checkout) -> Result<Self> {
        let rows: Vec<Row> = checkout.asset_json("textures.json")?;
        let usable = || {
            (1..MACRO_RANGE)
                .zip(rows.iter().skip(1))
                .filter(|(number, _)| !ANIMATED.contains(number))
        };
        let plain = usable().map(|(number, _)| number).collect();
        let see_through: Vec<_> = usable()
            .filter_map(|(number, row)| (row.surfacetype == 0).then_some(number))
            .collect();
        ensure!(
            !see_through.is_empty(),
            "{} has no texture of the default surface type",
            checkout.asset_path("textures.json").display()
        );
        Ok(Self {
            rows,
            plain,
            see_through,
        })
    }

    pub fn files(&self) -> Files {
        (0..)
            .zip(&self.rows)
            .map(|(number, row)| (format!("textures/{}", row.file), texture(number)))
            .collect()
    }
}

fn texture(number: u16) -> Vec<u8> {
    let mut rng = rng_for(&format!("texture {number}"));
    let shape = Shape::of(number);
    let (format, colours) = match shape.bits_per_texel {
        4 => (FORMAT_CI4, 16u8),
        _ => (FORMAT_CI8, 32),
    };

    let mut bytes = vec![DEFLATED | MIP_LEVELS, format, colours - 1];
    let tint = [(); 3].map(|()| rng.u16(14..24));
    for shade in 0..u16::from(colours) {
        let [red, green, blue] = tint.map(|channel| channel + shade * 8 / u16::from(colours));
        bytes.extend(be![(red << 11) | (green << 6) | (blue << 1) | 1]);
    }
    bytes.extend([shape.width, shape.height]);

    // A random walk through the shades deflates about as badly as a photograph does.
    let mut shade = colours / 2;
    let texels: Vec<u8> = (0..usize::from(shape.width) * usize::from(shape.height))
        .map(|_| {
            shade = shade.saturating_add_signed(rng.i8(-2..=2)).min(colours - 1);
            shade
        })
        .collect();
    let packed: Vec<u8> = match format {
        FORMAT_CI4 => texels.chunks(2).map(|two| (two[0] << 4) | two[1]).collect(),
        _ => texels,
    };
    bytes.extend(rzip(&packed));
    bytes
}
