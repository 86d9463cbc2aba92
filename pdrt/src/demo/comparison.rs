//! The two runs side by side.

use std::fmt;

use demo::report::Frame;
use serde::Serialize;

use super::run::Run;

/// Both the text and the JSON that `pdrt demo` prints.
#[derive(Debug, Serialize)]
pub struct Comparison {
    emulator: String,
    frames: usize,
    first_difference: Option<Difference>,
    without_runtime: Figures,
    with_runtime: Figures,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
struct Difference {
    frame: usize,
    /// Which of a frame's hashes differs, or that only one run has the frame.
    part: &'static str,
}

#[derive(Debug, Serialize)]
struct Figures {
    script_cycles: Cost,
    room_cycles: Cost,
    blocking_room_loads: u32,
    fallbacks: u32,
    log: Vec<String>,
}

/// CPU cycles in a frame.
#[derive(Debug, PartialEq, Eq, Serialize)]
struct Cost {
    mean: u32,
    p99: u32,
    max: u32,
}

impl Cost {
    /// `frames` is not empty.
    fn of(frames: &[Frame], cycles: impl Fn(&Frame) -> u32) -> Self {
        let mut sorted: Vec<_> = frames.iter().map(cycles).collect();
        sorted.sort_unstable();
        let total: u64 = sorted.iter().copied().map(u64::from).sum();
        let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
        Self {
            mean: (total / sorted.len() as u64) as u32,
            p99: percentile(99),
            max: percentile(100),
        }
    }
}

impl Figures {
    fn of(Run { frames, log }: Run) -> Self {
        Self {
            script_cycles: Cost::of(&frames, |frame| frame.script_cycles),
            room_cycles: Cost::of(&frames, |frame| frame.room_cycles),
            blocking_room_loads: frames.iter().map(|frame| frame.blocking_room_loads).sum(),
            fallbacks: frames.last().map_or(0, |frame| frame.fallbacks),
            log,
        }
    }
}

fn first_difference(left: &[Frame], right: &[Frame]) -> Option<Difference> {
    (0..left.len().max(right.len())).find_map(|frame| {
        let part = match left.get(frame).zip(right.get(frame)) {
            None => "length",
            Some((left, right)) if left.script_state != right.script_state => "scripts",
            Some((left, right)) if left.room_state != right.room_state => "rooms",
            Some(_) => return None,
        };
        Some(Difference { frame, part })
    })
}

impl Comparison {
    pub fn new(emulator: String, without: Run, with: Run) -> Self {
        Self {
            emulator,
            frames: without.frames.len(),
            first_difference: first_difference(&without.frames, &with.frames),
            without_runtime: Figures::of(without),
            with_runtime: Figures::of(with),
        }
    }

    pub fn is_same_game(&self) -> bool {
        self.first_difference.is_none()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (without, with) = (&self.without_runtime, &self.with_runtime);
        writeln!(
            f,
            "The sample game, without and with the runtime, in {}\n",
            self.emulator
        )?;
        match &self.first_difference {
            None => writeln!(f, "Same state on all {} frames.", self.frames)?,
            Some(Difference { frame, part }) => {
                writeln!(
                    f,
                    "DIFFERENT: the runs first differ on frame {frame}, in their {part}."
                )?;
            }
        }

        writeln!(f, "\n{:<32}{:>10}{:>10}", "", "without", "with")?;
        for (name, without, with) in [
            (
                "script cycles, mean frame",
                without.script_cycles.mean,
                with.script_cycles.mean,
            ),
            (
                "script cycles, worst frame",
                without.script_cycles.max,
                with.script_cycles.max,
            ),
            (
                "room load cycles, worst frame",
                without.room_cycles.max,
                with.room_cycles.max,
            ),
        ] {
            let ratio = f64::from(without) / f64::from(with);
            writeln!(f, "{name:<32}{without:>10}{with:>10}{ratio:>8.2}x")?;
        }
        let loads = (without.blocking_room_loads, with.blocking_room_loads);
        writeln!(
            f,
            "{:<32}{:>10}{:>10}",
            "blocking room loads", loads.0, loads.1
        )?;
        writeln!(f, "{:<32}{:>10}{:>10}", "fallbacks", "-", with.fallbacks)?;

        writeln!(f, "\nThe console's log, with the runtime:")?;
        for message in &with.log {
            writeln!(f, "  {message}")?;
        }
        write!(
            f,
            "\nThese are emulated cycles in a small sample game, not figures for Perfect Dark.\n\
             `pdrt bench` measures your own build of that."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(states: &[(u32, u32)]) -> Run {
        let frame = |&(script_state, room_state)| Frame {
            script_state,
            room_state,
            ..Frame::default()
        };
        Run {
            frames: states.iter().map(frame).collect(),
            log: Vec::new(),
        }
    }

    #[test]
    fn the_first_frame_that_differs_is_named_with_its_part() {
        for (states, verdict) in [
            (&[(1, 1), (2, 2), (3, 3)][..], "Same state on all 3 frames."),
            (&[(1, 1), (9, 2), (3, 9)], "on frame 1, in their scripts."),
            (&[(1, 9), (2, 2), (3, 3)], "on frame 0, in their rooms."),
            (&[(1, 1), (2, 2)], "on frame 2, in their length."),
        ] {
            let comparison =
                Comparison::new(String::new(), run(&[(1, 1), (2, 2), (3, 3)]), run(states));
            assert!(comparison.to_string().contains(verdict), "{comparison}");
            assert_eq!(comparison.is_same_game(), verdict.starts_with("Same"));
        }
    }

    #[test]
    fn a_cost_sums_up_frames_in_any_order() {
        let frame = |script_cycles| Frame {
            script_cycles,
            ..Frame::default()
        };
        let frames: Vec<_> = (1..=200).rev().map(|n| frame(2 * n)).collect();
        let Cost { mean, p99, max } = Cost::of(&frames, |frame| frame.script_cycles);
        assert_eq!((mean, p99, max), (201, 396, 400));
    }
}
