//! The room cache.
//!
//! A loaded room's data is in the cache, but the room still takes its usual blocks of mema and
//! leaves them unused. Mema's free space decides which rooms the game evicts and whether a body
//! can be deformed, so it has to stay as it would be without us.

mod build;
mod order;

use core::cell::Cell;

pub use build::Build;

use crate::{Address, Bytes, Lender, Loan, Lookup, Span};

/// A room's number. Room 0 has no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomId(pub u16);

/// The stage's environment, which the loader writes into a room's render modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Environment {
    /// Fog.
    Fog,
    /// No fog.
    Clear,
    /// No fog, and the sky shows through.
    Transparent,
}

/// What the loader found in a room.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    /// The vertices, which animated textures rewrite in place.
    pub vertices: Span,
    /// The number of vertex batches.
    pub batch_count: u16,
}

/// A room's two blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocks {
    /// Its vertices, colours and display lists.
    pub gfx: Span,
    /// Its vertex batches, for hit tests.
    pub batches: Option<Span>,
}

/// The game's side of loading a room.
pub trait Game {
    /// Whether the game regards the room as loaded.
    fn is_loaded(&self, room: RoomId) -> bool;

    /// What the room's next load will ask of mema, if that is known. It shrinks after the first.
    fn load_size(&self, room: RoomId) -> Option<Bytes>;

    /// Whether a player, a chr or an object is in the room.
    fn has_props(&self, room: RoomId) -> bool;

    /// Whether the room has waypoints.
    fn has_waypoints(&self, room: RoomId) -> bool;

    /// Visits the rooms that share a portal with this one.
    fn neighbours(&self, room: RoomId, visit: impl FnMut(RoomId));

    /// The environment now.
    fn environment(&self) -> Environment;

    /// Runs the game's loader with its memory and animation calls going to `build`, and then puts
    /// the room back as it was. `None` if the loader refused the room.
    fn build(&mut self, room: RoomId, build: &mut Build) -> Option<Contents>;

    /// Copies memory. The two places may overlap.
    fn copy(&mut self, from: Span, to: Address);

    /// Has the game unload rooms until mema has `size` free. It may call [`RoomCache::release`].
    fn evict_for(&mut self, size: Bytes);

    /// Takes a block of mema.
    fn mema_alloc(&mut self, size: Bytes) -> Option<Address>;

    /// Resizes a block of mema in place.
    fn mema_resize(&mut self, block: Span, size: Bytes);

    /// Makes the calls logged through [`Build::log_animation`]. The first is at the log's end.
    fn register_animation(&mut self, room: RoomId, log: Span);

    /// Marks the room as just loaded into `blocks`.
    fn publish(&mut self, room: RoomId, blocks: Blocks, batch_count: u16);

    /// Changes where a loaded room's blocks are said to be.
    fn repoint(&mut self, room: RoomId, blocks: Blocks);
}

#[derive(Clone, Copy)]
struct Animation {
    log: Span,
    /// The vertices as the loader left them.
    unmoved: Span,
    vertices: Address,
}

#[derive(Clone, Copy)]
struct Cached {
    loan: Loan,
    blocks: Blocks,
    batch_count: u16,
    animation: Option<Animation>,
    /// While the room is loaded from the cache: the blocks that it holds in mema.
    in_mema: Option<Blocks>,
}

/// Storage for what the cache knows of one room.
#[derive(Clone, Default)]
pub struct RoomSlot {
    cached: Cell<Option<Cached>>,
    /// From the nearest room with props, once the preload has got that far.
    distance: Cell<Option<u16>>,
}

/// The cached rooms of one stage. Its methods take `self` by copy, since loading one room can make
/// the game unload another.
#[derive(Clone, Copy)]
pub struct RoomCache<'a> {
    slots: &'a [RoomSlot],
    environment: Environment,
}

impl<'a> RoomCache<'a> {
    /// An empty cache for the game's present environment, with a slot for each room number.
    pub fn new(slots: &'a [RoomSlot], game: &impl Game) -> Self {
        let environment = game.environment();
        Self { slots, environment }
    }

    /// Caches every room that the budget has room for, and returns how many that was.
    pub fn preload(self, game: &mut impl Game, memory: &mut impl Lender) -> u16 {
        let mut count = 0;
        order::visit(self.slots, game, |room, slot, game| {
            let cached = build(room, game, memory);
            count += u16::from(cached.is_some());
            slot.cached.set(cached);
        });
        log!(
            "cached {=u16} of {=usize} rooms",
            count,
            self.slots.len().saturating_sub(1)
        );
        count
    }

