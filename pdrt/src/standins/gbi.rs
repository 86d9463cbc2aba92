//! Display lists in the dialect of the game's microcode.

use glam::Vec3;

use super::geometry::shorts;

/// How many vertices the microcode holds at once.
pub const VERTEX_SLOTS: usize = 16;
pub const VERTEX_BYTES: usize = 12;
/// How much a texture macro of ours may grow when the game expands it.
pub const MACRO_GROWTH_BYTES: usize = 200;

/// The segments that the game points at things before it runs a list.
#[derive(Clone, Copy)]
pub enum Segment {
    ModelMatrices = 3,
    ModelVertices = 4,
    ModelFile = 5,
    ModelColours = 6,
    RoomColours = 13,
    RoomVertices = 14,
    BgFile = 15,
}

impl Segment {
    pub fn at(self, offset: usize) -> u32 {
        ((self as u32) << 24) + offset as u32
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    /// An index into the colours last loaded.
    pub colour: u8,
    pub texel: [i16; 2],
}

impl Vertex {
    pub fn bytes(&self) -> Vec<u8> {
        let [s, t] = self.texel;
        [shorts(self.position), be![0u8, self.colour * 4, s, t]].concat()
    }
}

#[derive(Default)]
pub struct DisplayList {
    bytes: Vec<u8>,
}

impl DisplayList {
    fn push(&mut self, high: u32, low: u32) {
        self.bytes.extend(be![high, low]);
    }

    /// Two cycles of mip-mapped texture times shade. Models get theirs from the game.
    pub fn room_modes(&mut self, translucent: bool) {
        let render_mode = if translucent {
            0x0c18_49d8
        } else {
            0x0c18_2078
        };
        self.push(0xe700_0000, 0);
        self.push(0xba00_1402, 0x0010_0000);
        self.push(0xb900_031d, render_mode);
        self.push(0xfc26_a004, 0x1f10_93ff);
        self.push(0xba00_1001, 0x0001_0000);
        self.push(0xba00_1102, 0);
    }

    /// Our meshes have no normals, and tiles face either way.
    pub fn unlit_and_two_sided(&mut self) {
        self.push(0xb600_0000, 0x0002_3000);
    }

    /// The macro that the game's loader expands into the loading of a texture.
    pub fn texture(&mut self, number: u16) {
        self.push(0xbb00_2801, 0xffff_ffff);
        self.push(0xc008_0002, number.into());
    }

    pub fn matrix(&mut self, index: usize) {
        self.push(0x0102_0040, Segment::ModelMatrices.at(64 * index));
    }

    pub fn colours(&mut self, address: u32, count: usize) {
        let count = count as u32;
        self.push(0x0700_0000 | ((count - 1) << 18) | (4 * count), address);
    }

    /// Loads `count` vertices and draws triangles between them.
    pub fn batch(&mut self, address: u32, count: usize, triangles: &[[usize; 3]]) {
        assert!((1..=VERTEX_SLOTS).contains(&count));
        let sizes = ((count - 1) << 20) | (VERTEX_BYTES * count);
        self.push(0x0400_0000 | sizes as u32, address);
        for four in triangles.chunks(4) {
            let (mut high, mut low) = (0xb100_0000, 0);
            for (slot, [a, b, c]) in four.iter().enumerate() {
                high |= (*c as u32) << (4 * slot);
                low |= ((a | (b << 4)) as u32) << (8 * slot);
            }
            self.push(high, low);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.push(0xb800_0000, 0);
        self.bytes
    }
}
