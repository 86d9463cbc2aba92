//! A load through the weapon cache passes through the same states as one without it.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use room_loader::weapons::{
    FileNum, MAX_FILES, Source, Stage, Step, WeaponCache, WeaponNum, wanted_files,
};
use room_loader::{Address, Arena, Bytes, Heap, Hops, Lender, Lookup, Pool, Span};

use crate::gun_world::{Fault, GUNMEM, GunFile, World, request};
use crate::heap::ModelHeap;

const FILES: u16 = 8;

#[derive(Clone, Copy, Debug)]
struct Switch {
    holder: u32,
    file: u16,
    /// How much of gunmem an earlier model has taken.
    used: u32,
    /// The player may switch again before the load is done.
    patience: usize,
    /// What the game takes back during the load.
    taken_back: u32,
}

fn switches(most_used: u32, most_taken: u32) -> impl Strategy<Value = Vec<Switch>> {
    let taken = prop_oneof![4 => Just(0), 1 => 0..=most_taken];
    let switch = (0..12u32, 1..FILES, 0..most_used, 1..30usize, taken).prop_map(
        |(holder, file, used, patience, taken_back)| Switch {
            holder,
            file,
            used,
            patience,
            taken_back,
        },
    );
    vec(switch, 0..40)
}

fn files(inflated: std::ops::Range<u32>, faults: bool) -> impl Strategy<Value = Vec<GunFile>> {
    let fault =
        proptest::sample::select(&[Fault::Truncated, Fault::BadStream, Fault::BadModel][..]);
    let fault =
        proptest::option::weighted(0.25, fault).prop_map(move |fault| fault.filter(|_| faults));
    let file = (inflated, 0..16u32, fault).prop_map(|(inflated, textures, fault)| GunFile {
        inflated,
        textures,
        fault,
    });
    vec(file, usize::from(FILES))
}

/// How the files come to be cached.
#[derive(Clone, Copy, Debug)]
struct Supply {
    /// Files from this one on are left to the background.
    preloaded: u16,
    /// Frames before the first switch.
    head_start: u32,
    latency: u32,
}

fn supply(head_start: std::ops::Range<u32>) -> impl Strategy<Value = Supply> {
    (1..=FILES, head_start, 0..3u32).prop_map(|(preloaded, head_start, latency)| Supply {
        preloaded,
        head_start,
        latency,
    })
}

/// Returns the cartridge reads in play, with the cache.
fn play_both(
    files: &[GunFile],
    mut arena: Arena<ModelHeap>,
    supply: Supply,
    switches: &[Switch],
) -> u32 {
    let (mut ours, mut retail) = (World::new(files), World::new(files));
    let mut cache = WeaponCache::default();
    ours.latency = supply.latency;
    for file in 0..supply.preloaded {
        cache.preload(FileNum(file), &mut ours, &mut arena);
        assert!(ours.transfer.is_none(), "a transfer outlived its workspace");
    }
    // The last two are no file's numbers.
    (0..FILES + 2).for_each(|file| cache.want(FileNum(file)));
    for _ in 0..supply.head_start {
        cache.work(&mut ours, &mut arena);
    }
    let mut from_cache = BTreeMap::new();

    for switch in switches {
        let (file, holder) = (FileNum(switch.file), Address(switch.holder));
        let start = Address(0x100_0000 + switch.holder * 0x10_0000 + switch.used);
        let gunmem = Span {
            start,
            len: GUNMEM - Bytes(switch.used),
        };
        ours.request = request(file, holder, gunmem);
        retail.request = ours.request;
        let mut hits = Vec::new();
        while retail.request.step != Step::Idle && hits.len() < switch.patience {
            retail.run_step();
            let hit = cache.step(&mut ours, &mut arena) == Lookup::Hit;
            if !hit {
                ours.run_step();
            }
            hits.push(hit);
            assert!(!hit || files[usize::from(file.0)].fault.is_none());
            cache.work(&mut ours, &mut arena);
            let len = Bytes(switch.taken_back);
            if let Some(start) = (len.0 > 0).then(|| arena.give_back_low(len)).flatten() {
                ours.overwrite(Span { start, len });
            }
            assert_eq!(ours.observe(), retail.observe());
        }
        assert!(
            hits.iter().all(|&hit| hit == hits[0]),
            "a load changed hands"
        );

        from_cache.insert(holder, hits[0].then_some(file));
        for (&holder, &file) in from_cache.iter().filter(|(_, file)| file.is_some()) {
            assert_eq!(
                ours.file_held_by(holder),
                file,
                "a model in use was overwritten"
            );
        }
    }
    ours.cartridge_reads
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_budget_takes_the_same_steps(
        files in files(0..70_000, true),
        supply in supply(0..60),
        banks in [0..80_000u32, 0..400_000u32],
        limit in prop_oneof![0..200_000u32, Just(u32::MAX)],
        switches in switches(50_000, 50_000),
    ) {
        let arena = ModelHeap::new(banks).arena(Bytes(20_000), Bytes(limit));
        play_both(&files, arena, supply, &switches);
    }

    #[test]
    fn models_that_fit_never_read_the_cartridge(
        files in files(1..25_000, false),
        supply in supply(500..501),
        switches in switches(10_000, 0),
    ) {
        let arena = ModelHeap::new([0, 450_000]).arena(Bytes(20_000), Bytes(u32::MAX));
        prop_assert_eq!(play_both(&files, arena, supply, &switches), 0);
    }
}

