//! Inflates the game's compressed files a slice at a time, while they arrive.

use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::{
    TINFL_FLAG_HAS_MORE_INPUT, TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF,
};
use miniz_oxide::inflate::core::{DecompressorOxide, decompress_with_limit};

use crate::Bytes;

/// Two bytes of magic and three of size, before a raw deflate stream.
const HEADER: usize = 5;

/// The size that a file's header gives, if it has one.
pub fn inflated_size(file: &[u8]) -> Option<Bytes> {
    match *file {
        [0x11, 0x73, high, middle, low, ..] => {
            Some(Bytes(u32::from_be_bytes([0, high, middle, low])))
        }
        _ => None,
    }
}

/// Why a slice ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Progress {
    /// It has made as much as it was allowed.
    Paused,
    /// It has used all the input. If that was the whole file, the file is truncated.
    Starved,
    /// The file has ended, and was this long.
    Done(Bytes),
    /// The file is not a valid stream of the size in its header, or that size doesn't fit.
    Corrupt,
}

/// One file's progress. About 10 KB.
#[derive(Default)]
pub struct Inflater {
    state: DecompressorOxide,
    read: usize,
    written: usize,
}

impl Inflater {
    /// Readies it for another file.
    pub fn reset(&mut self) {
        self.state.init();
        (self.read, self.written) = (0, 0);
    }

    /// Makes at most `most` more bytes. `file` is all that has arrived, from the header on, and
    /// `output` is the same each time. Nothing is written past the size in the header.
    pub fn step(&mut self, file: &[u8], output: &mut [u8], most: Bytes) -> Progress {
        let Some(input) = file.get(HEADER + self.read..) else {
            return Progress::Starved;
        };
        let size = inflated_size(file).map(|size| size.0 as usize);
        let Some(output) = size.and_then(|size| output.get_mut(..size)) else {
            return Progress::Corrupt;
        };
        let flags = TINFL_FLAG_HAS_MORE_INPUT | TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
        let most = most.0 as usize;
        let (status, read, written) =
            decompress_with_limit(&mut self.state, input, output, self.written, most, flags);
        self.read += read;
        self.written += written;
        let full = self.written == output.len();
        match status {
            TINFLStatus::Done if full => Progress::Done(Bytes(self.written as u32)),
            TINFLStatus::NeedsMoreInput => Progress::Starved,
            // With the output full, this status hides a want of input for the end-of-block code.
            TINFLStatus::HasMoreOutput if full && read == input.len() => Progress::Starved,
            TINFLStatus::HasMoreOutput if written == most => Progress::Paused,
            _ => Progress::Corrupt,
        }
    }
}
