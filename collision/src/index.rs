//! The index: a table that finds a room by its address, and then each room's grid and tiles.

use core::ops::Range;

use crate::bounds::{Bounds, Query};
use crate::grid::{Grid, SPARE, may_overlap};

/// A tile, as the game's first check sees it.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    /// The box that the game compares a line with.
    pub bounds: Bounds,
    /// How many vertices it has.
    pub vertices: u32,
}

/// A stage's tiles, which don't change while it is played.
pub trait Tiles {
    /// The addresses of each room's tiles.
    fn rooms(&self) -> impl Iterator<Item = Range<u32>>;

    /// The tile at this address, or `None` for any other kind of geometry.
    fn tile(&self, address: u32) -> Option<Tile>;

    /// The size of a tile without its vertices.
    fn header_bytes(&self) -> u32;
}

const VERTEX_BYTES: u32 = 6;

/// A tile's word has its number of vertices, less this, in its spare bits.
const FEWEST_VERTICES: u32 = 3;

/// A room starts with its two addresses, its number of tiles and its grid.
const ROOM_WORDS: usize = 3 + Grid::WORDS;

/// The index of one stage.
pub struct TileIndex<'a> {
    /// Open-addressed, with a power of two of slots. Each is one past a room's place, or zero if free.
    slots: &'a [u32],
    rooms: &'a [u32],
    triangle_bytes: u32,
}

impl<'a> TileIndex<'a> {
    /// Builds the index, with one request for memory, counted in words. A room with anything unusual
    /// in it is left out.
    pub fn build(
        tiles: &impl Tiles,
        allocate: impl FnOnce(usize) -> Option<&'a mut [u32]>,
    ) -> Option<Self> {
        let triangle_bytes = tiles.header_bytes() + FEWEST_VERTICES * VERTEX_BYTES;
        let rooms = || tiles.rooms().filter(|room| !room.is_empty());
        let most_words = rooms().map(|room| ROOM_WORDS + room.len() / triangle_bytes as usize);
        let slot_count = (rooms().count() * 3 / 2 + 1).next_power_of_two();
        let (slots, words) =
            allocate(slot_count + most_words.sum::<usize>())?.split_at_mut_checked(slot_count)?;
        slots.fill(0);

        let mut used = 0;
        for room in rooms() {
            if let Some(length) = index_room(tiles, room.clone(), &mut words[used..]) {
                slots[slot_for(slots, words, room.start)] = used as u32 + 1;
                used += length;
            }
        }
        Some(Self {
            slots,
            rooms: words,
            triangle_bytes,
        })
    }

    /// Calls `is_clear` with each tile of a room that the line may hit, in order, until it returns
    /// false, and says whether it never did. `None` if `room` isn't a room of the index.
    #[inline(always)]
    pub fn all_clear(
        &self,
        room: Range<u32>,
        query: &Query,
        mut is_clear: impl FnMut(Range<u32>) -> bool,
    ) -> Option<bool> {
        let place = self
            .slots
            .get(slot_for(self.slots, self.rooms, room.start))?
            .checked_sub(1)?;
        let (&[_, end, count, grid @ ..], rest) = self
            .rooms
            .get(place as usize..)?
            .split_first_chunk::<ROOM_WORDS>()?;
        let tiles = rest.get(..count as usize).filter(|_| end == room.end)?;
        let query = Grid(grid).query(query);

        // A tile's address is needed only for the few that are tested.
        let mut extra_vertices = 0;
        for (number, &tile) in (0..).zip(tiles) {
            if may_overlap(query, tile) {
                let start =
                    room.start + number * self.triangle_bytes + extra_vertices * VERTEX_BYTES;
                if !is_clear(start..start + self.triangle_bytes + (tile & SPARE) * VERTEX_BYTES) {
                    return Some(false);
                }
            }
            extra_vertices += tile & SPARE;
        }
        Some(true)
    }
}

/// The slot of the room at this address, or else the free one where it would go.
#[inline(always)]
fn slot_for(slots: &[u32], rooms: &[u32], start: u32) -> usize {
    let mut slot = (start.wrapping_mul(0x9e37_79b1) >> 16) as usize;
    loop {
        slot &= slots.len() - 1;
        match slots
            .get(slot)
            .and_then(|place| rooms.get(place.checked_sub(1)? as usize))
        {
            Some(&other) if other != start => slot += 1,
            _ => return slot,
        }
    }
}

/// Calls `visit` with each tile. `None` if one isn't plain, or `visit` gives up.
#[inline(always)]
fn walk(
    tiles: &impl Tiles,
    mut room: Range<u32>,
    mut visit: impl FnMut(Tile) -> Option<()>,
) -> Option<()> {
    while !room.is_empty() {
        let tile = tiles.tile(room.start)?;
        visit(tile)?;
        room.start += tiles.header_bytes() + tile.vertices * VERTEX_BYTES;
    }
    Some(())
}

/// Returns how many words the room took.
fn index_room(tiles: &impl Tiles, room: Range<u32>, words: &mut [u32]) -> Option<usize> {
    let mut bounds = Bounds::EMPTY;
    walk(tiles, room.clone(), |tile| {
        bounds.include(&tile.bounds);
        Some(())
    })?;
    let grid = Grid::over(&bounds);

    let mut length = ROOM_WORDS;
    walk(tiles, room.clone(), |tile| {
        let extra_vertices = tile
            .vertices
            .checked_sub(FEWEST_VERTICES)
            .filter(|&extra| extra <= SPARE)?;
        *words.get_mut(length)? = grid.tile(&tile.bounds) | extra_vertices;
        length += 1;
        Some(())
    })?;
    words[..3].copy_from_slice(&[room.start, room.end, (length - ROOM_WORDS) as u32]);
    words[3..ROOM_WORDS].copy_from_slice(&grid.0);
    Some(length)
}
