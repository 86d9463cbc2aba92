use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::portals::Portal;
use super::*;
use crate::standins::encode::decode::{half, inflate, word};
use crate::standins::fixture::{self, floor};
use crate::standins::geometry::{Bounds, area_normal};
use crate::standins::stage::Tile;

const CELL: f32 = 300.0;
const SIDE: usize = 4;

fn layout(rooms: Vec<Vec<Tile>>) -> Layout {
    Layout::new([vec![vec![]], rooms].concat(), [].into_iter())
}

/// The room in which a straight move ends, going by portals alone. Ours are rectangles on the axes.
fn follow(portals: &[Portal], room: usize, from: Vec3, to: Vec3) -> usize {
    let passage = |portal: &Portal| {
        let front = -area_normal(&portal.corners);
        let [start, end] = [from, to].map(|point| front.dot(point - portal.corners[0]));
        let crossing = from.lerp(to, start / (start - end));
        let through = start * end < 0.0 && Bounds::around(portal.corners)?.distance(crossing) < 0.1;
        match start < 0.0 {
            true if through && room == portal.behind => Some(portal.in_front),
            false if through && room == portal.in_front => Some(portal.behind),
            _ => None,
        }
    };
    portals.iter().find_map(passage).unwrap_or(room)
}

#[test]
fn storeys_are_joined_only_where_a_waypoint_link_climbs() {
    let storey = |x, y| vec![floor([x, x + CELL], y, [0.0, CELL])];
    let layout = layout(vec![storey(0.0, 0.0), storey(CELL, 500.0)]);
    assert!(portals::find(&layout, &[], 0).is_empty());

    let (foot, top) = (
        Vec3::new(280.0, 50.0, 150.0),
        Vec3::new(320.0, 550.0, 150.0),
    );
    let portals = portals::find(&layout, &[(foot, top), (top, foot)], 0);
    assert_eq!(portals.len(), 1);
    assert_eq!(follow(&portals, 1, foot, top), 2);
    assert_eq!(follow(&portals, 2, top, foot), 1);
    assert!((portals[0].corners[0].y - 500.0).abs() < 10.0);
}

#[test]
fn a_waypoint_link_gets_a_portal_over_a_gap_in_the_floor() {
    let island = |x| vec![floor([x, x + CELL], 0.0, [0.0, CELL])];
    let layout = layout(vec![island(0.0), island(400.0)]);
    let (west, east) = (Vec3::new(100.0, 50.0, 150.0), Vec3::new(600.0, 50.0, 150.0));
    let portals = portals::find(&layout, &[(west, east)], 0);
    assert_eq!(follow(&portals, 1, west, east), 2);
}

#[test]
fn a_straight_border_of_many_tiles_is_one_portal() {
    let strip = |x: f32| {
        let tile = |n: u8| floor([x, x + CELL], 0.0, [n, n + 1].map(|n| f32::from(n) * 50.0));
        (0..8).map(tile).collect()
    };
    assert_eq!(
        portals::find(&layout(vec![strip(0.0), strip(CELL)]), &[], 0).len(),
        1
    );
}

#[test]
fn a_pad_just_outside_the_tiles_is_in_the_nearest_room() {
    let (near, far) = (Vec3::new(-80.5, 200.0, 10.0), Vec3::splat(5000.0));
    let tiles = vec![vec![], vec![floor([0.0, CELL], 0.0, [0.0, CELL])]];
    let layout = Layout::new(tiles, [near, far].into_iter());
    assert_eq!((layout.room_of(near), layout.room_of(far)), (Some(1), None));
    assert_eq!(layout.rooms.last().unwrap().bounds.distance(far), 0.0);
}

/// Follows a room's blocks and lists as the game would, and counts the triangles.
fn triangles_under(room: &[u8], base: usize, mut block: usize) -> usize {
    let mut triangles = 0;
    while block != 0 {
        let field = |index: usize| word(room, block - base + 4 * index);
        if field(0) != 0 {
            triangles += triangles_under(room, base, field(2));
        } else {
            let mut loaded = 0;
            for command in room[field(2) - base..]
                .chunks(8)
                .take_while(|c| c[0] != 0xb8)
            {
                if command[0] == 0x04 {
                    loaded = usize::from(command[1] >> 4) + 1;
                    let vertices = field(3) + (word(command, 4) & 0xff_ffff);
                    assert_eq!((vertices - base) % 8, 0);
                    assert!(vertices + 12 * loaded <= word(room, 4));
                } else if command[0] == 0xb1 {
                    let mut nibbles = command[2..].iter().flat_map(|byte| [byte >> 4, byte & 15]);
                    assert!(nibbles.all(|slot| usize::from(slot) < loaded));
                    triangles += command[4..].iter().filter(|pair| **pair != 0).count();
                }
            }
        }
        block = field(1);
    }
    triangles
}

