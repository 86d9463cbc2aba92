//! First-person guns, hands and casings, in millimetres.

use super::file::{Kind, Model, Node};
use crate::standins::geometry::Bounds;

const SKEL_BASIC: u32 = 0x02;
/// Hands are drawn with these matrices of the gun's. An unarmed player's hands are the gun.
const HAND_JOINTS: u16 = 33;

const PART_MUZZLE: u16 = 0x32;
const PART_HOLD: u16 = 0x37;
const PART_CASING_PORT: u16 = 0x3c;
const PART_MUZZLE_FLASH: u16 = 0x5a;

pub fn model(name: &str) -> Model {
    // The game leaves room for the expansion of 17 texture macros in a gun: one to a box.
    let (boxes, root) = match name {
        _ if name.starts_with("cart") => (1, casing()),
        _ if name.starts_with("hand_") || name.starts_with("combathands") => (8, hands(8)),
        _ if name.ends_with("lod") => (5, gun(4)),
        _ => (14, gun(13)),
    };
    Model {
        skeleton: SKEL_BASIC,
        radius: 200.0,
        textures: boxes,
        root,
    }
}

fn origin() -> Node {
    Node::joint(0, 0, [0.0; 3])
}

fn rigged() -> Node {
    origin().with((1..=HAND_JOINTS).map(|number| Node::joint(number, number, [0.0; 3])))
}

fn gun_box(matrix: u16, half_width: f32, back: f32, front: f32) -> Node {
    let bounds = Bounds::new(
        [-half_width, -half_width, back],
        [half_width, half_width, front],
    );
    Node::new(Kind::GunBox { matrix, bounds })
}

fn casing() -> Node {
    origin().with([gun_box(0, 10.0, -30.0, 30.0)])
}

fn hands(boxes: u16) -> Node {
    let slice = |n: u16| gun_box(1 + n, 22.0, f32::from(n + 1) * -15.0, f32::from(n) * -15.0);
    rigged().with((0..boxes).map(slice))
}

fn gun(slices: u16) -> Node {
    let length = 200.0;
    let step = length / f32::from(slices);
    let barrel =
        (0..slices).map(|n| gun_box(0, 15.0, f32::from(n) * step, f32::from(n + 1) * step));
    let joint = |number: u16, z| Node::joint(number, number, [0.0, 0.0, z]);
    // The shotgun shows its flash without asking whether it has one.
    let flash = Node::new(Kind::Toggle)
        .part(PART_MUZZLE_FLASH)
        .with([gun_box(HAND_JOINTS + 1, 25.0, 0.0, 40.0)]);
    rigged()
        .with([
            joint(HAND_JOINTS + 1, length)
                .part(PART_MUZZLE)
                .with([flash]),
            joint(HAND_JOINTS + 2, 0.0).part(PART_HOLD),
            joint(HAND_JOINTS + 3, length / 4.0).part(PART_CASING_PORT),
        ])
        .with(barrel)
}
