//! A player's gun loader, as the weapon cache sees it.

use room_loader::weapons::{FileNum, Game, Model, Request, Step};
use room_loader::{Address, Bytes, Span};

use super::vars;
use crate::layout::{Field, game_const, game_struct};
use crate::memory::address;

// The loader's states. No header has them, but a change to them changes the loader's hash.
pub const MODEL: u32 = 1;
const TEXTURES: u32 = 2;
const DISPLAY_LISTS: u32 = 3;
pub const LOADED: u32 = 4;

game_struct! {
    struct Player = player { gunctrl: any }
}

game_struct! {
    pub struct GunCtrl = gunctrl {
        owner = gunmemowner: u8,
        lock = gunlocktimer: i8,
        wanted = gunmemnew: i32,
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
    pub struct FileInfo = fileinfo { loadedsize: u32, allocsize: u32 }
}

game_struct! {
    struct Node = modelnode { kind = type: u16, rodata: ptr }
}

game_struct! {
    struct Mesh = modelrodata_gundl { vertices: ptr, numvertices: i16 }
}

/// The RSP's vertex: its texture coordinate t is the last of six halves.
type Vertex = [i16; 6];

unsafe extern "C" {
    static mut g_FileInfo: u8;
    fn model_get_part(model: Address, part: u32) -> *mut u8;
}

/// A copy of an entry of the game's table of files.
#[derive(Clone, Copy)]
pub struct FileSizes {
    loaded: u32,
    allocated: u32,
}

impl FileSizes {
    pub fn of(file: FileNum) -> Self {
        Self {
            loaded: file_info(file).loadedsize().get(),
            allocated: file_info(file).allocsize().get(),
        }
    }

    pub fn store(self, file: FileNum) {
        file_info(file).loadedsize().set(self.loaded);
        file_info(file).allocsize().set(self.allocated);
    }
}

/// Only files that `locate` has found get this far.
fn file_info(file: FileNum) -> FileInfo {
    // SAFETY: `locate` has checked the number against the table's length.
    unsafe { FileInfo::element(&raw mut g_FileInfo, file.0.into()) }
}

/// What a fresh load leaves, apart from the model.
#[derive(Clone, Copy)]
pub struct Traces {
    sizes: FileSizes,
    /// Where the texture of the Laser's liquid starts. Drawing slides all its vertices alike.
    scroll: i16,
}

impl Traces {
    /// Of a model that the loader has just finished.
    pub fn of(file: FileNum, model: Span) -> Self {
        let scroll = with_liquid(model, |vertices| vertices[0][5]).unwrap_or(0);
        Self {
            sizes: FileSizes::of(file),
            scroll,
        }
    }
}

/// Runs `job` on the vertices that the game scrolls, if the model has any.
fn with_liquid<T>(model: Span, job: impl FnOnce(&mut [Vertex]) -> T) -> Option<T> {
    let inside = |start: *mut u8, len: usize| {
        let start = address(start);
        start >= model.start
            && start + Bytes(len as u32) <= model.end()
            && start.0.is_multiple_of(4)
    };
    let part = game_const!(MODELPART_GUN_LASERLIQUID);
    let meshes = [
        game_const!(MODELNODETYPE_GUNDL),
        game_const!(MODELNODETYPE_DL),
    ];
    // SAFETY: the model is loaded and pinned, and each pointer is checked to lie in it before use.
    unsafe {
        let node = model_get_part(model.start, part);
        let node = inside(node, Node::size()).then(|| Node::at(node))?;
        let mesh = node.rodata().get();
        let is_mesh = meshes.contains(&(node.kind().get() & 0xff));
        let mesh = (is_mesh && inside(mesh, Mesh::size())).then(|| Mesh::at(mesh))?;
        let (first, count) = (
            mesh.vertices().get(),
            mesh.numvertices().get().max(0) as usize,
        );
        (count > 0 && inside(first, count * size_of::<Vertex>()))
            .then(|| job(core::slice::from_raw_parts_mut(first.cast(), count)))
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

    /// Whether a switch is under way, and no graphics task is still drawing the last gun.
    pub fn has_work(&self) -> bool {
        let gun = self.0;
        gun.owner().get() == game_const!(GUNMEMOWNER_BONDGUN)
            && gun.lock().get() == 0
            && gun.wanted().get() >= 0
    }
}

impl Game for GunLoader {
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

    fn restore(&mut self, file: FileNum, Model { span, traces, .. }: Model<Traces>) {
        traces.sizes.store(file);
        with_liquid(span, |vertices| {
            let slid = vertices[0][5].wrapping_sub(traces.scroll);
            for [.., t] in vertices {
                *t = t.wrapping_sub(slid);
            }
        });
    }
}
