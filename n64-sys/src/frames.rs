//! A bounded queue of log frames that keeps each one whole or not at all.

use heapless::Deque;

/// Ends each frame. The encoding keeps it out of a frame's other bytes.
pub const DELIMITER: u8 = 0;

/// Whole frames, oldest first, in `BYTES` of memory.
pub struct Frames<const BYTES: usize>(Deque<u8, BYTES>);

impl<const BYTES: usize> Frames<BYTES> {
    pub const fn new() -> Self {
        Self(Deque::new())
    }

    /// Adds a frame and its delimiter, or returns `false` and changes nothing.
    pub fn push(&mut self, frame: &[u8]) -> bool {
        let fits = frame.len() <= BYTES - self.0.len();
        if fits {
            self.0.extend(frame);
        }
        fits
    }

    /// Takes the oldest byte.
    pub fn pop(&mut self) -> Option<u8> {
        self.0.pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_that_does_not_fit_leaves_no_trace() {
        let mut frames = Frames::<6>::new();
        assert!(frames.push(&[1, 2, DELIMITER]));
        assert!(!frames.push(&[3, 4, 5, DELIMITER]));
        assert!(frames.push(&[6, 7, DELIMITER]));
        assert!(core::iter::from_fn(|| frames.pop()).eq([1, 2, DELIMITER, 6, 7, DELIMITER]));
        assert!(frames.push(&[3, 4, 5, DELIMITER]));
    }
}
