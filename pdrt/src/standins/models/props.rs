//! Props. What a model needs follows from what the stage setups use it as.

use std::collections::HashMap;

use anyhow::Result;
use glam::Vec3;

use super::file::{Kind, Model, Node};
use crate::standins::checkout::{Checkout, integer, words};
use crate::standins::geometry::Bounds;

const SKEL_BASIC: u32 = 0x02;
const SKEL_CHRGUN: u32 = 0x03;
const SKEL_CCTV: u32 = 0x0f;
const SKEL_TERMINAL: u32 = 0x14;
const SKEL_CIHUB: u32 = 0x15;
const SKEL_AUTOGUN: u32 = 0x16;

/// A scale of one in the game's model table.
const UNIT_SCALE: f32 = 4096.0;
const HIT_ANYWHERE: u32 = 0;

/// Where a model has several uses, the later one here decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Furniture,
    Pane,
    Lift,
    Monitor,
    MonitorBank,
    Held,
    Logo,
    Cctv,
    Turret,
}

impl Role {
    fn of_setup_macro(name: &str) -> Option<Self> {
        Some(match name {
            "glass" | "tinted_glass" => Self::Pane,
            "lift" | "escastep" => Self::Lift,
            "singlemonitor" => Self::Monitor,
            "multimonitor" => Self::MonitorBank,
            "camera" => Self::Cctv,
            "autogun" | "chopper" => Self::Turret,
            _ => return None,
        })
    }

    /// For what the game's code creates, with no setup.
    fn of_name(name: &str) -> Self {
        match name {
            _ if name.ends_with("autogun") || name.ends_with("drone_gun") => Self::Turret,
            _ if name.starts_with("chr") => Self::Held,
            "pdtwo" | "pdthree" => Self::Logo,
            _ if name.contains("logo") => Self::Logo,
            _ => Self::Furniture,
        }
    }

    /// In centimetres. Doors and most large props are stretched to their pads. The rest are kept
    /// small, so that they block no route which the real ones leave open.
    fn size(self) -> Vec3 {
        match self {
            Self::Furniture | Self::Logo | Self::Turret => Vec3::splat(40.0),
            Self::Pane => Vec3::new(40.0, 40.0, 2.0),
            Self::Lift => Vec3::new(200.0, 20.0, 200.0),
            Self::Monitor | Self::MonitorBank => Vec3::new(40.0, 40.0, 10.0),
            Self::Held => Vec3::new(30.0, 6.0, 6.0),
            Self::Cctv => Vec3::splat(24.0),
        }
    }
}

/// Both tables go by the model's lower-case name.
pub struct Uses {
    roles: HashMap<String, Role>,
    scales: HashMap<String, f32>,
}

impl Uses {
    pub fn read(checkout: &Checkout) -> Result<Self> {
        let mut roles = HashMap::new();
        for stage in checkout.stage_table()? {
            for line in checkout.setup(&stage)?.lines() {
                let mut words = words(line);
                if let Some(role) = words.next().and_then(Role::of_setup_macro)
                    && let Some(name) = words.find_map(|word| word.strip_prefix("MODEL_"))
                {
                    let known = roles.entry(name.to_lowercase()).or_insert(role);
                    *known = role.max(*known);
                }
            }
        }
        let scale = |line: &str| {
            let mut words = words(line);
            let name = words.find_map(|word| word.strip_prefix("FILE_P"))?;
            let scale = integer(words.next()?).filter(|scale| *scale > 0)?;
            Some((name.to_lowercase(), scale as f32 / UNIT_SCALE))
        };
        let table = checkout.text("src/game/modeldata/general.c")?;
        let scales = table.lines().filter_map(scale).collect();
        Ok(Self { roles, scales })
    }

    pub fn model(&self, name: &str) -> Model {
        let name = name.to_lowercase();
        let role = Role::of_name(&name).max(*self.roles.get(&name).unwrap_or(&Role::Furniture));
        let half = (role.size() / self.scales.get(&name).unwrap_or(&1.0) / 2.0).ceil();
        let (min, max) = (-half, half);
        let bounds = Bounds { min, max };

        let body = Node::solid(HIT_ANYWHERE, bounds);
        let root = Node::joint(0, 0, [0.0; 3]);
        let (skeleton, root) = match role {
            Role::Furniture | Role::Pane | Role::Lift => (SKEL_BASIC, root.with([body])),
            Role::Monitor => (SKEL_TERMINAL, root.with([body.with(screens(bounds, 1))])),
            Role::MonitorBank => (SKEL_CIHUB, root.with([body.with(screens(bounds, 4))])),
            Role::Held => (SKEL_CHRGUN, Node::new(Kind::Grip).with([body])),
            Role::Logo => (SKEL_BASIC, root.with([body]).with(logo_parts(bounds))),
            Role::Cctv => (SKEL_CCTV, root.with([body, cctv_casing(bounds)])),
            Role::Turret => (SKEL_AUTOGUN, root.part(0).with([body, turret()])),
        };
        Model {
            skeleton,
            radius: half.length(),
            textures: 3,
            root,
        }
    }
}

fn screens(bounds: Bounds, count: u16) -> impl Iterator<Item = Node> {
    let width = bounds.size().x / f32::from(count);
    (0..count).map(move |number| {
        let left = bounds.min.x + width * f32::from(number);
        let (min, max) = (bounds.min.with_x(left), bounds.max.with_x(left + width));
        Node::new(Kind::Screen(Bounds { min, max })).part(number)
    })
}

/// The title sequence switches parts 0, 1 and 11 to 13, and morphs the sides, parts 2 to 9.
fn logo_parts(bounds: Bounds) -> impl Iterator<Item = Node> {
    let quad = move || Node::new(Kind::Screen(bounds));
    let switches = [0, 1, 11, 12, 13].map(|part| Node::new(Kind::Toggle).part(part).with([quad()]));
    let sides = (2..=9).map(move |part| quad().part(part));
    switches.into_iter().chain(sides)
}

/// The casing (part 0) pans. Its lens (1) has a box (2) to shatter in and a switch (3) to hide it.
fn cctv_casing(body: Bounds) -> Node {
    let bounds = Bounds {
        min: (body.min / 2.0).with_z(body.max.z),
        max: (body.max / 2.0).with_z(body.max.z * 1.5),
    };
    let lens = Node::new(Kind::Box(bounds)).part(1);
    let switch = Node::new(Kind::Toggle).part(3).with([lens]);
    let hit_part = HIT_ANYWHERE;
    let hit_box = Node::new(Kind::HitBox { hit_part, bounds });
    Node::joint(1, 1, [0.0; 3])
        .part(0)
        .with([hit_box.part(2).with([switch])])
}

/// Autoguns and choppers turn parts 1 and 2, with matrices of the same numbers.
fn turret() -> Node {
    let joint = |number| Node::joint(number, number, [0.0; 3]).part(number);
    joint(1).with([joint(2)])
}
