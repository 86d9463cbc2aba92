//! A model of the PI manager: it refuses requests, answers late, and fills memory out of order.

use room_loader::{Bytes, Span};

use crate::heap::range;

/// What becomes of one request.
#[derive(Clone, Copy, Debug)]
pub enum Fate {
    /// The queue is full.
    Refused,
    /// Other requests keep it waiting for this many looks.
    Late(u8),
}

#[derive(Default)]
pub struct ModelCartridge {
    pub rom: Vec<u8>,
    /// Used in rotation. With none, every request is served at once.
    pub fates: Vec<Fate>,
    pub requests: usize,
    /// The transfer under way: its source, its target, and the looks that it still takes.
    transfer: Option<(usize, Span, u8)>,
}

impl ModelCartridge {
    pub fn target(&self) -> Span {
        self.transfer.map_or(Span::default(), |(_, into, _)| into)
    }

    pub fn start(&mut self, rom: u32, into: Span, memory: &mut [u8]) -> bool {
        assert!(
            self.transfer.is_none(),
            "a second slot of the queue was taken"
        );
        assert!(into.len <= Bytes(4096), "audio would wait too long");
        assert_eq!((into.start.0 % 16, into.len.0 % 16, rom % 2), (0, 0, 0));
        let fate = self.fates.get(self.requests % self.fates.len().max(1));
        self.requests += 1;
        let Fate::Late(looks) = *fate.unwrap_or(&Fate::Late(0)) else {
            return false;
        };
        // The second half comes first, and the rest is rubbish until the end.
        let (target, half) = (&mut memory[range(into)], into.len.0 as usize / 2);
        target[..half].fill(0xee);
        target[half..].copy_from_slice(&self.rom[rom as usize + half..][..half]);
        self.transfer = Some((rom as usize, into, looks));
        true
    }

    pub fn is_busy(&mut self, memory: &mut [u8]) -> bool {
        match &mut self.transfer {
            Some((.., looks @ 1..)) => *looks -= 1,
            Some((rom, into, 0)) => {
                memory[range(*into)].copy_from_slice(&self.rom[*rom..][..into.len.0 as usize]);
                self.transfer = None;
            }
            None => {}
        }
        self.transfer.is_some()
    }
}
