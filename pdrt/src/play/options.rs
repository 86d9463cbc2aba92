//! The flags that say what to play.

use std::num::NonZeroUsize;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum, value_parser};
use probe::wire::{self, Params};
use serde::Serialize;

use super::Stage;

const DEFAULT_BOTS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Agent,
    Special,
    Perfect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Solo,
    Coop,
    Counterop,
    /// The Combat Simulator
    Mp,
}

#[derive(Args, Debug)]
pub struct PlayArgs {
    /// A stage's name, such as chicago or mp_skedar, or its number. Repeatable
    /// [default: all missions, or all arenas with --mode mp]
    #[arg(long = "stage", value_name = "NAME", value_delimiter = ',')]
    stages: Vec<Stage>,
    /// Gameplay frames to play, at 30 a second. Cutscenes come on top
    #[arg(long, value_name = "N", default_value_t = 1200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Seeds the game's random numbers and the player's route
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number)]
    seed: u32,
    #[arg(long, value_enum, default_value_t = Difficulty::Agent)]
    difficulty: Difficulty,
    #[arg(long, value_enum, default_value_t = Mode::Solo)]
    mode: Mode,
    /// Players in a match, from 1 to 4 [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=4))]
    players: Option<u32>,
    /// Bots in a match, from 0 to 8 [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=8))]
    bots: Option<u32>,
    /// The most memory that the room and weapon caches may take
    #[arg(long, value_name = "BYTES", value_parser = number)]
    cache_limit: Option<u32>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Emulators to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Give up on a run that finishes no frame for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = value_parser!(u64).range(1..))]
    pub timeout: u64,
    /// Play every run, even one whose result is known from an earlier one
    #[arg(long)]
    pub rerun: bool,
}

/// What was played, for the JSON.
#[derive(Serialize)]
pub struct Settings {
    seed: u32,
    difficulty: Difficulty,
    mode: Mode,
    players: u32,
    bots: u32,
    cache_limit: Option<u32>,
}

impl PlayArgs {
    /// The settings, with the defaults that depend on the mode filled in.
    pub fn settings(&self) -> Result<Settings> {
        let (players, bots) = match self.mode {
            Mode::Solo => (1, 0),
            Mode::Coop | Mode::Counterop => (2, 0),
            Mode::Mp => (self.players.unwrap_or(1), self.bots.unwrap_or(DEFAULT_BOTS)),
        };
        ensure!(
            self.players.is_none_or(|asked| asked == players),
            "this mode has {players} player(s): --players can differ only with --mode mp"
        );
        ensure!(
            self.bots.is_none_or(|asked| asked == bots),
            "--bots needs --mode mp"
        );
        Ok(Settings {
            seed: self.seed,
            difficulty: self.difficulty,
            mode: self.mode,
            players,
            bots,
            cache_limit: self.cache_limit,
        })
    }

    /// Each stage to play, with the probe's parameters for it.
    pub fn plan(&self) -> Result<Vec<(Stage, Params)>> {
        let settings = self.settings()?;
        let (suitable, unsuitable, advice) = match self.mode {
            Mode::Mp => (
                Stage::arenas(),
                Stage::missions(),
                "is a mission, not an arena for --mode mp",
            ),
            _ => (
                Stage::missions(),
                Stage::arenas(),
                "is an arena: add --mode mp",
            ),
        };
        if let Some(stage) = self.stages.iter().find(|stage| unsuitable.contains(stage)) {
            bail!("{stage} {advice}");
        }

        let mode = match self.mode {
            Mode::Solo => wire::Mode::Solo,
            Mode::Coop => wire::Mode::Coop,
            Mode::Counterop => wire::Mode::CounterOp,
            Mode::Mp => wire::Mode::CombatSimulator,
        };
        let params = |stage: Stage| Params {
            stage: stage.0.into(),
            difficulty: self.difficulty as u32,
            mode: mode as u32,
            players: settings.players,
            bots: settings.bots,
            frames: self.frames,
            seed: self.seed,
            cache_limit: self.cache_limit.unwrap_or(u32::MAX),
            ..Params::default()
        };
        let stages = if self.stages.is_empty() {
            &suitable
        } else {
            &self.stages
        };
        Ok(stages.iter().map(|&stage| (stage, params(stage))).collect())
    }
}

/// Decimal, or hexadecimal after `0x`.
pub(super) fn number(text: &str) -> Result<u32, String> {
    let parsed = match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    parsed.map_err(|_| format!("not a whole number from 0 to {}", u32::MAX))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Cli {
        #[command(flatten)]
        play: PlayArgs,
    }

    fn plan(flags: &str) -> Result<Vec<(Stage, Params)>> {
        let words = ["pdrt"].into_iter().chain(flags.split_whitespace());
        Cli::try_parse_from(words)?.play.plan()
    }

    #[test]
    fn the_mode_decides_the_defaults() {
        for (flags, stages, players, bots) in [
            ("", 21, 1, 0),
            ("--mode coop --stage villa --stage 0x1d", 2, 2, 0),
            ("--mode mp", 16, 1, 4),
            ("--mode mp --players 4 --bots 0 --stage mp_grid", 1, 4, 0),
        ] {
            let plan = plan(flags).unwrap();
            let found = (plan.len(), plan[0].1.players, plan[0].1.bots);
            assert_eq!(found, (stages, players, bots), "{flags}");
        }
    }

    #[test]
    fn impossible_games_are_refused_with_the_reason() {
        for (flags, reason) in [
            ("--players 2", "--mode mp"),
            ("--mode coop --bots 1", "--bots needs"),
            ("--stage mp_grid", "is an arena"),
            ("--mode mp --stage villa", "is a mission"),
            ("--mode mp --bots 9", "0..=8"),
            ("--frames 0", "1..="),
            ("--cache-limit 1k", "not a whole number"),
            ("--stage vila", "villa"),
        ] {
            let error = plan(flags).unwrap_err().to_string();
            assert!(error.contains(reason), "{flags}: {error}");
        }
    }
}
