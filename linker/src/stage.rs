//! The core: the stage's arena, and the state that all modules share. `shim/stage.c` has its hooks.

use core::sync::atomic::{AtomicU32, Ordering};

use room_loader::{Address, Arena, Bytes, Heap, Hops, LedgerEntry, Lender, Loan, Pool};
use spin::mutex::SpinMutex;

use crate::layout::game_const;

/// How often a fast path has given up and left the work to the game's code.
#[unsafe(export_name = "pdrt_fallbacks")]
static FALLBACKS: AtomicU32 = AtomicU32::new(0);

/// The most that the room and weapon caches may take of the next stage, in bytes.
#[unsafe(export_name = "pdrt_cache_limit")]
static CACHE_LIMIT: AtomicU32 = AtomicU32::new(u32::MAX);

static ARENA: SpinMutex<Option<Arena<'static, StagePool>>> = SpinMutex::new(None);

unsafe extern "C" {
    safe fn pdrt_game_memp_get_pool_free(pool: u32, bank: u32) -> i32;
    safe fn pdrt_game_memp_alloc(size: Bytes, pool: u32) -> Address;
    fn pdrt_game_memp_realloc(block: Address, size: Bytes, pool: u32) -> i32;
}

/// Memp's stage pool.
struct StagePool;

impl Heap for StagePool {
    fn free(&self) -> [Bytes; 2] {
        // Negative once the game has grown a block past the end of its bank.
        let free = |bank| pdrt_game_memp_get_pool_free(game_const!(MEMPOOL_STAGE), bank).max(0);
        [
            Bytes(free(game_const!(MEMBANK_ONBOARD)) as u32),
            Bytes(free(game_const!(MEMBANK_EXPANSION)) as u32),
        ]
    }

    fn allocate(&mut self, size: Bytes) -> Option<Address> {
        Some(pdrt_game_memp_alloc(size, game_const!(MEMPOOL_STAGE))).filter(|block| block.0 != 0)
    }

    fn shrink(&mut self, block: Address, size: Bytes) {
        let pool = game_const!(MEMPOOL_STAGE);
        // SAFETY: the arena shrinks only its own workspace, and is done with the part cut off.
        unsafe { pdrt_game_memp_realloc(block, size, pool) };
    }
}

/// Between stages the answer is null, false or none. So it is for a second thread, which would
/// spin for ever under the game's priority scheduler if it waited for the lock.
fn with_arena<T: Default>(job: impl FnOnce(&mut Arena<'static, StagePool>) -> T) -> T {
    let mut arena = ARENA.try_lock();
    let arena = arena.as_deref_mut().and_then(Option::as_mut);
    arena.map(job).unwrap_or_default()
}

fn replace_arena(new: Option<Arena<'static, StagePool>>) {
    if let Some(mut arena) = ARENA.try_lock() {
        *arena = new;
    }
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_begin(reserve: Bytes) {
    let limit = Bytes(CACHE_LIMIT.load(Ordering::Relaxed));
    replace_arena(Some(Arena::new(StagePool, reserve, limit)));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_end() {
    replace_arena(None);
}

/// Readies the arena for the caches of a stage. False if the caches can have no memory at all.
#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_start_lending(rooms: u16) -> bool {
    with_arena(|arena| {
        let loans = usize::from(rooms) + room_loader::weapons::MAX_FILES;
        let table = arena.allocate_table(Bytes((loans * size_of::<LedgerEntry>()) as u32))?;
        // SAFETY: the table was just allocated for that many, and outlives the arena.
        arena.start_lending(unsafe { crate::memory::fill(table, loans, LedgerEntry::default) });
        Some(())
    })
    .is_some()
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_alloc(size: Bytes) -> Address {
    with_arena(|arena| arena.allocate(size).unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_alloc_table(size: Bytes) -> Address {
    with_arena(|arena| arena.allocate_table(size).unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_affords(size: Bytes) -> bool {
    with_arena(|arena| arena.affords(size))
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_open(size: Bytes) -> Address {
    with_arena(|arena| arena.open(size).unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_keep(size: Bytes) -> Option<Loan> {
    with_arena(|arena| arena.keep(size))
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_discard() {
    with_arena(Lender::discard);
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_trim(loan: Loan, size: Bytes) {
    with_arena(|arena| arena.trim(loan, size));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_pin(loan: Loan) -> bool {
    with_arena(|arena| arena.pin(loan))
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_unpin(loan: Loan) {
    with_arena(|arena| arena.unpin(loan));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_begin_survey() -> Bytes {
    with_arena(Pool::begin_survey)
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_want(loan: Loan, distance: Hops) -> bool {
    with_arena(|arena| arena.want(loan, distance))
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_lend(size: Bytes, distance: Hops, start: &mut Address) -> Option<Loan> {
    let loan;
    (loan, *start) = with_arena(|arena| arena.lend(size, distance))?;
    Some(loan)
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_settle(loan: Loan, size: Bytes) {
    with_arena(|arena| arena.settle(loan, size));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_withhold(wish: Bytes) {
    with_arena(|arena| arena.withhold(wish));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_end_frame(unfinished_tasks: u32) {
    with_arena(|arena| arena.end_frame(unfinished_tasks));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_apparent_free(free: Bytes) -> Bytes {
    with_arena(|arena| Some(arena.apparent_free(free))).unwrap_or(free)
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_give_back_low(size: Bytes) -> Address {
    with_arena(|arena| arena.give_back_low(size).unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_give_back_high(size: Bytes) -> Address {
    with_arena(|arena| arena.give_back_high(size).unwrap_or_default())
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_arena_resize_given(block: Address, size: Bytes) -> bool {
    with_arena(|arena| arena.resize_given(block, size))
}
