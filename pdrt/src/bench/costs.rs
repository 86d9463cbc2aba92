//! One run's frames, boiled down to figures.

use probe::wire::Frame;
use serde::Serialize;

use crate::play::{Coverage, Failure, Run};

/// The CPU's counter ticks every other cycle.
const CYCLES_PER_TICK: u64 = 2;

/// A cost in cycles per gameplay frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    pub mean: u64,
    pub p99: u64,
    pub max: u64,
}

impl Spread {
    fn of(ticks: impl Iterator<Item = u32>) -> Self {
        let mut sorted: Vec<_> = ticks.map(cycles).collect();
        sorted.sort_unstable();
        let Some(&max) = sorted.last() else {
            return Self::default();
        };
        Self {
            mean: sorted.iter().sum::<u64>() / sorted.len() as u64,
            p99: sorted[(sorted.len() * 99).div_ceil(100) - 1],
            max,
        }
    }
}

fn cycles(ticks: u32) -> u64 {
    u64::from(ticks) * CYCLES_PER_TICK
}

#[derive(Debug, Serialize)]
pub struct StageCosts {
    pub stage: String,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub script_cycles: Spread,
    pub script_own_cycles: Spread,
    pub tick_cycles: Spread,
    pub blocking_room_loads: u64,
    pub blocking_room_cycles: u64,
    pub blocking_gun_loads: u64,
    pub blocking_gun_cycles: u64,
    pub other_blocking_loads: u64,
    pub other_blocking_cycles: u64,
    pub fallbacks: u32,
    pub stage_load_cycles: u64,
    pub free_heap_bytes: u32,
    /// The frame from which its random numbers differ from the first game's, if they ever do.
    pub diverges_on_frame: Option<usize>,
    pub failure: Option<Failure>,
}

impl StageCosts {
    /// `first` is the first game's run of the same stage.
    pub fn new(stage: String, run: &Run, first: &Run) -> Self {
        let played = &run.transcript;
        let summary = played.summary.unwrap_or_default();
        let spread = |ticks: fn(&Frame) -> u32| Spread::of(played.gameplay().map(ticks));
        // Frame 1 is the end of the stage load.
        let total = |part: fn(&Frame) -> u32| {
            let frames = played.frames.iter().skip(1);
            frames.map(|frame| u64::from(part(frame))).sum::<u64>()
        };
        let mut side_by_side = played.frames.iter().zip(&first.transcript.frames);
        let divergence = side_by_side.position(|(a, b)| a.digest != b.digest);
        Self {
            stage,
            coverage: Coverage::of(played),
            script_cycles: spread(|frame| frame.script_time),
            script_own_cycles: spread(|frame| frame.script_time.saturating_sub(frame.query_time)),
            tick_cycles: spread(|frame| frame.tick_time),
            blocking_room_loads: total(|frame| frame.room_loads),
            blocking_room_cycles: total(|frame| frame.room_time) * CYCLES_PER_TICK,
            blocking_gun_loads: total(|frame| frame.gun_loads),
            blocking_gun_cycles: total(|frame| frame.gun_time) * CYCLES_PER_TICK,
            other_blocking_loads: total(|frame| frame.other_loads),
            other_blocking_cycles: total(|frame| frame.other_time) * CYCLES_PER_TICK,
            fallbacks: summary.fallbacks,
            stage_load_cycles: cycles(summary.stage_load_time),
            free_heap_bytes: summary.free_heap_bytes,
            diverges_on_frame: divergence.map(|index| index + 1),
            failure: run.failure.clone(),
        }
    }
}
