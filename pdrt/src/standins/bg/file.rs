//! The bg file's container.
//!
//! A header; the primary data (rooms, portals, visibility commands, lights), compressed; each room,
//! compressed; the textures to preload; and each room's box, allocation size and number of lights.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::portals::Portal;
use super::room::Mesh;
use crate::standins::encode::{padded, rzip};
use crate::standins::gbi::Segment;
use crate::standins::geometry::{floats, shorts};

const PRIMARY_HEADER_BYTES: usize = 24;
const ROOM_RECORD_BYTES: usize = 20;
/// A visibility script with only its end.
const NO_COMMANDS: [u8; 8] = [0, 1, 0, 0, 0, 0, 0, 0];
const BRIGHTNESS_RANGE: [u8; 2] = [128, 255];
/// The game reads each section's header as this many bytes.
const HEADER_READ_BYTES: usize = 0x40;

/// `meshes` start with room 1.
pub fn encode(meshes: &[Mesh], portals: &[Portal]) -> Result<Vec<u8>> {
    let portal_table = portal_table(portals)?;
    let lights: Vec<u8> = (1..)
        .zip(meshes)
        .flat_map(|(room, mesh)| mesh.lights.iter().flat_map(move |at| light(room, *at)))
        .collect();
    // Room 0, the end of the last room and a terminator have records too.
    let portals_at = PRIMARY_HEADER_BYTES + ROOM_RECORD_BYTES * (meshes.len() + 3);
    let commands_at = portals_at + portal_table.len();
    let lights_at = commands_at + NO_COMMANDS.len();
    let primary_bytes = (lights_at + lights.len()).next_multiple_of(16);

    let address = |offset| Segment::BgFile.at(offset);
    let mut primary = be![0u32, address(PRIMARY_HEADER_BYTES), address(portals_at)];
    primary.extend(be![address(commands_at), address(lights_at), 0u32]);
    primary.extend([0; ROOM_RECORD_BYTES]);

    let (mut streams, mut boxes, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    let mut first_light = 0;
    for mesh in meshes {
        // Rooms are linked as if they followed the inflated primary data.
        let base = address(primary_bytes + streams.len());
        let room = mesh.encode(base, first_light);
        first_light += mesh.lights.len();
        let paragraphs = u16::try_from((room.len() + mesh.growth_bytes()).div_ceil(16));
        sizes.extend(be![paragraphs.ok().context("a room is over a megabyte")?]);
        boxes.extend([shorts(mesh.bounds.min), shorts(mesh.bounds.max)].concat());
        streams.extend(padded(rzip(&room), 2));
        let record = [be![base], floats(mesh.origin), BRIGHTNESS_RANGE.into()].concat();
        primary.extend(padded(record, ROOM_RECORD_BYTES));
    }
    primary.extend(be![address(primary_bytes + streams.len())]);
    primary.resize(portals_at, 0);
    primary.extend([portal_table, NO_COMMANDS.into(), lights].concat());
    let primary = padded(rzip(&padded(primary, 16)), 2);

    let textures: BTreeSet<u16> = meshes.iter().flat_map(Mesh::textures).collect();
    let textures: Vec<u8> = textures.iter().flat_map(|number| be![number]).collect();
    let light_counts = meshes.iter().map(|mesh| mesh.lights.len() as u8).collect();
    let lengths = [primary_bytes, primary.len() + streams.len(), primary.len()];
    Ok([
        lengths.iter().flat_map(|n| be![*n as u32]).collect(),
        primary,
        streams,
        section(&textures)?,
        section(&[boxes, sizes, light_counts].concat())?,
        vec![0; HEADER_READ_BYTES],
    ]
    .concat())
}

fn portal_table(portals: &[Portal]) -> Result<Vec<u8>> {
    let (mut records, mut shapes) = (Vec::new(), Vec::new());
    for (index, portal) in portals.iter().enumerate() {
        let (shape, flags) = (index as u16 + 1, 0u16);
        records.extend(be![
            shape,
            portal.behind as u16,
            portal.in_front as u16,
            flags
        ]);
        shapes.extend([portal.corners.len() as u8, 0, 0, 0]);
        shapes.extend(portal.corners.into_iter().flat_map(floats));
    }
    let table = [records, vec![0; 8], shapes, vec![0; 4]].concat();
    ensure!(
        table.len() <= usize::from(u16::MAX),
        "its tiles need {} portals, more than the game's 16-bit offsets reach",
        portals.len()
    );
    Ok(table)
}

/// A white square that shines down. The game sets its brightness and flags.
fn light(room: u16, centre: Vec3) -> Vec<u8> {
    let (white, direction) = (0xffffu16, [0i8, -127, 0]);
    let mut bytes = be![room, white, 0u8, 0u8, 0u8];
    bytes.extend(direction.map(i8::cast_unsigned));
    for (x, z) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)] {
        bytes.extend(shorts(centre + Vec3::new(x, 0.0, z) * 15.0));
    }
    bytes
}

fn section(bytes: &[u8]) -> Result<Vec<u8>> {
    const COMPRESSED: u16 = 0x8000;
    ensure!(bytes.len() < COMPRESSED.into(), "it has too many rooms");
    let stream = padded(rzip(bytes), 2);
    let header = be![COMPRESSED | bytes.len() as u16, stream.len() as u16];
    Ok([header, stream].concat())
}
