//! Plays the stages and reports each frame. Frames don't wait for the screen.

use core::fmt::{Display, Write};
use core::hash::Hasher as _;
use core::sync::atomic::{AtomicU32, Ordering};

use hash32::{FnvHasher, Hasher as _};
use n64_sys::{Cycles, emulator, isviewer, log};

use crate::cartridge;
use crate::report::{END, Frame};

/// The second stage shows that the runtime lets go of the first one's memory.
const STAGES: u32 = 2;
const FRAMES_PER_STAGE: u32 = 600;

// `game/include/host.h` describes these.
#[allow(improper_ctypes, reason = "C only hands the hasher back")]
unsafe extern "C" {
    safe fn game_load_stage(stage: u32);
    safe fn game_move(frame: u32);
    safe fn game_run_scripts();
    safe fn game_load_rooms();
    safe fn game_draw();
    safe fn game_hash_scripts(hasher: &mut FnvHasher);
    safe fn game_hash_rooms(hasher: &mut FnvHasher);
    safe fn game_fallbacks() -> u32;
}

/// For the log.
static FRAME: AtomicU32 = AtomicU32::new(0);

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    for stage in 1..=STAGES {
        let reads = cartridge::room_reads();
        game_load_stage(stage);
        defmt::println!(
            "stage {=u32} loaded, with {=u32} rooms read ahead",
            stage,
            cartridge::room_reads() - reads
        );
        for frame in 0..FRAMES_PER_STAGE {
            print_line(play_frame(frame));
            log::flush();
            FRAME.fetch_add(1, Ordering::Relaxed);
        }
    }
    print_line(END);
    emulator::exit()
}

fn play_frame(frame: u32) -> Frame {
    let reads = cartridge::room_reads();
    game_move(frame);
    let script_cycles = time(game_run_scripts).0;
    let room_cycles = time(game_load_rooms).0;
    game_draw();
    Frame {
        script_state: hash(game_hash_scripts),
        room_state: hash(game_hash_rooms),
        script_cycles,
        room_cycles,
        blocking_room_loads: cartridge::room_reads() - reads,
        fallbacks: game_fallbacks(),
    }
}

fn time(work: extern "C" fn()) -> Cycles {
    let start = Cycles::now();
    work();
    Cycles::now().since(start)
}

#[allow(improper_ctypes_definitions, reason = "C only hands the hasher back")]
fn hash(visit: extern "C" fn(&mut FnvHasher)) -> u32 {
    let mut hasher = FnvHasher::default();
    visit(&mut hasher);
    hasher.finish32()
}

fn print_line(text: impl Display) {
    let mut line = heapless::String::<64>::new();
    writeln!(line, "{text}").expect("a line of the report is short");
    isviewer::write(line.as_bytes());
}

#[unsafe(no_mangle)]
extern "C" fn host_hash(hasher: &mut FnvHasher, word: u32) {
    hasher.write_u32(word);
}

#[unsafe(no_mangle)]
extern "C" fn host_log_objective(objective: u8) {
    let frame = FRAME.load(Ordering::Relaxed);
    defmt::println!("objective {=u8} complete on frame {=u32}", objective, frame);
}
