//! What the make fragment and the check do in the user's build.

use std::fs;

use super::super::Selection::{ProbeOnly, Runtime, RuntimeAndProbe};
use super::toy::{Toy, succeed};

const GUARD: &str = "src/game/guard.c";
const TYPES: &str = "src/include/types.h";
const NOTHING: [&str; 0] = [];

#[test]
fn hooks_chain_from_the_probe_through_the_runtime() {
    let toy = Toy::installed(RuntimeAndProbe);
    assert_eq!(toy.make(&[]), NOTHING);
    let game = toy.pack();
    let leads_to = |name| {
        let address = game.symbol(name).unwrap().address;
        &*game.function_at(address + 4).unwrap().name
    };
    assert_eq!(leads_to("guard_think"), "pdrt_probe_guard_think");
    assert_eq!(leads_to("pdrt_next_guard_think"), "pdrt_guard_think");
    assert_eq!(leads_to("pdrt_next_guard_tick"), "pdrt_game_guard_tick");
    assert_eq!(leads_to("dice_roll"), "pdrt_dice_roll");
    assert!(game.is_probe() && game.symbol("g_Probed").is_some());
    assert!(game.rom[0x20..].starts_with(b"PDRT PROBE"));
}

#[test]
fn an_edit_switches_off_what_stands_for_it_in_one_line() {
    let toy = Toy::installed(Runtime);
    for (file, from, to, words) in [
        (GUARD, "+ ALERT", "- ALERT", "ai is off: guard_think in"),
        (GUARD, "guard_is_alive }", "0 }", "ai is off: g_Thinkers in"),
        (GUARD, "int guard_think", "static int guard_think", "static"),
        (GUARD, "> 0", "> 1", "ai's fast path alive is off"),
        (TYPES, "ALERT 10", "ALERT 11", "ai is off: guard_think in"),
        (
            TYPES,
            "short mood",
            "int mood",
            "expects guard.mood to be i16",
        ),
        ("ld/pd.ld", "0x70001000", "0x70002000", "physical is off"),
        (
            "pdrt/config.h",
            "PDRT_AI 1",
            "PDRT_AI 0",
            "PDRT_AI is not 1",
        ),
    ] {
        let original = toy.read(file);
        toy.edit(file, from, to);
        let said = toy.make(&[]);
        assert!(said.len() == 1 && said[0].contains(words), "{to}: {said:?}");

        let game = toy.pack();
        let is_off = |what: &str| said[0].starts_with(what);
        let has = |name| game.symbol(name).is_some();
        assert_eq!(has("pdrt_guard_think"), !is_off("ai is"), "{to}");
        assert_eq!(has("pdrt_game_guard_think"), !is_off("ai is"), "{to}");
        assert_eq!(has("toy_path_alive"), !is_off("ai"), "{to}");
        let lib = if is_off("physical") {
            0x7000_2000
        } else {
            0x8000_1000
        };
        assert_eq!(game.segments[0].address, lib, "{to}");
        toy.write(file, original);
    }
    assert_eq!(toy.make(&[]), NOTHING);
}

#[test]
fn a_module_goes_off_with_the_one_that_it_needs() {
    let toy = Toy::installed(Runtime);
    toy.edit("src/lib/heap.c", "int bytes", "short bytes");
    toy.edit(TYPES, "int bytes", "short bytes");
    let said = toy.make(&[]);
    assert_eq!(said[0], "ai is off: it needs core, which is off");
    assert!(said[1].contains("has another signature"), "{said:?}");
}

#[test]
fn with_every_option_off_no_code_of_ours_is_linked() {
    let toy = Toy::installed(Runtime);
    toy.write(
        "pdrt/config.h",
        "#define PDRT_AI 0\n#define PDRT_PHYSICAL 0\n",
    );
    assert_eq!(toy.make(&[])[1], "core is off: nothing that needs it is on");
    let functions = toy.pack().functions;
    assert!(functions.iter().any(|it| it.name == "heap_take"));
    assert!(!functions.iter().any(|it| it.name.starts_with("pdrt_")));
}

#[test]
fn an_incremental_build_equals_a_clean_one() {
    let toy = Toy::new();
    let without_pdrt = ["EXTRA=-fno-PIC"];
    toy.make(&without_pdrt);
    let mut previous = toy.elf();
    let mut assert_same = |step: &str, arguments: &[&str]| {
        toy.make(arguments);
        let incremental = toy.elf();
        assert!(incremental != previous, "{step} changed nothing");
        fs::remove_dir_all(toy.root.join("build")).unwrap();
        toy.make(arguments);
        previous = toy.elf();
        assert!(incremental == previous, "after {step}");
    };

    for selection in [RuntimeAndProbe, ProbeOnly, Runtime] {
        toy.install(selection).unwrap();
        assert_same(&format!("{selection:?}"), &[]);
    }
    toy.edit(TYPES, "int health;", "int extra, health;");
    assert_same("a struct edit", &[]);
    toy.edit("pdrt/config.h", "PDRT_AI 1", "PDRT_AI 0");
    assert_same("an option change", &[]);
    assert_same("a flag change", &["GCC_OPT_LVL=-O0"]);
    toy.uninstall().unwrap();
    assert_same("uninstall", &without_pdrt);
}

#[test]
fn a_second_build_does_nothing_but_say_what_is_off() {
    let toy = Toy::installed(Runtime);
    toy.edit(GUARD, "> 0", "> 1");
    toy.make(&[]);
    toy.install(Runtime).unwrap();
    let output = succeed(toy.command("make").arg("--no-print-directory"));
    assert_eq!(output.lines().count(), 1, "{output}");
    assert!(output.starts_with("pdrt: ai's fast path"), "{output}");
}

#[test]
fn unsupported_builds_get_an_error() {
    let toy = Toy::installed(Runtime);
    for (option, words) in [
        ("ROMID=pal-final", "not pal-final"),
        ("MATCHING=1", "needs COMPILER = gcc"),
        ("PAL=1", "PAL = 1"),
    ] {
        let output = toy.try_make(&[option]);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && errors.contains(words),
            "{errors}"
        );
    }
}

#[test]
fn a_clone_with_crlf_builds_the_same_and_uninstalls() {
    let (toy, clone) = (Toy::installed(Runtime), Toy::empty());
    let git = |arguments: &str| {
        let mut git = toy.command("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        git.args(["-c", "core.autocrlf=true"])
            .args(arguments.split(' '));
        git
    };
    for step in ["init", "add .", "commit -m Install"] {
        succeed(&mut git(step));
    }
    succeed(git("clone .").arg(&clone.root));
    assert!(clone.read(GUARD).contains("\r\n"));

    toy.make(&[]);
    assert_eq!(clone.make(&[]), NOTHING);
    assert!(clone.elf() == toy.elf());
    assert_eq!(clone.uninstall().unwrap().notes, NOTHING);
    assert!(!clone.root.join("pdrt").exists());
}
