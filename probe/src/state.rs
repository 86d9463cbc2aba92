//! The game's state as a stream of words, and its digest.

/// How a word of state is stored and shown. The C shim has the same numbers.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F32,
}

impl Kind {
    /// The kind with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        use Kind::*;
        [U8, I8, U16, I16, U32, I32, F32]
            .get(number as usize)
            .copied()
    }
}

/// A running hash of a frame's state.
///
/// Each step is one-to-one in both the hash so far and the word, so states that differ in a single
/// word always have different digests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u32);

impl Digest {
    /// Takes in the next word.
    #[inline]
    pub fn add(&mut self, word: u32) {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b1);
        self.0 = mixed ^ (mixed >> 15);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn digest(words: &[u32]) -> u32 {
        let mut digest = Digest::default();
        words.iter().for_each(|&word| digest.add(word));
        digest.0
    }

    #[test]
    fn any_bit_in_any_place_and_any_length_changes_the_digest() {
        let mut seen: HashSet<_> = (0..=40).map(|length| digest(&[0; 40][..length])).collect();
        for place in 0..40 {
            for bit in 0..32 {
                let mut words = [0; 40];
                words[place] = 1 << bit;
                seen.insert(digest(&words));
            }
        }
        assert_eq!(seen.len(), 41 + 40 * 32);
    }
}
