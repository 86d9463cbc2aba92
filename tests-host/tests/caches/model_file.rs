//! The check of a model's file: it passes good files, and whatever it passes is safe to relocate.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use room_loader::Bytes;
use room_loader::weapons::model_file::is_sound;

const BASE: u32 = 0x0500_0000;
const SPACE: Bytes = Bytes(100_000);

// In words: a header, a part, two textures, then each node with its data, then a display list.
const NODES: usize = 7 + 2 + 6;
const STRIDE: usize = 6 + 6;
const JOINT: u32 = 0x02;
const MESH: u32 = 0x04;
const TOGGLE: u32 = 0x12;

fn pointer(word: usize) -> u32 {
    BASE + 4 * word as u32
}

/// Each node after the first is a child of an earlier one.
fn model(nodes: &[(u32, Index)]) -> Vec<u32> {
    let at = |node: usize| NODES + node * STRIDE;
    let list = at(nodes.len());
    let mut file = vec![0; list + 4];
    file[..8].copy_from_slice(&[
        pointer(at(0)),
        2,
        pointer(7),
        1 << 16,
        0,
        2,
        pointer(9),
        pointer(at(0)),
    ]);
    file[list..].copy_from_slice(&[0xc000_0000, 1, 0xb800_0000, 0]);
    for (number, &(kind, parent)) in nodes.iter().enumerate() {
        let node = at(number);
        file[node] = kind << 16;
        file[node + 1] = pointer(node + 6);
        if kind == MESH {
            file[node + 6] = pointer(list);
        }
        if number > 0 {
            let parent = at(parent.index(number));
            file[node + 2] = pointer(parent);
            file[node + 3] = std::mem::replace(&mut file[parent + 5], pointer(node));
            if file[parent] == TOGGLE << 16 {
                file[parent + 6] = pointer(node);
            }
        }
    }
    file
}

fn models() -> impl Strategy<Value = Vec<u32>> {
    let kind = proptest::sample::select(&[JOINT, MESH, TOGGLE][..]);
    vec((kind, any::<Index>()), 1..12).prop_map(|nodes| model(&nodes))
}

fn bytes(file: &[u32]) -> Vec<u8> {
    file.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// Relocates the nodes in place, trusting every link. Panics on leaving the file.
fn relocate(file: &mut [u32], node: u32, parent: u32) {
    let mut next = node;
    while next != 0 {
        let node = next as usize / 4;
        for link in &mut file[node + 1..node + 6] {
            *link = if *link == 0 {
                0
            } else {
                link.wrapping_sub(BASE)
            };
        }
        assert_eq!(file[node + 2], parent);
        let data = file[node + 1] as usize / 4;
        match file[node] >> 16 & 0xff {
            MESH => file[data + 2] = u32::MAX,
            TOGGLE => file[data + 1] = u32::MAX,
            _ => {}
        }
        relocate(file, file[node + 5], next);
        next = file[node + 3];
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_good_model_is_sound_if_it_has_room(file in models()) {
        let file = bytes(&file);
        prop_assert!(is_sound(&file, SPACE));
        prop_assert!(!is_sound(&file, Bytes(file.len() as u32 - 1)));
    }

    #[test]
    fn a_model_cut_off_in_its_nodes_is_not(file in models(), cut: Index) {
        let last_node_end = (file.len() - 4 - 6) * 4;
        prop_assert!(!is_sound(&bytes(&file)[..cut.index(last_node_end)], SPACE));
    }

    #[test]
    fn a_damaged_model_that_passes_can_be_relocated(
        original in models(),
        damage in vec((any::<Index>(), any::<Index>(), any::<Option<u32>>()), 40),
    ) {
        for hits in damage.chunks(2) {
            let mut file = original.clone();
            for (at, target, noise) in hits {
                *at.get_mut(&mut file) = noise.unwrap_or(pointer(target.index(original.len() + 4)));
            }
            if is_sound(&bytes(&file), SPACE) {
                let root = file[0] - BASE;
                relocate(&mut file, root, 0);
            }
        }
    }
}
