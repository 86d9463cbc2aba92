//! What the streamer achieves. That it changes nothing else is `rooms`' to show.

use proptest::collection::vec;
use proptest::prelude::*;
use room_loader::rooms::RoomId;
use room_loader::{Bytes, Lookup};

use crate::cartridge::Fate;
use crate::heap::ModelHeap;
use crate::room_world::{Damage, RoomFile, World};

const ROOMS: u16 = 90;

/// Rooms in a row, of which the budget holds about a third.
fn corridor(sizes: &[u32], change: impl Fn(u16, &mut RoomFile)) -> World {
    let file = |(room, &lines): (u16, _)| {
        let mut file = RoomFile {
            lines,
            batches: 2,
            has_props: room == 1,
            neighbours: vec![room.saturating_sub(1), room + 1],
            ..RoomFile::default()
        };
        change(room, &mut file);
        file
    };
    let files: Vec<_> = (0..ROOMS).zip(sizes.iter().cycle()).map(file).collect();
    let heap = ModelHeap::new([0, 400_000]);
    let limit = Bytes(files.iter().map(|file| file.lines * 16).sum::<u32>() / 3);
    let mut world = World::new(&files, Bytes(200_000), &heap, heap.arena(Bytes(0), limit));
    assert!(world.preload() < ROOMS / 2);
    world
}

fn wait(world: &mut World, frames: u32) {
    (0..frames).for_each(|_| world.end_frame(1));
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 8, ..crate::seeded() })]

    #[test]
    fn two_players_who_part_and_meet_again_never_wait(
        sizes in vec(100..300u32, 1..9),
        delays in vec((0..3u8).prop_map(Fate::Late), 1..4),
    ) {
        let mut world = corridor(&sizes, |_, _| {});
        world.cartridge.fates = [delays, vec![Fate::Refused]].concat();
        for step in (1..ROOMS).chain((1..ROOMS).rev()) {
            let cameras = [step, step.div_ceil(4)];
            world.cameras = cameras.map(RoomId).into();
            for room in 1..ROOMS {
                match cameras.iter().any(|camera| camera.abs_diff(room) <= 1) {
                    true => prop_assert_eq!(world.load(RoomId(room)), Lookup::Hit, "room {} from {:?}", room, cameras),
                    false => world.unload(RoomId(room)),
                }
            }
            wait(&mut world, 30);
        }
    }
}

#[test]
fn a_teleport_misses_and_then_the_cache_follows_and_comes_to_rest() {
    let mut world = corridor(&[200], |_, _| {});
    world.cameras = vec![RoomId(50)];
    assert_eq!(world.load(RoomId(50)), Lookup::Miss);
    wait(&mut world, 300);
    let requests = world.cartridge.requests;
    wait(&mut world, 300);
    assert_eq!(world.cartridge.requests, requests);

    world.unload(RoomId(50));
    (46..=54).for_each(|room| assert_eq!(world.load(RoomId(room)), Lookup::Hit));
}

#[test]
fn a_room_that_only_a_script_shows_is_fetched() {
    let mut world = corridor(&[200], |room, file| file.is_scripted = room == 50);
    world.cameras = vec![RoomId(1)];
    wait(&mut world, 300);
    assert_eq!(world.load(RoomId(50)), Lookup::Hit);
}

#[test]
fn a_room_that_outgrows_its_workspace_gets_a_larger_one() {
    let mut world = corridor(&[200], |room, file| {
        file.animated = vec![1; if room == 50 { 150 } else { 0 }];
        file.textures = vec![0; if room == 50 || room == 1 { 20 } else { 0 }];
    });
    world.cameras = vec![RoomId(50)];
    wait(&mut world, 300);
    assert_eq!(world.load(RoomId(50)), Lookup::Hit);
}

#[test]
fn a_bad_room_is_read_once_and_left_to_the_game() {
    let bad = [
        Damage::Truncated,
        Damage::Missized(1 << 23),
        Damage::Wild,
        Damage::Empty,
    ];
    for damage in bad {
        let mut world = corridor(&[200], |room, file| {
            if room == 50 {
                file.damage = damage;
            }
        });
        world.cameras = vec![RoomId(50)];
        wait(&mut world, 300);
        let requests = world.cartridge.requests;
        assert_eq!(world.load(RoomId(50)), Lookup::Miss, "{damage:?}");
        wait(&mut world, 50);
        assert_eq!(world.cartridge.requests, requests, "{damage:?}");
        assert_eq!(world.load(RoomId(51)), Lookup::Hit, "{damage:?}");
    }
}
