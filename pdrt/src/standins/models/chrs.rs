//! Bodies and heads, in millimetres from the pelvis, facing +Z.

use super::file::{Kind, Model, Node};
use crate::standins::geometry::Bounds;

const SKEL_CHR: u32 = 0x09;
const SKEL_HEAD: u32 = 0x0d;
const SKEL_SKEDAR: u32 = 0x1c;
const SKEL_DRCAROLL: u32 = 0x28;
const SKEL_ROBOT: u32 = 0x34;

const HIT_LEFT_FOOT: u32 = 1;
const HIT_RIGHT_FOOT: u32 = 4;
const HIT_PELVIS: u32 = 7;
const HIT_HEAD: u32 = 8;
const HIT_LEFT_HAND: u32 = 9;
const HIT_RIGHT_HAND: u32 = 12;
const HIT_TORSO: u32 = 15;

/// The matrices that the game turns to aim and flinch, and the parts that hold guns. Pairs are
/// left, then right.
struct Anatomy {
    skeleton: u32,
    root: u16,
    neck: u16,
    waist: u16,
    shoulders: [u16; 2],
    hand_parts: [u16; 2],
}

const HUMAN: Anatomy = Anatomy {
    skeleton: SKEL_CHR,
    root: 4,
    neck: 0,
    waist: 1,
    shoulders: [2, 3],
    hand_parts: [5, 3],
};

const SKEDAR: Anatomy = Anatomy {
    skeleton: SKEL_SKEDAR,
    root: 0,
    neck: 1,
    waist: 2,
    shoulders: [3, 4],
    hand_parts: [3, 2],
};

pub fn model(name: &str) -> Model {
    let (skeleton, root) = match name {
        _ if name.starts_with("head") || name.ends_with("faceplate") => (SKEL_HEAD, head()),
        _ if name.contains("skedar") => (SKEL_SKEDAR, biped(&SKEDAR)),
        "drcarroll" => (SKEL_DRCAROLL, floater(250.0)),
        "eyespy" => (SKEL_DRCAROLL, floater(100.0)),
        "chicrob" => (SKEL_ROBOT, robot()),
        _ => (SKEL_CHR, biped(&HUMAN)),
    };
    Model {
        skeleton,
        radius: 1200.0,
        textures: if skeleton == SKEL_HEAD { 3 } else { 14 },
        root,
    }
}

fn upright(half_width: f32, bottom: f32, top: f32) -> Bounds {
    Bounds::new(
        [-half_width, bottom, -half_width],
        [half_width, top, half_width],
    )
}

fn head() -> Node {
    Node::solid(HIT_HEAD, upright(100.0, 0.0, 240.0))
}

/// Fifteen joints, with the arms held out in front as if to aim.
fn biped(anatomy: &Anatomy) -> Node {
    let neck = Node::joint(anatomy.neck, 2, [0.0, 500.0, 0.0]).part(0);
    let neck = if anatomy.skeleton == SKEL_CHR {
        // Part 6 takes a hat, and part 4 a head from another file.
        neck.part(6).with([Node::new(Kind::HeadSpot).part(4)])
    } else {
        neck.with([head()])
    };
    let torso = Bounds::new([-210.0, 0.0, -130.0], [210.0, 500.0, 130.0]);
    let waist = Node::joint(anatomy.waist, 1, [0.0, 0.0, 0.0])
        .part(1)
        .with([Node::solid(HIT_TORSO, torso), neck])
        .with([arm(anatomy, 0), arm(anatomy, 1)]);
    let pelvis = Bounds::new([-200.0, -150.0, -130.0], [200.0, 0.0, 130.0]);
    let matrix = anatomy.root;
    Node::new(Kind::ChrRoot { matrix }).with([
        Node::solid(HIT_PELVIS, pelvis),
        waist,
        leg(0),
        leg(1),
    ])
}

/// Hit parts count up from the hand to the shoulder.
fn arm(anatomy: &Anatomy, side: usize) -> Node {
    let (x, hand_hit) = [(260.0, HIT_LEFT_HAND), (-260.0, HIT_RIGHT_HAND)][side];
    let bone = |length| Bounds::new([-50.0, -50.0, 0.0], [50.0, 50.0, length]);
    let (elbow, wrist) = (5 + side as u16, 7 + side as u16);
    let hand = Node::joint(wrist, wrist, [0.0, 0.0, 120.0])
        .part(anatomy.hand_parts[side])
        .with([Node::solid(hand_hit, bone(60.0))]);
    let forearm = Node::joint(elbow, elbow, [0.0, 0.0, 120.0])
        .with([Node::solid(hand_hit + 1, bone(120.0)), hand]);
    Node::joint(anatomy.shoulders[side], 3 + side as u16, [x, 400.0, 0.0])
        .with([Node::solid(hand_hit + 2, bone(120.0)), forearm])
}

/// Hit parts count up from the foot to the thigh.
fn leg(side: usize) -> Node {
    let (x, foot_hit) = [(100.0, HIT_LEFT_FOOT), (-100.0, HIT_RIGHT_FOOT)][side];
    let bone = |joint: u16, offset, hit_part, length: f32| {
        let joint = joint + side as u16;
        Node::joint(joint, joint, offset)
            .with([Node::solid(hit_part, upright(100.0, -length, 0.0))])
    };
    let foot = bone(13, [0.0, -380.0, 0.0], foot_hit, 90.0);
    let shin = bone(11, [0.0, -380.0, 0.0], foot_hit + 1, 380.0).with([foot]);
    bone(9, [x, -150.0, 0.0], foot_hit + 2, 380.0).with([shin])
}

fn floater(half_size: f32) -> Node {
    let body = Node::solid(HIT_TORSO, upright(half_size, -half_size, half_size));
    Node::new(Kind::ChrRoot { matrix: 0 }).with([body])
}

/// Its beams start at parts 0 and 1.
fn robot() -> Node {
    let gun = |joint: u16, x| Node::joint(joint, joint, [x, 0.0, 0.0]).part(joint - 1);
    floater(400.0).with([gun(1, 450.0), gun(2, -450.0)])
}
