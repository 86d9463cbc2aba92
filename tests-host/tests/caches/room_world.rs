//! A model of the game's rooms: a loader, a small mema that evicts, and a texture animator.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use room_loader::inflate::Inflater;
use room_loader::rooms::{
    self, Blocks, Build, Cartridge, Contents, Environment, Game, RoomCache, RoomId, RoomSlot,
    Streamer,
};
use room_loader::{Address, Arena, Bytes, Lookup, Span};

use crate::cartridge::ModelCartridge;
use crate::heap::{MEMORY_SIZE, ModelHeap, Shared, overlap, range};
use crate::room_files;

const MEMA_START: u32 = 0x1000;
const ANIMATED_ROOM_SLOTS: usize = 3;
const TEXTURE: Bytes = Bytes(4_000);
const BATCH: u32 = 32;
/// The time that passes between two looks at the clock.
const STEP_CYCLES: u32 = 5_000;

/// What is wrong with a room's file on the cartridge.
#[derive(Clone, Copy, Debug, Default)]
pub enum Damage {
    #[default]
    None,
    /// Nothing: the game accepts a file that isn't compressed.
    Stored,
    Truncated,
    /// Its header gives another size.
    Missized(u32),
    /// It inflates to a room with a wild pointer.
    Wild,
    Empty,
}

/// A room's file.
#[derive(Clone, Debug, Default)]
pub struct RoomFile {
    /// The loaded size, in cache lines. The first half is vertices.
    pub lines: u32,
    /// What the size table adds to that. Negative where it lies.
    pub slack_lines: i32,
    pub batches: u16,
    /// Offsets of the vertex bytes that move.
    pub animated: Vec<u8>,
    pub textures: Vec<u8>,
    pub has_props: bool,
    pub has_waypoints: bool,
    pub neighbours: Vec<u16>,
    pub is_scripted: bool,
    pub damage: Damage,
}

impl RoomFile {
    fn inflated(&self, id: usize) -> Vec<u8> {
        let (textures, batches) = (self.textures.len(), self.batches.into());
        room_files::room(self.lines * 16 - 32, textures, batches, id as u32)
    }

    fn on_cartridge(&self, id: usize) -> Vec<u8> {
        let mut room = self.inflated(id);
        let mut packed = room_files::pack(&room);
        match self.damage {
            Damage::None => {}
            Damage::Stored => return room,
            Damage::Truncated => packed.truncate(packed.len() / 2),
            Damage::Missized(size) => packed[2..5].copy_from_slice(&size.to_be_bytes()[1..]),
            Damage::Wild => {
                room[8] = 0x80;
                return room_files::pack(&room);
            }
            Damage::Empty => packed.clear(),
        }
        packed
    }
}

#[derive(Clone, Copy)]
struct Room {
    size: Bytes,
    blocks: Option<Blocks>,
    batch_count: u16,
    file: rooms::RoomFile,
}

type BlockContents = [Vec<u8>; 2];

/// All that gameplay or the screen can depend on.
#[derive(Debug, PartialEq)]
pub struct Observed {
    rooms: Vec<(Bytes, u16, Option<BlockContents>)>,
    mema: Vec<Span>,
    animator: Vec<(RoomId, Vec<u8>)>,
}

pub struct World {
    files: Vec<RoomFile>,
    rooms: Vec<Room>,
    memory: Vec<u8>,
    heap: ModelHeap,
    mema_size: Bytes,
    /// The blocks in use, by address.
    mema: Vec<Span>,
    animator: Vec<(RoomId, Vec<u8>)>,
    textures: BTreeSet<u8>,
    pub environment: Environment,
    pub arena: Shared,
    pub cache: Option<RoomCache<'static>>,
    prefetch: Option<Box<(Streamer, Inflater)>>,
    pub cartridge: ModelCartridge,
    /// Loads that the frame waited for.
    pub cartridge_reads: u32,
    pub cameras: Vec<RoomId>,
    /// What the graphics tasks in flight draw from, oldest first, and last the one being built.
    drawn: VecDeque<Vec<Span>>,
    clock: Cell<u32>,
    builds: u32,
}

