//! The test driver: the `probe` crate behind the functions that `shim/probe.h` declares.
//!
//! The C shims hook the game and read its state. Everything here but [`pdrt_driver_fault`] is
//! called on the game's main thread only, and nothing that it calls back leads here again, except
//! for sounds, which have a state of their own.

mod pilots;
mod state;

use core::cell::UnsafeCell;

use n64_sys::{RomOffset, emulator, interrupts, isviewer, pi};
use probe::referee::Referee;
use probe::sound::Voices;
use probe::wire::{self, Ending, Fault, Frame, FrameFlags, Message, Params, Summary};

/// State that belongs to the game's main thread.
struct MainThread<T>(UnsafeCell<T>);

// SAFETY: only the main thread reaches the value.
unsafe impl<T> Sync for MainThread<T> {}

impl<T> MainThread<T> {
    const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// `f` must not use this value again, by way of the game or otherwise.
    fn with<R>(&self, f: impl FnOnce(&mut T) -> R) -> R {
        // SAFETY: there is one thread and no re-entry, as the module's documentation says.
        f(unsafe { &mut *self.0.get() })
    }
}

/// `pdrt` reads this from the ELF.
#[unsafe(no_mangle)]
static pdrt_driver_identity: [u32; 2] = [wire::VERSION, wire::FINGERPRINT];

static PARAMS: MainThread<Params> = MainThread::new(Params::from_words([0; Params::WORDS]));
static REFEREE: MainThread<Referee> = MainThread::new(Referee::new());
static VOICES: MainThread<Voices> = MainThread::new(Voices::new());

unsafe extern "C" {
    /// Fills in the game's half of the summary, and a bit for each opcode that ran.
    safe fn pdrt_world_summarise(summary: &mut Summary, opcodes: &mut [u32; 16]);
}

fn send(message: Message) {
    isviewer::write(&message.to_line());
}

fn rom_word(offset: u32) -> u32 {
    RomOffset(offset).physical().map_or(0, |address| {
        interrupts::free(|| {
            pi::wait();
            // SAFETY: the address is in the cartridge, and the PI is idle.
            unsafe { address.uncached().as_ptr::<u32>().read_volatile() }
        })
    })
}

/// Reads the run's parameters. A ROM that `pdrt` did not start has none, and goes no further.
#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_boot(out: &mut Params) {
    let offset = rom_word(wire::PARAMS_POINTER as u32);
    if offset == 0 {
        isviewer::write(b"This ROM has pdrt's probe: run it with pdrt verify or pdrt bench.\n");
        emulator::exit();
    }
    *out = Params::from_words(core::array::from_fn(|i| rom_word(offset + 4 * i as u32)));
    PARAMS.with(|params| *params = *out);
    pilots::PILOTS.with(|pilots| pilots.seed(out.seed));
    state::finish_frame(out.dump_frame == 1);
}

/// Reports a frame, whose state has been passed in, and ends the run if it was the last.
#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_end_frame(frame: &Frame) {
    let flags = frame.flags();
    let params = PARAMS.with(|params| *params);
    let (ending, next) = REFEREE.with(|it| (it.end_frame(&params, flags), it.frame()));
    let digest = state::finish_frame(next == params.dump_frame);
    send(Message::Frame(Frame { digest, ..*frame }));
    if flags.contains(FrameFlags::GAMEPLAY) {
        pilots::PILOTS.with(|pilots| pilots.count_frame(flags.is_combat()));
    }

    let Some(ending) = ending else { return };
    let coverage = pilots::PILOTS.with(|pilots| pilots.coverage());
    let mut summary = Summary {
        rooms_visited: coverage.rooms_visited,
        waypoint_rooms: coverage.waypoint_rooms,
        teleports: coverage.teleports,
        weapon_switches: coverage.weapon_switches,
        ..Summary::default()
    };
    let mut opcodes = [0; 16];
    pdrt_world_summarise(&mut summary, &mut opcodes);
    send(Message::Opcodes(opcodes));
    send(Message::Summary(summary));
    send(Message::End(ending));
    emulator::exit();
}

/// Reports a crash or a hang, from the watchdog's thread, and ends the run.
#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_fault(fault: &Fault) -> ! {
    /// More than the largest of the game's stacks.
    const STACK_BYTES: usize = 40 * 1024;
    const RAM: core::ops::Range<usize> = 0x8000_0000..0x8080_0000 - size_of::<[u32; 16]>();

    send(Message::Fault(*fault));
    let bottom = fault.sp as usize & !3;
    for address in (bottom..bottom.saturating_add(STACK_BYTES)).step_by(size_of::<[u32; 16]>()) {
        if !RAM.contains(&address) {
            break;
        }
        let words = core::ptr::with_exposed_provenance::<[u32; 16]>(address);
        // SAFETY: the words are aligned and in RAM.
        send(Message::Stack(unsafe { words.read_volatile() }));
    }
    send(Message::End(Ending::Faulted));
    emulator::exit()
}

/// Returns the effect's voice, or -1.
#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_start_effect(sound: u32) -> i32 {
    let voice = VOICES.with(|voices| voices.start_effect(sound as u16));
    voice.map_or(-1, |voice| voice as i32)
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_start_speech(sound: u32) {
    VOICES.with(|voices| voices.start_speech(sound as u16));
}

#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_stop_voice(voice: usize) {
    VOICES.with(|voices| voices.stop(voice));
}

/// Returns a bit for each voice that has ended.
#[unsafe(no_mangle)]
extern "C" fn pdrt_driver_tick_voices(ticks60: u32) -> u32 {
    VOICES.with(|voices| voices.tick(ticks60 as u16))
}
