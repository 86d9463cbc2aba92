//! What the game's loader and renderer take for granted in a model.

use std::collections::BTreeSet;

use super::*;
use crate::standins::encode::decode::{half, word};
use crate::standins::fixture;

struct Loaded {
    bytes: Vec<u8>,
}

impl Loaded {
    fn new(model: &file::Model) -> Self {
        let bytes = model.encode(&vec![1; model.textures]);
        Self { bytes }
    }

    fn pointer(&self, at: usize) -> usize {
        word(&self.bytes, at) & 0xff_ffff
    }

    /// The offsets of `node`, its later siblings and all their descendants, depth first.
    fn nodes_from(&self, node: usize, parent: usize) -> Vec<usize> {
        if node == 0 {
            return Vec::new();
        }
        assert_eq!(self.pointer(node + 8), parent);
        let children = self.nodes_from(self.pointer(node + 20), node);
        [
            vec![node],
            children,
            self.nodes_from(self.pointer(node + 12), parent),
        ]
        .concat()
    }

    /// Each node's type and the offset of its data.
    fn nodes(&self) -> Vec<(usize, usize)> {
        let nodes = self.nodes_from(self.pointer(0), 0).into_iter();
        nodes
            .map(|node| (half(&self.bytes, node), self.pointer(node + 4)))
            .collect()
    }

    fn lists(&self) -> Vec<usize> {
        let meshes = self
            .nodes()
            .into_iter()
            .filter(|(kind, _)| matches!(kind, 0x04 | 0x18));
        meshes.map(|(_, data)| self.pointer(data)).collect()
    }

    fn part_numbers(&self) -> Vec<usize> {
        let count = half(&self.bytes, 12);
        let numbers = self.pointer(8) + 4 * count;
        (0..count)
            .map(|index| half(&self.bytes, numbers + 2 * index))
            .collect()
    }
}

/// One of each kind.
fn models() -> Vec<Loaded> {
    let tree = fixture::checkout();
    let uses = props::Uses::read(&Checkout::open(tree.path()).unwrap()).unwrap();
    let chrs = ["farmer", "headfarmer", "skedar", "eyespy", "chicrob"].map(chrs::model);
    let guns = ["rake", "rakelod", "hand_farmer", "cartridge"].map(guns::model);
    let props = ["pail", "owl", "chrrake", "chrautogun", "logo"].map(|name| uses.model(name));
    chrs.iter()
        .chain(&guns)
        .chain(&props)
        .map(Loaded::new)
        .collect()
}

/// A matrix that no joint sets holds garbage, and the FPU traps on it.
#[test]
fn every_matrix_is_set_by_a_joint() {
    for model in models() {
        let set: BTreeSet<_> = (model.nodes().into_iter())
            .filter_map(|(kind, data)| match kind {
                0x01 => Some(half(&model.bytes, data + 2)),
                0x02 => Some(half(&model.bytes, data + 14)),
                0x15 => Some(half(&model.bytes, data + 12)),
                _ => None,
            })
            .collect();
        let matrices = half(&model.bytes, 14);
        let is_head = set.is_empty() && matrices == 1;
        assert!(is_head || set == (0..matrices).collect());
    }
}

#[test]
fn parts_are_sorted_for_a_binary_search() {
    for model in models() {
        assert!(model.part_numbers().is_sorted_by(|a, b| a < b));
    }
}

#[test]
fn lists_fill_the_end_of_the_file_in_the_order_of_the_tree() {
    for model in models() {
        let lists = model.lists();
        assert!(model.nodes().iter().all(|(_, data)| *data < lists[0]));
        let mut next = lists[0];
        for list in lists {
            assert_eq!((list, list % 8), (next, 0));
            next += 8 + 8 * model.bytes[list..]
                .chunks(8)
                .position(|c| c[0] == 0xb8)
                .unwrap();
        }
        assert_eq!(next, model.bytes.len());
    }
}

#[test]
fn no_list_loads_enough_vertices_to_overrun_the_hit_test() {
    for model in models() {
        let commands = model.bytes[model.lists()[0]..].chunks(8);
        assert!(
            commands
                .filter(|c| c[0] == 0x04)
                .all(|load| load[1] >> 4 < 15)
        );
    }
}

#[test]
fn a_guns_texture_macros_fit_the_room_that_the_game_leaves_them() {
    let macros = Loaded::new(&guns::model("rake")).lists().len();
    assert!(macros * crate::standins::gbi::MACRO_GROWTH_BYTES <= 0xe00);
}
