//! Where a stage's rooms and floors are.

use std::collections::HashMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::standins::geometry::{Bounds, height_at};
use crate::standins::stage::Tile;

/// Tiles don't tell where ceilings are.
pub const HEADROOM: f32 = 300.0;
/// A pad this near to a room's box, such as a camera on a wall, is taken to be in that room.
const PAD_REACH: f32 = 300.0;
const WORLD_EDGE: f32 = 32000.0;
const GRID_CELL: f32 = 256.0;

pub struct Room {
    pub tiles: Vec<Tile>,
    pub bounds: Bounds,
}

pub struct Layout {
    /// By room number. The last is ours: it spans the world and has no portals, so the game puts
    /// there only the pads that are in no other room. Objects on such pads would not be created.
    pub rooms: Vec<Room>,
    /// The room and tile numbers of the floors that touch each square of the map.
    grid: HashMap<IVec2, Vec<(usize, usize)>>,
}

#[derive(Clone, Copy)]
pub struct Floor {
    pub room: usize,
    pub height: f32,
}

fn cell(spot: Vec2) -> IVec2 {
    (spot / GRID_CELL).floor().as_ivec2()
}

impl Room {
    fn new(tiles: Vec<Tile>) -> Self {
        let corners = tiles.iter().flat_map(|tile| {
            let headroom = if tile.is_floor() { HEADROOM } else { 0.0 };
            let ends = move |&corner| [corner - 1.0, corner + 1.0 + Vec3::Y * headroom];
            tile.vertices.iter().flat_map(ends)
        });
        let out_of_the_way = Bounds::new([WORLD_EDGE; 3], [WORLD_EDGE + 100.0; 3]);
        let bounds = Bounds::around(corners).unwrap_or(out_of_the_way);
        Self { tiles, bounds }
    }
}

impl Layout {
    pub fn new(tiles: Vec<Vec<Tile>>, pads: impl Iterator<Item = Vec3>) -> Self {
        let mut rooms: Vec<_> = tiles.into_iter().map(Room::new).collect();
        let tiled: Vec<_> = rooms.iter().map(|room| room.bounds).collect();
        for pad in pads {
            let distances = (1..rooms.len()).map(|room| (tiled[room].distance(pad), room));
            if let Some((distance, room)) = distances.min_by(|a, b| a.0.total_cmp(&b.0))
                && distance < PAD_REACH
            {
                let bounds = &mut rooms[room].bounds;
                *bounds = bounds.including(pad.floor()).including(pad.ceil());
            }
        }
        rooms.push(Room {
            tiles: Vec::new(),
            bounds: Bounds::new([-WORLD_EDGE; 3], [WORLD_EDGE; 3]),
        });

        let mut grid = HashMap::<_, Vec<_>>::new();
        for (number, room) in rooms.iter().enumerate().skip(1) {
            for (index, tile) in room.tiles.iter().enumerate() {
                let extent = Bounds::around(tile.vertices.iter().copied());
                let Some(extent) = extent.filter(|_| tile.is_floor()) else {
                    continue;
                };
                let (min, max) = (cell(extent.min.xz()), cell(extent.max.xz()));
                for x in min.x..=max.x {
                    for z in min.y..=max.y {
                        let floors = grid.entry(IVec2::new(x, z)).or_default();
                        floors.push((number, index));
                    }
                }
            }
        }
        Self { rooms, grid }
    }

    pub fn floors_at(&self, spot: Vec2) -> impl Iterator<Item = Floor> {
        let candidates = self.grid.get(&cell(spot)).into_iter().flatten();
        candidates.filter_map(move |&(room, tile)| {
            let height = height_at(&self.rooms[room].tiles[tile].vertices, spot)?;
            Some(Floor { room, height })
        })
    }

    pub fn floor_under(&self, point: Vec3) -> Option<Floor> {
        self.floors_at(point.xz())
            .filter(|floor| floor.height <= point.y)
            .max_by(|a, b| a.height.total_cmp(&b.height))
    }

    /// The room that the game will give a pad here, unless that is our catch-all.
    pub fn room_of(&self, pad: Vec3) -> Option<usize> {
        let holds = |room: &usize| self.rooms[*room].bounds.distance(pad) == 0.0;
        let over = self.floor_under(pad).map(|floor| floor.room);
        over.filter(holds)
            .or_else(|| (1..self.rooms.len() - 1).find(holds))
            .or(over)
    }
}
