use clap::Parser;
use probe::wire::{Frame, FrameFlags, Summary};

use super::*;
use crate::play::{Failure, Run, Transcript};

#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    play: PlayArgs,
}

/// A loading frame, a cutscene frame, and 200 frames whose scripts take 1 to 200 times `ticks`.
fn run_of(ticks: u32) -> Run {
    let not_play = Frame {
        script_time: 1 << 30,
        room_loads: 7,
        ..Frame::default()
    };
    let play = (1..=200).map(|number| Frame {
        flag_bits: FrameFlags::GAMEPLAY.bits(),
        script_time: number * ticks,
        query_time: 10,
        gun_loads: u32::from(number == 5),
        ..Frame::default()
    });
    let transcript = Transcript {
        frames: [not_play; 2].into_iter().chain(play).collect(),
        summary: Some(Summary::default()),
        ..Transcript::default()
    };
    Run {
        transcript,
        failure: None,
    }
}

fn report_of(games: [[Run; 2]; 2]) -> Report {
    let game = |(path, runs): (&str, &[Run; 2])| GameCosts {
        path: path.into(),
        heap_bytes: 6_000_000,
        probe_bytes: 0,
        stages: (["villa", "chicago"].iter().zip(runs).zip(&games[0]))
            .map(|((stage, run), first)| StageCosts::new(stage.to_string(), run, first))
            .collect(),
    };
    Report {
        emulator: "ares 148".into(),
        settings: Cli::parse_from(["bench"]).play.settings().unwrap(),
        games: ["retail", "ours"]
            .into_iter()
            .zip(&games)
            .map(game)
            .collect(),
    }
}

fn script_rows(report: &Report) -> Vec<String> {
    let text = report.to_string();
    let rows = text
        .lines()
        .filter_map(|line| line.strip_prefix("  scripts, ms"));
    rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn costs_are_of_gameplay_but_loads_count_in_cutscenes_too() {
    let report = report_of([[run_of(100), run_of(100)], [run_of(100), run_of(100)]]);
    let json = serde_json::to_value(&report).unwrap();
    let stage = &json["games"][1]["stages"][0];
    assert_eq!(stage["stage"], "villa");
    assert_eq!(stage["frames"], 200);
    assert_eq!(
        stage["script_cycles"].to_string(),
        r#"{"mean":20100,"p99":39600,"max":40000}"#
    );
    assert_eq!(stage["script_own_cycles"]["mean"], 20080);
    assert_eq!(stage["blocking_room_loads"], 7);
    assert_eq!(stage["blocking_gun_loads"], 1);
}

#[test]
fn the_mean_ratio_is_the_ratio_of_the_means() {
    let report = report_of([[run_of(1000), run_of(3000)], [run_of(1000), run_of(1000)]]);
    let expected = [
        "2.14 2.14 (1.00x)",
        "6.43 2.14 (3.00x)",
        "4.29 2.14 (2.00x)",
    ];
    assert_eq!(script_rows(&report), expected);
}

#[test]
fn a_crashed_stage_has_no_figures_and_another_game_is_pointed_out() {
    let (mut crashed, mut other) = (run_of(1), run_of(1000));
    crashed.failure = Some(Failure {
        game: "ours".into(),
        frame: 9,
        what: "hung".into(),
        functions: vec!["spin+0x8".into()],
    });
    other.transcript.frames[41].digest = 1;
    let report = report_of([[run_of(1000), run_of(1000)], [crashed, other]]);
    assert_eq!(script_rows(&report).len(), 1);
    let text = report.to_string();
    assert!(
        text.contains("villa: ours hung on frame 9\n    in spin+0x8"),
        "{text}"
    );
    assert!(text.contains("chicago: ours is not the same game as the first from frame 42"));
}

#[test]
fn loads_after_a_cut_and_finishing_frames_are_counted_apart() {
    let mut run = run_of(1);
    let frames = &mut run.transcript.frames;
    frames[50].flag_bits |= FrameFlags::CUT.bits();
    for index in [49, 50, 79, 80] {
        frames[index].room_loads = 1;
    }
    frames[10].after_task_time = 100;
    (frames[11].after_task_time, frames[11].rooms_finished) = (900, 1);

    let costs = StageCosts::new("villa".into(), &run, &run);
    assert_eq!(costs.blocking_room_loads, 7 + 4);
    assert_eq!(costs.blocking_room_loads_in_play, 2);
    assert_eq!(costs.prefetch_cycles.max, 200);
    assert_eq!(costs.room_finish_cycles.mean, 1800);
}
