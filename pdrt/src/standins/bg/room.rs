//! A room's mesh: its tiles, cut up and textured until loading it costs what a real room does.

use fastrand::Rng;
use glam::Vec3;

use super::layout::Room;
use crate::standins::encode::padded;
use crate::standins::gbi::{DisplayList, MACRO_GROWTH_BYTES, Segment, VERTEX_SLOTS, Vertex};
use crate::standins::geometry::{Bounds, area_normal, centroid, edges, floats};
use crate::standins::stage::Tile;
use crate::standins::textures::{Catalogue, FLOWING_WATER};

/// How many triangles a tile gains by being cut up, on average.
const EXTRA_TRIANGLES_PER_TILE: f32 = 0.5;
const FACES_PER_LEAF: usize = 45;
/// The game's loader has a fixed array of a room's lists.
const MAX_OPAQUE_LEAVES: usize = 8;
const FACES_PER_TEXTURE: usize = 12;
const TEXTURES_PER_ROOM: usize = 10;
const MAX_COLOURS: usize = 64;
/// One room in this many has a puddle, so that every stage has animated textures.
const PUDDLE_ODDS: usize = 16;
const TILES_PER_LIGHT: usize = 24;
const MAX_LIGHTS: usize = 4;

const HEADER_BYTES: usize = 24;
const BLOCK_BYTES: usize = 20;
const PLANE_BYTES: usize = 24;
const LEAF: u32 = 0;
const PARENT: u32 = 1 << 24;

/// The textures of one stage.
pub struct Palette {
    solid: Vec<u16>,
    see_through: Vec<u16>,
}

impl Palette {
    pub fn pick(textures: &Catalogue, rooms: usize, rng: &mut Rng) -> Self {
        Self {
            solid: rng.choose_multiple(textures.plain.iter().copied(), 60 + rooms * 2 / 3),
            see_through: rng.choose_multiple(textures.see_through.iter().copied(), 8),
        }
    }
}

pub struct Mesh {
    pub origin: Vec3,
    /// Relative to the origin, as are the lights and the vertices.
    pub bounds: Bounds,
    pub lights: Vec<Vec3>,
    opaque: Vec<Leaf>,
    translucent: Vec<Leaf>,
}

struct Face {
    corners: Vec<Vec3>,
    colour: u16,
}

/// One display list with its own vertices and colours.
struct Leaf {
    list: Vec<u8>,
    vertices: Vec<u8>,
    colours: Vec<u8>,
    textures: Vec<u16>,
}

impl Mesh {
    pub fn new(room: &Room, palette: &Palette, size_factor: f32, rng: &mut Rng) -> Self {
        let origin = room.bounds.centre().round();
        let bounds = Bounds {
            min: room.bounds.min - origin,
            max: room.bounds.max - origin,
        };

        // Shots stop at what is drawn opaque, so only the tiles that stop them may be.
        let (mut solid, mut sheer, mut water) = (Vec::new(), Vec::new(), Vec::new());
        let mut puddle = rng.usize(..PUDDLE_ODDS) == 0;
        for tile in &room.tiles {
            let faces = cut_up(tile, origin, size_factor, rng);
            if tile.is_floor() && (tile.floortype == "water" || std::mem::take(&mut puddle)) {
                water.extend(faces);
            } else if tile.is_floor() || tile.blocks_shots {
                solid.extend(faces);
            } else {
                sheer.extend(faces);
            }
        }
        if solid.is_empty() {
            // The loader expects an opaque list in every room.
            let corners = [Vec3::ZERO, Vec3::X, Vec3::Z].map(|corner| bounds.min + corner);
            let (corners, colour) = (corners.into(), 0);
            solid.push(Face { corners, colour });
        }

        let walls = rng.choose_multiple(palette.solid.iter().copied(), TEXTURES_PER_ROOM);
        let leaves = (solid.len() / FACES_PER_LEAF).clamp(1, MAX_OPAQUE_LEAVES);
        let mut opaque: Vec<_> = solid
            .chunks(solid.len().div_ceil(leaves))
            .map(|faces| Leaf::new(faces, &walls, false, rng))
            .collect();
        if !water.is_empty() {
            opaque.push(Leaf::new(&water, &[FLOWING_WATER], false, rng));
        }
        let translucent = sheer
            .chunks(sheer.len().div_ceil(2).max(FACES_PER_TEXTURE))
            .map(|faces| Leaf::new(faces, &palette.see_through, true, rng))
            .collect();

        let floors = room.tiles.iter().filter(|tile| tile.is_floor());
        let lights = floors
            .step_by(TILES_PER_LIGHT)
            .take(MAX_LIGHTS)
            .map(|tile| centroid(&tile.vertices) + Vec3::Y * 250.0 - origin)
            .collect();
        Self {
            origin,
            bounds,
            lights,
            opaque,
            translucent,
        }
    }

    fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        self.opaque.iter().chain(&self.translucent)
    }

    /// The texture of each macro.
    pub fn textures(&self) -> impl Iterator<Item = u16> {
        self.leaves().flat_map(|leaf| leaf.textures.iter().copied())
    }

    /// How much more than its own size the room needs once its macros are expanded.
    pub fn growth_bytes(&self) -> usize {
        self.textures().count() * MACRO_GROWTH_BYTES
    }

    /// The room's data, linked at `base`. A pair of translucent leaves goes under a parent block,
    /// which draws them back to front.
    pub fn encode(&self, base: u32, first_light: usize) -> Vec<u8> {
        let address = |offset: usize| base + offset as u32;
        let block = |index: usize| address(HEADER_BYTES + BLOCK_BYTES * index);
        let leaves = self.leaves().count();
        let parents = usize::from(self.translucent.len() == 2);
        let plane_at = HEADER_BYTES + BLOCK_BYTES * (leaves + parents);
        let vertices_at = (plane_at + PLANE_BYTES * parents).next_multiple_of(8);
        let gather = |part: fn(&Leaf) -> &[u8]| {
            padded(self.leaves().map(part).collect::<Vec<_>>().concat(), 8)
        };
        let vertices = gather(|leaf| &leaf.vertices);
        let colours = gather(|leaf| &leaf.colours);
        let colours_at = vertices_at + vertices.len();

        let translucent = match self.translucent.len() {
            0 => 0,
            1 => block(self.opaque.len()),
            _ => block(leaves),
        };
        let first_light = if self.lights.is_empty() {
            -1
        } else {
            first_light as i16
        };
        let mut bytes = be![
            address(vertices_at),
            address(colours_at),
            block(0),
            translucent
        ];
        bytes.extend(be![first_light, self.lights.len() as u16, 0u32]);

        let mut at = [colours_at + colours.len(), vertices_at, colours_at];
        for (index, leaf) in self.leaves().enumerate() {
            let ends_layer = index + 1 == self.opaque.len() || index + 1 == leaves;
            bytes.extend(be![LEAF, if ends_layer { 0 } else { block(index + 1) }]);
            for (at, part) in at
                .iter_mut()
                .zip([&leaf.list, &leaf.vertices, &leaf.colours])
            {
                bytes.extend(be![address(*at)]);
                *at += part.len();
            }
        }
        if parents > 0 {
            bytes.extend(be![
                PARENT,
                0u32,
                block(self.opaque.len()),
                address(plane_at),
                0u32
            ]);
            bytes.extend([floats(self.origin), floats(Vec3::X)].concat());
        }
        [
            padded(bytes, 8),
            vertices,
            colours,
            gather(|leaf| &leaf.list),
        ]
        .concat()
    }
}

/// The tile as faces of at most a batch of vertices, some of them fanned out from their centre.
fn cut_up(tile: &Tile, origin: Vec3, size_factor: f32, rng: &mut Rng) -> Vec<Face> {
    let corners: Vec<_> = tile.vertices.iter().map(|corner| corner - origin).collect();
    let mut pieces: Vec<Vec<Vec3>> = (1..corners.len() - 1)
        .step_by(VERTEX_SLOTS - 2)
        .map(|start| {
            let rim = corners[start..].iter().take(VERTEX_SLOTS - 1);
            [&corners[0]].into_iter().chain(rim).copied().collect()
        })
        .collect();
    // A cut adds two triangles, whatever the number of corners.
    let triangles = (corners.len() - 2) as f32;
    let extra = (triangles + EXTRA_TRIANGLES_PER_TILE) * size_factor - triangles;
    for _ in 0..(extra / 2.0 + rng.f32()) as usize {
        let piece = pieces.remove(0);
        let centre = centroid(&piece).round();
        pieces.extend(edges(&piece).map(|(a, b)| vec![a, b, centre]));
    }
    let colour = tile.floorcolour;
    let face = |corners| Face { corners, colour };
    pieces.into_iter().map(face).collect()
}

