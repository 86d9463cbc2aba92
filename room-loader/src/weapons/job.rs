//! The building of one model for the cache, in pieces of work that each fit in a frame.

use super::{FileNum, Model, model_file};
use crate::inflate::Progress;
use crate::{Address, Bytes, Span};

/// The loader keeps this much after a model's file, for its display lists to grow into.
const GROWTH: Bytes = Bytes(0xe00);

/// The game draws garbage for a texture when its pool is nearly full. With this much more than
/// gunmem, a model that fits in gunmem never comes near that.
const POOL_MARGIN: Bytes = Bytes(8 * 1024);

/// One transfer. It can't be interrupted, so audio waits for this much at most.
const CHUNK: Bytes = Bytes(2 * 1024);

/// Where a compressed file is, and what its header says.
#[derive(Clone, Copy, Debug)]
pub struct Packed {
    /// Its offset in the ROM.
    pub rom: u32,
    /// Its length there.
    pub len: Bytes,
    /// Its length once inflated.
    pub inflated: Bytes,
}

/// The cartridge, the inflater and the game's loader, at work on one model at a time.
pub trait Workshop {
    /// What the loader leaves behind it, apart from the model.
    type Traces: Copy;

    /// What [`Self::start_inflating`] needs.
    const INFLATER: Bytes;

    /// The size of a player's gunmem.
    fn gunmem_size(&self) -> Bytes;

    /// None if there is no such file, or it has no header.
    fn locate(&mut self, file: FileNum) -> Option<Packed>;

    /// Starts a transfer of whole cache lines, or says that it can't yet.
    fn read(&mut self, rom: u32, into: Span) -> bool;

    /// Whether the last transfer has ended.
    fn has_arrived(&mut self) -> bool;

    /// Waits for that.
    fn wait(&mut self);

    /// Puts a new inflater at `state`.
    fn start_inflating(&mut self, state: Address);

    /// Runs that inflater, as [`crate::inflate::Inflater::step`] does.
    fn inflate(&mut self, state: Address, file: Span, output: Span, most: Bytes) -> Progress;

    /// [`model_file::is_sound`] of what is in `file`.
    fn is_sound(&mut self, file: Span, space: Bytes) -> bool;

    /// Readies the game's loader for a file whose `inflated` bytes are at the start of `gunmem`.
    fn start_loader(&mut self, file: FileNum, inflated: Bytes, gunmem: Span);

    /// Runs one of the loader's steps, unseen by any player. The last gives the model.
    fn step_loader(&mut self) -> Option<Model<Self::Traces>>;
}

/// A file that may fit, and the memory that it takes to find out.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub file: FileNum,
    packed: Packed,
    gunmem: Bytes,
    /// The model can't come to less.
    pub least: Bytes,
    pub workspace: Bytes,
}

impl Plan {
    pub fn new<W: Workshop>(file: FileNum, shop: &mut W) -> Option<Self> {
        let packed = shop.locate(file)?;
        let gunmem = shop.gunmem_size().in_lines();
        let least = packed.inflated + GROWTH;
        // The file and the inflater borrow what will be the textures' space.
        let while_inflating = packed.inflated.in_lines() + packed.len.in_lines() + W::INFLATER;
        let workspace = while_inflating.max(gunmem + POOL_MARGIN);
        let fits = least <= gunmem.min(model_file::LARGEST) && packed.len <= gunmem;
        fits.then_some(Self {
            file,
            packed,
            gunmem,
            least,
            workspace,
        })
    }
}

pub(super) enum Outcome<T> {
    Working,
    /// It can go on when the cartridge has sent more.
    Waiting,
    Built(Model<T>),
    /// The file is bad or too big. No transfer is under way.
    Refused,
}

pub(super) struct Job {
    pub plan: Plan,
    start: Address,
    requested: Bytes,
    arrived: Bytes,
    inflated: bool,
}

impl Job {
    /// `start` is the plan's workspace, which is the job's until it ends or is waited for.
    pub fn new(plan: Plan, start: Address, shop: &mut impl Workshop) -> Self {
        let job = Self {
            plan,
            start,
            requested: Bytes(0),
            arrived: Bytes(0),
            inflated: false,
        };
        shop.start_inflating(job.inflater());
        job
    }

    fn input(&self) -> Address {
        self.start + self.plan.packed.inflated.in_lines()
    }

    fn inflater(&self) -> Address {
        self.input() + self.plan.packed.len.in_lines()
    }

    /// Inflates up to `slice` bytes, or else runs one step of the game's loader.
    pub fn work<W: Workshop>(&mut self, shop: &mut W, slice: Bytes) -> Outcome<W::Traces> {
        if !self.inflated {
            return self.inflate(shop, slice);
        }
        match shop.step_loader() {
            None => Outcome::Working,
            Some(model) if model.span.len <= self.plan.gunmem => Outcome::Built(model),
            Some(_) => Outcome::Refused,
        }
    }

    /// Keeps the next chunk on its way while the last is inflated.
    fn fetch(&mut self, shop: &mut impl Workshop) {
        let Packed { rom, len, .. } = self.plan.packed;
        if shop.has_arrived() {
            self.arrived = self.requested.min(len);
            let start = self.input() + self.requested;
            let len = (len - self.requested).min(CHUNK).in_lines();
            if len > Bytes(0) && shop.read(rom + self.requested.0, Span { start, len }) {
                self.requested = self.requested + len;
            }
        }
    }

    fn inflate<W: Workshop>(&mut self, shop: &mut W, slice: Bytes) -> Outcome<W::Traces> {
        self.fetch(shop);
        let Plan {
            file,
            packed,
            gunmem,
            ..
        } = self.plan;
        let at_start = |len| Span {
            start: self.start,
            len,
        };
        let input = Span {
            start: self.input(),
            len: self.arrived,
        };
        let output = at_start(packed.inflated);
        let progress = shop.inflate(self.inflater(), input, output, slice);
        match progress {
            Progress::Paused => return Outcome::Working,
            Progress::Starved if self.arrived < packed.len => return Outcome::Waiting,
            // The file's padding, or the rest of a bad file, may still be on its way.
            _ => shop.wait(),
        }
        if progress != Progress::Done(packed.inflated) || !shop.is_sound(output, gunmem) {
            return Outcome::Refused;
        }
        shop.start_loader(file, packed.inflated, at_start(gunmem + POOL_MARGIN));
        self.inflated = true;
        Outcome::Working
    }
}