#[test]
fn a_trimmed_workspace_goes_back_to_the_heap_or_else_to_the_pool() {
    for game_allocates in [false, true] {
        let mut heap = ModelHeap::new([0, 100_000]);
        let mut arena = heap.arena(Bytes(0), Bytes(u32::MAX));
        let start = arena.open(Bytes(64_000)).unwrap();
        let loan = arena.keep(Bytes(64_000)).unwrap();
        assert!(arena.pin(loan));
        if game_allocates {
            heap.allocate(Bytes(16)).unwrap();
        }
        arena.trim(loan, Bytes(1_600));
        assert_eq!(arena.affords(Bytes(90_000)), !game_allocates);
        let lent = arena.lend(Bytes(16), Hops(0)).map(|(_, start)| start);
        assert_eq!(lent, game_allocates.then_some(start + Bytes(1_600)));
        assert!(arena.pin(loan));
    }
}

/// Weapon `n` has file `100 + n` and casing 7, except weapon 0, which has no model.
struct Armoury(Vec<u8>);

impl Stage for Armoury {
    fn hands(&self, visit: impl FnMut(FileNum)) {
        [FileNum(1), FileNum(1)].into_iter().for_each(visit);
    }

    fn later_hands(&self, visit: impl FnMut(FileNum)) {
        [FileNum(1), FileNum(2)].into_iter().for_each(visit);
    }

    fn weapons(&self, source: Source, visit: impl FnMut(WeaponNum)) {
        let weapons = match source {
            Source::Modelled => &[4, 2][..],
            Source::Placed => &self.0,
            Source::Scripted => &[5],
            Source::MatchSet => &[],
            Source::Inventory => &[2],
        };
        weapons.iter().copied().map(WeaponNum).for_each(visit);
    }

    fn files(&self, weapon: WeaponNum, mut visit: impl FnMut(FileNum)) {
        visit(FileNum(if weapon.0 == 0 {
            0
        } else {
            100 + u16::from(weapon.0)
        }));
        visit(FileNum(7));
    }
}

#[test]
fn the_likeliest_files_come_first_and_once() {
    let files = wanted_files(&Armoury(vec![3, 0, 3, 2]));
    assert_eq!(files[..], [1, 102, 7, 103, 105, 104, 2].map(FileNum));
}

#[test]
fn too_many_files_lose_the_least_likely() {
    let files = wanted_files(&Armoury((10..200).collect()));
    assert_eq!(files.len(), MAX_FILES);
    assert_eq!(files[..4], [1, 102, 7, 110].map(FileNum));
}
