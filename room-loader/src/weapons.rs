//! The weapon cache: first-person models of guns, hands and casings, one copy for all players.
//!
//! The game loads such a model in steps, a step or two a frame, and raises the gun when it is done.
//! So the steps are gameplay, and a hit takes them all, with no work in them. It also takes the
//! model's share of gunmem, so that what the game puts there next lands where it always did.

mod job;
pub mod model_file;
mod wanted;

use heapless::{Deque, LinearMap, Vec};
use job::{Job, Outcome, Plan};
pub use job::{Packed, Workshop};
pub use wanted::{Source, Stage, WeaponNum, wanted_files};

use crate::{Address, Bytes, Hops, Lender, Loan, Lookup, Pool, Span};

/// The most models that a stage caches.
pub const MAX_FILES: usize = 80;

/// A gun, hands and a casing for each of four players.
const MAX_HOLDERS: usize = 12;

/// The loader starts a model on one of these in gunmem, and the next after one of the other.
const MODEL_START: Bytes = Bytes(16);
const MODEL_END: Bytes = Bytes(64);

/// What the background inflates in a frame.
const SLICE: Bytes = Bytes(2 * 1024);

/// With the heap full, this many models may take the place of rooms that are over [`NEAR`] away.
/// More would leave too little for rooms to stream through.
const MOST_DISPLACING: u8 = 4;
const NEAR: Hops = Hops(3);

/// A file's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileNum(pub u16);

/// The loader's next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Inflating the file.
    Model,
    /// Loading some textures.
    Textures {
        /// The first of them.
        next: u32,
    },
    /// Rewriting the display lists.
    DisplayLists,
    /// None: it has finished, or not begun.
    Idle,
}

impl Step {
    /// A step loads three textures, but the next step begins with the last of them again.
    fn after(self, textures: u32) -> Self {
        match self {
            Self::Model => Self::Textures { next: 0 },
            Self::Textures { next } if textures.saturating_sub(next) >= 3 => {
                Self::Textures { next: next + 2 }
            }
            Self::Textures { .. } => Self::DisplayLists,
            Self::DisplayLists | Self::Idle => Self::Idle,
        }
    }
}

/// A player's load in progress.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    /// The model's file.
    pub file: FileNum,
    /// What comes next.
    pub step: Step,
    /// Where the pointer to the model goes: the player's gun, hands or casing.
    pub holder: Address,
    /// The unused part of the player's gunmem.
    pub gunmem: Span,
}

/// What the game's loader made of a file.
#[derive(Clone, Copy, Debug)]
pub struct Model<F> {
    /// The model with its textures.
    pub span: Span,
    /// The length of its list of textures.
    pub textures: u32,
    /// What else a fresh load leaves.
    pub traces: F,
}

/// The current player's loader.
pub trait Game: Workshop {
    /// The load in progress.
    fn request(&self) -> Request;

    /// Points the request's holder at a model.
    fn hold(&mut self, model: Address);

    /// Moves the request on to `step`, of a model with that many textures.
    fn advance(&mut self, step: Step, textures: u32);

    /// Sets the unused part of gunmem.
    fn set_gunmem(&mut self, unused: Span);

    /// Leaves the game and the model as the loader's last step does.
    fn restore(&mut self, file: FileNum, model: Model<Self::Traces>);
}

#[derive(Clone, Copy)]
struct Cached<F> {
    file: FileNum,
    loan: Loan,
    model: Model<F>,
}

/// The cached models of one stage.
pub struct WeaponCache<F> {
    models: Vec<Cached<F>, MAX_FILES>,
    /// The model that each holder points to. It stays pinned until the holder's next load, which is
    /// when the game would overwrite its own copy.
    held: LinearMap<Address, Cached<F>, MAX_HOLDERS>,
    /// Every file that has been tried or queued. None is tried twice.
    known: Vec<FileNum, MAX_FILES>,
    queue: Deque<FileNum, MAX_FILES>,
    /// The model being built in the background, in a pinned block.
    job: Option<(Job, Loan)>,
    /// How many jobs have taken the place of rooms.
    displacing: u8,
}

impl<F> Default for WeaponCache<F> {
    fn default() -> Self {
        Self {
            models: Vec::new(),
            held: LinearMap::new(),
            known: Vec::new(),
            queue: Deque::new(),
            job: None,
            displacing: 0,
        }
    }
}

impl<F: Copy> WeaponCache<F> {
    /// Caches the model now, if its file is sound and the budget has room for it.
    pub fn preload(
        &mut self,
        file: FileNum,
        shop: &mut impl Workshop<Traces = F>,
        memory: &mut impl Lender,
    ) {
        let Some(plan) = self.is_new(file).then(|| Plan::new(file, shop)).flatten() else {
            return;
        };
        let Some(start) = open(plan, memory) else {
            return;
        };
        let mut job = Job::new(plan, start, shop);
        let model = loop {
            match job.work(shop, Bytes(u32::MAX)) {
                Outcome::Working => {}
                Outcome::Waiting => shop.wait(),
                Outcome::Built(model) => break model,
                Outcome::Refused => return memory.discard(),
            }
        };
        if let Some(loan) = memory.keep(model.span.len) {
            self.add(Cached { file, loan, model });
        }
    }