impl World {
    /// `files[0]` stands for room 0, which is never loaded.
    pub fn new(
        files: &[RoomFile],
        mema: Bytes,
        heap: &ModelHeap,
        arena: Arena<'static, ModelHeap>,
    ) -> Self {
        let mut cartridge = ModelCartridge::default();
        let room = |(id, file): (usize, &RoomFile)| {
            let (rom, bytes) = (cartridge.rom.len(), file.on_cartridge(id));
            cartridge.rom.extend(&bytes);
            cartridge
                .rom
                .resize(rom + bytes.len().next_multiple_of(16), 0);
            Room {
                size: Bytes(file.lines.saturating_add_signed(file.slack_lines) * 16),
                blocks: None,
                batch_count: 0,
                file: rooms::RoomFile {
                    rom: rom as u32,
                    len: Bytes(bytes.len() as u32),
                    base: room_files::BASE,
                },
            }
        };
        Self {
            files: files.to_vec(),
            rooms: files.iter().enumerate().map(room).collect(),
            memory: vec![0; MEMORY_SIZE],
            heap: heap.clone(),
            mema_size: mema,
            mema: Vec::new(),
            animator: Vec::new(),
            textures: BTreeSet::new(),
            environment: Environment::Fog,
            arena: Shared(Rc::new(RefCell::new(arena))),
            cache: None,
            prefetch: None,
            cartridge,
            cartridge_reads: 0,
            cameras: Vec::new(),
            drawn: VecDeque::from([Vec::new()]),
            clock: Cell::new(u32::MAX - 100_000),
            builds: 0,
        }
    }

    /// Returns the number of rooms cached.
    pub fn preload(&mut self) -> u16 {
        let slots = vec![RoomSlot::default(); self.rooms.len()].leak();
        let cache = RoomCache::new(slots, Box::leak(Box::default()), self);
        let mut prefetch = Box::<(Streamer, Inflater)>::default();
        let count = cache.preload(&mut prefetch.1, self, &mut self.arena.clone());
        (self.cache, self.prefetch) = (Some(cache), Some(prefetch));
        count
    }

    /// Starts a graphics task, with at most `behind` earlier ones still running, and prefetches.
    pub fn end_frame(&mut self, behind: usize) {
        let loaded = self.rooms.iter().filter_map(|room| Some(room.blocks?.gfx));
        self.drawn.back_mut().unwrap().extend(loaded);
        self.drawn
            .drain(..self.drawn.len().saturating_sub(behind + 1));
        self.arena.0.borrow_mut().end_frame(self.drawn.len() as u32);
        self.drawn.push_back(Vec::new());

        if let (Some(cache), Some(mut prefetch)) = (self.cache, self.prefetch.take()) {
            let (start, builds) = (self.clock.get(), self.builds);
            let (streamer, inflater) = &mut *prefetch;
            streamer.tick(cache, inflater, self, &mut self.arena.clone());
            assert!(self.clock.get().wrapping_sub(start) < 93_750, "over 1 ms");
            assert!(self.builds <= builds + 1, "two rooms finished in a frame");
            self.prefetch = Some(prefetch);
        }
    }

    /// Before a write, which must hit nothing that the RCP or the PI is using.
    fn claim(&self, span: Span) {
        let loaded = self.rooms.iter().filter_map(|room| Some(room.blocks?.gfx));
        let mut used = self.drawn.iter().flatten().copied().chain(loaded);
        assert!(!used.any(|other| overlap(span, other)), "it is being drawn");
        assert!(!overlap(span, self.cartridge.target()), "it is being read");
    }

    pub fn load(&mut self, id: RoomId) -> Lookup {
        let mut arena = self.arena.clone();
        let lookup = self
            .cache
            .map_or(Lookup::Miss, |cache| cache.load(id, self, &mut arena));
        if lookup != Lookup::Hit && id.0 != 0 && !self.is_loaded(id) {
            self.run_loader(id, None);
        }
        lookup
    }

    pub fn unload(&mut self, id: RoomId) {
        let blocks = self.rooms[usize::from(id.0)].blocks;
        let drawn = self.drawn.back_mut().unwrap();
        drawn.extend(blocks.map(|blocks| blocks.gfx));
        if let Some(cache) = self.cache {
            cache.release(id, self, &mut self.arena.clone());
        }
        if let Some(Blocks { gfx, batches }) = self.rooms[usize::from(id.0)].blocks.take() {
            for block in [Some(gfx), batches].into_iter().flatten() {
                let index = self.mema.iter().position(|&used| used == block);
                self.mema
                    .remove(index.expect("freed a block that isn't mema's"));
            }
        }
    }

