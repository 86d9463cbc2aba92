//! What install and uninstall do to a checkout's files.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use super::super::Selection::{ProbeOnly, Runtime, RuntimeAndProbe};
use super::super::install;
use super::toy::{self, Toy};

const CONFIG: &str = "pdrt/config.h";

/// Installing fails with these words, and changes nothing.
fn assert_refused(toy: &Toy, words: &str) {
    let before = toy.files();
    let message = format!("{:#}", toy.install(Runtime).unwrap_err());
    assert!(message.contains(words), "{message}");
    assert_eq!(toy.files(), before);
}

#[test]
fn a_second_install_changes_nothing() {
    let toy = Toy::installed(RuntimeAndProbe);
    let before = toy.files();
    let report = toy.install(RuntimeAndProbe).unwrap();
    assert_eq!((report.files_changed, report.notes.len()), (0, 0));
    assert_eq!(toy.files(), before);
}

#[test]
fn any_install_leads_to_any_other_and_back_to_the_original() {
    let all = [Runtime, RuntimeAndProbe, ProbeOnly];
    for (first, second) in all.into_iter().flat_map(|a| all.map(|b| (a, b))) {
        let toy = Toy::installed(first);
        toy.install(second).unwrap();
        assert_eq!(toy.files(), Toy::installed(second).files());
        toy.uninstall().unwrap();
        assert_eq!(toy.files(), Toy::new().files());
    }
}

#[test]
fn only_the_chosen_modules_are_installed() {
    let plain = Toy::installed(Runtime).files();
    assert!(!plain.keys().any(|name| name.contains("probe")));
    let baseline = Toy::installed(ProbeOnly);
    assert!(!baseline.files().contains_key("pdrt/objects/core.o"));
    assert!(!baseline.read("ld/pd.ld").contains("0x80001000"));
}

#[test]
fn uninstall_keeps_edits_made_in_between() {
    let (toy, untouched) = (Toy::installed(RuntimeAndProbe), Toy::new());
    for each in [&toy, &untouched] {
        each.edit("Makefile", "MATCHING = 1\n", "MATCHING = 0\nMINE = 1\n");
        each.edit("ld/pd.ld", "0x70001000;\n", "0x70002000;\n\tmine = 1;\n");
        each.edit("src/lib/heap.c", "int g_Taken;\n", "long g_Taken;\n");
    }
    toy.uninstall().unwrap();
    assert_eq!(toy.files(), untouched.files());
}

#[test]
fn line_ends_encodings_links_and_modes_survive() {
    let toy = Toy::new();
    let crlf = toy.read("ld/pd.ld").trim_end().replace('\n', "\r\n");
    toy.write("ld/pd.ld", [b"/* caf\xe9 */\r\n", crlf.as_bytes()].concat());
    let (link, target) = (toy.root.join("Makefile"), toy.root.join("real.mk"));
    fs::rename(&link, &target).unwrap();
    symlink("real.mk", &link).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o750)).unwrap();
    let before = toy.files();

    toy.install(Runtime).unwrap();
    let script = &toy.files()["ld/pd.ld"];
    let count = |byte| script.iter().filter(|&&each| each == byte).count();
    assert_eq!(count(b'\r'), count(b'\n'));
    toy.uninstall().unwrap();
    assert_eq!(toy.files(), before);
    assert!(link.is_symlink());
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o750
    );
}

#[test]
fn options_are_kept_and_new_ones_appended() {
    let toy = Toy::installed(Runtime);
    toy.edit(CONFIG, "#define PDRT_AI 1", "#define PDRT_AI 0 // mine");
    toy.edit(CONFIG, "#define PDRT_ROOMS", "// #define PDRT_ROOMS");
    let theirs = toy.read(CONFIG);

    let option = "\n/* New. */\n#define PDRT_NEW 3\n";
    let template = Toy::installed(Runtime).read(CONFIG) + option;
    let mut newer = toy::payload();
    newer.retain(|(name, _)| *name != "build/config.h");
    newer.push(("build/config.h", template.as_bytes()));
    install(&toy.root, &newer, Runtime).unwrap();
    assert_eq!(toy.read(CONFIG), theirs + option);
}

