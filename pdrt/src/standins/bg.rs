//! Bg files: the rooms, portals and lights of a stage, made from its collision tiles and pads.

mod file;
mod layout;
mod portals;
mod room;
#[cfg(test)]
mod tests;

use std::num::NonZero;
use std::thread;

use anyhow::{Context, Result};

use self::layout::Layout;
use super::Files;
use super::checkout::{Checkout, StageRow, first_arguments, integer};
use super::encode::rng_for;
use super::scale::{Scale, Scaling};
use super::stage::{self, Pads};
use super::textures::Catalogue;

pub fn files(
    checkout: &Checkout,
    names: &[String],
    textures: &Catalogue,
    scaling: &Scaling,
) -> Result<Files> {
    let table = checkout.stage_table()?;
    let names: Vec<&str> = names
        .iter()
        .filter_map(|name| name.strip_prefix("bgdata/bg_")?.strip_suffix(".seg"))
        .collect();
    scaling.check(&names)?;
    let make = |name: &&str| {
        let stages: Vec<_> = table.iter().filter(|row| row.bg == *name).collect();
        let bytes = bg(checkout, name, &stages, textures, scaling.of(name))
            .with_context(|| format!("cannot make bg_{name}.seg"))?;
        Ok((format!("files/bgdata/bg_{name}.seg"), bytes))
    };

    let workers = thread::available_parallelism().map_or(1, NonZero::get);
    thread::scope(|scope| {
        let work = |first| names.iter().skip(first).step_by(workers).map(make);
        let threads: Vec<_> = (0..workers)
            .map(|first| scope.spawn(move || work(first).collect::<Vec<_>>()))
            .collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("a bg generator panicked"))
            .collect()
    })
}

/// `stages` are all those that play in this bg, and it has to serve each of them.
fn bg(
    checkout: &Checkout,
    name: &str,
    stages: &[&StageRow],
    textures: &Catalogue,
    scale: Scale,
) -> Result<Vec<u8>> {
    let tiles = stage::read_tiles(checkout, stages.first().map_or(name, |row| &row.tiles))?;
    let mut pads = Pads::default();
    let mut scripted_portals = 0;
    for row in stages {
        let more = stage::read_pads(checkout, &row.pads)?;
        pads.positions.extend(more.positions);
        pads.links.extend(more.links);
        let setup = checkout.setup(row)?;
        let numbers = first_arguments(&setup, "set_portal_flag").filter_map(integer);
        scripted_portals = numbers.fold(scripted_portals, |count, n| count.max(n + 1));
    }

    let mut layout = Layout::new(tiles, pads.positions.values().copied());
    let portals = portals::find(&layout, &pads.links, scripted_portals);
    for room in &mut layout.rooms {
        room.tiles = room.tiles.drain(..).step_by(scale.tile_step()).collect();
    }
    let mut rng = rng_for(name);
    let palette = room::Palette::pick(textures, layout.rooms.len(), &mut rng);
    let meshes: Vec<_> = layout.rooms[1..]
        .iter()
        .map(|room| room::Mesh::new(room, &palette, scale.triangles_per_tile(), &mut rng))
        .collect();
    file::encode(&meshes, &portals)
}
