//! Each of the faster ways through a stage's load, against the slow and obvious one.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stage_load::mipmap::{Depth, Level, Shrinker};
use stage_load::room_grid::{MAX_ROOMS, Place, RoomBox, RoomGrid};
use stage_load::texture_index::{Texture, TextureIndex};
use stage_load::waypoints::{Waypoint, order_by_room};

fn texel(level: Level, image: &[u8], x: usize, y: usize) -> u8 {
    let row = &image[y.min(level.height - 1) * level.stride()..];
    let x = x.min(level.width - 1);
    match level.depth {
        Depth::Four => row[x / 2] >> (4 - x % 2 * 4) & 15,
        Depth::Eight => row[x],
    }
}

fn channels(rgba16: u16) -> [i32; 4] {
    let [red, green, blue] = [11, 6, 1].map(|shift| i32::from(rgba16 >> shift & 31) * 33 / 4);
    [red, green, blue, i32::from(rgba16 & 1) * 255]
}

fn nearest_to_mean(palette: &[u16], entries: [u8; 4]) -> u8 {
    let colours = entries.map(|entry| channels(palette[usize::from(entry)]));
    let mean = |axis: usize| (colours.iter().map(|colour| colour[axis]).sum::<i32>() + 2) / 4;
    let distance = |&entry: &usize| -> i32 {
        (0..4)
            .map(|axis| (channels(palette[entry])[axis] - mean(axis)).pow(2))
            .sum()
    };
    (0..palette.len()).min_by_key(distance).unwrap() as u8
}

/// A palette, narrowed by a mask so that ties are common, and an image that uses it.
fn texture() -> impl Strategy<Value = (Vec<u16>, Level, Vec<u8>)> {
    let shape = (1usize..20, 1usize..7, any::<bool>(), any::<u16>());
    (shape, vec(any::<u16>(), 1..=256), vec(any::<u8>(), 24 * 6)).prop_map(
        |((width, height, wide, mask), mut palette, mut image)| {
            let depth = if wide { Depth::Eight } else { Depth::Four };
            if !wide {
                palette.truncate(1 + palette.len() % 16);
            }
            palette
                .iter_mut()
                .for_each(|colour| *colour &= mask | mask << 1);
            let entry = |value: u8| (usize::from(value) % palette.len()) as u8;
            for byte in &mut image {
                *byte = if wide {
                    entry(*byte)
                } else {
                    entry(*byte >> 4) << 4 | entry(*byte & 15)
                };
            }
            let level = Level {
                width,
                height,
                depth,
            };
            image.truncate(level.bytes());
            (palette, level, image)
        },
    )
}

#[derive(Clone, Copy)]
struct Link<'a>(&'a [u32], usize, &'a std::cell::Cell<usize>);

impl Texture for Link<'_> {
    fn number(self) -> u32 {
        self.0[self.1]
    }

    fn next(self) -> Option<Self> {
        (self.1 + 1 < self.2.get()).then_some(Self(self.0, self.1 + 1, self.2))
    }
}

fn point() -> impl Strategy<Value = [f32; 3]> {
    [-16i8..=16, -16..=16, -16..=16].prop_map(|point| point.map(f32::from))
}

fn room() -> impl Strategy<Value = RoomBox> {
    (point(), point(), any::<bool>()).prop_map(|(min, size, has_portals)| RoomBox {
        min,
        max: [0, 1, 2].map(|axis| min[axis] + size[axis].abs() - 1.0),
        has_portals,
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(0x6c6f_6164),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_smaller_level_has_the_first_nearest_entries(textures in vec(texture(), 1..4)) {
        let mut shrinker = Shrinker::NEW;
        for (palette, level, image) in textures {
            let half = level.halved();
            let mut made = vec![0xff; half.bytes()];
            shrinker.shrink(&palette, level, &image, &mut made);
            for (x, y) in (0..half.height).flat_map(|y| (0..half.width).map(move |x| (x, y))) {
                let four = [0, 1, 2, 3].map(|at| texel(level, &image, 2 * x + at % 2, 2 * y + at / 2));
                prop_assert_eq!(texel(half, &made, x, y), nearest_to_mean(&palette, four));
            }
        }
    }

    #[test]
    fn the_index_finds_what_a_walk_finds(
        lists in vec(vec(0u32..2500, 1..1500), 2),
        searches in vec((0usize..40, 0u32..2500), 200),
    ) {
        let len = std::cell::Cell::new(0);
        let mut index = TextureIndex::EMPTY;
        for list in &lists {
            len.set(0);
            index.clear();
            for &(growth, number) in &searches {
                len.set(list.len().min(len.get() + growth));
                let head = (len.get() > 0).then_some(Link(list, 0, &len));
                let walk = list[..len.get()].iter().position(|&other| other == number);
                prop_assert_eq!(index.find(head, number).map(|link| link.1), walk);
            }
        }
    }

    #[test]
    fn the_grid_finds_what_trying_every_room_finds(
        rooms in vec(room(), 0..100),
        points in vec(point(), 50),
    ) {
        let grid = RoomGrid::new(rooms.len(), |number| rooms[number]).unwrap();
        for point in points {
            let mut expected: Vec<_> = (1..rooms.len()).filter(|&number| {
                let RoomBox { min, max, .. } = rooms[number];
                (0..3).all(|axis| min[axis] <= point[axis] && (axis == 1 || point[axis] <= max[axis]))
            }).collect();
            if expected.iter().any(|&number| rooms[number].has_portals) {
                expected.retain(|&number| rooms[number].has_portals);
            }
            let mut found = Vec::new();
            grid.find(point, |number| rooms[number], |number, place| {
                assert_eq!(place == Place::Above, point[1] > rooms[number].max[1]);
                found.push(number);
            });
            prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn waypoints_are_placed_as_by_a_scan_from_the_start(
        waypoints in vec((0..12, -1..5, any::<bool>()), 0..60),
    ) {
        let waypoint = |number: u16| {
            let (pad, room, is_drop) = waypoints[usize::from(number)];
            Waypoint { pad, room, is_drop }
        };
        let mut expected = Vec::new();
        for number in 0..waypoints.len() as u16 {
            let new = waypoint(number);
            let yields = |old: Waypoint| {
                (new.room, new.pad) < (old.room, if old.is_drop { i32::MAX } else { old.pad })
            };
            let place = expected.iter().position(|&old| yields(waypoint(old)));
            expected.insert(place.unwrap_or(expected.len()), number);
        }
        let mut order = vec![0; waypoints.len()];
        order_by_room(&mut order, waypoint);
        prop_assert_eq!(order, expected);
    }
}

#[test]
fn a_stage_with_too_many_rooms_gets_no_grid() {
    let room = |_| RoomBox {
        min: [0.0; 3],
        max: [1.0; 3],
        has_portals: true,
    };
    assert!(RoomGrid::new(MAX_ROOMS, room).is_some());
    assert!(RoomGrid::new(MAX_ROOMS + 1, room).is_none());
}
