//! `pdrt bench`: plays the same input in several games, and sets their costs side by side.

mod costs;
mod report;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::Outcome;
use crate::ares::Cpu;
use crate::play::{Job, PlayArgs, Player, Subject};
use costs::StageCosts;
use report::{GameCosts, Report};

#[derive(Args)]
pub struct BenchArgs {
    /// Games built after `pdrt install --probe` or `--probe-only`. Ratios are to the first
    #[arg(required = true, value_name = "GAME")]
    games: Vec<PathBuf>,
    #[command(flatten)]
    play: PlayArgs,
}

pub fn run(args: &BenchArgs) -> Result<Outcome> {
    let plan = args.play.plan()?;
    let subjects = Subject::open_all(&args.games)?;
    let player = Player::new(&args.play, Cpu::Interpreter)?;

    let all_stages = |subject| plan.iter().map(move |&(_, params)| Job { subject, params });
    let jobs: Vec<_> = subjects.iter().flat_map(all_stages).collect();
    let runs = player.play_all(&jobs, |_, _| ControlFlow::Continue(()))?;

    let games = subjects
        .iter()
        .zip(runs.chunks(plan.len()))
        .map(|(subject, own)| {
            let summary = own.iter().find_map(|run| run.transcript.summary);
            let stages = plan.iter().zip(own).zip(&runs);
            GameCosts {
                path: subject.name.clone(),
                heap_bytes: summary.map_or(0, |summary| summary.heap_bytes + subject.probe_bytes()),
                probe_bytes: subject.probe_bytes(),
                stages: stages
                    .map(|(((stage, _), run), first)| {
                        StageCosts::new(stage.to_string(), run, first)
                    })
                    .collect(),
            }
        });
    let report = Report {
        emulator: player.emulator().into(),
        settings: args.play.settings()?,
        games: games.collect(),
    };
    if args.play.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print!("{report}");
    }
    Ok(if runs.iter().all(|run| run.failure.is_none()) {
        Outcome::Fine
    } else {
        Outcome::Found
    })
}
