//! The tile index against the game's tile-by-tile check.

use std::collections::BTreeMap;
use std::ops::Range;

use collision::{Bounds, Query, Tile, TileIndex, Tiles};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const HEADER_BYTES: u32 = 14;

/// A tile of `None` is geometry of another kind.
struct Stage {
    rooms: Vec<Range<u32>>,
    tiles: BTreeMap<u32, Option<Tile>>,
}

fn bytes_of(tile: Option<Tile>) -> u32 {
    HEADER_BYTES + 6 * tile.map_or(9, |tile| tile.vertices)
}

impl Stage {
    fn new(rooms: &[Vec<Option<Tile>>]) -> Self {
        let mut stage = Self {
            rooms: Vec::new(),
            tiles: BTreeMap::new(),
        };
        let mut address = 0x8030_0000;
        for room in rooms {
            let start = address;
            for &tile in room {
                stage.tiles.insert(address, tile);
                address += bytes_of(tile);
            }
            stage.rooms.push(start..address);
        }
        stage
    }

    fn index<'a>(&self, memory: &'a mut Vec<u32>) -> TileIndex<'a> {
        let index = TileIndex::build(self, move |words| {
            memory.resize(words, u32::MAX);
            Some(memory.as_mut_slice())
        });
        index.unwrap()
    }
}

impl Tiles for Stage {
    fn rooms(&self) -> impl Iterator<Item = Range<u32>> {
        self.rooms.iter().cloned()
    }

    fn tile(&self, address: u32) -> Option<Tile> {
        self.tiles[&address]
    }

    fn header_bytes(&self) -> u32 {
        HEADER_BYTES
    }
}

#[derive(Debug)]
struct Line {
    from: [f32; 3],
    to: [f32; 3],
    minds_height: bool,
}

impl Line {
    fn query(&self) -> Query {
        Query::new(
            &self.from.map(f32::to_bits),
            &self.to.map(f32::to_bits),
            self.minds_height,
        )
    }

    /// The tiles that get past the game's first check.
    fn candidates(&self, stage: &Stage, mut tiles: Range<u32>) -> Vec<u32> {
        let mut found = Vec::new();
        while !tiles.is_empty() {
            let tile = stage.tile(tiles.start);
            let Bounds { min, max } = tile.unwrap().bounds;
            let beside = |axis: usize| {
                let ends = [self.from[axis], self.to[axis]];
                ends.iter().all(|&end| end < min[axis].into())
                    || ends.iter().all(|&end| end > max[axis].into())
            };
            if !(beside(0) || beside(2) || self.minds_height && beside(1)) {
                found.push(tiles.start);
            }
            tiles.start += bytes_of(tile);
        }
        found
    }
}

fn tile_at(min: [i16; 3], size: i16, vertices: u32) -> Option<Tile> {
    let max = min.map(|low| low.saturating_add(size));
    Some(Tile {
        bounds: Bounds { min, max },
        vertices,
    })
}

fn room() -> impl Strategy<Value = Vec<Option<Tile>>> {
    let corner = prop_oneof![60 => -20..20i16, 1 => select(&[i16::MIN, i16::MAX][..])];
    let vertices = prop_oneof![50 => 3..6u32, 1 => 0..24u32];
    // A size below zero stands for a file whose corners are wrong.
    let tile = (prop::array::uniform3(corner), -1..20i16, vertices)
        .prop_map(|(min, size, count)| tile_at(min, size, count));
    let any_tile = prop_oneof![200 => tile, 1 => Just(None)];
    prop_oneof![vec(any_tile.clone(), 0..3), vec(any_tile, 0..20)]
}

fn line() -> impl Strategy<Value = Line> {
    let odd = [
        f32::NAN,
        f32::INFINITY,
        -4_294_967_296.0,
        2_147_483_648.0,
        32_767.5,
        -32_768.5,
        1e-40,
        -0.0,
    ];
    let coordinate = prop_oneof![20 => (-50..50i8).prop_map(|halves| f32::from(halves) / 2.0), 1 => select(odd.to_vec())];
    let point = prop::array::uniform3(coordinate);
    (point.clone(), point, any::<bool>()).prop_map(|(from, to, minds_height)| Line {
        from,
        to,
        minds_height,
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(64),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_game_tests_the_same_tiles_in_the_same_order(rooms in vec(room(), 0..8), lines in vec(line(), 40)) {
        let (stage, mut memory) = (Stage::new(&rooms), Vec::new());
        let index = stage.index(&mut memory);
        for (room, tiles) in stage.rooms().zip(&rooms).filter(|(room, _)| !room.is_empty()) {
            let is_plain = tiles.iter().all(|tile| tile.is_some_and(|tile| (3..=18).contains(&tile.vertices)));
            for line in &lines {
                let mut tested = Vec::new();
                let answer = index.all_clear(room.clone(), &line.query(), |part| {
                    tested.extend(line.candidates(&stage, part));
                    true
                });
                prop_assert_eq!(answer, is_plain.then_some(true));
                if is_plain {
                    prop_assert_eq!(tested, line.candidates(&stage, room.clone()));
                }
            }
        }
    }
}

#[test]
fn far_tiles_are_skipped_and_a_hit_ends_the_search() {
    let stage = Stage::new(&[(0..16).map(|x| tile_at([16 * x, 0, 0], 15, 4)).collect()]);
    let (room, mut memory) = (stage.rooms[0].clone(), Vec::new());
    let index = stage.index(&mut memory);
    let line = Line {
        from: [165.0, 1.0, 1.0],
        to: [999.0, 1.0, 1.0],
        minds_height: true,
    };

    let mut tested = Vec::new();
    let answer = index.all_clear(room.clone(), &line.query(), |part| {
        tested.push(stage.tile(part.start).unwrap().bounds.min[0]);
        false
    });
    assert_eq!((answer, tested), (Some(false), vec![160]));
    assert_eq!(
        index.all_clear(room.start..room.end - 2, &line.query(), |_| true),
        None
    );
}
