//! Plays games with the probe in them: what `verify` and `bench` share.

mod coverage;
mod fault;
mod options;
mod stages;
mod store;
mod subject;
mod table;
mod transcript;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use probe::wire::{Ending, Frame, FrameFlags, Message, Params};
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use coverage::Coverage;
pub use options::{PlayArgs, Settings};
pub use stages::Stage;
pub use subject::Subject;
pub use table::table;
pub use transcript::{Entity, Transcript, Value};

use crate::ares::{Ares, Cpu, Exit};
use store::Store;

/// One game on one stage.
pub struct Job<'a> {
    pub subject: &'a Subject,
    pub params: Params,
}

/// A job's result.
#[derive(Debug, Default)]
pub struct Run {
    pub transcript: Transcript,
    pub failure: Option<Failure>,
}

/// A crash or a hang.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Failure {
    pub game: String,
    /// Counting cutscenes, from 1. Loading is part of frame 1.
    pub frame: usize,
    pub what: String,
    /// Innermost first.
    pub functions: Vec<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} on frame {}", self.game, self.what, self.frame)?;
        (self.functions.iter()).try_for_each(|function| write!(f, "\n    in {function}"))
    }
}

/// The emulator, set up as the flags say.
pub struct Player {
    ares: Ares,
    cpu: Cpu,
    workers: usize,
    silence_limit: Duration,
    store: Store,
    rerun: bool,
}

impl Player {
    pub fn new(args: &PlayArgs, cpu: Cpu) -> Result<Self> {
        let workers = args.jobs.or(thread::available_parallelism().ok());
        Ok(Self {
            ares: Ares::open()?,
            cpu,
            workers: workers.map_or(1, usize::from),
            silence_limit: Duration::from_secs(args.timeout),
            store: Store::in_cache_folder()?,
            rerun: args.rerun,
        })
    }

    pub fn emulator(&self) -> &str {
        self.ares.version()
    }

    /// Plays the jobs on all cores, starting them in order. `on_frame` is given each frame with the
    /// index of its job, and can cut that job short.
    pub fn play_all(
        &self,
        jobs: &[Job],
        on_frame: impl Fn(usize, &Frame) -> ControlFlow<()> + Sync,
    ) -> Result<Vec<Run>> {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left")?;
        let progress = ProgressBar::new(jobs.iter().map(|job| u64::from(job.params.frames)).sum())
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        let next = AtomicUsize::new(0);
        let results: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();

        let work = || {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(job) = jobs.get(index) else { return };
                let mut frames_left = u64::from(job.params.frames);
                let result = self.play(job, |frame| {
                    if frame.flags().contains(FrameFlags::GAMEPLAY) {
                        frames_left = frames_left.saturating_sub(1);
                        progress.inc(1);
                    }
                    on_frame(index, frame)
                });
                progress.inc(frames_left);
                if result.is_err() {
                    next.store(jobs.len(), Ordering::Relaxed);
                } else if progress.is_hidden() && jobs.len() > self.workers {
                    // A log gets lines instead of the bar.
                    let (stage, name) = (Stage(job.params.stage as u8), &job.subject.name);
                    eprintln!("played {stage} in {name} ({} of {})", index + 1, jobs.len());
                }
                let _ = results[index].set(result);
            }
        };
        thread::scope(|scope| {
            for _ in 0..self.workers.min(jobs.len()) {
                scope.spawn(work);
            }
        });
        // Jobs go unplayed only after one whose error comes first.
        results
            .into_iter()
            .filter_map(OnceLock::into_inner)
            .collect()
    }

    fn play(&self, job: &Job, mut on_frame: impl FnMut(&Frame) -> ControlFlow<()>) -> Result<Run> {
        let key = self.key(job);
        let mut transcript = Transcript::default();
        let mut text = String::new();
        let mut on_line = |line: &str| {
            let Some(message) = Message::parse(line) else {
                return ControlFlow::Continue(());
            };
            transcript.add(message);
            text.extend([line, "\n"]);
            match message {
                Message::Frame(frame) => on_frame(&frame),
                Message::End(_) => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        };

        let known = self
            .store
            .get(&key)
            .filter(|text| !self.rerun && is_whole(text));
        let exit = if let Some(known) = known {
            let _ = known.lines().try_for_each(on_line);
            Exit::Stopped
        } else {
            let rom = job.subject.rom_for(&job.params);
            let on_bytes = |line: &[u8]| on_line(&String::from_utf8_lossy(line));
            let exit = self
                .ares
                .run(&rom, self.cpu, self.silence_limit, on_bytes)?;
            if is_whole(&text) {
                // A cache that can't be written only costs time.
                let _ = self.store.put(&key, &text);
            }
            exit
        };

        let (what, functions) = match (&transcript.fault, exit) {
            (Some(fault), _) => (
                Some(fault::describe(fault)),
                fault::backtrace(&job.subject.game, fault, &transcript.stack),
            ),
            (None, Exit::Quit(why)) => {
                bail!("ares quit while playing {} ({why})", job.subject.name)
            }
            (None, Exit::Silent) => {
                let seconds = self.silence_limit.as_secs();
                (
                    Some(format!("went silent for {seconds} s (see --timeout)")),
                    Vec::new(),
                )
            }
            (None, Exit::Stopped) => {
                let stalled = transcript.ending == Some(Ending::Stalled);
                (
                    stalled.then(|| "was still keeping control from the player".into()),
                    Vec::new(),
                )
            }
        };
        let failure = what.map(|what| Failure {
            game: job.subject.name.clone(),
            frame: transcript.frames.len() + 1,
            what,
            functions,
        });
        Ok(Run {
            transcript,
            failure,
        })
    }

    fn key(&self, job: &Job) -> String {
        let rest = format!("{} {:?} {:?}", self.emulator(), self.cpu, job.params);
        let hasher = Sha256::new().chain_update(job.subject.rom_hash);
        format!("{:x}", hasher.chain_update(rest).finalize())
    }
}

fn is_whole(text: &str) -> bool {
    let last = text.lines().next_back().and_then(Message::parse);
    matches!(last, Some(Message::End(_)))
}