    /// Moves the animated vertices of the loaded rooms.
    pub fn animate(&mut self) {
        for (id, offsets) in &self.animator {
            if let Some(blocks) = self.rooms[usize::from(id.0)].blocks {
                for &offset in offsets {
                    let byte = &mut self.memory[range(blocks.gfx)][usize::from(offset)];
                    *byte = byte.wrapping_add(1);
                }
            }
        }
    }

    /// The game's heap has run out, so it takes memory back and writes all over it.
    pub fn take_back(&mut self, len: Bytes) {
        if let Some(start) = self.arena.0.borrow_mut().give_back_low(len) {
            self.claim(Span { start, len });
            self.memory[range(Span { start, len })].fill(0xdd);
        }
    }

    pub fn observe(&self) -> Observed {
        let bytes = |span: Span| self.memory[range(span)].to_vec();
        let contents = |Blocks { gfx, batches }| [gfx, batches.unwrap_or_default()].map(bytes);
        let room = |room: &Room| (room.size, room.batch_count, room.blocks.map(contents));
        Observed {
            rooms: self.rooms.iter().map(room).collect(),
            mema: self.mema.clone(),
            animator: self.animator.clone(),
        }
    }

    fn find_in_mema(&self, size: Bytes) -> Option<Address> {
        let start = Address(MEMA_START);
        let gap_starts = [start]
            .into_iter()
            .chain(self.mema.iter().map(|used| used.end()));
        let gap_ends = self
            .mema
            .iter()
            .map(|used| used.start)
            .chain([start + self.mema_size]);
        let mut gaps = gap_starts.zip(gap_ends);
        gaps.find(|&(start, end)| end - start >= size)
            .map(|(start, _)| start)
    }

    fn allocate(&mut self, len: Bytes, build: &mut Option<&mut Build>) -> Option<Span> {
        let start = match build {
            Some(build) => build.allocate(len),
            None => self.mema_alloc(len),
        };
        start.map(|start| Span { start, len })
    }

    fn register(&mut self, id: RoomId, offsets: Vec<u8>) {
        let known = self.animator.iter().any(|&(room, _)| room == id);
        if !known && !offsets.is_empty() && self.animator.len() < ANIMATED_ROOM_SLOTS {
            self.animator.push((id, offsets));
        }
    }

    fn run_loader(&mut self, id: RoomId, mut build: Option<&mut Build>) -> Option<()> {
        let file = self.files[usize::from(id.0)].clone();
        let size = match &build {
            Some(build) => build.loader_size(),
            None => self.load_size(id).inspect(|&size| self.evict_for(size))?,
        };
        let block = self.allocate(size, &mut build)?;
        let data = match &build {
            Some(build) => {
                self.claim(block);
                self.memory[range(block)][..build.inflated().0 as usize].to_vec()
            }
            None => {
                self.cartridge_reads += 1;
                file.inflated(id.0.into())
            }
        };

        let mut missing_textures = 0;
        for &texture in &file.textures {
            let mut admit = |build: &mut &mut Build| build.admit_texture(&mut self.arena);
            if self.textures.contains(&texture) {
                continue;
            }
            if build.as_mut().is_none_or(&mut admit) {
                self.textures.insert(texture);
                assert!(build.is_none() || self.heap.allocate_high(TEXTURE).is_some());
            } else {
                missing_textures += 1;
            }
        }

        // A room that is bigger than the table says comes out cut short, and wrong.
        let len = Bytes(file.lines * 16);
        let gfx = Span {
            len: len.min(size),
            ..block
        };
        let salt = id.0 as usize * 7 + self.environment as usize + missing_textures * 50;
        for (index, byte) in self.memory[range(gfx)].iter_mut().enumerate() {
            *byte = data[index % data.len()] ^ salt as u8;
        }
        match &mut build {
            Some(build) => {
                for &offset in &file.animated {
                    if let Some(place) = build.log_animation(Bytes(1)) {
                        self.memory[place.0 as usize] = offset;
                    }
                }
                if len != size {
                    build.resize(block.start, len);
                }
            }
            None => {
                self.register(id, file.animated);
                self.mema_resize(block, gfx.len);
            }
        }

        let batch_bytes = Bytes(u32::from(file.batches) * BATCH);
        let batches = (file.batches > 0)
            .then(|| self.allocate(batch_bytes, &mut build))
            .flatten();
        self.memory[range(batches.unwrap_or_default())].fill(id.0 as u8);
        self.publish(id, Blocks { gfx, batches }, file.batches);
        Some(())
    }
}

