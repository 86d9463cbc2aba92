//! What `bench` prints.

use std::fmt;

use serde::Serialize;

use super::costs::StageCosts;
use crate::play::{Settings, table};

const CYCLES_PER_MS: f64 = 93_750.0;

#[derive(Serialize)]
pub struct Report {
    pub emulator: String,
    #[serde(flatten)]
    pub settings: Settings,
    pub games: Vec<GameCosts>,
}

#[derive(Serialize)]
pub struct GameCosts {
    pub path: String,
    /// As it would be without the probe.
    pub heap_bytes: u32,
    pub probe_bytes: u32,
    pub stages: Vec<StageCosts>,
}

#[derive(Clone, Copy)]
enum Unit {
    /// Shown in milliseconds, with how many times faster than the first game that is.
    Cycles,
    Count,
}

type Figure = (&'static str, Unit, fn(&StageCosts) -> u64);

const FIGURES: [Figure; 18] = [
    ("scripts, ms", Unit::Cycles, |s| s.script_cycles.mean),
    ("scripts p99, ms", Unit::Cycles, |s| s.script_cycles.p99),
    ("scripts' own, ms", Unit::Cycles, |s| {
        s.script_own_cycles.mean
    }),
    ("tick, ms", Unit::Cycles, |s| s.tick_cycles.mean),
    ("tick p99, ms", Unit::Cycles, |s| s.tick_cycles.p99),
    ("stage load, ms", Unit::Cycles, |s| s.stage_load_cycles),
    ("blocking room loads", Unit::Count, |s| {
        s.blocking_room_loads
    }),
    ("  in play, cuts aside", Unit::Count, |s| {
        s.blocking_room_loads_in_play
    }),
    ("rooms streamed", Unit::Count, |s| s.rooms_finished),
    ("prefetch max, ms", Unit::Cycles, |s| s.prefetch_cycles.max),
    ("room finish max, ms", Unit::Cycles, |s| {
        s.room_finish_cycles.max
    }),
    ("blocking gun loads", Unit::Count, |s| s.blocking_gun_loads),
    ("other blocking DMA", Unit::Count, |s| {
        s.other_blocking_loads
    }),
    ("fallbacks", Unit::Count, |s| s.fallbacks.into()),
    ("free heap, bytes", Unit::Count, |s| {
        s.free_heap_bytes.into()
    }),
    ("frames", Unit::Count, |s| s.coverage.frames as u64),
    ("combat frames", Unit::Count, |s| {
        s.coverage.combat_frames as u64
    }),
    ("rooms visited", Unit::Count, |s| {
        let totals = s.coverage.totals.as_ref();
        totals.map_or(0, |totals| totals.rooms_visited.into())
    }),
];

impl Report {
    /// A row for each figure, with each game's mean over these stages.
    fn rows(&self, title: &str, stages: &[usize]) -> Vec<Vec<String>> {
        let mut rows = vec![vec![title.to_owned()]];
        for (name, unit, figure) in FIGURES {
            let mean = |game: &GameCosts| {
                let sum: u64 = stages
                    .iter()
                    .map(|&index| figure(&game.stages[index]))
                    .sum();
                sum as f64 / stages.len() as f64
            };
            let mut row = vec![format!("  {name}")];
            for (index, game) in self.games.iter().enumerate() {
                let (value, first) = (mean(game), mean(&self.games[0]));
                let ms = value / CYCLES_PER_MS;
                row.push(match unit {
                    Unit::Cycles if index > 0 && value > 0.0 => {
                        format!("{ms:.2} ({:.2}x)", first / value)
                    }
                    Unit::Cycles => format!("{ms:.2}"),
                    // One load on one stage must not round to none.
                    Unit::Count if value.fract() != 0.0 && value < 100.0 => format!("{value:.2}"),
                    Unit::Count => format!("{value:.0}"),
                });
            }
            rows.push(row);
        }
        rows
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "Cycles in {}, as ms at 93.75 MHz. In brackets: times as fast as the first game.\n",
            self.emulator
        )?;
        let across = |name: &str, cell: fn(&GameCosts) -> String| {
            let cells = self.games.iter().map(cell);
            [name.to_owned()].into_iter().chain(cells).collect()
        };
        let mut rows: Vec<Vec<String>> = vec![
            across("", |game| game.path.clone()),
            across("heap, bytes", |game| game.heap_bytes.to_string()),
        ];

        let stages = self.games.first().map_or(&[][..], |game| &game.stages);
        let finished = |&index: &usize| {
            self.games
                .iter()
                .all(|game| game.stages[index].failure.is_none())
        };
        let finished: Vec<_> = (0..stages.len()).filter(finished).collect();
        for &index in &finished {
            rows.extend(self.rows(&stages[index].stage, &[index]));
        }
        if finished.len() > 1 {
            rows.extend(self.rows(&format!("mean of {} stages", finished.len()), &finished));
        }
        write!(f, "{}", table(&rows, 1))?;

        for game in &self.games {
            for stage in &game.stages {
                if let Some(failure) = &stage.failure {
                    writeln!(f, "\n{}: {failure}", stage.stage)?;
                } else if let Some(frame) = stage.diverges_on_frame {
                    let (stage, path) = (&stage.stage, &game.path);
                    writeln!(
                        f,
                        "\n{stage}: {path} is not the same game as the first from frame {frame}"
                    )?;
                }
            }
        }
        Ok(())
    }
}
