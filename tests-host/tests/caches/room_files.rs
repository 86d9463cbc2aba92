//! Rooms in the game's format, and what the checker makes of them when they are damaged.

use proptest::collection::vec;
use proptest::prelude::*;
use room_loader::Bytes;
use room_loader::rooms::file::inspect;

pub const BASE: u32 = 0x0f00_4000;
const FIRST_BLOCK: u32 = 24;
const VERTICES: u32 = 48;
const VERTEX_BATCH: [u32; 2] = [0x04f0_00c0, 0x0e00_0000];
const TEXTURE_MACRO: [u32; 2] = [0xc000_0002, 7];
const END: [u32; 2] = [0xb800_0000, 0];

fn bytes(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    words.into_iter().flat_map(u32::to_be_bytes).collect()
}

/// A room of `len` bytes with one leaf. Noise stands for its vertices.
pub fn room(len: u32, textures: usize, batches: usize, seed: u32) -> Vec<u8> {
    let commands = [vec![TEXTURE_MACRO; textures], vec![VERTEX_BATCH; batches]].concat();
    let list = len - 8 * (commands.len() as u32 + 1);
    let [vertices, colours] = [BASE + VERTICES, BASE + list];
    let header = [vertices, colours, BASE + FIRST_BLOCK, 0, 0, 0];
    let leaf = [0, 0, BASE + list, vertices, colours, 0];
    let noise =
        (VERTICES / 4..list / 4).map(|at| (at + seed).pow(2).wrapping_mul(0x9e37_79b1) >> 12);
    let list = commands.into_iter().chain([END]).flatten();
    bytes(header.into_iter().chain(leaf).chain(noise).chain(list))
}

/// As it is on the cartridge.
pub fn pack(room: &[u8]) -> Vec<u8> {
    let size = (room.len() as u32).to_be_bytes();
    let stream = miniz_oxide::deflate::compress_to_vec(room, 1);
    [&[0x11, 0x73], &size[1..], &stream].concat()
}

fn patched(at: u32, word: u32) -> Vec<u8> {
    let mut room = room(400, 1, 1, 0);
    room[at as usize..][..4].copy_from_slice(&word.to_be_bytes());
    room
}

#[test]
fn a_sound_room_needs_more_for_each_texture() {
    let loader = |textures| inspect(&room(400, textures, 1, 0), BASE).unwrap().loader;
    assert_eq!(loader(0), Bytes(448));
    assert_eq!(loader(2), Bytes(448 + 2 * 384));
}

#[test]
fn what_would_lead_the_loader_astray_is_refused() {
    let cases = [
        ("vertices past the end", patched(0, BASE + 401)),
        ("no vertices", patched(0, 0)),
        ("colours before the vertices", patched(4, BASE + 44)),
        ("no display list", patched(8, 0)),
        ("a block between two", patched(8, BASE + FIRST_BLOCK + 4)),
        (
            "a block among the vertices",
            patched(12, BASE + FIRST_BLOCK + 40),
        ),
        ("an unknown kind of block", patched(FIRST_BLOCK, 7 << 24)),
        ("a loop", patched(FIRST_BLOCK + 4, BASE + FIRST_BLOCK)),
        ("a misaligned list", patched(FIRST_BLOCK + 8, BASE + 380)),
        ("a batch past the last slot", patched(384, 0x04f1_00c0)),
        ("a batch outside the room", patched(388, 0x0e00_0200)),
        ("a list with no end", patched(392, 0)),
        ("nothing", Vec::new()),
    ];
    assert!(inspect(&patched(100, 1), BASE).is_some());
    for (what, room) in cases {
        assert_eq!(inspect(&room, BASE), None, "{what}");
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 4096, ..crate::seeded() })]

    /// A panic is a crash on the console.
    #[test]
    fn any_damage_is_refused_or_leaves_a_list_inside_the_room(
        damage in vec((prop_oneof![0..12usize, 90..100usize], prop_oneof![
            any::<u32>(),
            BASE - 8..BASE + 420,
            (0..4u32).prop_map(|block| BASE + FIRST_BLOCK + 20 * block),
            Just(1 << 24),
            Just(0),
        ]), 0..4),
        len in prop_oneof![5 => Just(400), 1 => 0..400usize],
    ) {
        let mut room = room(400, 2, 2, 0);
        for (index, word) in damage {
            room[4 * index..][..4].copy_from_slice(&word.to_be_bytes());
        }
        room.truncate(len);
        if let Some(needs) = inspect(&room, BASE) {
            prop_assert!(Bytes(len as u32) < needs.loader && needs.loader < needs.ample);
            prop_assert!(room.chunks(8).any(|command| command[0] == 0xb8));
            for pointer in room[..16].as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)) {
                prop_assert!(pointer == 0 || (BASE..=BASE + len as u32).contains(&pointer));
            }
        }
    }
}
