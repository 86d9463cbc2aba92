//! The sliced inflater, on good files and bad.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use room_loader::Bytes;
use room_loader::inflate::{Inflater, Progress};

const UNTOUCHED: u8 = 0xa5;

fn file(data: &[u8], level: u8, claimed: usize) -> Vec<u8> {
    let [_, high, middle, low] = (claimed as u32).to_be_bytes();
    [
        vec![0x11, 0x73, high, middle, low],
        compress_to_vec(data, level),
    ]
    .concat()
}

/// The last status, when the file arrives in pieces of `piece` bytes.
fn inflate(file: &[u8], output: &mut [u8], piece: usize, slice: u32) -> Progress {
    let mut inflater = Inflater::default();
    let mut arrived = 0;
    loop {
        match inflater.step(&file[..arrived], output, Bytes(slice)) {
            Progress::Paused => {}
            Progress::Starved if arrived < file.len() => arrived = file.len().min(arrived + piece),
            end => return end,
        }
    }
}

/// Runs and noise, of which some bytes are so rare that their codes are too long for a table.
fn data() -> impl Strategy<Value = Vec<u8>> {
    let byte = (any::<u8>(), 0..8).prop_map(|(byte, rarity)| byte >> rarity);
    let run = (byte, prop_oneof![50 => Just(1), 1 => 1usize..400]);
    (vec(run, 0..1200), any::<Index>()).prop_map(|(runs, again)| {
        let mut data: Vec<u8> = runs
            .iter()
            .flat_map(|&(byte, len)| vec![byte; len])
            .collect();
        data.extend_from_within(..again.index(data.len() + 1) / 4);
        data
    })
}

#[test]
fn a_file_of_many_blocks_inflates() {
    let mut seed = 1u32;
    let mut next = |_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8).trailing_zeros() as u8
    };
    let data: Vec<u8> = (0..400_000).map(&mut next).collect();
    let file = file(&data, 1, data.len());
    let mut output = vec![0; data.len()];
    assert_eq!(
        inflate(&file, &mut output, 2048, 1000),
        Progress::Done(Bytes(400_000))
    );
    assert!(output == data);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_pieces_and_slices_give_the_data(
        data in data(), level in 0u8..7, piece in 1usize..200, slice in 1u32..400,
    ) {
        let mut output = vec![UNTOUCHED; data.len() + 8];
        let end = inflate(&file(&data, level, data.len()), &mut output, piece, slice);
        prop_assert_eq!(end, Progress::Done(Bytes(data.len() as u32)));
        prop_assert_eq!(output, [data, vec![UNTOUCHED; 8]].concat());
    }

    #[test]
    fn noise_ends_within_its_size(noise in vec(vec(any::<u8>(), 0..200), 8), kind in 0u8..6) {
        for noise in noise {
            let file = [vec![0x11, 0x73, 0, 1, 0, 0xe8 | kind], noise].concat();
            let mut output = [UNTOUCHED; 300];
            let _ = inflate(&file, &mut output, 64, 100);
            prop_assert_eq!(&output[256..], [UNTOUCHED; 44]);
        }
    }

    #[test]
    fn a_header_that_lies_is_never_done(
        data in vec(0u8..6, 0..600), claimed in 0usize..700, slice in 1u32..400,
    ) {
        prop_assume!(claimed != data.len());
        let mut output = [UNTOUCHED; 650];
        let end = inflate(&file(&data, 1, claimed), &mut output, 64, slice);
        prop_assert!(matches!(end, Progress::Corrupt | Progress::Starved));
        prop_assert!(output.iter().skip(claimed).all(|&byte| byte == UNTOUCHED));
    }

    #[test]
    fn a_damaged_file_ends_within_its_size(
        data in vec(0u8..6, 1..600), at: Index, flip in 1u8.., cut: Index,
    ) {
        let mut file = file(&data, 1, data.len());
        let mut output = vec![UNTOUCHED; data.len() + 8];
        let end = inflate(&file[..cut.index(file.len())], &mut output, 64, 100);
        prop_assert_eq!(end, Progress::Starved);
        *at.get_mut(&mut file[5..]) ^= flip;
        let end = inflate(&file, &mut output, 64, 100);
        if let Ok(expected) = decompress_to_vec(&file[5..])
            && matches!(end, Progress::Done(_))
        {
            prop_assert_eq!(&output[..data.len()], expected);
        }
        prop_assert_eq!(&output[data.len()..], [UNTOUCHED; 8]);
    }
}
