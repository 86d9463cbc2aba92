//! What `verify` prints.

use std::fmt;

use serde::Serialize;

use super::compare::FieldDifference;
use crate::play::{Coverage, Failure, Settings, table};

/// How many fields are named after the first.
const FURTHER_FIELDS: usize = 9;

#[derive(Serialize)]
pub struct Report {
    pub emulator: String,
    pub base: String,
    pub game: String,
    #[serde(flatten)]
    pub settings: Settings,
    pub stages: Vec<StageReport>,
}

#[derive(Serialize)]
pub struct StageReport {
    pub stage: String,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub fallbacks: Option<u32>,
    /// In the second game. The picture isn't compared, so nothing else would show them.
    pub garbage_textures: u32,
    pub first_difference: Option<Difference>,
    pub failures: Vec<Failure>,
}

#[derive(Serialize)]
pub struct Difference {
    /// Counting cutscenes, from 1.
    frame: usize,
    /// `None` if playing both games again showed no field that differs.
    #[serde(flatten)]
    first: Option<FieldDifference>,
    further: Vec<FieldDifference>,
    differing_fields: usize,
}

impl Difference {
    pub fn new(frame: usize, fields: Vec<FieldDifference>) -> Self {
        let differing_fields = fields.len();
        let mut fields = fields.into_iter();
        Self {
            frame,
            first: fields.next(),
            further: fields.take(FURTHER_FIELDS).collect(),
            differing_fields,
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "first difference on frame {}", self.frame)?;
        if self.first.is_none() {
            return write!(
                f,
                ", but in no field when played again: is a build not deterministic?"
            );
        }
        for FieldDifference {
            entity,
            field,
            base,
            game,
        } in self.first.iter().chain(&self.further)
        {
            write!(
                f,
                "\n    {entity}: {field} is {base} in the base, {game} in the game"
            )?;
        }
        match self.differing_fields - 1 - self.further.len() {
            0 => Ok(()),
            more => write!(f, "\n    and {more} more"),
        }
    }
}

impl StageReport {
    pub fn passed(&self) -> bool {
        self.first_difference.is_none() && self.failures.is_empty() && self.garbage_textures == 0
    }

    fn row(&self) -> Vec<String> {
        let coverage = &self.coverage;
        let result = match self {
            Self {
                first_difference: Some(_),
                ..
            } => "DIFFERS",
            _ if !self.passed() => "FAILED",
            _ if coverage.mission_ended => "same to the end",
            _ => "same",
        };
        let known = |number: Option<u32>| number.map_or("-".into(), |number| number.to_string());
        let mut row = vec![
            self.stage.clone(),
            result.into(),
            coverage.frames.to_string(),
            coverage.combat_frames.to_string(),
        ];
        if let Some(totals) = &coverage.totals {
            row.extend([
                totals.kills.to_string(),
                format!("{}/{}", totals.rooms_visited, totals.waypoint_rooms),
                totals.teleports.to_string(),
                known(totals.distinct_opcodes),
                known(totals.opcodes_executed),
                known(self.fallbacks),
            ]);
        }
        row
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            f,
            "{} against {}, in {}\n",
            self.game, self.base, self.emulator
        )?;
        let heading = "stage result frames combat kills rooms teleports opcodes commands fallbacks";
        let mut rows = vec![heading.split(' ').map(String::from).collect()];
        rows.extend(self.stages.iter().map(StageReport::row));
        write!(f, "{}", table(&rows, 2))?;

        for stage in &self.stages {
            if let Some(difference) = &stage.first_difference {
                writeln!(f, "\n{}: {difference}", stage.stage)?;
            }
            if let count @ 1.. = stage.garbage_textures {
                let stage = &stage.stage;
                writeln!(
                    f,
                    "\n{stage}: {} had no memory for a texture {count} times, and used garbage",
                    self.game
                )?;
            }
            for failure in &stage.failures {
                writeln!(f, "\n{}: {failure}", stage.stage)?;
            }
        }
        match self.stages.iter().filter(|stage| !stage.passed()).count() {
            0 => writeln!(f, "\nNo difference."),
            failed => writeln!(f, "\n{failed} of {} did not pass.", self.stages.len()),
        }
    }
}
