use std::time::SystemTime;

use tempfile::TempDir;

use super::*;
use crate::standins::fixture::{put, snapshot};

const WALK: &str = "src/assets/ntsc-final/animations/walk.bin";
const CRATE: &str = "src/assets/ntsc-final/files/props/crate.bin";
const ANIMATIONS_OBJECT: &str = "build/ntsc-final/assets/animations.o";
const CRATE_OBJECT: &str = "build/ntsc-final/assets/files/PcrateZ.o";
const CODE_OBJECT: &str = "build/ntsc-final/game/code.o";

fn files(entries: &[(&str, &str)]) -> Files {
    let entry = |(path, text): &(&str, &str)| (path.to_string(), text.as_bytes().to_vec());
    entries.iter().map(entry).collect()
}

fn tree() -> TempDir {
    let tree = tempfile::Builder::new()
        .prefix("a $game ")
        .tempdir()
        .unwrap();
    put(tree.path(), "src/assets/ntsc-final/tracked.json", "[]");
    put(tree.path(), CODE_OBJECT, "code");
    tree
}

fn built_tree() -> TempDir {
    let tree = tree();
    write(tree.path(), &files(&[(WALK, "walk"), (CRATE, "crate")])).unwrap();
    for product in [ANIMATIONS_OBJECT, CRATE_OBJECT, "build/ntsc-final/pd.z64"] {
        put(tree.path(), product, "made from stand-ins");
    }
    tree
}

/// Asserts that writing fails with a message about `culprit`, and changes nothing.
fn assert_refused(root: &Path, files: &Files, culprit: &str) {
    let before = snapshot(root);
    let error = write(root, files).unwrap_err();
    assert!(format!("{error:#}").contains(culprit), "{error:#}");
    assert_eq!(snapshot(root), before);
}

#[test]
fn removal_leaves_no_trace_in_the_tree_or_the_build() {
    let built = built_tree();
    assert_eq!(count_present(built.path()).unwrap(), 2);
    assert_eq!(remove(built.path()).unwrap().removed, 2);
    assert_eq!(count_present(built.path()).unwrap(), 0);
    assert_eq!(snapshot(built.path()), snapshot(tree().path()));
}

#[test]
fn the_same_files_again_change_nothing() {
    let tree = built_tree();
    let before = snapshot(tree.path());
    let same = files(&[(WALK, "walk"), (CRATE, "crate")]);
    assert_eq!(write(tree.path(), &same).unwrap(), 0);
    assert_eq!(snapshot(tree.path()), before);
}

#[test]
fn an_update_touches_only_what_differs_and_its_products() {
    let tree = built_tree();
    let root = tree.path();
    let unchanged = fs::File::open(root.join(CRATE)).unwrap();
    unchanged.set_modified(SystemTime::UNIX_EPOCH).unwrap();

    let update = files(&[(WALK, "run"), (CRATE, "crate")]);
    assert_eq!(write(root, &update).unwrap(), 1);
    assert_eq!(fs::read(root.join(WALK)).unwrap(), b"run");
    let modified = fs::metadata(root.join(CRATE)).unwrap().modified().unwrap();
    assert_eq!(modified, SystemTime::UNIX_EPOCH);
    assert!(!root.join(ANIMATIONS_OBJECT).exists());
    assert!(root.join(CRATE_OBJECT).exists());
}

#[test]
fn a_file_that_is_no_longer_needed_goes() {
    let tree = built_tree();
    write(tree.path(), &files(&[(WALK, "walk")])).unwrap();
    assert!(!tree.path().join(CRATE).exists());
    assert!(!tree.path().join(CRATE_OBJECT).exists());
}

#[test]
fn extracted_assets_are_refused() {
    let tree = tree();
    put(tree.path(), CRATE, "from a cartridge");
    let wanted = files(&[(WALK, "walk"), (CRATE, "crate")]);
    assert_refused(tree.path(), &wanted, CRATE);
}

#[test]
fn removal_without_stand_ins_keeps_extracted_assets_and_their_build() {
    let tree = tree();
    put(tree.path(), CRATE, "from a cartridge");
    put(tree.path(), CRATE_OBJECT, "made from it");
    let before = snapshot(tree.path());
    assert_eq!(remove(tree.path()).unwrap().removed, 0);
    assert_eq!(snapshot(tree.path()), before);
}

#[test]
fn an_edited_stand_in_is_neither_replaced_nor_removed() {
    let tree = built_tree();
    put(tree.path(), CRATE, "a better crate");
    let update = files(&[(WALK, "run"), (CRATE, "crate")]);
    assert_refused(tree.path(), &update, CRATE);

    assert_eq!(remove(tree.path()).unwrap().kept, [CRATE]);
    assert_eq!(
        fs::read(tree.path().join(CRATE)).unwrap(),
        b"a better crate"
    );
}

#[test]
fn a_failure_part_way_is_undone() {
    let tree = built_tree();
    // The second cannot be written once the first is a file.
    let (file, under_it) = ("src/assets/ntsc-final/x/y", "src/assets/ntsc-final/x/y/z");
    let update = files(&[(WALK, "run"), (CRATE, "box"), (file, ""), (under_it, "")]);
    assert_refused(tree.path(), &update, under_it);
}

#[test]
fn an_interrupted_run_can_be_finished() {
    let tree = tree();
    put(tree.path(), WALK, "walk");
    let wanted = files(&[(WALK, "walk"), (CRATE, "crate")]);
    assert_eq!(write(tree.path(), &wanted).unwrap(), 1);
    assert_eq!(count_present(tree.path()).unwrap(), 2);
}

#[test]
fn paths_outside_the_asset_folders_are_refused() {
    let stray = "src/assets/ntsc-final/../../../build/ntsc-final/game/code.o";
    let tree = tree();
    assert_refused(tree.path(), &files(&[(stray, "")]), stray);

    let record = format!(r#"{{"{stray}": "{}"}}"#, hash(b"code"));
    put(tree.path(), &manifest_path(), &record);
    assert!(remove(tree.path()).is_err());
    assert!(tree.path().join(CODE_OBJECT).exists());
}
