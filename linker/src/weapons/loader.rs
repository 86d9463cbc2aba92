//! A player's gun loader, as the weapon cache sees it.

use room_loader::weapons::{FileNum, Game, Model, Request, Step};
use room_loader::{Address, Bytes, Span};

use super::{pdrt_game_bgun_tick_gun_load, vars};
use crate::layout::{Field, game_const, game_struct};
use crate::memory::{address, pointer};

// The loader's states. No header has them, but a change to them changes the loader's hash.
const MODEL: u32 = 1;
const TEXTURES: u32 = 2;
const DISPLAY_LISTS: u32 = 3;
const LOADED: u32 = 4;

game_struct! {
    struct Player = player { gunctrl: any }
}

game_struct! {
    struct GunCtrl = gunctrl {
        state = gunloadstate: u8,
        file = loadfilenum: u16,
        holder = loadtomodeldef: ptr,
        gunmem_start = loadmemptr: ptr,
        gunmem_len = loadmemremaining: ptr,
        next_texture = nexttexturetoload: u32,
        textures_end = texpool.leftpos: ptr,
    }
}

game_struct! {
    struct ModelDef = modeldef { numtexconfigs: i16 }
}

game_struct! {
    struct FileInfo = fileinfo { loadedsize: u32, allocsize: u32 }
}

unsafe extern "C" {
    static mut g_FileInfo: u8;
    safe fn bgun_calculate_gun_mem_capacity() -> Bytes;
    fn file_get_inflated_size(file: i32) -> Bytes;
}

/// A copy of an entry of the game's table of files.
#[derive(Clone, Copy)]
pub struct FileSizes {
    loaded: u32,
    allocated: u32,
}

/// Only files that have an inflated size get this far.
fn file_info(file: FileNum) -> FileInfo {
    // SAFETY: `inflated_size` has checked the number against the table's length.
    unsafe { FileInfo::element(&raw mut g_FileInfo, file.0.into()) }
}

fn file_sizes(file: FileNum) -> FileSizes {
    FileSizes {
        loaded: file_info(file).loadedsize().get(),
        allocated: file_info(file).allocsize().get(),
    }
}

pub struct GunLoader(GunCtrl);

impl GunLoader {
    pub fn of_current_player() -> Option<Self> {
        // SAFETY: a player lasts for the stage, and a loader for one call of a hook.
        unsafe {
            let player = Player::new(vars().currentplayer().get())?;
            Some(Self(GunCtrl::at(player.gunctrl())))
        }
    }
}

impl Game for GunLoader {
    type FileInfo = FileSizes;

    fn gunmem_size(&self) -> Bytes {
        bgun_calculate_gun_mem_capacity()
    }

    fn inflated_size(&mut self, file: FileNum) -> Bytes {
        if u32::from(file.0) >= game_const!(NUM_FILES) {
            return Bytes(0);
        }
        // SAFETY: the file exists.
        unsafe { file_get_inflated_size(file.0.into()) }
    }

    // Of what this leaves in the player's struct, the game sets all but the state, the file and the
    // next texture before it reads any. Those three go back so that the struct compares equal.
    fn build(&mut self, file: FileNum, workspace: Span) -> Model<FileSizes> {
        let gun = self.0;
        let (state, last_file) = (gun.state().get(), gun.file().get());
        let next_texture = gun.next_texture().get();
        let sizes = file_sizes(file);

        let (mut gunmem, mut model) = (workspace, Address::default());
        gun.state().set(MODEL);
        gun.file().set(file.0.into());
        gun.holder().set((&raw mut model).cast());
        gun.gunmem_start().set((&raw mut gunmem.start).cast());
        gun.gunmem_len().set((&raw mut gunmem.len).cast());
        while gun.state().get() != LOADED {
            // SAFETY: the loader is set up as the game does it, over memory that is ours.
            unsafe { pdrt_game_bgun_tick_gun_load() }
        }

        // SAFETY: the loader has stored the address of the model that it built.
        let definition = unsafe { ModelDef::at(pointer(model)) };
        let len = address(gun.textures_end().get()) - model;
        let built = Model {
            span: Span { start: model, len },
            textures: definition.numtexconfigs().get().max(0) as u32,
            file_info: file_sizes(file),
        };
        gun.state().set(state);
        gun.file().set(last_file);
        gun.next_texture().set(next_texture);
        self.set_file_info(file, sizes);
        built
    }

    fn request(&self) -> Request {
        let gun = self.0;
        let next = gun.next_texture().get();
        let step = match gun.state().get() {
            MODEL => Step::Model,
            TEXTURES => Step::Textures { next },
            DISPLAY_LISTS => Step::DisplayLists,
            _ => Step::Idle,
        };
        let gunmem = match step {
            Step::Idle => Span::default(),
            // SAFETY: during a load both point into the player's struct.
            _ => unsafe {
                Span {
                    start: gun.gunmem_start().get().cast::<Address>().read(),
                    len: Bytes(gun.gunmem_len().get().cast::<i32>().read().max(0) as u32),
                }
            },
        };
        Request {
            file: FileNum(gun.file().get() as u16),
            step,
            holder: address(gun.holder().get()),
            gunmem,
        }
    }

    fn hold(&mut self, model: Address) {
        // SAFETY: during a load it points into the player's struct.
        unsafe { self.0.holder().get().cast::<Address>().write(model) }
    }

    fn advance(&mut self, step: Step, textures: u32) {
        let (state, next_texture) = match step {
            Step::Model => (MODEL, 0),
            Step::Textures { next } => (TEXTURES, next),
            Step::DisplayLists => (DISPLAY_LISTS, textures),
            Step::Idle => (LOADED, textures),
        };
        self.0.state().set(state);
        self.0.next_texture().set(next_texture);
    }

    fn set_gunmem(&mut self, unused: Span) {
        let (start, len) = (self.0.gunmem_start().get(), self.0.gunmem_len().get());
        // SAFETY: during a load both point into the player's struct.
        unsafe {
            start.cast::<Address>().write(unused.start);
            len.cast::<Bytes>().write(unused.len);
        }
    }

    fn set_file_info(&mut self, file: FileNum, sizes: FileSizes) {
        file_info(file).loadedsize().set(sizes.loaded);
        file_info(file).allocsize().set(sizes.allocated);
    }
}
