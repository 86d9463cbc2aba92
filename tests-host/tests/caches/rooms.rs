//! A game with the room cache can't be told from one without, except by its cartridge reads.

use proptest::collection::vec;
use proptest::prelude::*;
use room_loader::rooms::{Environment, RoomId};
use room_loader::{Bytes, Lookup};

use crate::cartridge::Fate;
use crate::heap::{ALIGNMENT_LOSS, ModelHeap};
use crate::room_world::{Damage, RoomFile, World};

const ROOMS: u16 = 12;
const AMPLE: [u32; 2] = [50_000, 900_000];

/// `damaged` is the weight of each kind of bad file.
fn files(slack_lines: std::ops::Range<i32>, damaged: u32) -> impl Strategy<Value = Vec<RoomFile>> {
    let animated = prop_oneof![Just(Vec::new()), vec(0..=255u8, 1..40)];
    let damage = prop_oneof![
        30 => Just(Damage::None),
        damaged => Just(Damage::Stored),
        damaged => Just(Damage::Truncated),
        damaged => prop_oneof![0..12_000u32, 0..1u32 << 24].prop_map(Damage::Missized),
        damaged => Just(Damage::Wild),
        damaged => Just(Damage::Empty),
    ];
    let map = (
        prop::bool::weighted(0.2),
        any::<bool>(),
        vec(0..=ROOMS, 0..3),
        prop::bool::weighted(0.1),
        damage,
    );
    let file = (
        40..600u32,
        slack_lines,
        0..20u16,
        animated,
        vec(0..30u8, 0..4),
        map,
    )
        .prop_map(
            |(
                lines,
                slack_lines,
                batches,
                animated,
                textures,
                (has_props, has_waypoints, neighbours, is_scripted, damage),
            )| {
                RoomFile {
                    lines,
                    slack_lines,
                    batches,
                    animated,
                    textures,
                    has_props,
                    has_waypoints,
                    neighbours,
                    is_scripted,
                    damage,
                }
            },
        );
    vec(file, usize::from(ROOMS))
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Load(RoomId),
    Unload(RoomId),
    Animate,
    /// A camera may be in a room that doesn't exist.
    Cameras([u16; 2]),
    /// That many frames, with that many graphics tasks behind.
    Frames(u8, usize),
    TakeBack(Bytes),
    Weather(Environment),
}

/// `upsets` is the weight of the events that cost the cache a room.
fn events(upsets: u32) -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![
        12 => (0..ROOMS).prop_map(|room| Event::Load(RoomId(room))),
        5 => (0..ROOMS).prop_map(|room| Event::Unload(RoomId(room))),
        5 => Just(Event::Animate),
        3 => [0..=ROOMS, 0..=ROOMS].prop_map(Event::Cameras),
        12 => (1..8u8, 0..3usize).prop_map(|(count, behind)| Event::Frames(count, behind)),
        upsets => (1..20_000u32).prop_map(|size| Event::TakeBack(Bytes(size))),
        upsets => prop_oneof![Just(Environment::Fog), Just(Environment::Clear)].prop_map(Event::Weather),
    ];
    vec(event, 0..80)
}

fn world(files: &[RoomFile], mema: u32, heap: &ModelHeap, reserve: u32, limit: u32) -> World {
    let arena = heap.arena(Bytes(reserve), Bytes(limit));
    World::new(files, Bytes(mema), heap, arena)
}

/// The first is served, so that every request is in the end.
fn fates() -> impl Strategy<Value = Vec<Fate>> {
    let fate = prop_oneof![Just(Fate::Refused), (0..30u8).prop_map(Fate::Late)];
    vec(fate, 0..6).prop_map(|fates| [vec![Fate::Late(1)], fates].concat())
}

