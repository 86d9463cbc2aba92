//! A load through the weapon cache passes through the same states as one without it.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use room_loader::weapons::{
    FileNum, Game, MAX_FILES, Model, Request, Source, Stage, Step, WeaponCache, WeaponNum,
    wanted_files,
};
use room_loader::{Address, Arena, Bytes, Lookup, Span};

use crate::heap::{ModelHeap, overlap};

const FILES: u16 = 8;
const GUNMEM: Bytes = Bytes(60_000);
const TEXTURE: u32 = 1_208;

#[derive(Clone, Copy, Debug)]
struct GunFile {
    inflated: u32,
    textures: u32,
}

impl GunFile {
    fn loaded(self) -> Bytes {
        Bytes(self.inflated + 0xe00).in_lines() + Bytes(self.textures * TEXTURE)
    }
}

/// A model of the game's loader, for one player at a time.
struct World {
    files: Vec<GunFile>,
    request: Request,
    next_texture: u32,
    file_table: BTreeMap<u16, u32>,
    holders: BTreeMap<Address, Address>,
    /// The models that are whole in memory.
    models: Vec<(Span, FileNum)>,
    cartridge_reads: u32,
}

impl World {
    fn new(files: &[GunFile]) -> Self {
        Self {
            files: files.to_vec(),
            request: request(FileNum(0), Address(0), Span::default()),
            next_texture: 0,
            file_table: BTreeMap::new(),
            holders: BTreeMap::new(),
            models: Vec::new(),
            cartridge_reads: 0,
        }
    }

    fn overwrite(&mut self, span: Span) {
        self.models.retain(|&(model, _)| !overlap(model, span));
    }

    fn file_held_by(&self, holder: Address) -> Option<FileNum> {
        let start = self.holders[&holder];
        let model = self.models.iter().find(|(span, _)| span.start == start);
        model.map(|&(_, file)| file)
    }

    fn use_gunmem_up_to(&mut self, start: Address) {
        let len = self.request.gunmem.end() - start;
        self.request.gunmem = Span { start, len };
    }

    fn run_step(&mut self) {
        let Request { file, gunmem, .. } = self.request;
        let contents = self.files[usize::from(file.0)];
        self.cartridge_reads += 1;
        self.request.step = match self.request.step {
            Step::Model => {
                let start = gunmem.start.aligned(Bytes(16));
                let span = Span {
                    start,
                    len: contents.loaded(),
                };
                self.use_gunmem_up_to(start);
                self.overwrite(span);
                self.models.push((span, file));
                self.hold(start);
                self.next_texture = 0;
                Step::Textures { next: 0 }
            }
            Step::Textures { next } => {
                let batch = (next..contents.textures).take(3).collect::<Vec<_>>();
                if let [_, _, last] = batch[..] {
                    self.next_texture = last;
                    Step::Textures { next: last }
                } else {
                    self.next_texture = contents.textures;
                    Step::DisplayLists
                }
            }
            Step::DisplayLists | Step::Idle => {
                self.use_gunmem_up_to((gunmem.start + contents.loaded()).aligned(Bytes(64)));
                self.file_table.insert(file.0, contents.inflated + 1);
                Step::Idle
            }
        };
    }

    fn observe(&self) -> impl PartialEq + std::fmt::Debug + use<> {
        let Request {
            step,
            gunmem,
            holder,
            ..
        } = self.request;
        let held = self.file_held_by(holder);
        (
            step,
            gunmem,
            held,
            self.next_texture,
            self.file_table.clone(),
        )
    }
}

fn request(file: FileNum, holder: Address, gunmem: Span) -> Request {
    Request {
        file,
        step: Step::Model,
        holder,
        gunmem,
    }
}

impl Game for World {
    type FileInfo = u32;

    fn gunmem_size(&self) -> Bytes {
        GUNMEM
    }

    fn inflated_size(&mut self, file: FileNum) -> Bytes {
        Bytes(self.files[usize::from(file.0)].inflated)
    }

    fn build(&mut self, file: FileNum, workspace: Span) -> Model<u32> {
        let mut loader = Self::new(&self.files);
        loader.request = request(file, Address(1), workspace);
        while loader.request.step != Step::Idle {
            loader.run_step();
        }
        let (span, _) = loader.models[0];
        self.overwrite(workspace);
        self.models.push((span, file));
        let textures = self.files[usize::from(file.0)].textures;
        Model {
            span,
            textures,
            file_info: loader.file_table[&file.0],
        }
    }

    fn request(&self) -> Request {
        self.request
    }

    fn hold(&mut self, model: Address) {
        self.holders.insert(self.request.holder, model);
    }

    fn advance(&mut self, step: Step, textures: u32) {
        self.request.step = step;
        self.next_texture = match step {
            Step::Textures { next } => next,
            _ => textures,
        };
    }

    fn set_gunmem(&mut self, unused: Span) {
        self.request.gunmem = unused;
    }

    fn set_file_info(&mut self, file: FileNum, info: u32) {
        self.file_table.insert(file.0, info);
    }
}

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
    let switch = (0..12u32, 0..FILES, 0..most_used, 1..30usize, taken).prop_map(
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

fn files(inflated: std::ops::Range<u32>) -> impl Strategy<Value = Vec<GunFile>> {
    let file = (inflated, 0..16u32).prop_map(|(inflated, textures)| GunFile { inflated, textures });
    vec(file, usize::from(FILES))
}

/// Returns the cartridge reads in play, with the cache.
fn play_both(files: &[GunFile], mut arena: Arena<ModelHeap>, switches: &[Switch]) -> u32 {
    let (mut ours, mut retail) = (World::new(files), World::new(files));
    let mut cache = WeaponCache::default();
    for file in 0..FILES {
        cache.preload(FileNum(file), &mut ours, &mut arena);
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
        files in files(0..70_000),
        banks in [0..80_000u32, 0..400_000u32],
        limit in prop_oneof![0..200_000u32, Just(u32::MAX)],
        switches in switches(50_000, 50_000),
    ) {
        let arena = ModelHeap::new(banks).arena(Bytes(20_000), Bytes(limit));
        play_both(&files, arena, &switches);
    }

    #[test]
    fn models_that_fit_never_read_the_cartridge(
        files in files(1..25_000),
        switches in switches(10_000, 0),
    ) {
        let arena = ModelHeap::new([0, 900_000]).arena(Bytes(20_000), Bytes(u32::MAX));
        prop_assert_eq!(play_both(&files, arena, &switches), 0);
    }
}

/// Weapon `n` has file `100 + n` and casing 7, except weapon 0, which has no model.
struct Armoury(Vec<u8>);

impl Stage for Armoury {
    fn hands(&self, visit: impl FnMut(FileNum)) {
        [FileNum(1), FileNum(1)].into_iter().for_each(visit);
    }

    fn weapons(&self, source: Source, visit: impl FnMut(WeaponNum)) {
        let weapons = match source {
            Source::Modelled => &[4, 2][..],
            Source::Placed => &self.0,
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
    assert_eq!(files[..], [1, 102, 7, 103, 104].map(FileNum));
}

#[test]
fn too_many_files_lose_the_least_likely() {
    let files = wanted_files(&Armoury((10..200).collect()));
    assert_eq!(files.len(), MAX_FILES);
    assert_eq!(files[..4], [1, 102, 7, 110].map(FileNum));
}
