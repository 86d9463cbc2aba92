//! Start-up for a program that has the console to itself. Link it with `link.ld`.
//!
//! The program defines `extern "C" fn main() -> !`. It runs with interrupts off and the FPU set up
//! as libultra sets it for a thread. Any exception, a panic's `break` included, prints
//! `exception cause=… pc=…` and ends the emulator.

use crate::{CachedAddr, cache, emulator, isviewer};

/// CP0 Status: the FPU is usable, with all 32 registers.
const STATUS: u32 = 0x2400_0000;
/// The FPU flushes denormal results and traps on invalid operations.
const FPU_CONTROL: u32 = 0x0100_0800;
/// Where the CPU goes on a TLB miss, and on any other exception.
const VECTORS: [CachedAddr; 2] = [
    CachedAddr::new(0x8000_0000).unwrap(),
    CachedAddr::new(0x8000_0180).unwrap(),
];

core::arch::global_asm!(
    ".section .boot, \"ax\"",
    ".globl _start",
    ".type _start, @function",
    "_start:",
    "la $sp, __stack_top - 16",
    "li $8, {status}",
    "mtc0 $8, $12",
    "nop",
    "nop",
    "li $8, {fpu_control}",
    "ctc1 $8, $31",
    "j {start}",
    status = const STATUS,
    fpu_control = const FPU_CONTROL,
    start = sym start,
);

unsafe extern "C" {
    static mut __bss_start: u8;
    static mut __bss_end: u8;
    safe fn main() -> !;
}

extern "C" fn start() -> ! {
    const JUMP: u32 = 0x0800_0000;
    const JUMP_TARGET: u32 = 0x03ff_ffff;
    let bss = &raw mut __bss_start;
    // SAFETY: `link.ld` puts these symbols around `.bss`, and nothing has used it yet.
    unsafe { bss.write_bytes(0, (&raw mut __bss_end).addr() - bss.addr()) };

    let jump = JUMP | (report_exception as *const ()).addr() as u32 >> 2 & JUMP_TARGET;
    for vector in VECTORS {
        // SAFETY: the vectors lie below the program, and nothing else uses them.
        let code = unsafe { &mut *vector.as_ptr::<[u8; 8]>() };
        // The second word is the delay slot's `nop`.
        *code = (u64::from(jump) << 32).to_be_bytes();
        cache::publish_code(code);
    }
    main()
}

extern "C" fn report_exception() -> ! {
    let (cause, pc): (u32, u32);
    // SAFETY: only reads CP0 Cause and EPC.
    unsafe {
        core::arch::asm!(".set noat", "mfc0 {}, $13", "mfc0 {}, $14", out(reg) cause, out(reg) pc, options(nomem, nostack))
    };
    for (label, value) in [("\nexception cause=", cause), (" pc=", pc)] {
        let mut digits = [0; 8];
        isviewer::format_hex(value, &mut digits);
        isviewer::write(label.as_bytes());
        isviewer::write(&digits);
    }
    isviewer::write(b"\n");
    #[cfg(feature = "log")]
    crate::log::flush();
    emulator::exit()
}