#[test]
fn nothing_of_the_users_in_our_folder_is_lost() {
    let toy = Toy::installed(Runtime);
    toy.edit(CONFIG, "PDRT_AI 1", "PDRT_AI 0");
    toy.write("pdrt/notes.txt", "mine");
    toy.write("pdrt/shim/ai.c", "my shim");

    let notes = toy.install(Runtime).unwrap().notes;
    assert!(notes[0].contains("pdrt/shim/ai.c.yours1"), "{notes:?}");
    assert!(toy.read("pdrt/shim/ai.c").contains("pdrt_guard_think"));

    let notes = toy.uninstall().unwrap().notes;
    assert_eq!(notes.len(), 3, "{notes:?}");
    assert_eq!(toy.read("pdrt/shim/ai.c.yours1"), "my shim");
    assert_eq!(toy.read("pdrt/notes.txt"), "mine");
    toy.install(Runtime).unwrap();
    assert!(toy.read(CONFIG).contains("PDRT_AI 0"));
}

#[test]
fn a_change_to_one_of_our_lines_is_reported() {
    let toy = Toy::installed(Runtime);
    toy.edit("ld/pd.ld", "0x80001000", "0x80009000");
    let notes = toy.uninstall().unwrap().notes;
    assert!(notes[0].contains("0x80009000"), "{notes:?}");
}

#[test]
fn uninstall_works_after_our_folder_was_deleted() {
    let toy = Toy::installed(RuntimeAndProbe);
    fs::remove_dir_all(toy.root.join("pdrt")).unwrap();
    toy.uninstall().unwrap();
    assert_eq!(toy.files(), Toy::new().files());
    assert_eq!(toy.uninstall().unwrap().files_changed, 0);
}

#[test]
fn a_failure_midway_is_rolled_back() {
    // The last file to be written, so the game's other files and our whole folder have to be undone.
    let toy = Toy::new();
    let last = toy.root.join("src/lib/heap.c");
    fs::set_permissions(last, fs::Permissions::from_mode(0o444)).unwrap();
    let before = toy.files();
    let message = format!("{:#}", toy.install(RuntimeAndProbe).unwrap_err());
    assert!(message.contains("heap.c: it is read-only"), "{message}");
    assert_eq!(toy.files(), before);
}

#[test]
fn a_tree_that_cannot_be_hooked_is_refused() {
    assert_refused(&Toy::empty(), "it has no Makefile");
    for (file, from, to, words) in [
        (
            "Makefile",
            "PAL",
            "<<<<<<< HEAD\nPAL",
            "Makefile:6: conflict",
        ),
        (
            "Makefile",
            "\nrom:",
            "\nimage:",
            "Makefile: no line reads `rom:`",
        ),
        ("ld/pd.ld", "0x70001000", "0x70002000", "PDRT_PHYSICAL 0"),
        (
            "ld/pd.ld",
            ". += 0x2000;",
            "LIBFILES(.text)",
            "lines 21 and 23",
        ),
        (
            "src/lib/heap.c",
            "heap_take",
            "heapTake",
            "heap.c: heap_take",
        ),
        ("src/lib/heap.c", "int heap", "static int heap", "is static"),
    ] {
        let toy = Toy::new();
        toy.edit(file, from, to);
        assert_refused(&toy, words);
    }
    for (file, text, words) in [
        ("README.md", "# A fork (PDHP)\n", "PDHP tree"),
        ("pdrt/README.md", "mine", "pdrt/README.md exists"),
        ("pdrt", "a file", "pdrt/installed.json"),
        ("pdrt/installed.json", "{", "pdrt/installed.json"),
        (
            "pdrt/installed.json",
            r#"{"files": {"pdrt/../Makefile": ""}, "lines": {}}"#,
            "never installs",
        ),
    ] {
        let toy = Toy::new();
        toy.write(file, text);
        assert_refused(&toy, words);
    }
}

#[test]
fn a_module_that_is_off_need_not_fit() {
    let toy = Toy::new();
    toy.edit("ld/pd.ld", "0x70001000", "0x70002000");
    toy.write(CONFIG, "#define PDRT_PHYSICAL 0");
    toy.install(Runtime).unwrap();
    assert!(toy.read(CONFIG).contains("\n#define PDRT_AI 1\n"));
    toy.edit(CONFIG, "PDRT_PHYSICAL 0", "PDRT_PHYSICAL 1");
    let said = toy.make(&[]);
    assert!(said[0].starts_with("physical is off"), "{said:?}");
}