    /// Stands for the game's load of a room.
    pub fn load(self, room: RoomId, game: &mut impl Game, memory: &mut impl Lender) -> Lookup {
        let Some((slot, cached)) = self.find(room) else {
            return Lookup::Miss;
        };
        if game.is_loaded(room) {
            return Lookup::Hit;
        }
        let same_environment = game.environment() == self.environment;
        let Some(size) = game.load_size(room).filter(|_| same_environment) else {
            log!("room {=u16} would now load differently", room.0);
            return Lookup::Unusable;
        };
        if !memory.pin(cached.loan) {
            slot.cached.set(None);
            return Lookup::Miss;
        }
        let Some(in_mema) = take_mema(size, cached.blocks, game) else {
            // The game's loader too leaves the room unloaded.
            memory.unpin(cached.loan);
            return Lookup::Hit;
        };

        // The game has few slots for animated rooms, and the first rooms to load get them.
        if let Some(animation) = cached.animation {
            game.copy(animation.unmoved, animation.vertices);
            game.register_animation(room, animation.log);
        }
        // A room for whose batches mema had no space can't be hit, so ours can't either.
        let batches = in_mema.batches.and(cached.blocks.batches);
        let gfx = cached.blocks.gfx;
        game.publish(room, Blocks { gfx, batches }, cached.batch_count);
        let in_mema = Some(in_mema);
        slot.cached.set(Some(Cached { in_mema, ..cached }));
        Lookup::Hit
    }

    /// Comes before the game's unload of any room, which then finds its own blocks to free.
    pub fn release(self, room: RoomId, game: &mut impl Game, memory: &mut impl Lender) {
        if let Some((slot, mut cached)) = self.find(room)
            && let Some(in_mema) = cached.in_mema.take()
        {
            game.repoint(room, in_mema);
            memory.unpin(cached.loan);
            slot.cached.set(Some(cached));
        }
    }

    fn find(self, room: RoomId) -> Option<(&'a RoomSlot, Cached)> {
        let slot = self.slots.get(usize::from(room.0))?;
        Some((slot, slot.cached.get()?))
    }
}

/// Leaves mema as the game's loader would, having asked for `size` and ended with `blocks`.
fn take_mema(size: Bytes, blocks: Blocks, game: &mut impl Game) -> Option<Blocks> {
    game.evict_for(size);
    let start = game.mema_alloc(size)?;
    let len = blocks.gfx.len;
    if len != size {
        game.mema_resize(Span { start, len: size }, len);
    }
    let gfx = Span { start, len };
    let batches = blocks.batches.and_then(|Span { len, .. }| {
        let start = game.mema_alloc(len)?;
        Some(Span { start, len })
    });
    Some(Blocks { gfx, batches })
}

fn build(room: RoomId, game: &mut impl Game, memory: &mut impl Lender) -> Option<Cached> {
    let size = game.load_size(room)?;
    if game.is_loaded(room) || !memory.affords(size) {
        return None;
    }
    // Batches and an animated room's extras come on top. The smaller size suits most rooms.
    let ample = size + size + size + Bytes(1024);
    let workspace = [ample, size + Bytes(size.0 / 4)]
        .into_iter()
        .find_map(|len| memory.open(len).map(|start| Span { start, len }))?;

    let mut build = Build::new(workspace);
    let Some((blocks, batch_count, animation)) = fill(room, &mut build, game) else {
        memory.discard();
        return None;
    };
    Some(Cached {
        loan: memory.keep(build.used())?,
        blocks,
        batch_count,
        animation,
        in_mema: None,
    })
}

fn fill(
    room: RoomId,
    build: &mut Build,
    game: &mut impl Game,
) -> Option<(Blocks, u16, Option<Animation>)> {
    let contents = game.build(room, build)?;
    let blocks = build.blocks()?;
    let Some(logged) = build.take_log() else {
        return Some((blocks, contents.batch_count, None));
    };

    let vertices = contents.vertices;
    if vertices.start < blocks.gfx.start || vertices.end() > blocks.gfx.end() {
        return None;
    }
    let log = build.append(logged.len)?;
    game.copy(logged, log.start);
    let unmoved = build.append(vertices.len)?;
    game.copy(vertices, unmoved.start);
    let animation = Animation {
        log,
        unmoved,
        vertices: vertices.start,
    };
    Some((blocks, contents.batch_count, Some(animation)))
}
