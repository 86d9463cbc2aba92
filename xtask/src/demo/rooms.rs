//! The sample game's rooms: small generated height fields, in the format of `demo/src/cartridge.rs`.

use miniz_oxide::deflate::compress_to_vec;

/// Room 0 has no file, as in the real game.
const ROOM_COUNT: u32 = 13;
const ENTRY_BYTES: usize = 16;
/// Each file is read by DMA in whole cache lines.
const ALIGNMENT: usize = 16;
const COLUMNS: u32 = 16;
const BG_SEGMENT: usize = 0x0f00_0000;
const HEADER_BYTES: usize = 24;
/// The header and one block, padded to a cache line.
const PREAMBLE_BYTES: usize = 48;
const EMPTY_LIST: [u8; 8] = [0xb8, 0, 0, 0, 0, 0, 0, 0];

/// One room, as `struct roomfile` in `demo/game/include/types.h`.
fn room(number: u32) -> Vec<u8> {
    let vertex_count = COLUMNS * (12 + number * 7 % 13);
    let texture = number % 5;
    let water_count = if number % 3 == 1 { COLUMNS } else { 0 };
    let height = |vertex: u32| (vertex * vertex + number * 31) % 97;

    let header = [vertex_count, texture, water_count, number];
    let vertices =
        (0..vertex_count).flat_map(|at| [at % COLUMNS * 8, height(at), at / COLUMNS * 8, 0]);
    let colours = (0..vertex_count).flat_map(|at| [height(at) * 0x0202, number << 12 | 0xff]);
    header
        .into_iter()
        .chain(vertices)
        .chain(colours)
        .flat_map(|half| (half as u16).to_be_bytes())
        .collect()
}

/// Puts a room between the header and display list that the runtime expects of the real game's.
fn link(room: &[u8], base: usize) -> Vec<u8> {
    let data = base + PREAMBLE_BYTES;
    let header = [data, data, base + HEADER_BYTES, 0, 0, 0];
    let leaf = [0, 0, data + room.len(), data, data, 0];
    let words = header.into_iter().chain(leaf);
    let preamble = words.flat_map(|word| (word as u32).to_be_bytes());
    preamble.chain(room.to_vec()).chain(EMPTY_LIST).collect()
}

/// The directory, followed by the packed files.
pub fn pack() -> Vec<u8> {
    let directory_bytes = (ROOM_COUNT as usize + 1) * ENTRY_BYTES;
    let mut directory = vec![0, ROOM_COUNT as usize, 0, 0];
    let mut files = Vec::new();
    for number in 1..ROOM_COUNT {
        let offset = directory_bytes + files.len();
        let file = link(&room(number), BG_SEGMENT + offset);
        directory.extend([offset, file.len(), 0, 0]);
        files.extend([0x11, 0x73]);
        files.extend(&(file.len() as u32).to_be_bytes()[1..]);
        files.extend(compress_to_vec(&file, 9));
        files.resize(files.len().next_multiple_of(ALIGNMENT), 0);
    }
    directory.extend([directory_bytes + files.len(), 0, 0, 0]);
    directory
        .into_iter()
        .flat_map(|word| (word as u32).to_be_bytes())
        .chain(files)
        .collect()
}
