//! The game's test of a line against tiles, behind a [`TileIndex`]. Main thread only.

use core::ops::Range;

use collision::{Bounds, Query, Tile, TileIndex, Tiles};

use crate::layout::{Field, game_const, game_struct};
use crate::per_stage::{PerStage, allocate_words};

game_struct! {
    struct GeoTile = geotilei {
        kind = header.type: u8,
        numvertices = header.numvertices: u8,
        xmin: u8,
        ymin: u8,
        zmin: u8,
        xmax: u8,
        ymax: u8,
        zmax: u8,
        vertices: any,
    }
}

/// A point, as the bits of its three floats.
type Coord = [u32; 3];

/// The arguments that are only passed on.
type Word = u32;

unsafe extern "C" {
    static mut g_TileFileData: u32;
    static mut g_TileRooms: *const u32;
    static mut g_TileNumRooms: u32;
    safe static pdrt_collision_tiles_are_constant: bool;
    fn pdrt_game_cd_test_atobany_from_bytes(
        start: u32,
        end: u32,
        from: *const Coord,
        to: *const Coord,
        distance: Word,
        flags: u16,
        is_sight: u32,
        checks_height: Word,
        top: Word,
        bottom: Word,
    ) -> u32;
}

static INDEX: PerStage<TileIndex<'static>> = PerStage::new();

struct StageTiles;

impl Tiles for StageTiles {
    fn rooms(&self) -> impl Iterator<Item = Range<u32>> {
        // SAFETY: the stage's tiles are loaded, and their table has an offset past the last room.
        let (base, offsets) = unsafe {
            (
                g_TileFileData,
                core::slice::from_raw_parts(g_TileRooms, g_TileNumRooms as usize + 1),
            )
        };
        offsets
            .windows(2)
            .map(move |pair| base + pair[0]..base + pair[1])
    }

    #[inline(always)]
    fn tile(&self, address: u32) -> Option<Tile> {
        // SAFETY: geometry starts here, and every kind has the same header.
        let tile = unsafe { GeoTile::at(address as *mut u8) };
        // SAFETY: the game has made each of these fields the offset of a coordinate in the tile.
        let at = |offset: u32| unsafe { *((address + offset) as *const i16) };
        (tile.kind().get() == game_const!(GEOTYPE_TILE_I)).then(|| Tile {
            bounds: Bounds {
                min: [
                    at(tile.xmin().get()),
                    at(tile.ymin().get()),
                    at(tile.zmin().get()),
                ],
                max: [
                    at(tile.xmax().get()),
                    at(tile.ymax().get()),
                    at(tile.zmax().get()),
                ],
            },
            vertices: tile.numvertices().get(),
        })
    }

    #[inline(always)]
    fn header_bytes(&self) -> u32 {
        // SAFETY: only the offset of a field is computed.
        let tile = unsafe { GeoTile::at(g_TileFileData as *mut u8) };
        (tile.vertices().addr() - tile.address().addr()) as u32
    }
}

/// Indexes the tiles of a stage that has some.
#[unsafe(no_mangle)]
extern "C" fn pdrt_collision_stage_begin() {
    if pdrt_collision_tiles_are_constant {
        INDEX.replace(TileIndex::build(&StageTiles, allocate_words));
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_collision_stage_end() {
    INDEX.replace(None);
}

/// # Safety
/// As for the game's `cd_test_atobany_from_bytes`.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_collision_test_room(
    start: u32,
    end: u32,
    from: &Coord,
    to: &Coord,
    distance: Word,
    flags: u16,
    is_sight: u32,
    checks_height: Word,
    top: Word,
    bottom: Word,
) -> u32 {
    // SAFETY: the caller's promise, and the index gives whole tiles.
    let is_clear = |tiles: Range<u32>| unsafe {
        pdrt_game_cd_test_atobany_from_bytes(
            tiles.start,
            tiles.end,
            from,
            to,
            distance,
            flags,
            is_sight,
            checks_height,
            top,
            bottom,
        ) != 0
    };
    let query = Query::new(from, to, is_sight != 0);
    let indexed = INDEX
        .get()
        .and_then(|index| index.all_clear(start..end, &query, is_clear));
    indexed.unwrap_or_else(|| is_clear(start..end)).into()
}
