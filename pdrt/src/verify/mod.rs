//! `pdrt verify`: plays the same input in two games, and compares their state on every frame.
//!
//! The probe sends only a digest of each frame. Where two differ, both games are played again to
//! that frame, and the probe lists the whole state.

mod compare;
mod report;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use clap::Args;
use probe::wire::Params;

use crate::Outcome;
use crate::ares::Cpu;
use crate::play::{Coverage, Job, PlayArgs, Player, Run, Subject};
use compare::Race;
use report::{Difference, Report, StageReport};

#[derive(Args)]
pub struct VerifyArgs {
    /// The game to compare with, built after `pdrt install --probe-only`
    base: PathBuf,
    /// The game to check, built after `pdrt install --probe`
    game: PathBuf,
    #[command(flatten)]
    play: PlayArgs,
}

pub fn run(args: &VerifyArgs) -> Result<Outcome> {
    let plan = args.play.plan()?;
    let subjects = Subject::open_all(&[&args.base, &args.game])?;
    let player = Player::new(&args.play, Cpu::Recompiler)?;
    let in_both = |params: Params| {
        subjects.iter().map(move |subject| Job {
            subject,
            params: Params {
                wide_state: 1,
                opcode_slots: subject.countable_opcodes(),
                ..params
            },
        })
    };

    let jobs: Vec<_> = plan
        .iter()
        .flat_map(|&(_, params)| in_both(params))
        .collect();
    let races: Vec<_> = plan.iter().map(|_| Mutex::new(Race::default())).collect();
    let race = |index: usize| races[index].lock().expect("a race does not panic");
    let runs = player.play_all(&jobs, |job, frame| {
        match race(job / 2).add(job % 2, frame) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })?;

    let differing = |index| Some((index, race(index).first_difference()?));
    let differing: Vec<_> = (0..plan.len()).filter_map(differing).collect();
    let replay = |&(index, frame): &(usize, usize)| {
        in_both(Params {
            dump_frame: frame as u32,
            ..plan[index].1
        })
    };
    let jobs: Vec<_> = differing.iter().flat_map(replay).collect();
    let replays = player.play_all(&jobs, |_, _| ControlFlow::Continue(()))?;

    let pairs = plan.iter().zip(runs.as_chunks().0);
    let mut stages: Vec<_> = pairs
        .map(|((stage, _), pair)| summarise(stage.to_string(), pair, None))
        .collect();
    for (&(index, frame), pair @ [base, game]) in differing.iter().zip(replays.as_chunks().0) {
        let fields = compare::fields(&base.transcript.entities, &game.transcript.entities);
        stages[index] = summarise(
            plan[index].0.to_string(),
            pair,
            Some(Difference::new(frame, fields)),
        );
    }

    let report = Report {
        emulator: player.emulator().into(),
        base: subjects[0].name.clone(),
        game: subjects[1].name.clone(),
        settings: args.play.settings()?,
        stages,
    };
    if args.play.json {
        println!("{}", serde_json::to_string_pretty(&report)?);
    } else {
        print!("{report}");
    }
    Ok(if report.stages.iter().all(StageReport::passed) {
        Outcome::Fine
    } else {
        Outcome::Found
    })
}

fn summarise(
    stage: String,
    [base, game]: &[Run; 2],
    first_difference: Option<Difference>,
) -> StageReport {
    // Only as much was compared as the shorter run played.
    let cut_short = game.transcript.frames.len() < base.transcript.frames.len();
    StageReport {
        stage,
        coverage: Coverage::of(if cut_short {
            &game.transcript
        } else {
            &base.transcript
        }),
        fallbacks: game.transcript.summary.map(|summary| summary.fallbacks),
        garbage_textures: game.transcript.summary.unwrap_or_default().garbage_textures,
        first_difference,
        failures: [base, game]
            .into_iter()
            .filter_map(|run| run.failure.clone())
            .collect(),
    }
}
