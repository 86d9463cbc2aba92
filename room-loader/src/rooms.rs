//! The room cache.
//!
//! A loaded room's data is in the cache, but the room still takes its usual blocks of mema and
//! leaves them unused. Mema's free space decides which rooms the game evicts and whether a body
//! can be deformed, so it has to stay as it would be without us.

mod build;
mod fetch;
pub mod file;
mod order;
mod stream;
mod survey;

use core::cell::Cell;

pub use build::Build;
use build::{Built, Failure};
use fetch::{Fetch, Fetched};
pub use stream::Streamer;
use survey::Mark;

use crate::inflate::Inflater;
use crate::{Address, Bytes, Hops, Lender, Loan, Lookup, Pool, Span};

/// The preload's first read of a room is short, so that inflating starts while the rest arrives.
const FIRST_READ: Bytes = Bytes(512);
/// It inflates this much between looks at the cartridge.
const PRELOAD_SLICE: Bytes = Bytes(8192);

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

/// Where a room is on the cartridge.
#[derive(Clone, Copy, Debug)]
pub struct RoomFile {
    /// Its offset in the ROM, which is even.
    pub rom: u32,
    /// Its length there.
    pub len: Bytes,
    /// The address that its pointers take it to be at.
    pub base: u32,
}

/// The cartridge, and the memory that it is read into.
pub trait Cartridge {
    /// Starts to fill whole cache lines. False if there is no slot for the request just now.
    fn start_read(&mut self, rom: u32, into: Span) -> bool;

    /// Whether that read is still under way.
    fn is_reading(&mut self) -> bool;

    /// Waits for it to end.
    fn wait_for_read(&mut self);

    /// Part of a workspace that no read is filling.
    fn bytes(&self, span: Span) -> &[u8];

    /// Two such parts, which don't overlap.
    fn buffers(&mut self, input: Span, output: Span) -> (&[u8], &mut [u8]);
}

/// The game's side of loading a room.
pub trait Game: Cartridge {
    /// The CPU's cycle count, which wraps.
    fn cycles(&self) -> u32;

    /// The room's part of the stage's file, if the stage's table gives it one.
    fn file(&self, room: RoomId) -> Option<RoomFile>;

    /// Visits the room of each player's camera, and of the body that the camera comes back to.
    fn cameras(&self, visit: impl FnMut(RoomId));

    /// Visits the rooms that the stage's visibility script can show.
    fn scripted_rooms(&self, visit: impl FnMut(RoomId));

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

    /// Runs the game's loader with its memory, file and animation calls going to `build`, and then
    /// puts the room back as it was, loaded or not. `None` if the loader refused the room.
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
    built: Built,
    /// While the room is loaded from the cache: the blocks that it holds in mema.
    in_mema: Option<Blocks>,
}

/// Storage for what the cache knows of one room.
#[derive(Clone, Default)]
pub struct RoomSlot {
    /// It stays when the loan has ended.
    cached: Cell<Option<Cached>>,
    /// From the nearest player or prop, once the preload has got that far.
    distance: Cell<Option<u16>>,
    mark: Cell<Mark>,
    failure: Cell<Option<Failure>>,
}

impl RoomSlot {
    /// The file, size and workspace to fetch the room with, unless that is known to fail.
    fn plan(&self, room: RoomId, game: &impl Game) -> Option<(RoomFile, Bytes, Bytes)> {
        let file = game.file(room).filter(|file| file.len > Bytes(0))?;
        let size = game.load_size(room)?;
        let workspace = match (self.failure.get(), self.cached.get()) {
            (None, Some(earlier)) => earlier.built.used,
            // Enough for the batches, and for the loader's worst case, in most rooms.
            (None, None) => size + Bytes(size.0 / 2) + Bytes(2048),
            (Some(Failure::Cramped(needed)), _) => needed,
            (Some(Failure::BadFile | Failure::NoTexture), _) => return None,
        };
        let workspace = workspace.max(Fetch::workspace(file, size)).in_lines();
        Some((file, size, workspace))
    }

    /// The size that the room came to, if it has been built before.
    fn proven(&self) -> Option<Bytes> {
        Some(self.cached.get()?.built.blocks.gfx.len)
    }

    fn note(&self, failure: Failure) {
        self.failure.set(Some(failure));
    }

    fn keep(&self, loan: Loan, built: Built) {
        self.failure.set(None);
        self.cached.set(Some(Cached {
            loan,
            built,
            in_mema: None,
        }));
    }

    /// Tells the pool how near the room is. False if it would have to be fetched.
    fn want(&self, distance: Hops, pool: &mut impl Pool) -> bool {
        let held = |cached: Cached| pool.want(cached.loan, distance) || cached.in_mema.is_some();
        self.cached.get().is_some_and(held)
    }
}

