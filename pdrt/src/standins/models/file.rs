//! The model file: a header, a table of parts, a tree of nodes, their data, and display lists.

use glam::Vec3;

use crate::standins::encode::padded;
use crate::standins::gbi::{DisplayList, Segment, VERTEX_BYTES, Vertex};
use crate::standins::geometry::{Bounds, floats};
use crate::standins::textures::Shape;

const HEADER_BYTES: usize = 28;
const NODE_BYTES: usize = 24;
const NULL: u32 = 0;
const NO_MATRIX: i16 = -1;
/// The game picks the render mode by what it is drawing.
const CONTEXT_RENDER_MODE: u16 = 3;
/// The columns and rows of vertices on a side of a box. The game's hit test reads one vertex more
/// than a list loads, so a full load of sixteen would take it past the end of its array.
const GRID: [usize; 2] = [4, 3];
const QUAD: [usize; 2] = [2, 2];
const SHADES: usize = 6;

pub struct Model {
    pub skeleton: u32,
    /// The game culls and aims by a sphere of this radius.
    pub radius: f32,
    pub textures: usize,
    pub root: Node,
}

pub struct Node {
    kind: Kind,
    parts: Vec<u16>,
    children: Vec<Node>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// The root of a chr, which animations move through the world.
    ChrRoot {
        matrix: u16,
    },
    /// `channel` is the joint's number in animations.
    Joint {
        matrix: u16,
        channel: u16,
        offset: Vec3,
    },
    /// The root of something that a chr's hand holds.
    Grip,
    HitBox {
        hit_part: u32,
        bounds: Bounds,
    },
    /// Shows or hides its children.
    Toggle,
    HeadSpot,
    /// A box whose vertices the game may dent or stain.
    Box(Bounds),
    /// One quad across the front of the box, to which the game gives a monitor's picture.
    Screen(Bounds),
    /// A box in first person, drawn with any of the gun's matrices.
    GunBox {
        matrix: u16,
        bounds: Bounds,
    },
}

impl Node {
    pub fn new(kind: Kind) -> Self {
        let (parts, children) = (Vec::new(), Vec::new());
        Self {
            kind,
            parts,
            children,
        }
    }

    pub fn joint(matrix: u16, channel: u16, offset: [f32; 3]) -> Self {
        let offset = offset.into();
        Self::new(Kind::Joint {
            matrix,
            channel,
            offset,
        })
    }

    /// A box that can be seen and hit.
    pub fn solid(hit_part: u32, bounds: Bounds) -> Self {
        Self::new(Kind::HitBox { hit_part, bounds }).with([Self::new(Kind::Box(bounds))])
    }

    /// Gives the node a number by which the game finds it.
    pub fn part(mut self, number: u16) -> Self {
        self.parts.push(number);
        self
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Node>) -> Self {
        self.children.extend(children);
        self
    }
}

/// A node with its relatives, as indexes in depth-first order.
struct Placed<'a> {
    node: &'a Node,
    matrix: u16,
    parent: Option<usize>,
    next: Option<usize>,
    previous: Option<usize>,
    child: Option<usize>,
}

fn place<'a>(node: &'a Node, parent: Option<usize>, placed: &mut Vec<Placed<'a>>) -> usize {
    let matrix = match node.kind {
        Kind::ChrRoot { matrix } | Kind::Joint { matrix, .. } | Kind::GunBox { matrix, .. } => {
            matrix
        }
        _ => parent.map_or(0, |parent| placed[parent].matrix),
    };
    let index = placed.len();
    placed.push(Placed {
        node,
        matrix,
        parent,
        next: None,
        previous: None,
        child: None,
    });
    let mut previous: Option<usize> = None;
    for child in &node.children {
        let child = place(child, Some(index), placed);
        placed[child].previous = previous;
        match previous.replace(child) {
            Some(previous) => placed[previous].next = Some(child),
            None => placed[index].child = Some(child),
        }
    }
    index
}

fn address(offset: usize) -> u32 {
    Segment::ModelFile.at(offset)
}

