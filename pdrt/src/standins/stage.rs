//! A stage's collision tiles and pads, read from the checkout's JSON.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use indexmap::IndexMap;
use serde::Deserialize;

use super::checkout::Checkout;

#[derive(Clone, Default, Deserialize)]
pub struct Tile {
    #[serde(rename = "flag0001")]
    pub floor1: bool,
    #[serde(rename = "flag0002")]
    pub floor2: bool,
    #[serde(rename = "flag0010")]
    pub blocks_shots: bool,
    pub floortype: String,
    /// Four bits each of red, green and blue.
    pub floorcolour: u16,
    #[serde(deserialize_with = "corners")]
    pub vertices: Vec<Vec3>,
}

impl Tile {
    pub fn is_floor(&self) -> bool {
        self.floor1 || self.floor2
    }
}

fn corners<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Vec3>, D::Error> {
    #[derive(Deserialize)]
    struct Corner {
        x: i16,
        y: i16,
        z: i16,
    }
    let point = |c: Corner| Vec3::new(c.x.into(), c.y.into(), c.z.into());
    Ok(Vec::deserialize(from)?.into_iter().map(point).collect())
}

/// The tiles of each room, by room number. Room 0 stands for "no room".
pub fn read_tiles(checkout: &Checkout, name: &str) -> Result<Vec<Vec<Tile>>> {
    #[derive(Deserialize)]
    struct File {
        rooms: IndexMap<String, Vec<Tile>>,
    }
    let name = format!("tiles/{name}.json");
    let file: File = checkout.asset_json(&name)?;
    let mut rooms: Vec<_> = file.rooms.into_values().collect();
    for tiles in &mut rooms {
        tiles.retain(|tile| tile.vertices.len() >= 3);
    }
    ensure!(
        rooms.iter().skip(1).any(|tiles| !tiles.is_empty()),
        "{} has no tiles, so its stage would have no floor",
        checkout.asset_path(&name).display()
    );
    Ok(rooms)
}

#[derive(Default)]
pub struct Pads {
    pub positions: IndexMap<String, Vec3>,
    /// The ends of each link between two waypoints.
    pub links: Vec<(Vec3, Vec3)>,
}

#[derive(Deserialize)]
struct PadsFile {
    pads: Vec<Pad>,
    waypoints: Vec<Waypoint>,
}

#[derive(Deserialize)]
struct Pad {
    id: String,
    /// Numbers, but negative zero is spelt as a string.
    pos: [serde_json::Value; 3],
}

#[derive(Deserialize)]
struct Waypoint {
    id: String,
    pad: String,
    neighbours: Vec<Neighbour>,
}

#[derive(Deserialize)]
struct Neighbour {
    waypoint: String,
}

pub fn read_pads(checkout: &Checkout, name: &str) -> Result<Pads> {
    let name = format!("pads/{name}.json");
    let file: PadsFile = checkout.asset_json(&name)?;
    let unknown = |id: &str| format!("{} lacks {id}", checkout.asset_path(&name).display());

    let coordinate = |value: serde_json::Value| value.as_f64().unwrap_or(0.0) as f32;
    let positions: IndexMap<_, Vec3> = file
        .pads
        .into_iter()
        .map(|pad| (pad.id, pad.pos.map(coordinate).into()))
        .collect();
    let mut waypoints = HashMap::new();
    for Waypoint { id, pad, .. } in &file.waypoints {
        waypoints.insert(id, *positions.get(pad).with_context(|| unknown(pad))?);
    }
    let mut links = Vec::new();
    for from in &file.waypoints {
        for Neighbour { waypoint } in &from.neighbours {
            let to = waypoints.get(waypoint).with_context(|| unknown(waypoint))?;
            links.push((waypoints[&from.id], *to));
        }
    }
    Ok(Pads { positions, links })
}
