//! The weapon cache: first-person models of guns, hands and casings, one copy for all players.
//!
//! The game loads such a model in steps, a step or two a frame, and raises the gun when it is done.
//! So the steps are gameplay, and a hit takes them all, with no work in them. It also takes the
//! model's share of gunmem, so that what the game puts there next lands where it always did.

mod wanted;

use heapless::{LinearMap, Vec};
pub use wanted::{Source, Stage, WeaponNum, wanted_files};

use crate::{Address, Bytes, Lender, Loan, Lookup, Span};

/// The most models that a stage caches.
pub const MAX_FILES: usize = 64;

/// A gun, hands and a casing for each of four players.
const MAX_HOLDERS: usize = 12;

/// The loader starts a model on one of these in gunmem, and the next after one of the other.
const MODEL_START: Bytes = Bytes(16);
const MODEL_END: Bytes = Bytes(64);

/// The loader keeps this much after a model's file, for its display lists to grow into.
const GROWTH: Bytes = Bytes(0xe00);

/// The game draws garbage for a texture when its pool is nearly full. With this much more than
/// gunmem, a model that fits in gunmem never comes near that.
const POOL_MARGIN: Bytes = Bytes(8 * 1024);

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
    /// What the loader left in the game's table of files.
    pub file_info: F,
}

/// The game's side of loading a model, for the current player.
pub trait Game {
    /// An entry of the game's table of files.
    type FileInfo: Copy;

    /// The size of a player's gunmem.
    fn gunmem_size(&self) -> Bytes;

    /// The size that the file's header gives, or zero if it has none.
    fn inflated_size(&mut self, file: FileNum) -> Bytes;

    /// Runs all of the game's steps with `workspace` as gunmem, leaving no other trace.
    fn build(&mut self, file: FileNum, workspace: Span) -> Model<Self::FileInfo>;

    /// The load in progress.
    fn request(&self) -> Request;

    /// Points the request's holder at a model.
    fn hold(&mut self, model: Address);

    /// Moves the request on to `step`, of a model with that many textures.
    fn advance(&mut self, step: Step, textures: u32);

    /// Sets the unused part of gunmem.
    fn set_gunmem(&mut self, unused: Span);

    /// Sets the file's entry in the game's table.
    fn set_file_info(&mut self, file: FileNum, info: Self::FileInfo);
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
}

impl<F> Default for WeaponCache<F> {
    fn default() -> Self {
        Self {
            models: Vec::new(),
            held: LinearMap::new(),
        }
    }
}

impl<F: Copy> WeaponCache<F> {
    /// Caches the model if the budget has room for it, and says whether it did.
    pub fn preload(
        &mut self,
        file: FileNum,
        game: &mut impl Game<FileInfo = F>,
        memory: &mut impl Lender,
    ) -> bool {
        !self.models.is_full()
            && build(file, game, memory).is_some_and(|cached| self.models.push(cached).is_ok())
    }

    /// Stands for one step of the game's loader. A load is a hit in all of its steps or in none.
    pub fn step(&mut self, game: &mut impl Game<FileInfo = F>, memory: &mut impl Lender) -> Lookup {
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
                game.set_file_info(request.file, model.file_info);
            }
            Step::Model | Step::Textures { .. } => {}
        }
        game.advance(request.step.after(model.textures), model.textures);
        Lookup::Hit
    }

    fn begin(
        &mut self,
        request: Request,
        game: &mut impl Game<FileInfo = F>,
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

fn build<G: Game>(
    file: FileNum,
    game: &mut G,
    memory: &mut impl Lender,
) -> Option<Cached<G::FileInfo>> {
    let gunmem = game.gunmem_size();
    let least = game.inflated_size(file) + GROWTH;
    if least == GROWTH || least > gunmem || !memory.affords(least) {
        return None;
    }
    let len = gunmem + POOL_MARGIN;
    let start = memory.open(len)?;
    let model = game.build(file, Span { start, len });
    if model.span.len > gunmem {
        memory.discard();
        return None;
    }
    let loan = memory.keep(model.span.len)?;
    Some(Cached { file, loan, model })
}