    /// Queues the model for [`Self::work`], unless it has had its turn.
    pub fn want(&mut self, file: FileNum) {
        if self.is_new(file) {
            log!("gun file {=u16} is queued", file.0);
            // The queue holds as many as can be new.
            let _ = self.queue.push_back(file);
        }
    }

    /// Does one frame's share of the queue's work.
    pub fn work(
        &mut self,
        shop: &mut impl Workshop<Traces = F>,
        memory: &mut (impl Lender + Pool),
    ) {
        let Some((job, loan)) = &mut self.job else {
            self.job = self.start_job(shop, memory);
            return;
        };
        let (file, loan) = (job.plan.file, *loan);
        let kept = match job.work(shop, SLICE) {
            Outcome::Working | Outcome::Waiting => return,
            Outcome::Built(model) => {
                self.add(Cached { file, loan, model });
                model.span.len
            }
            Outcome::Refused => Bytes(0),
        };
        self.job = None;
        memory.trim(loan, kept);
    }

    fn start_job(
        &mut self,
        shop: &mut impl Workshop,
        memory: &mut (impl Lender + Pool),
    ) -> Option<(Job, Loan)> {
        let plan = Plan::new(self.queue.pop_front()?, shop)?;
        let (loan, start) = pinned_workspace(plan, memory).or_else(|| {
            let lent = (self.displacing < MOST_DISPLACING)
                .then(|| memory.lend(plan.workspace, NEAR))??;
            self.displacing += 1;
            Some(lent)
        })?;
        Some((Job::new(plan, start, shop), loan))
    }

    fn is_new(&mut self, file: FileNum) -> bool {
        file.0 != 0 && !self.known.contains(&file) && self.known.push(file).is_ok()
    }

    fn add(&mut self, cached: Cached<F>) {
        // There is room for as many as can be new.
        let _ = self.models.push(cached);
    }

    /// Stands for one step of the game's loader. A load is a hit in all of its steps or in none.
    pub fn step(&mut self, game: &mut impl Game<Traces = F>, memory: &mut impl Lender) -> Lookup {
        let request = game.request();
        if request.step == Step::Model {
            return self.begin(request, game, memory);
        }
        let held = self.held.get(&request.holder);
        let Some(Cached { model, .. }) = held.filter(|held| held.file == request.file) else {
            return Lookup::Miss;
        };
        match request.step {
            Step::Idle => return Lookup::Miss,
            Step::DisplayLists => {
                let end = (request.gunmem.start + model.span.len).aligned(MODEL_END);
                game.set_gunmem(from(end, request.gunmem));
                game.restore(request.file, *model);
            }
            Step::Model | Step::Textures { .. } => {}
        }
        game.advance(request.step.after(model.textures), model.textures);
        Lookup::Hit
    }

    fn begin(
        &mut self,
        request: Request,
        game: &mut impl Game<Traces = F>,
        memory: &mut impl Lender,
    ) -> Lookup {
        if let Some(previous) = self.held.remove(&request.holder) {
            memory.unpin(previous.loan);
        }
        let mut models = self.models.iter();
        let Some(&cached) = models.find(|cached| cached.file == request.file) else {
            log!("gun file {=u16} isn't cached", request.file.0);
            return Lookup::Miss;
        };
        let gunmem = from(request.gunmem.start.aligned(MODEL_START), request.gunmem);
        let end = (gunmem.start + cached.model.span.len).aligned(MODEL_END);
        if end > gunmem.end() {
            return Lookup::Unusable;
        }
        if !memory.pin(cached.loan) {
            return Lookup::Miss;
        }
        if self.held.insert(request.holder, cached).is_err() {
            memory.unpin(cached.loan);
            return Lookup::Unusable;
        }
        game.set_gunmem(gunmem);
        game.hold(cached.model.span.start);
        game.advance(Step::Model.after(0), cached.model.textures);
        Lookup::Hit
    }
}

/// The part of `span` from `start` on.
fn from(start: Address, span: Span) -> Span {
    let len = span.end() - start;
    Span { start, len }
}

fn open(plan: Plan, memory: &mut impl Lender) -> Option<Address> {
    memory
        .affords(plan.least)
        .then(|| memory.open(plan.workspace))?
}

/// The game allocates between frames, so a job's workspace can't stay open.
fn pinned_workspace(plan: Plan, memory: &mut impl Lender) -> Option<(Loan, Address)> {
    let start = open(plan, memory)?;
    let loan = memory.keep(plan.workspace)?;
    memory.pin(loan).then_some((loan, start))
}
