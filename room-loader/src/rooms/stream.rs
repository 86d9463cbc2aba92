//! Keeps the rooms nearest the cameras cached when not all of them fit.
//!
//! A frame's work is small steps until its time is spent: survey, then read and inflate the nearest
//! room that is missing. The game's loader can't be sliced, so finishing a room has a frame to itself.

use super::build::{self, Failure};
use super::fetch::{Fetch, Fetched, LONGEST_READ};
use super::survey::Survey;
use super::{Game, Outlook, RoomCache, RoomFile, RoomId};
use crate::inflate::Inflater;
use crate::{Bytes, Hops, Loan, Pool, Span};

/// No step starts after this many cycles of a frame's work. It leaves one step's time of 1 ms.
const FRAME_CYCLES: u32 = 74_000;
/// Steps that go through all the rooms or blocks start only this early.
const EARLY_CYCLES: u32 = 15_000;
const TRIES_PER_SURVEY: u8 = 3;
const SLICE: Bytes = Bytes(192);
/// A large room this near that finds no place may have that of any room further than [`NEXT_DOOR`],
/// since smaller rooms are easier to place again.
const LARGE: Bytes = Bytes(12 * 1024);
const URGENT: Hops = Hops(5);
const NEXT_DOOR: Hops = Hops(2);

#[derive(Clone, Copy)]
struct Job {
    room: RoomId,
    file: RoomFile,
    loan: Loan,
    workspace: Span,
}

#[derive(Default)]
enum Task {
    #[default]
    Choose,
    Survey(Survey),
    Fetch(Job, Fetch),
    Finish(Job, Bytes),
}

/// What a step leaves of the frame.
#[derive(PartialEq, Eq)]
enum Then {
    GoOn,
    Stop,
}

/// The prefetcher of one stage.
#[derive(Default)]
pub struct Streamer {
    task: Task,
    /// The nearest room of the last survey that hasn't been seen to.
    candidate: Option<RoomId>,
    /// Where to start again for the missing rooms that are loaded. The game has those in mema, so
    /// they can wait for all the others.
    deferred: Option<RoomId>,
    is_second_pass: bool,
    /// A digest of the cameras' rooms at that survey.
    cameras: u32,
    /// The rooms still to try before another survey, so that a restless camera can't stop fetching.
    tries: u8,
}

impl Streamer {
    /// One frame's work. It must not run within the game's loader.
    pub fn tick(
        &mut self,
        cache: RoomCache,
        inflater: &mut Inflater,
        game: &mut impl Game,
        pool: &mut impl Pool,
    ) {
        if cache.outlook.get() == Outlook::Complete {
            return;
        }
        let start = game.cycles();
        if let Task::Finish(job, inflated) = self.task {
            self.finish(job, inflated, cache, game, pool);
            return;
        }
        loop {
            let spent = game.cycles().wrapping_sub(start);
            if spent > FRAME_CYCLES || self.step(spent, cache, inflater, game, pool) == Then::Stop {
                return;
            }
        }
    }

    fn step(
        &mut self,
        spent: u32,
        cache: RoomCache,
        inflater: &mut Inflater,
        game: &mut impl Game,
        pool: &mut impl Pool,
    ) -> Then {
        match &mut self.task {
            Task::Choose => return self.choose(spent, cache, inflater, game, pool),
            Task::Survey(survey) => {
                if !survey.step(cache.slots, game, pool) {
                    self.candidate = survey.first;
                    (self.deferred, self.is_second_pass) = (None, false);
                    self.tries = TRIES_PER_SURVEY;
                    self.task = Task::Choose;
                }
            }
            Task::Fetch(job, fetch) => match advance(fetch, spent, inflater, game) {
                Fetched::Partly => {}
                Fetched::Waiting => return Then::Stop,
                Fetched::Whole(inflated) => self.task = Task::Finish(*job, inflated),
                Fetched::Bad => {
                    cache.slot(job.room).note(Failure::BadFile);
                    pool.settle(job.loan, Bytes(0));
                    self.task = Task::Choose;
                }
            },
            Task::Finish(..) => return Then::Stop,
        }
        Then::GoOn
    }

