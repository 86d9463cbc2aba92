//! One run's frames, boiled down to figures.

use probe::wire::{Frame, FrameFlags};
use serde::Serialize;

use crate::play::{Coverage, Failure, Run};

/// The CPU's counter ticks every other cycle.
const CYCLES_PER_TICK: u64 = 2;

/// The game takes a few frames to load what a camera sees after a jump, and longer for its neighbours.
const FRAMES_AFTER_CUT: usize = 30;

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

/// Blocking room loads on gameplay frames that don't closely follow a jump of a camera.
fn room_loads_in_play(frames: &[Frame]) -> u64 {
    let mut calm_from = 0;
    let mut loads = 0;
    for (index, frame) in frames.iter().enumerate() {
        if frame.flags().contains(FrameFlags::CUT) {
            calm_from = index + FRAMES_AFTER_CUT;
        }
        if index >= calm_from && frame.flags().contains(FrameFlags::GAMEPLAY) {
            loads += u64::from(frame.room_loads);
        }
    }
    loads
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
    pub blocking_room_loads_in_play: u64,
    pub blocking_room_cycles: u64,
    /// On frames that finish no room.
    pub prefetch_cycles: Spread,
    /// On frames that do.
    pub room_finish_cycles: Spread,
    pub rooms_finished: u64,
    pub most_rooms_finished_in_a_frame: u32,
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
        let after_task = |finishes: bool| {
            let frames = played.gameplay();
            let frames = frames.filter(|frame| (frame.rooms_finished > 0) == finishes);
            Spread::of(frames.map(|frame| frame.after_task_time))
        };
        let finished = played.frames.iter().map(|frame| frame.rooms_finished);
        let mut side_by_side = played.frames.iter().zip(&first.transcript.frames);
        let divergence = side_by_side.position(|(a, b)| a.digest != b.digest);
        Self {
            stage,
            coverage: Coverage::of(played),
            script_cycles: spread(|frame| frame.script_time),
            script_own_cycles: spread(|frame| frame.script_time.saturating_sub(frame.query_time)),
            tick_cycles: spread(|frame| frame.tick_time),
            blocking_room_loads: total(|frame| frame.room_loads),
            blocking_room_loads_in_play: room_loads_in_play(&played.frames),
            prefetch_cycles: after_task(false),
            room_finish_cycles: after_task(true),
            rooms_finished: total(|frame| frame.rooms_finished),
            most_rooms_finished_in_a_frame: finished.max().unwrap_or(0),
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