fn play_both(ours: &mut World, retail: &mut World, events: &[Event]) {
    assert_eq!(ours.observe(), retail.observe(), "after the preload");
    for &event in events {
        for world in [&mut *ours, &mut *retail] {
            match event {
                Event::Load(room) => drop(world.load(room)),
                Event::Unload(room) => world.unload(room),
                Event::Animate => world.animate(),
                Event::Cameras(rooms) => world.cameras = rooms.map(RoomId).into(),
                Event::Frames(count, behind) => (0..count).for_each(|_| world.end_frame(behind)),
                Event::TakeBack(size) => world.take_back(size),
                Event::Weather(environment) => world.environment = environment,
            }
        }
        assert_eq!(ours.observe(), retail.observe(), "after {event:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_budget_plays_the_same(
        files in files(-3..20, 1),
        fates in fates(),
        mema in 5_000..60_000u32,
        banks in [0..30_000u32, 0..250_000u32],
        reserve in 0..60_000u32,
        limit in prop_oneof![0..150_000u32, Just(u32::MAX)],
        events in events(1),
    ) {
        let heap = ModelHeap::new(banks);
        let (total, largest) = (heap.total_free(), heap.largest_free());
        let mut ours = world(&files, mema, &heap, reserve, limit);
        ours.cartridge.fates = fates;
        ours.preload();
        prop_assert!(total - heap.total_free() <= Bytes(limit) + ALIGNMENT_LOSS);
        prop_assert!(heap.largest_free() + ALIGNMENT_LOSS >= largest.min(Bytes(reserve)));

        let mut retail = world(&files, mema, &ModelHeap::new(banks), 0, 0);
        play_both(&mut ours, &mut retail, &events);
    }

    #[test]
    fn a_stage_that_fits_never_reads_the_cartridge(
        files in files(0..20, 0),
        mema in 5_000..60_000u32,
        events in events(0),
    ) {
        let mut ours = world(&files, mema, &ModelHeap::new(AMPLE), 100_000, u32::MAX);
        prop_assert_eq!(ours.preload(), ROOMS - 1);
        let mut retail = world(&files, mema, &ModelHeap::new(AMPLE), 0, 0);
        play_both(&mut ours, &mut retail, &events);
        prop_assert_eq!(ours.cartridge_reads, 0);
    }
}

/// Rooms of 1,664 bytes in a row, with props in room `played` and waypoints in those before it.
fn corridor(played: u16, cameras: &[RoomId], limit: u32) -> World {
    let file = |room: u16| RoomFile {
        lines: 100,
        batches: 2,
        has_props: room == played,
        has_waypoints: room < played,
        neighbours: vec![room.saturating_sub(1), room + 1],
        ..RoomFile::default()
    };
    let files: Vec<_> = (0..ROOMS).map(file).collect();
    let mut world = world(&files, 50_000, &ModelHeap::new([0, 90_000]), 0, limit);
    world.cameras = cameras.into();
    world.preload();
    world
}

#[test]
fn a_tight_budget_goes_to_the_rooms_nearest_the_props() {
    let mut world = corridor(8, &[], 9_000);
    let is_hit = |&room: &u16| world.load(RoomId(room)) == Lookup::Hit;
    assert_eq!(
        (1..ROOMS).filter(is_hit).collect::<Vec<_>>(),
        [5, 6, 7, 8, 9]
    );
}

#[test]
fn the_rooms_around_a_player_come_before_those() {
    let mut world = corridor(8, &[RoomId(2)], 9_000);
    (1..=5).for_each(|room| assert_eq!(world.load(RoomId(room)), Lookup::Hit));
}

#[test]
fn a_changed_environment_is_a_fallback_and_a_lost_room_is_a_miss() {
    let mut world = corridor(1, &[], u32::MAX);
    world.environment = Environment::Clear;
    assert_eq!(world.load(RoomId(2)), Lookup::Unusable);
    world.environment = Environment::Fog;
    world.take_back(Bytes(16));
    let is_miss = |&room: &u16| world.load(RoomId(room)) == Lookup::Miss;
    assert_eq!((1..ROOMS).filter(is_miss).count(), 1);
}

#[test]
fn a_room_can_be_taken_back_only_once_it_is_unloaded() {
    let mut world = corridor(1, &[], u32::MAX);
    (1..ROOMS).for_each(|room| assert_eq!(world.load(RoomId(room)), Lookup::Hit));
    assert_eq!(world.arena.0.borrow_mut().give_back_low(Bytes(16)), None);
    world.unload(RoomId(5));
    world.end_frame(0);
    world.end_frame(0);
    assert!(
        world
            .arena
            .0
            .borrow_mut()
            .give_back_low(Bytes(16))
            .is_some()
    );
    assert_eq!(world.load(RoomId(5)), Lookup::Miss);
}