/// Whether the streamer has anything to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outlook {
    /// Every room that can be cached is, as far as is known.
    #[default]
    Complete,
    /// The last survey still holds.
    Surveyed,
    /// The game has loaded something that the last survey didn't start from.
    Changed,
}

/// The cached rooms of one stage. Its methods take `self` by copy, since loading one room can make
/// the game unload another.
#[derive(Clone, Copy)]
pub struct RoomCache<'a> {
    slots: &'a [RoomSlot],
    outlook: &'a Cell<Outlook>,
    environment: Environment,
}

impl<'a> RoomCache<'a> {
    /// An empty cache for the game's present environment, with a slot for each room number.
    pub fn new(slots: &'a [RoomSlot], outlook: &'a Cell<Outlook>, game: &impl Game) -> Self {
        outlook.set(Outlook::Complete);
        Self {
            slots,
            outlook,
            environment: game.environment(),
        }
    }

    /// Caches every room that the budget has room for, and returns how many that was.
    pub fn preload(
        self,
        inflater: &mut Inflater,
        game: &mut impl Game,
        memory: &mut (impl Lender + Pool),
    ) -> u16 {
        let mut count = 0;
        order::visit(self.slots, game, |room, slot, game| {
            if preload(room, slot, inflater, game, memory).is_some() {
                count += 1;
            } else if slot.plan(room, game).is_some() {
                self.outlook.set(Outlook::Changed);
            }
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
        let Some(slot) = self.slots.get(usize::from(room.0)).filter(|_| room.0 != 0) else {
            return Lookup::Miss;
        };
        if game.is_loaded(room) {
            return Lookup::Hit;
        }
        let Some(cached) = slot.cached.get() else {
            // The game's loader is about to load the textures that we couldn't.
            if let Some(Failure::NoTexture) = slot.failure.get() {
                slot.failure.set(None);
            }
            self.outlook.set(Outlook::Changed);
            return Lookup::Miss;
        };
        let was_seed = matches!(slot.mark.get().distance, Some(hops) if hops <= survey::LOADED);
        if !was_seed && self.outlook.get() == Outlook::Surveyed {
            self.outlook.set(Outlook::Changed);
        }
        let same_environment = game.environment() == self.environment;
        let Some(size) = game.load_size(room).filter(|_| same_environment) else {
            log!("room {=u16} would now load differently", room.0);
            return Lookup::Unusable;
        };
        if !memory.pin(cached.loan) {
            self.outlook.set(Outlook::Changed);
            return Lookup::Miss;
        }
        let built = cached.built;
        let Some(in_mema) = take_mema(size, built.blocks, game) else {
            // The game's loader too leaves the room unloaded.
            memory.unpin(cached.loan);
            return Lookup::Hit;
        };

        // The game has few slots for animated rooms, and the first rooms to load get them.
        if let Some(animation) = built.animation {
            game.copy(animation.unmoved, animation.vertices);
            game.register_animation(room, animation.log);
        }
        // A room for whose batches mema had no space can't be hit, so ours can't either.
        let batches = in_mema.batches.and(built.blocks.batches);
        let gfx = built.blocks.gfx;
        game.publish(room, Blocks { gfx, batches }, built.batch_count);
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

    fn slot(self, room: RoomId) -> &'a RoomSlot {
        &self.slots[usize::from(room.0)]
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

fn preload(
    room: RoomId,
    slot: &RoomSlot,
    inflater: &mut Inflater,
    game: &mut impl Game,
    memory: &mut (impl Lender + Pool),
) -> Option<()> {
    let (file, size, least) = slot.plan(room, game)?;
    if !memory.affords(size) {
        return None;
    }
    // Only what is kept is charged, so a workspace that no room outgrows saves a second try.
    let workspace = [least + least + least, least]
        .into_iter()
        .find_map(|len| memory.open(len).map(|start| Span { start, len }))?;

    let mut fetch = Fetch::new(file, size, workspace, FIRST_READ, inflater);
    let built = loop {
        fetch.request(game);
        match fetch.step(PRELOAD_SLICE, inflater, game) {
            Fetched::Partly => {}
            Fetched::Waiting => game.wait_for_read(),
            Fetched::Whole(len) => break build::finish(room, file, workspace, len, None, game),
            Fetched::Bad => break Err(Failure::BadFile),
        }
    };
    match built {
        Ok(built) => {
            let loan = memory.keep(built.used)?;
            let distance = slot.distance.get().and_then(|far| far.try_into().ok());
            memory.want(loan, Hops(distance.unwrap_or(u8::MAX)));
            slot.keep(loan, built);
            Some(())
        }
        Err(failure) => {
            memory.discard();
            slot.note(failure);
            // It asks for a larger workspace twice at most.
            matches!(failure, Failure::Cramped(_))
                .then(|| preload(room, slot, inflater, game, memory))?
        }
    }
}
