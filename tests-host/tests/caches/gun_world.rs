//! A model of the game's gun loader, over a cartridge that is slow and may hold bad files.

use std::collections::BTreeMap;

use room_loader::inflate::Progress;
use room_loader::weapons::{FileNum, Game, Model, Packed, Request, Step, Workshop};
use room_loader::{Address, Bytes, Span};

use crate::heap::overlap;

pub const GUNMEM: Bytes = Bytes(60_000);
const TEXTURE: u32 = 1_208;

const ROM_SLOT: u32 = 0x10_0000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Truncated,
    BadStream,
    BadModel,
}

#[derive(Clone, Copy, Debug)]
pub struct GunFile {
    pub inflated: u32,
    pub textures: u32,
    pub fault: Option<Fault>,
}

impl GunFile {
    fn packed(self) -> Bytes {
        Bytes(self.inflated / 3 + 5)
    }

    fn loaded(self) -> Bytes {
        Bytes(self.inflated + 0xe00).in_lines() + Bytes(self.textures * TEXTURE)
    }
}

/// A model of the game's loader, for one player at a time.
pub struct World {
    files: Vec<GunFile>,
    pub request: Request,
    next_texture: u32,
    file_table: BTreeMap<u16, u32>,
    holders: BTreeMap<Address, Address>,
    /// The models that are whole in memory.
    models: Vec<(Span, FileNum)>,
    pub cartridge_reads: u32,
    /// How many polls a transfer takes, and how many requests are refused before each.
    pub latency: u32,
    refused: u32,
    /// The transfer under way, with the polls that it has left.
    pub transfer: Option<(Span, u32)>,
    /// The file being built for the cache, and how much of it has been asked for and inflated.
    unpacking: (FileNum, Bytes, Bytes),
    builder: Option<Box<Self>>,
}

impl World {
    pub fn new(files: &[GunFile]) -> Self {
        Self {
            files: files.to_vec(),
            request: request(FileNum(0), Address(0), Span::default()),
            next_texture: 0,
            file_table: BTreeMap::new(),
            holders: BTreeMap::new(),
            models: Vec::new(),
            cartridge_reads: 0,
            latency: 0,
            refused: 0,
            transfer: None,
            unpacking: (FileNum(0), Bytes(0), Bytes(0)),
            builder: None,
        }
    }

    pub fn overwrite(&mut self, span: Span) {
        assert!(
            self.transfer
                .is_none_or(|(target, _)| !overlap(target, span)),
            "a transfer is writing there"
        );
        self.models.retain(|&(model, _)| !overlap(model, span));
    }

    pub fn file_held_by(&self, holder: Address) -> Option<FileNum> {
        let start = self.holders[&holder];
        let model = self.models.iter().find(|(span, _)| span.start == start);
        model.map(|&(_, file)| file)
    }

    fn use_gunmem_up_to(&mut self, start: Address) {
        let len = self.request.gunmem.end() - start;
        self.request.gunmem = Span { start, len };
    }

    pub fn run_step(&mut self) {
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

    pub fn observe(&self) -> impl PartialEq + std::fmt::Debug + use<> {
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

pub fn request(file: FileNum, holder: Address, gunmem: Span) -> Request {
    Request {
        file,
        step: Step::Model,
        holder,
        gunmem,
    }
}

impl Workshop for World {
    type Traces = u32;

    const INFLATER: Bytes = Bytes(10_000);

    fn gunmem_size(&self) -> Bytes {
        GUNMEM
    }

    fn locate(&mut self, file: FileNum) -> Option<Packed> {
        let contents = *self.files.get(usize::from(file.0))?;
        self.unpacking = (file, Bytes(0), Bytes(0));
        Some(Packed {
            rom: u32::from(file.0) * ROM_SLOT,
            len: contents.packed(),
            inflated: Bytes(contents.inflated),
        })
    }

    fn read(&mut self, rom: u32, into: Span) -> bool {
        assert!(self.transfer.is_none());
        assert_eq!((into.start.0 % 16, into.len.0 % 16), (0, 0));
        self.refused = (self.refused + 1) % (self.latency + 1);
        if self.refused != 0 {
            return false;
        }
        let (file, asked, _) = &mut self.unpacking;
        assert_eq!(rom, u32::from(file.0) * ROM_SLOT + asked.0);
        *asked = *asked + into.len;
        self.overwrite(into);
        self.transfer = Some((into, self.latency));
        true
    }

    fn has_arrived(&mut self) -> bool {
        self.transfer = self
            .transfer
            .and_then(|(target, polls)| Some((target, polls.checked_sub(1)?)));
        self.transfer.is_none()
    }

    fn wait(&mut self) {
        self.transfer = None;
    }

    fn start_inflating(&mut self, start: Address) {
        self.overwrite(Span {
            start,
            len: Self::INFLATER,
        });
    }

    fn inflate(&mut self, _: Address, input: Span, output: Span, most: Bytes) -> Progress {
        self.overwrite(input);
        self.overwrite(output);
        let (file, asked, made) = &mut self.unpacking;
        let contents = self.files[usize::from(file.0)];
        assert!(input.len <= *asked);
        let possible = Bytes(input.len.0 * 3).min(output.len);
        *made = possible.min(*made + most);
        match contents.fault {
            Some(Fault::BadStream) if made.0 >= output.len.0 / 2 => Progress::Corrupt,
            _ if *made < possible => Progress::Paused,
            Some(Fault::Truncated) => Progress::Starved,
            _ if *made < output.len => Progress::Starved,
            _ => Progress::Done(*made),
        }
    }

    fn is_sound(&mut self, _: Span, _: Bytes) -> bool {
        self.files[usize::from(self.unpacking.0.0)].fault != Some(Fault::BadModel)
    }

    fn start_loader(&mut self, file: FileNum, _: Bytes, gunmem: Span) {
        assert_eq!(self.files[usize::from(file.0)].fault, None);
        self.overwrite(gunmem);
        let mut builder = Self::new(&self.files);
        builder.request = request(file, Address(1), gunmem);
        self.builder = Some(Box::new(builder));
    }

    fn step_loader(&mut self) -> Option<Model<u32>> {
        self.builder.as_mut().unwrap().run_step();
        let builder = self
            .builder
            .take_if(|builder| builder.request.step == Step::Idle)?;
        let (span, file) = builder.models[0];
        self.models.push((span, file));
        Some(Model {
            span,
            textures: self.files[usize::from(file.0)].textures,
            traces: builder.file_table[&file.0],
        })
    }
}

impl Game for World {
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

    fn restore(&mut self, file: FileNum, model: Model<u32>) {
        self.file_table.insert(file.0, model.traces);
    }
}