/// Loads room 1 out of a whole file, by the file's own offsets.
fn triangles_drawn(tiles: Vec<Tile>, size_factor: f32) -> usize {
    let tree = fixture::checkout();
    let textures = Catalogue::read(&Checkout::open(tree.path()).unwrap()).unwrap();
    let mut rng = rng_for("test");
    let palette = room::Palette::pick(&textures, 2, &mut rng);
    let meshes: Vec<_> = (layout(vec![tiles]).rooms[1..].iter())
        .map(|room| room::Mesh::new(room, &palette, size_factor, &mut rng))
        .collect();
    let file = file::encode(&meshes, &[]).unwrap();

    let primary = inflate(&file[12..]);
    assert_eq!(primary.len(), word(&file, 0));
    let base = word(&primary, (word(&primary, 4) & 0xff_ffff) + 20);
    let room = inflate(&file[(base & 0xff_ffff) - primary.len() + word(&file, 8) + 12..]);
    let texture_list = word(&file, 4) + 12;
    let room_table = inflate(&file[texture_list + 4 + half(&file, texture_list + 2) + 4..]);
    assert!(half(&room_table, 12 * meshes.len()) * 16 > room.len());
    triangles_under(&room, base, word(&room, 8)) + triangles_under(&room, base, word(&room, 12))
}

#[test]
fn the_size_factor_scales_the_triangles() {
    let tiles = vec![floor([0.0, CELL], 0.0, [0.0, CELL]); 200];
    let [plain, tripled] = [1.0, 3.0].map(|factor| triangles_drawn(tiles.clone(), factor));
    assert!((2.7..3.3).contains(&(tripled as f32 / plain as f32)));
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn portals_track_any_step_across_a_floor(
        cells in prop::collection::vec((1..=5usize, any::<bool>()), SIDE * SIDE),
    ) {
        let corner = |cell: usize| [cell % SIDE, cell / SIDE].map(|n| n as f32 * CELL);
        let mut rooms = vec![vec![]; 5];
        for (cell, &(room, wound_backwards)) in cells.iter().enumerate() {
            let [x, z] = corner(cell);
            let mut tile = floor([x, x + CELL], 0.0, [z, z + CELL]);
            if wound_backwards {
                tile.vertices.reverse();
            }
            rooms[room - 1].push(tile);
        }
        let portals = portals::find(&layout(rooms), &[], 0);

        let eye = |cell| Vec3::new(corner(cell)[0], 0.0, corner(cell)[1]) + CELL / 2.0;
        for a in 0..cells.len() {
            for b in (0..cells.len()).filter(|b| eye(*b).distance(eye(a)) == CELL) {
                prop_assert_eq!(follow(&portals, cells[a].0, eye(a), eye(b)), cells[b].0);
            }
        }
    }

    #[test]
    fn every_tile_is_drawn_whatever_its_corners(
        shapes in prop::collection::vec((3..40usize, any::<bool>(), any::<u16>()), 0..120),
    ) {
        let tile = |&(corners, blocks_shots, floorcolour): &(usize, bool, u16)| {
            let corner = |n| glam::Vec2::from_angle(n as f32 / 7.0).extend(0.0) * 900.0;
            let vertices = (0..corners).map(corner).collect();
            Tile { blocks_shots, floorcolour, vertices, ..Tile::default() }
        };
        let fans: usize = shapes.iter().map(|shape| shape.0 - 2).sum();
        let filler = usize::from(!shapes.iter().any(|shape| shape.1));
        // Without a size factor, no tile is cut up.
        prop_assert_eq!(triangles_drawn(shapes.iter().map(tile).collect(), 0.0), fans + filler);
    }
}
