//! One room on its way from the cartridge to a workspace, where it is inflated while it arrives.

use super::{Cartridge, RoomFile};
use crate::inflate::{Inflater, Progress, inflated_size};
use crate::{Bytes, Span};

/// A transfer can't be interrupted, so this is the longest that audio waits for one: under 1 ms.
pub(super) const LONGEST_READ: Bytes = Bytes(4096);

/// How far a fetch has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fetched {
    /// There is more to do now.
    Partly,
    /// There is nothing to do until the cartridge has answered.
    Waiting,
    /// The workspace starts with this much of inflated room. No transfer is under way.
    Whole(Bytes),
    /// The file is truncated or corrupt, or larger than the size table says. No transfer is under way.
    Bad,
}

#[derive(Clone, Copy)]
pub(super) struct Fetch {
    file: RoomFile,
    /// The end of the workspace, for the file. It shares no cache line with `output`.
    input: Span,
    output: Span,
    arrived: Bytes,
    requested: Bytes,
    next_read: Bytes,
    is_starved: bool,
    outcome: Option<Fetched>,
}

impl Fetch {
    /// The smallest workspace for a room that the size table gives `size`.
    pub(super) fn workspace(file: RoomFile, size: Bytes) -> Bytes {
        size.in_lines() + file.len.in_lines()
    }

    /// `workspace` is whole cache lines, and at least [`Self::workspace`].
    pub(super) fn new(
        file: RoomFile,
        size: Bytes,
        workspace: Span,
        first_read: Bytes,
        inflater: &mut Inflater,
    ) -> Self {
        inflater.reset();
        let len = file.len.in_lines();
        let start = workspace.start + (workspace.len - len);
        Self {
            file,
            input: Span { start, len },
            output: Span {
                len: size,
                ..workspace
            },
            arrived: Bytes(0),
            requested: Bytes(0),
            next_read: first_read,
            is_starved: true,
            outcome: None,
        }
    }

    /// Inflates up to `most` of what has arrived.
    pub(super) fn step(
        &mut self,
        most: Bytes,
        inflater: &mut Inflater,
        cartridge: &mut impl Cartridge,
    ) -> Fetched {
        self.look(cartridge);
        if self.outcome.is_none() {
            match self.unpack(most, inflater, cartridge) {
                Progress::Paused => return Fetched::Partly,
                Progress::Starved if self.arrived < self.input.len => {
                    self.is_starved = true;
                    return Fetched::Waiting;
                }
                Progress::Starved | Progress::Corrupt => self.outcome = Some(Fetched::Bad),
                Progress::Done(len) => self.outcome = Some(Fetched::Whole(len)),
            }
        }
        // A file can end before its padding has arrived, and that transfer still owns its lines.
        let outcome = self.outcome.filter(|_| self.arrived == self.requested);
        outcome.unwrap_or(Fetched::Waiting)
    }

    fn look(&mut self, cartridge: &mut impl Cartridge) {
        if self.arrived < self.requested && !cartridge.is_reading() {
            self.arrived = self.requested;
            self.is_starved = false;
        }
    }

    /// Asks for more of the file, if the last part has come. The PI manager may have no slot for it.
    pub(super) fn request(&mut self, cartridge: &mut impl Cartridge) {
        self.look(cartridge);
        let start = self.input.start + self.requested;
        let len = self.next_read.min(self.input.len - self.requested);
        if self.arrived == self.requested
            && self.outcome.is_none()
            && len > Bytes(0)
            && cartridge.start_read(self.file.rom + self.requested.0, Span { start, len })
        {
            self.requested = self.requested + len;
            self.next_read = LONGEST_READ;
        }
    }

    /// Whether anything is here that the inflater hasn't been given.
    pub(super) fn has_input(&mut self, cartridge: &mut impl Cartridge) -> bool {
        self.look(cartridge);
        !self.is_starved
    }

    fn unpack(
        &self,
        most: Bytes,
        inflater: &mut Inflater,
        cartridge: &mut impl Cartridge,
    ) -> Progress {
        if self.arrived == Bytes(0) {
            return Progress::Starved;
        }
        let len = self.arrived.min(self.file.len);
        let (input, output) = cartridge.buffers(Span { len, ..self.input }, self.output);
        if inflated_size(input).is_some() {
            return inflater.step(input, output, most);
        }
        // The game takes a file without that header to be stored as it is.
        match output.get_mut(..input.len()) {
            None => Progress::Corrupt,
            Some(_) if len < self.file.len => Progress::Starved,
            Some(output) => {
                output.copy_from_slice(input);
                Progress::Done(len)
            }
        }
    }
}
