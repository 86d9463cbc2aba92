//! The workspace that takes mema's place while the game's loader builds a room for the cache.

use super::Blocks;
use crate::{Address, Bytes, Lender, Span};

/// One room being built. Blocks grow from the workspace's start, and the log from its end.
pub struct Build {
    workspace: Span,
    /// What lies between the blocks and the log.
    unused: Span,
    gfx: Option<Span>,
    batches: Option<Span>,
    /// The loader was refused something that it would have had in play.
    spoiled: bool,
}

impl Build {
    pub(super) fn new(workspace: Span) -> Self {
        Self {
            workspace,
            unused: workspace,
            gfx: None,
            batches: None,
            spoiled: false,
        }
    }

    /// Serves the loader's allocations: first the room's data, then its batches.
    pub fn allocate(&mut self, size: Bytes) -> Option<Address> {
        let block = self.append(size);
        self.spoiled |= block.is_none() || self.batches.is_some();
        match self.gfx {
            None => self.gfx = block,
            Some(_) => self.batches = block,
        }
        block.map(|block| block.start)
    }

    /// Serves the loader's shrinking of the room's data to its final size.
    pub fn resize(&mut self, block: Address, size: Bytes) {
        let newest = self.gfx.filter(|_| self.batches.is_none());
        match newest {
            Some(gfx) if gfx.start == block && size <= gfx.len => {
                self.unused = Span {
                    start: block,
                    len: self.unused.end() - block,
                };
                self.gfx = self.append(size);
            }
            // The room is bigger than its file says, and has overwritten itself while loading.
            _ => self.spoiled = true,
        }
    }

    /// A place for the record of one of the loader's calls to the texture animator.
    pub fn log_animation(&mut self, size: Bytes) -> Option<Address> {
        if size > self.unused.len {
            self.spoiled = true;
            return None;
        }
        self.unused.len = self.unused.len - size;
        Some(self.unused.end())
    }

    /// Whether the loader may load a texture that isn't in memory yet. That memory never comes back,
    /// and a game that runs out of it silently draws garbage.
    pub fn admit_texture(&mut self, memory: &mut impl Lender) -> bool {
        self.spoiled = self.spoiled || !memory.affords(Bytes::LARGEST_TEXTURE);
        !self.spoiled
    }

    pub(super) fn append(&mut self, len: Bytes) -> Option<Span> {
        let start = self.unused.start;
        let taken = Some(len.in_lines()).filter(|&taken| taken <= self.unused.len)?;
        self.unused = Span {
            start: start + taken,
            len: self.unused.len - taken,
        };
        Some(Span { start, len })
    }

    /// The result, if it is what the loader builds in play.
    pub(super) fn blocks(&self) -> Option<Blocks> {
        let gfx = self.gfx.filter(|_| !self.spoiled)?;
        let batches = self.batches;
        Some(Blocks { gfx, batches })
    }

    /// The log, if there is one. It must be moved before anything is appended on top of it.
    pub(super) fn take_log(&mut self) -> Option<Span> {
        let start = self.unused.end();
        let len = self.workspace.end() - start;
        self.unused.len = self.unused.len + len;
        (len > Bytes(0)).then_some(Span { start, len })
    }

    pub(super) fn used(&self) -> Bytes {
        self.unused.start - self.workspace.start
    }
}
