//! The workspace that takes mema's place while the game's loader builds a room for the cache.

use super::{Animation, Blocks, Game, RoomFile, RoomId, file};
use crate::{Address, Bytes, Lender, Span};

/// The game's loader refuses a file that isn't this much smaller than the room's block.
const HEADROOM: Bytes = Bytes(32);

/// A room that is ready to publish.
#[derive(Clone, Copy)]
pub(super) struct Built {
    pub blocks: Blocks,
    pub batch_count: u16,
    pub animation: Option<Animation>,
    /// How much of the workspace it takes.
    pub used: Bytes,
}

/// Why a room wasn't cached.
#[derive(Clone, Copy)]
pub(super) enum Failure {
    /// It is left to the game's loader for the rest of the stage.
    BadFile,
    /// It needs a workspace of this size.
    Cramped(Bytes),
    /// The budget has no room for one of its textures.
    NoTexture,
}

/// Has the game's loader finish a room that lies inflated at the start of `workspace`. `proven` is
/// the size that it came to before, which is all the space that the loader needs for it.
pub(super) fn finish(
    room: RoomId,
    file: RoomFile,
    workspace: Span,
    inflated: Bytes,
    proven: Option<Bytes>,
    game: &mut impl Game,
) -> Result<Built, Failure> {
    let data = Span {
        len: inflated,
        ..workspace
    };
    let needs = file::inspect(game.bytes(data), file.base).ok_or(Failure::BadFile)?;
    let least = file.len.in_lines() + HEADROOM;
    let loader = proven.unwrap_or(needs.loader).max(least);
    let sizes = [needs.usual, needs.ample].map(|size| size + (loader - needs.loader));
    let larger = sizes.into_iter().find(|&size| size > workspace.len);
    let cramped = larger.map_or(Failure::BadFile, Failure::Cramped);
    if loader > workspace.len {
        return Err(cramped);
    }

    let mut build = Build::new(workspace, inflated, loader);
    let built = fill(room, &mut build, game);
    if build.lacks_texture {
        return Err(Failure::NoTexture);
    }
    let built = built.ok_or(cramped)?;
    // In the block that the size table gives it, the game's loader would overwrite or refuse it.
    let size = game.load_size(room).unwrap_or_default();
    let fits = (least..=size).contains(&built.blocks.gfx.len);
    fits.then_some(built).ok_or(Failure::BadFile)
}

fn fill(room: RoomId, build: &mut Build, game: &mut impl Game) -> Option<Built> {
    let contents = game.build(room, build)?;
    let blocks = build.blocks()?;
    let mut animation = None;
    if let Some(logged) = build.take_log() {
        let vertices = contents.vertices;
        if vertices.start < blocks.gfx.start || vertices.end() > blocks.gfx.end() {
            return None;
        }
        let log = build.append(logged.len)?;
        game.copy(logged, log.start);
        let unmoved = build.append(vertices.len)?;
        game.copy(vertices, unmoved.start);
        animation = Some(Animation {
            log,
            unmoved,
            vertices: vertices.start,
        });
    }
    Some(Built {
        blocks,
        batch_count: contents.batch_count,
        animation,
        used: build.used(),
    })
}

/// One room being built. Blocks grow from the workspace's start, and the log from its end.
pub struct Build {
    workspace: Span,
    /// What lies between the blocks and the log.
    unused: Span,
    gfx: Option<Span>,
    batches: Option<Span>,
    /// The loader was refused something that it would have had in play.
    spoiled: bool,
    lacks_texture: bool,
    inflated: Bytes,
    loader_size: Bytes,
}

impl Build {
    fn new(workspace: Span, inflated: Bytes, loader_size: Bytes) -> Self {
        Self {
            workspace,
            unused: workspace,
            gfx: None,
            batches: None,
            spoiled: false,
            lacks_texture: false,
            inflated,
            loader_size,
        }
    }

    /// The size of the room's file, which the loader's first block already holds inflated.
    pub fn inflated(&self) -> Bytes {
        self.inflated
    }

    /// What the loader is to take for the room's size. The size table's might be too small.
    pub fn loader_size(&self) -> Bytes {
        self.loader_size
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
        self.lacks_texture = self.lacks_texture || !memory.affords(Bytes::LARGEST_TEXTURE);
        !self.lacks_texture
    }

    fn append(&mut self, len: Bytes) -> Option<Span> {
        let start = self.unused.start;
        let taken = Some(len.in_lines()).filter(|&taken| taken <= self.unused.len)?;
        self.unused = Span {
            start: start + taken,
            len: self.unused.len - taken,
        };
        Some(Span { start, len })
    }

    /// The result, if it is what the loader builds in play.
    fn blocks(&self) -> Option<Blocks> {
        let gfx = self.gfx.filter(|_| !self.spoiled)?;
        let batches = self.batches;
        Some(Blocks { gfx, batches })
    }

    /// The log, if there is one. It must be moved before anything is appended on top of it.
    fn take_log(&mut self) -> Option<Span> {
        let start = self.unused.end();
        let len = self.workspace.end() - start;
        self.unused.len = self.unused.len + len;
        (len > Bytes(0)).then_some(Span { start, len })
    }

    fn used(&self) -> Bytes {
        self.unused.start - self.workspace.start
    }
}
