//! Byte-level pieces that all of the game's formats share.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;

/// The numbers' big-endian bytes, one after another.
macro_rules! be {
    ($($value:expr),+ $(,)?) => {
        [$(&$value.to_be_bytes()[..]),+].concat()
    };
}

pub fn padded(mut bytes: Vec<u8>, alignment: usize) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
    bytes
}

/// The game's compressed stream: `11 73`, a 24-bit length, raw deflate.
pub fn rzip(bytes: &[u8]) -> Vec<u8> {
    assert!(bytes.len() < 1 << 24, "the length field has 24 bits");
    let header = [&[0x11, 0x73], &be![bytes.len() as u32][1..]].concat();
    let mut encoder = DeflateEncoder::new(header, Compression::default());
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .expect("a Vec takes any write")
}

/// A generator that gives the same numbers for the same name, whatever was generated before.
pub fn rng_for(name: &str) -> fastrand::Rng {
    let mut crc = flate2::Crc::new();
    crc.update(name.as_bytes());
    fastrand::Rng::with_seed(crc.sum().into())
}

/// Reading back, as the game would.
#[cfg(test)]
pub mod decode {
    use std::io::Read;

    pub fn word(bytes: &[u8], at: usize) -> usize {
        u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
    }

    pub fn half(bytes: &[u8], at: usize) -> usize {
        u16::from_be_bytes(bytes[at..at + 2].try_into().unwrap()).into()
    }

    pub fn inflate(stream: &[u8]) -> Vec<u8> {
        assert_eq!(stream[..2], [0x11, 0x73]);
        let mut bytes = Vec::new();
        flate2::read::DeflateDecoder::new(&stream[5..])
            .read_to_end(&mut bytes)
            .unwrap();
        assert_eq!(bytes.len(), word(stream, 1) & 0xff_ffff);
        bytes
    }
}