impl Model {
    /// `skins` are the texture numbers, which the meshes take in turn.
    pub fn encode(&self, skins: &[u16]) -> Vec<u8> {
        let mut nodes = Vec::new();
        place(&self.root, None, &mut nodes);
        let mut parts: Vec<(u16, usize)> = (nodes.iter().enumerate())
            .flat_map(|(index, placed)| placed.node.parts.iter().map(move |part| (*part, index)))
            .collect();
        parts.sort_unstable();

        // The game's binary search reads one number past the last part.
        let numbers = parts.iter().map(|(part, _)| *part).chain([0x7fff]);
        let numbers = padded(numbers.flat_map(|number| be![number]).collect(), 4);
        let configs: Vec<u8> = skins.iter().flat_map(|n| texture_config(*n)).collect();
        let configs_at = HEADER_BYTES + 4 * parts.len() + numbers.len();
        let nodes_at = configs_at + configs.len();
        let node =
            |index: Option<usize>| index.map_or(NULL, |i| address(nodes_at + NODE_BYTES * i));

        let matrices = nodes.iter().map(|placed| placed.matrix + 1).max();
        let mut bytes = be![node(Some(0)), self.skeleton, address(HEADER_BYTES)];
        bytes.extend(be![parts.len() as u16, matrices.unwrap_or(1), self.radius]);
        bytes.extend(be![0u16, skins.len() as u16, address(configs_at)]);
        bytes.extend(parts.iter().flat_map(|(_, index)| be![node(Some(*index))]));
        bytes.extend([numbers, configs, vec![0; NODE_BYTES * nodes.len()]].concat());

        let mut lists = Vec::new();
        for (index, placed) in nodes.iter().enumerate() {
            let (type_code, data) = match placed.node.kind {
                Kind::ChrRoot { matrix } => (0x01u16, be![0u16, matrix, 0f32, 0u32]),
                Kind::Joint {
                    matrix,
                    channel,
                    offset,
                } => {
                    let rest = be![channel, matrix, NO_MATRIX, NO_MATRIX, self.radius];
                    (0x02, [floats(offset), rest].concat())
                }
                Kind::Grip => (0x15, [floats(Vec3::ZERO), be![0u32]].concat()),
                Kind::HitBox { hit_part, bounds } => {
                    let Bounds { min, max } = bounds;
                    (
                        0x0a,
                        be![hit_part, min.x, max.x, min.y, max.y, min.z, max.z],
                    )
                }
                Kind::Toggle => (0x12, be![node(placed.child), 0u32]),
                Kind::HeadSpot => (0x17, be![0u32]),
                Kind::Box(_) | Kind::Screen(_) | Kind::GunBox { .. } => {
                    let skin = skins[lists.len() % skins.len()];
                    let (type_code, data, list) = mesh(placed, skin, &mut bytes);
                    lists.push((bytes.len(), list));
                    (type_code, data)
                }
            };
            let mut record = be![type_code, 0u16, address(bytes.len())];
            let relatives = [placed.parent, placed.next, placed.previous, placed.child];
            record.extend(relatives.into_iter().flat_map(|index| be![node(index)]));
            bytes[nodes_at + NODE_BYTES * index..][..NODE_BYTES].copy_from_slice(&record);
            bytes.extend(data);
        }

        // The loader expands the lists in place, so they come last and in the tree's order.
        let mut bytes = padded(bytes, 8);
        for (pointer_at, list) in lists {
            let pointer = be![address(bytes.len())];
            bytes[pointer_at..][..4].copy_from_slice(&pointer);
            bytes.extend(list);
        }
        bytes
    }
}

fn texture_config(number: u16) -> Vec<u8> {
    const COLOUR_INDEXED: u8 = 2;
    let shape = Shape::of(number);
    let (level, depth) = (0u8, shape.bits_per_texel / 8);
    let format = [shape.width, shape.height, level, COLOUR_INDEXED, depth];
    padded([be![u32::from(number)], format.into()].concat(), 4)
}

/// Appends a mesh's vertices and colours to the file. Returns the node's type, its data with the
/// pointer to the list still null, and the list.
fn mesh(placed: &Placed, skin: u16, file: &mut Vec<u8>) -> (u16, Vec<u8>, Vec<u8>) {
    let ([columns, rows], sides): (_, Vec<_>) = match placed.node.kind {
        Kind::Screen(bounds) => (QUAD, vec![side(bounds, 5, QUAD)]),
        Kind::Box(bounds) | Kind::GunBox { bounds, .. } => {
            (GRID, (0..6).map(|n| side(bounds, n, GRID)).collect())
        }
        _ => unreachable!("only meshes have vertices"),
    };
    file.resize(file.len().next_multiple_of(8), 0);
    let vertices_at = file.len();
    file.extend(sides.iter().flatten().flat_map(Vertex::bytes));
    let colours_at = file.len();
    let greys = (0..SHADES as u8).map(|shade| 255 - 25 * shade);
    file.extend(greys.flat_map(|grey| [grey, grey, grey, 255]));

    let count = (sides.len() * columns * rows) as u16;
    let mut data = be![
        NULL,
        NULL,
        NULL,
        address(vertices_at),
        count,
        CONTEXT_RENDER_MODE
    ];
    let (type_code, vertices, colours) = if let Kind::GunBox { .. } = placed.node.kind {
        (0x04, address(vertices_at), address(colours_at))
    } else {
        data.extend(be![0u16, SHADES as u16]);
        (
            0x18,
            Segment::ModelVertices.at(0),
            Segment::ModelColours.at(0),
        )
    };

    let triangles: Vec<_> = (0..columns * (rows - 1))
        .filter(|corner| corner % columns != columns - 1)
        .flat_map(|n| {
            [
                [n, n + 1, n + columns],
                [n + 1, n + columns + 1, n + columns],
            ]
        })
        .collect();
    let mut list = DisplayList::default();
    list.unlit_and_two_sided();
    list.texture(skin);
    list.matrix(placed.matrix.into());
    list.colours(colours, SHADES);
    for index in 0..sides.len() {
        let offset = (index * columns * rows * VERTEX_BYTES) as u32;
        list.batch(vertices + offset, columns * rows, &triangles);
    }
    (type_code, data, list.finish())
}

/// Side `number` of a box (low X, high X, low Y and so on) as a grid of vertices.
fn side(bounds: Bounds, number: usize, [columns, rows]: [usize; 2]) -> Vec<Vertex> {
    let axis = number / 2;
    let vertex = |index: usize| {
        let across = [(index % columns, columns), (index / columns, rows)]
            .map(|(step, of)| step as f32 / (of - 1) as f32);
        let mut share = Vec3::ZERO;
        share[axis] = (number % 2) as f32;
        share[(axis + 1) % 3] = across[0];
        share[(axis + 2) % 3] = across[1];
        Vertex {
            position: bounds.min + bounds.size() * share,
            colour: number as u8,
            texel: across.map(|share| (share * 1024.0) as i16),
        }
    };
    (0..columns * rows).map(vertex).collect()
}
