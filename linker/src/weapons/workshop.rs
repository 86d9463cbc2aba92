//! Builds a model for the cache, by lending the game's loader a state that is no player's.

use core::slice;

use room_loader::inflate::{Inflater, Progress};
use room_loader::weapons::{FileNum, Model, Packed, Workshop, model_file};
use room_loader::{Address, Bytes, Span};

use super::loader::{FileInfo, FileSizes, GunCtrl, GunLoader, LOADED, MODEL, Traces};
use super::pdrt_game_bgun_tick_gun_load;
use crate::cartridge::Reader;
use crate::layout::{Field, game_const, game_struct};
use crate::memory::{address, pointer};

game_struct! {
    struct ModelDef = modeldef { numtexconfigs: i16 }
}

/// What the loader's state points to. Only the main thread loads guns.
struct Bench {
    gunmem: Span,
    model: Address,
    /// The file, until the step that would read it has run.
    inflated: Span,
}

static READER: Reader = Reader::new();

const NOWHERE: Span = Span {
    start: Address(0),
    len: Bytes(0),
};
static mut BENCH: Bench = Bench {
    gunmem: NOWHERE,
    model: Address(0),
    inflated: NOWHERE,
};

unsafe extern "C" {
    /// The shim's, so that it has the size of a mod's struct.
    static mut pdrt_weapons_gunctrl: u8;
    safe fn pdrt_weapons_swap_gunctrl();
    safe fn bgun_calculate_gun_mem_capacity() -> Bytes;
    fn file_get_inflated_size(file: i32) -> Bytes;
    fn file_get_rom_address(file: i32) -> u32;
    fn file_get_rom_size(file: i32) -> Bytes;
    fn pdrt_game_file_load(target: Address, space: Bytes, entry: *mut u32, info: FileInfo);
}

fn spare() -> GunCtrl {
    // SAFETY: the symbol is that struct.
    unsafe { GunCtrl::at(&raw mut pdrt_weapons_gunctrl) }
}

/// # Safety
/// The span is in a job's workspace, where nothing else is using it.
unsafe fn bytes<'a>(span: Span) -> &'a mut [u8] {
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts_mut(pointer(span.start), span.len.0 as usize) }
}

/// The stage's memory is about to be reused.
pub fn abandon() {
    READER.wait();
    // SAFETY: the main thread, and no step is running.
    unsafe { BENCH.inflated = NOWHERE };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_file_load(
    target: Address,
    space: Bytes,
    entry: *mut u32,
    info: FileInfo,
) {
    // SAFETY: files are loaded by the main thread, and the other branch is the game's own call.
    unsafe {
        let ready = BENCH.inflated;
        if ready != NOWHERE && ready.start == target {
            info.loadedsize().set(ready.len.in_lines().0);
        } else {
            pdrt_game_file_load(target, space, entry, info);
        }
    }
}

impl Workshop for GunLoader {
    type Traces = Traces;

    const INFLATER: Bytes = Bytes(size_of::<Inflater>() as u32);

    fn gunmem_size(&self) -> Bytes {
        bgun_calculate_gun_mem_capacity()
    }

    fn locate(&mut self, file: FileNum) -> Option<Packed> {
        if u32::from(file.0) >= game_const!(NUM_FILES) {
            return None;
        }
        let file = file.0.into();
        // SAFETY: the file exists.
        let (rom, len) = unsafe { (file_get_rom_address(file), file_get_rom_size(file)) };
        if rom == 0 || !rom.is_multiple_of(2) {
            return None;
        }
        // SAFETY: as above, and it is in the ROM.
        let inflated = unsafe { file_get_inflated_size(file) };
        (inflated > Bytes(0)).then_some(Packed { rom, len, inflated })
    }

    fn read(&mut self, rom: u32, into: Span) -> bool {
        // SAFETY: a job reads into whole lines of its workspace, and uses them once they have arrived.
        unsafe { READER.start(rom, into) }
    }

    fn has_arrived(&mut self) -> bool {
        READER.is_idle()
    }

    fn wait(&mut self) {
        READER.wait();
    }

    fn start_inflating(&mut self, state: Address) {
        // SAFETY: a job sets that much aside, on a cache line.
        unsafe { pointer(state).cast::<Inflater>().write(Inflater::default()) }
    }

    fn inflate(&mut self, state: Address, file: Span, output: Span, most: Bytes) -> Progress {
        // SAFETY: three separate parts of a job's workspace, the first set by `start_inflating`.
        unsafe { (*pointer(state).cast::<Inflater>()).step(bytes(file), bytes(output), most) }
    }

    fn is_sound(&mut self, file: Span, space: Bytes) -> bool {
        // SAFETY: a job's output.
        model_file::is_sound(unsafe { bytes(file) }, space)
    }

    fn start_loader(&mut self, file: FileNum, inflated: Bytes, gunmem: Span) {
        let gun = spare();
        gun.state().set(MODEL);
        gun.file().set(file.0.into());
        // SAFETY: the main thread, and no step is running.
        unsafe {
            BENCH.gunmem = gunmem;
            BENCH.inflated = Span {
                len: inflated,
                ..gunmem
            };
            gun.holder().set((&raw mut BENCH.model).cast());
            gun.gunmem_start().set((&raw mut BENCH.gunmem.start).cast());
            gun.gunmem_len().set((&raw mut BENCH.gunmem.len).cast());
        }
    }

    fn step_loader(&mut self) -> Option<Model<Traces>> {
        let gun = spare();
        let file = FileNum(gun.file().get() as u16);
        // A player may be loading the same file.
        let sizes = FileSizes::of(file);
        pdrt_weapons_swap_gunctrl();
        // SAFETY: the loader is set up as the game does it, over a sound file in memory that is ours.
        let start = unsafe {
            pdrt_game_bgun_tick_gun_load();
            BENCH.inflated = NOWHERE;
            BENCH.model
        };
        pdrt_weapons_swap_gunctrl();

        let model = (gun.state().get() == LOADED).then(|| {
            let len = address(gun.textures_end().get()) - start;
            let span = Span { start, len };
            // SAFETY: the loader has stored the address of the model that it built.
            let textures = unsafe { ModelDef::at(pointer(start)) }
                .numtexconfigs()
                .get() as u32;
            Model {
                span,
                textures,
                traces: Traces::of(file, span),
            }
        });
        sizes.store(file);
        model
    }
}
