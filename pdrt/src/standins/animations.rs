//! Animations that hold one pose, with the frame counts and sizes that `animations.json` gives.
//!
//! An animation is a header, which gives each joint's channels a base value and a number of bits,
//! and then those bits for every frame. Ours take no bits, so the frames are zeros.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use glam::Vec3;
use serde::Deserialize;

use super::Files;
use super::checkout::{Checkout, first_arguments, words};
use super::stage;

const ROTATION: u8 = 0x01;
const ROOT_MOTION: u8 = 0x08;
const WIDE_TRANSLATION: u8 = 0x20;
const CAMERA_VALUE: u8 = 0x40;
const NO_BITS: u8 = 0;

/// The models' pelvis is a metre over their soles.
const HIP_HEIGHT_MM: i16 = 1000;
/// How far a chr gets in one cycle of a walk or a run.
const CYCLE_MM: usize = 2600;
const FIELD_OF_VIEW_MILLIDEGREES: i32 = 60_000;
/// A header shorter than this has too few joints to be a chr's.
const CHR_HEADER_BYTES: usize = 150;

#[derive(Deserialize)]
struct Row {
    id: String,
    file: String,
    numframes: u16,
    bytesperframe: u16,
    #[serde(rename = "unk08")]
    header_bytes: u16,
    #[serde(rename = "flag02")]
    absolute: bool,
    #[serde(rename = "flag04")]
    has_repeat_list: bool,
    #[serde(rename = "flag08")]
    has_skip_list: bool,
}

pub fn files(checkout: &Checkout) -> Result<Files> {
    let gaits = gaits(checkout)?;
    let spawns = spawns(checkout)?;
    let animation = |row: Row| {
        let joints = if row.absolute {
            // Cutscenes are named after their stage's setup: ANIM_CUT_AME_INTRO_CAM.
            let setup = row.id.split('_').nth(2).unwrap_or_default().to_lowercase();
            cutscene_joints(&row, spawns.get(&setup).copied().unwrap_or_default())
        } else {
            standing_joints(&row, gaits.contains(&row.id))
        };
        (format!("animations/{}", row.file), encode(&row, joints))
    };
    let rows: Vec<Row> = checkout.asset_json("animations.json")?;
    Ok(rows.into_iter().map(animation).collect())
}

/// The animations from whose stride the game works out speeds. It divides by that stride.
fn gaits(checkout: &Checkout) -> Result<HashSet<String>> {
    let chr_source = checkout.text("src/game/chraction.c")?;
    let head_source = checkout.text("src/game/bondhead.c")?;
    let chr_tables = chr_source
        .split("\nstruct animdist ")
        .skip(1)
        .filter_map(|rest| rest.split("};").next());
    Ok(chr_tables
        .chain([head_source.as_str()])
        .flat_map(words)
        .filter(|word| word.starts_with("ANIM_"))
        .map(String::from)
        .collect())
}

/// Where the player starts, by setup.
fn spawns(checkout: &Checkout) -> Result<HashMap<String, Vec3>> {
    let mut spawns = HashMap::new();
    for row in checkout.stage_table()? {
        if let Some(pad) = first_arguments(&checkout.setup(&row)?, "spawn").next()
            && let Some(position) = stage::read_pads(checkout, &row.pads)?.positions.get(pad)
        {
            spawns.insert(row.setup, *position);
        }
    }
    Ok(spawns)
}

fn standing_joints(row: &Row, is_gait: bool) -> Vec<Vec<u8>> {
    let stride_mm = (CYCLE_MM / usize::from(row.numframes.max(1))).clamp(40, 130) as i16;
    let forward_mm = if is_gait { stride_mm } else { 0 };
    let channels =
        |bases: &[i16]| -> Vec<u8> { bases.iter().flat_map(|base| be![base, NO_BITS]).collect() };
    let unturned = channels(&[0; 3]);
    let motion = channels(&[0, HIP_HEIGHT_MM, forward_mm, 0]);
    let limb = [vec![ROTATION], unturned.clone()].concat();
    let mut joints = vec![limb; usize::from(row.header_bytes) / 10];
    joints.insert(0, [vec![ROOT_MOTION | ROTATION], motion, unturned].concat());
    joints
}

/// Actors stay where a cutscene leaves them, so they stand at the spawn pad, which is known to be
/// on a floor. Objects hang over it, out of the player's way.
fn cutscene_joints(row: &Row, spawn: Vec3) -> Vec<Vec<u8>> {
    let offset = if row.id.contains("_CAM") {
        Vec3::new(10.0, 100.0, 10.0)
    } else if usize::from(row.header_bytes) >= CHR_HEADER_BYTES {
        Vec3::Y * 60.0
    } else {
        Vec3::Y * 600.0
    };
    let mut root = vec![WIDE_TRANSLATION];
    for cm in (spawn + offset).to_array() {
        root.extend(be![NO_BITS, (cm * 10.0) as i32]);
    }
    vec![root, be![CAMERA_VALUE, NO_BITS, FIELD_OF_VIEW_MILLIDEGREES]]
}

/// Takes as many joints as fit. A zero byte is a joint at rest, so the padding is harmless.
fn encode(row: &Row, joints: Vec<Vec<u8>>) -> Vec<u8> {
    let header_bytes = usize::from(row.header_bytes);
    // The lists of frames to repeat and to skip are read backwards from the end, up to a -1.
    let lists = usize::from(row.has_repeat_list) + usize::from(row.has_skip_list);
    let room = header_bytes.saturating_sub(2 * lists);

    let mut bytes = Vec::new();
    for joint in joints {
        if bytes.len() + joint.len() > room {
            break;
        }
        bytes.extend(joint);
    }
    bytes.resize(room, 0);
    bytes.resize(header_bytes, 0xff);
    let frame_bytes = usize::from(row.numframes) * usize::from(row.bytesperframe);
    bytes.extend(vec![0; frame_bytes]);
    bytes
}
