//! The sample game in ares: the runtime's objects on the emulated console.

use std::process::Command;

use serde_json::Value;

fn log(figures: &Value) -> Vec<&str> {
    let messages = figures["log"].as_array().unwrap();
    messages
        .iter()
        .map(|message| message.as_str().unwrap())
        .collect()
}

#[test]
fn the_runtime_plays_the_same_game_with_no_wait_for_a_room() {
    let output = Command::new(env!("CARGO_BIN_EXE_pdrt"))
        .args(["demo", "--json"])
        .output()
        .unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}{stderr}");
    let report: Value = serde_json::from_str(&stdout).unwrap();
    let (without, with) = (&report["without_runtime"], &report["with_runtime"]);

    assert!(report["emulator"].as_str().unwrap().starts_with("ares "));
    assert_eq!(report["frames"], 1200);
    assert_eq!(report.get("first_difference"), Some(&Value::Null));
    assert_eq!(with["fallbacks"], 0);
    assert_eq!(with["blocking_room_loads"], 0);
    // Over 12 a stage, so rooms were evicted and loaded again.
    assert!(without["blocking_room_loads"].as_u64().unwrap() > 24);

    let objectives = [(without, 0), (with, 12)].map(|(figures, rooms)| {
        let (stages, rest): (Vec<_>, Vec<_>) = log(figures)
            .into_iter()
            .partition(|message| message.starts_with("stage"));
        assert_eq!(
            stages,
            [1, 2].map(|stage| format!("stage {stage} loaded, with {rooms} rooms read ahead"))
        );
        rest
    });
    assert_eq!(objectives[0], objectives[1]);
    assert!(
        objectives[0]
            .iter()
            .any(|message| message.starts_with("objective 2 complete on frame "))
    );
}
