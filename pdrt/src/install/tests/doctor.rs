//! What doctor makes of a built toy.

use std::fs;

use super::super::Selection::{Runtime, RuntimeAndProbe};
use super::super::manifest;
use super::toy::{self, Toy};
use crate::doctor::{Finding, examine};
use crate::game::BuiltGame;

/// The problems and the notes.
fn diagnose(game: &BuiltGame) -> (Vec<String>, Vec<String>) {
    let (mut problems, mut notes) = (Vec::new(), Vec::new());
    for finding in examine(game, &manifest::modules(&toy::payload()).unwrap()).unwrap() {
        match finding {
            Finding::Problem(text) => problems.push(text),
            Finding::Note(text) => notes.push(text),
            Finding::Fine(_) => {}
        }
    }
    (problems, notes)
}

fn assert_problem(game: &BuiltGame, words: &str) {
    let (problems, _) = diagnose(game);
    assert!(problems.iter().any(|it| it.contains(words)), "{problems:?}");
}

#[test]
fn a_sound_build_passes_until_a_source_changes() {
    let toy = Toy::installed(Runtime);
    toy.make(&[]);
    let game = toy.pack();
    assert_eq!(diagnose(&game), (vec![], vec![]));

    let later =
        game.rom_path.metadata().unwrap().modified().unwrap() + std::time::Duration::from_secs(1);
    let source = fs::File::open(toy.root.join("src/lib/heap.c")).unwrap();
    source.set_modified(later).unwrap();
    assert_problem(&game, "src/lib/heap.c is newer");
}

#[test]
fn a_saved_rom_still_tells_what_is_off_and_that_it_is_a_probe() {
    let toy = Toy::installed(RuntimeAndProbe);
    toy.edit("src/game/guard.c", "> 0", "> 1");
    toy.make(&[]);
    let game = toy.pack();
    assert!(diagnose(&game).1[0].contains("guard_is_alive in src/game/guard.c"));

    toy.write("saved.z64", &game.rom);
    let saved = toy.root.join("saved.z64");
    let error = BuiltGame::open(&saved).err().unwrap().to_string();
    assert!(error.contains("saved.elf"), "{error}");
    toy.write("saved.elf", toy.elf());
    let (problems, notes) = diagnose(&BuiltGame::open(&saved).unwrap());
    assert_eq!(problems, [""; 0]);
    assert_eq!(notes[0], "ai's fast path alive is off");
    assert!(notes[1].contains("probe ROM"));
}

#[test]
fn ways_past_a_hook_and_tlb_addresses_are_found() {
    let toy = Toy::installed(Runtime);
    let sneaky = "
        int pdrt_game_guard_think(void *);
        int call(void) { return pdrt_game_guard_think(0) + 1; }
        void *take(void) { return pdrt_game_guard_think; }
        void *g_Pointer = pdrt_game_guard_think;
        int peek(void) { return *(int *)0x7f001234; }
        int colour(void) { return 0x7f0000ff; }";
    toy.write("src/lib/heap.c", toy.read("src/lib/heap.c") + sneaky);
    toy.make(&[]);
    let game = toy.pack();
    let pointer = game.symbol("g_Pointer").unwrap().address;
    let expected = [
        "call reaches guard_think past its hook",
        "take reaches guard_think past its hook",
        &format!("a pointer at {pointer:#x} reaches guard_think past its hook"),
        "peek uses the TLB address 0x7f001234",
    ];
    assert_eq!(diagnose(&game).0, expected);
}

#[test]
fn a_hook_that_the_link_lost_is_found() {
    let toy = Toy::installed(Runtime);
    toy.edit("ld/pd.ld", "SECTIONS", "heap_take = guard_tick;\nSECTIONS");
    toy.make(&[]);
    assert_problem(&toy.pack(), "heap_take does not lead to pdrt_heap_take");
}

#[test]
fn damage_to_the_rom_is_found() {
    let toy = Toy::installed(Runtime);
    toy.make(&[]);
    for (offset, words) in [
        (0x3c, "no save type"),
        (0x1000, "lib in the ROM is not the one"),
        (0x6010, "game in the ROM is not the one"),
        (0x10_0fff, "boot checksum is wrong"),
    ] {
        let mut game = toy.pack();
        game.rom[offset] ^= 0x55;
        assert_problem(&game, words);
    }
}

#[test]
fn a_game_without_pdrt_or_without_a_build_is_told_so() {
    let toy = Toy::new();
    let error = BuiltGame::open(&toy.root).err().unwrap().to_string();
    assert!(error.contains("build the game first"), "{error}");
    toy.make(&["EXTRA=-fno-PIC"]);
    assert_problem(&toy.pack(), "pdrt is not in this ROM");
}
