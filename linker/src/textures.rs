//! The texture loader's hooks: its search of the stage's pool, and its making of smaller levels.

use core::num::NonZeroU32;
use core::slice;

use spin::mutex::SpinMutex;
use stage_load::mipmap::{Depth, Level, Shrinker};
use stage_load::texture_index::{Texture, TextureIndex};

use crate::layout::{Field, game_const, game_struct};

game_struct! {
    struct Pool = texpool { head: ptr }
}

/// The address of a texture in the stage's pool.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Tex(NonZeroU32);

static INDEX: SpinMutex<TextureIndex<Tex>> = SpinMutex::new(TextureIndex::EMPTY);
static SHRINKER: SpinMutex<Shrinker> = SpinMutex::new(Shrinker::NEW);

unsafe extern "C" {
    static mut g_TexSharedPool: u8;
    safe fn pdrt_tex_number(texture: Tex) -> u32;
    safe fn pdrt_tex_next(texture: Tex) -> Option<Tex>;
    fn pdrt_game_surface_reset();
    fn pdrt_game_tex_find_in_pool(number: u32, pool: *mut u8) -> Option<Tex>;
    fn pdrt_game_tex_align_indices(
        source: *const u8,
        width: usize,
        height: usize,
        format: u32,
        target: *mut u8,
    ) -> usize;
    fn pdrt_game_tex_shrink_paletted(
        source: *const u8,
        target: *mut u8,
        width: usize,
        height: usize,
        format: u32,
        palette: *const u16,
        colours: usize,
    ) -> usize;
}

impl Texture for Tex {
    fn number(self) -> u32 {
        pdrt_tex_number(self)
    }

    fn next(self) -> Option<Self> {
        pdrt_tex_next(self)
    }
}

/// The game empties the pool here.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_surface_reset() {
    if let Some(mut index) = INDEX.try_lock() {
        index.clear();
    }
    // SAFETY: the game's own call.
    unsafe { pdrt_game_surface_reset() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_tex_find_in_pool(number: u32, pool: *mut u8) -> Option<Tex> {
    let shared = &raw mut g_TexSharedPool;
    if (pool.is_null() || pool == shared)
        && let Some(mut index) = INDEX.try_lock()
    {
        // SAFETY: the symbol is that struct.
        let head = unsafe { Pool::at(shared) }.head().get();
        return index.find(NonZeroU32::new(head.addr() as u32).map(Tex), number);
    }
    // SAFETY: the game's own call.
    unsafe { pdrt_game_tex_find_in_pool(number, pool) }
}

/// None for the formats whose palettes are grey.
fn depth(format: u32) -> Option<Depth> {
    if format == game_const!(TEXFORMAT_RGBA16_CI4) {
        Some(Depth::Four)
    } else {
        (format == game_const!(TEXFORMAT_RGBA16_CI8)).then_some(Depth::Eight)
    }
}

/// Rows that need no padding are one run of words, which the game copies a byte at a time.
#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_tex_align_indices(
    source: *const u8,
    width: usize,
    height: usize,
    format: u32,
    target: *mut u8,
) -> usize {
    let is_aligned = source.addr().is_multiple_of(4) && target.addr().is_multiple_of(8);
    let level = depth(format).map(|depth| Level {
        width,
        height,
        depth,
    });
    // SAFETY: the game's function reads and writes the same, in two separate buffers.
    unsafe {
        match level.filter(|level| is_aligned && !level.is_padded()) {
            Some(level) => {
                target.copy_from_nonoverlapping(source, level.bytes());
                level.bytes()
            }
            None => pdrt_game_tex_align_indices(source, width, height, format, target),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pdrt_tex_shrink_paletted(
    source: *const u8,
    target: *mut u8,
    width: usize,
    height: usize,
    format: u32,
    palette: *const u16,
    colours: usize,
) -> usize {
    // With more colours than a texel can name, the game lets an index spill into its neighbour.
    let depth = depth(format).filter(|&depth| depth == Depth::Eight || colours <= 16);
    let (Some(depth), Some(mut shrinker)) = (depth, SHRINKER.try_lock()) else {
        // SAFETY: the game's own call.
        return unsafe {
            pdrt_game_tex_shrink_paletted(source, target, width, height, format, palette, colours)
        };
    };
    let level = Level {
        width,
        height,
        depth,
    };
    let made = level.halved().bytes();
    // SAFETY: the game's function reads and writes the same: a level, and the space after it.
    unsafe {
        shrinker.shrink(
            slice::from_raw_parts(palette, colours),
            level,
            slice::from_raw_parts(source, level.bytes()),
            slice::from_raw_parts_mut(target, made),
        );
    }
    made
}