impl Leaf {
    fn new(faces: &[Face], choices: &[u16], translucent: bool, rng: &mut Rng) -> Self {
        let mut shades = Vec::new();
        for face in faces {
            if !shades.contains(&face.colour) && shades.len() < MAX_COLOURS {
                shades.push(face.colour);
            }
        }
        let mut list = DisplayList::default();
        list.unlit_and_two_sided();
        list.colours(Segment::RoomColours.at(0), shades.len());

        let (mut vertices, mut textures) = (Vec::new(), Vec::new());
        for (index, group) in faces.chunks(FACES_PER_TEXTURE).enumerate() {
            if index % 3 == 0 {
                list.room_modes(translucent);
            }
            let texture = choices[rng.usize(..choices.len())];
            list.texture(texture);
            textures.push(texture);

            let texels_per_cm = 4.0 + 6.0 * rng.f32();
            let mut batch = Batch::default();
            for face in group {
                let shade = shades.iter().position(|shade| *shade == face.colour);
                let corners = face.vertices(shade.unwrap_or(0) as u8, texels_per_cm);
                if !batch.has_room_for(&corners) {
                    std::mem::take(&mut batch).draw(&mut list, &mut vertices);
                }
                batch.add(&corners);
            }
            batch.draw(&mut list, &mut vertices);
        }

        let alpha = if translucent { 0x30 } else { 0xff };
        let channel = |shade: u16, shift: u16| ((shade >> shift) & 15) as u8 * 12 + 75;
        let rgba = |shade| {
            [
                channel(shade, 8),
                channel(shade, 4),
                channel(shade, 0),
                alpha,
            ]
        };
        Self {
            list: list.finish(),
            vertices,
            colours: padded(shades.into_iter().flat_map(rgba).collect(), 8),
            textures,
        }
    }
}

impl Face {
    /// Projects the texture along the axis that the face most nearly faces.
    fn vertices(&self, colour: u8, texels_per_cm: f32) -> Vec<Vertex> {
        let facing = area_normal(&self.corners).abs().max_position();
        let vertex = |&position: &Vec3| Vertex {
            position,
            colour,
            texel: [1, 2].map(|axis| (position[(facing + axis) % 3] * texels_per_cm) as i32 as i16),
        };
        self.corners.iter().map(vertex).collect()
    }
}

/// The triangles that one load of vertices serves.
#[derive(Default)]
struct Batch {
    vertices: Vec<Vertex>,
    triangles: Vec<[usize; 3]>,
}

impl Batch {
    fn has_room_for(&self, corners: &[Vertex]) -> bool {
        let new = corners.iter().filter(|v| !self.vertices.contains(v));
        self.vertices.len() + new.count() <= VERTEX_SLOTS
    }

    fn add(&mut self, corners: &[Vertex]) {
        let mut slot = |corner: &Vertex| {
            let known = self.vertices.iter().position(|vertex| vertex == corner);
            known.unwrap_or_else(|| {
                self.vertices.push(*corner);
                self.vertices.len() - 1
            })
        };
        let slots: Vec<_> = corners.iter().map(&mut slot).collect();
        let fan = slots[1..].windows(2).map(|rim| [slots[0], rim[0], rim[1]]);
        self.triangles.extend(fan);
    }

    fn draw(self, list: &mut DisplayList, vertices: &mut Vec<u8>) {
        let address = Segment::RoomVertices.at(vertices.len());
        list.batch(address, self.vertices.len(), &self.triangles);
        vertices.extend(self.vertices.iter().flat_map(Vertex::bytes));
        if self.vertices.len() % 2 == 1 {
            // The RSP reads from multiples of eight bytes.
            vertices.extend(self.vertices[0].bytes());
        }
    }
}
