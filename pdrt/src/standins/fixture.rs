//! A tiny made-up checkout for the tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::checkout::ASSETS;
use super::stage::Tile;

pub fn put(root: &Path, path: &str, contents: &str) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Every file under `root`.
pub fn snapshot(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    walkdir::WalkDir::new(root)
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file())
        .map(|path| {
            (
                path.strip_prefix(root).unwrap().into(),
                fs::read(&path).unwrap(),
            )
        })
        .collect()
}

/// A level rectangle of floor.
pub fn floor(x: [f32; 2], y: f32, z: [f32; 2]) -> Tile {
    let corners = [(0, 0), (0, 1), (1, 1), (1, 0)];
    Tile {
        floor1: true,
        vertices: corners.map(|(i, j)| Vec3::new(x[i], y, z[j])).into(),
        ..Tile::default()
    }
}

fn floor_json(west: i32) -> Value {
    let corners = [(0, 0), (0, 400), (400, 400), (400, 0)];
    let vertices = corners.map(|(x, z)| json!({"x": west + x, "y": 0, "z": z}));
    json!([{"flag0001": true, "flag0002": false, "flag0010": true,
        "floortype": "wood", "floorcolour": 0xabc, "vertices": vertices}])
}

fn animation(id: &str, header_bytes: u16, absolute: bool) -> Value {
    json!({"id": format!("ANIM_{id}"), "file": format!("{id}.bin"), "numframes": 20,
        "bytesperframe": 7, "unk08": header_bytes,
        "flag02": absolute, "flag04": absolute, "flag08": absolute})
}

/// One stage, "shed", of two rooms side by side.
pub fn checkout() -> TempDir {
    let tree = TempDir::new().unwrap();
    let source = |path, text: &str| put(tree.path(), path, text);
    let asset =
        |path, json: Value| put(tree.path(), &format!("{ASSETS}/{path}"), &json.to_string());

    let names = [
        "bgdata/bg_shed.seg",
        "CfarmerZ",
        "GrakeZ",
        "PpailZ",
        "PowlZ",
        "AhelloM",
    ];
    let list = names.map(|name| format!("FILE(1, {name}, symbol);\n"));
    source("src/assets/ntsc-final/files/list.ld", &list.concat());
    source(
        "src/game/stagetable.c",
        "FILE_BG_SHED_SEG, FILE_BG_SHED_TILES, FILE_BG_SHED_PADS, FILE_USETUPSHED,",
    );
    source(
        "src/setups/setupshed.c",
        "spawn(PAD_DOOR)\nset_portal_flag(0x0004, 0)\ncamera(0x100, MODEL_OWL, 0)",
    );
    source(
        "src/game/chraction.c",
        "\nstruct animdist a[] = { ANIM_AMBLE }; ANIM_WAVE",
    );
    source("src/game/bondhead.c", "");
    source("src/game/modeldata/general.c", "FILE_PPAIL, 0x0800");

    let rooms = json!({"NONE": [], "WEST": floor_json(0), "EAST": floor_json(400)});
    asset("tiles/shed.json", json!({"rooms": rooms}));
    let pads = json!([{"id": "PAD_DOOR", "pos": [200, 50, "-0"]}]);
    asset("pads/shed.json", json!({"pads": pads, "waypoints": []}));
    let textures = (0..20).map(|n| json!({"file": format!("{n}.bin"), "surfacetype": n % 2}));
    asset("textures.json", textures.collect());
    asset("sequences.json", json!([{"file": "tune.seq"}]));
    let animations = [
        animation("AMBLE", 162, false),
        animation("WAVE", 47, false),
        animation("CUT_SHED_CAM", 45, true),
        animation("UNUSED", 0, false),
    ];
    asset("animations.json", json!(animations));
    tree
}