    fn choose(
        &mut self,
        spent: u32,
        cache: RoomCache,
        inflater: &mut Inflater,
        game: &mut impl Game,
        pool: &mut impl Pool,
    ) -> Then {
        if self.tries == 0 || self.candidate.is_none() {
            let mut cameras = 0u32;
            game.cameras(|room| cameras = cameras.wrapping_mul(1021).wrapping_add(room.0.into()));
            if cameras != self.cameras || cache.outlook.get() == Outlook::Changed {
                if spent > EARLY_CYCLES {
                    return Then::Stop;
                }
                self.cameras = cameras;
                cache.outlook.set(Outlook::Surveyed);
                self.task = Task::Survey(Survey::begin(cache.slots, game, pool));
                return Then::GoOn;
            }
        }

        if self.candidate.is_none() {
            self.candidate = self.deferred.take();
            self.is_second_pass = true;
        }
        let Some(room) = self.candidate else {
            return Then::Stop;
        };
        let slot = cache.slot(room);
        let mark = slot.mark.get();
        let distance = mark.distance.unwrap_or_default();
        let is_missing = !slot.want(distance, pool) && game.environment() == cache.environment;
        let Some((file, size, len)) = is_missing.then(|| slot.plan(room, game)).flatten() else {
            self.candidate = mark.next;
            return Then::GoOn;
        };
        if !self.is_second_pass && game.is_loaded(room) {
            self.deferred = self.deferred.or(Some(room));
            self.candidate = mark.next;
            return Then::GoOn;
        }
        if spent > EARLY_CYCLES {
            return Then::Stop;
        }

        self.candidate = mark.next;
        self.tries = self.tries.saturating_sub(1);
        let lent = pool.lend(len, distance).or_else(|| {
            let is_urgent = len >= LARGE && NEXT_DOOR < distance && distance <= URGENT;
            let lent = is_urgent.then(|| pool.lend(len, NEXT_DOOR))??;
            cache.outlook.set(Outlook::Changed);
            Some(lent)
        });
        if let Some((loan, start)) = lent {
            let workspace = Span { start, len };
            let mut fetch = Fetch::new(file, size, workspace, LONGEST_READ, inflater);
            fetch.request(game);
            let job = Job {
                room,
                file,
                loan,
                workspace,
            };
            self.task = Task::Fetch(job, fetch);
        }
        Then::Stop
    }

    fn finish(
        &mut self,
        job: Job,
        inflated: Bytes,
        cache: RoomCache,
        game: &mut impl Game,
        pool: &mut impl Pool,
    ) {
        self.task = Task::Choose;
        let slot = cache.slot(job.room);
        if game.environment() != cache.environment {
            return pool.settle(job.loan, Bytes(0));
        }
        match build::finish(
            job.room,
            job.file,
            job.workspace,
            inflated,
            slot.proven(),
            game,
        ) {
            Ok(built) => {
                log!("streamed room {=u16}", job.room.0);
                pool.settle(job.loan, built.used);
                slot.keep(job.loan, built);
            }
            Err(failure) => {
                pool.settle(job.loan, Bytes(0));
                slot.note(failure);
                if matches!(failure, Failure::Cramped(_)) {
                    self.candidate = Some(job.room);
                }
            }
        }
    }
}

/// A request and a block's header each take much of a frame's time, so either comes first in one.
fn advance(
    fetch: &mut Fetch,
    spent: u32,
    inflater: &mut Inflater,
    game: &mut impl Game,
) -> Fetched {
    let is_early = spent <= EARLY_CYCLES;
    if inflater.is_at_header() && fetch.has_input(game) {
        return match is_early {
            true => fetch.step(Bytes(1), inflater, game),
            false => Fetched::Waiting,
        };
    }
    if is_early {
        fetch.request(game);
    }
    match inflater.is_at_header() {
        true => Fetched::Waiting,
        false => fetch.step(SLICE, inflater, game),
    }
}