impl Cartridge for World {
    fn start_read(&mut self, rom: u32, into: Span) -> bool {
        self.claim(into);
        self.cartridge.start(rom, into, &mut self.memory)
    }

    fn is_reading(&mut self) -> bool {
        self.cartridge.is_busy(&mut self.memory)
    }

    fn wait_for_read(&mut self) {
        assert!(self.cache.is_none(), "a frame waited for prefetch");
        while self.is_reading() {}
    }

    fn bytes(&self, span: Span) -> &[u8] {
        self.claim(span);
        &self.memory[range(span)]
    }

    fn buffers(&mut self, input: Span, output: Span) -> (&[u8], &mut [u8]) {
        self.claim(input);
        self.claim(output);
        let [input, output] = self
            .memory
            .get_disjoint_mut([range(input), range(output)])
            .unwrap();
        (input, output)
    }
}

impl Game for World {
    fn cycles(&self) -> u32 {
        self.clock
            .replace(self.clock.get().wrapping_add(STEP_CYCLES))
    }

    fn file(&self, room: RoomId) -> Option<rooms::RoomFile> {
        Some(self.rooms[usize::from(room.0)].file)
    }

    fn cameras(&self, visit: impl FnMut(RoomId)) {
        self.cameras.iter().copied().for_each(visit);
    }

    fn scripted_rooms(&self, visit: impl FnMut(RoomId)) {
        let rooms = (0..).zip(&self.files).filter(|(_, file)| file.is_scripted);
        rooms.map(|(room, _)| RoomId(room)).for_each(visit);
    }

    fn is_loaded(&self, room: RoomId) -> bool {
        self.rooms[usize::from(room.0)].blocks.is_some()
    }

    fn load_size(&self, room: RoomId) -> Option<Bytes> {
        Some(self.rooms[usize::from(room.0)].size).filter(|size| size.0 > 0)
    }

    fn has_props(&self, room: RoomId) -> bool {
        self.files[usize::from(room.0)].has_props
    }

    fn has_waypoints(&self, room: RoomId) -> bool {
        self.files[usize::from(room.0)].has_waypoints
    }

    fn neighbours(&self, room: RoomId, visit: impl FnMut(RoomId)) {
        let rooms = &self.files[usize::from(room.0)].neighbours;
        rooms.iter().copied().map(RoomId).for_each(visit);
    }

    fn environment(&self) -> Environment {
        self.environment
    }

    fn build(&mut self, id: RoomId, build: &mut Build) -> Option<Contents> {
        let index = usize::from(id.0);
        let before = self.rooms[index];
        self.builds += 1;
        self.run_loader(id, Some(build));
        let built = std::mem::replace(&mut self.rooms[index], before);
        let gfx = built.blocks?.gfx;
        Some(Contents {
            vertices: Span {
                len: Bytes(gfx.len.0 / 2),
                ..gfx
            },
            batch_count: built.batch_count,
        })
    }

    fn copy(&mut self, from: Span, to: Address) {
        self.memory.copy_within(range(from), to.0 as usize);
    }

    fn evict_for(&mut self, size: Bytes) {
        for room in 1..self.rooms.len() {
            if self.find_in_mema(size).is_none() {
                self.unload(RoomId(room as u16));
            }
        }
    }

    fn mema_alloc(&mut self, len: Bytes) -> Option<Address> {
        let start = self.find_in_mema(len)?;
        self.mema.push(Span { start, len });
        self.mema.sort_by_key(|used| used.start);
        Some(start)
    }

    fn mema_resize(&mut self, block: Span, size: Bytes) {
        let used = self.mema.iter_mut().find(|used| **used == block);
        used.expect("resized a block that isn't mema's").len = size;
    }

    fn register_animation(&mut self, room: RoomId, log: Span) {
        let offsets = self.memory[range(log)].iter().rev().copied().collect();
        self.register(room, offsets);
    }

    fn publish(&mut self, id: RoomId, blocks: Blocks, batch_count: u16) {
        let room = &mut self.rooms[usize::from(id.0)];
        room.size = blocks.gfx.len;
        room.blocks = Some(blocks);
        if blocks.batches.is_some() {
            room.batch_count = batch_count;
        }
    }

    fn repoint(&mut self, room: RoomId, blocks: Blocks) {
        self.rooms[usize::from(room.0)].blocks = Some(blocks);
    }
}
