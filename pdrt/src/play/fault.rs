//! Puts a crash or a hang into words, with the functions that led to it.

use std::ops::Range;

use probe::wire::Fault;

use super::subject::word_at;
use crate::game::BuiltGame;

const MAX_DEPTH: usize = 24;
/// The probe's wrapper that keeps its return address off the stack.
const QUERY_TIMER: &str = "pdrt_time_query";

const ADDIU_SP_SP: u32 = 0x27bd;
const SW_RA_SP: u32 = 0xafbf;

/// The code that a backtrace is read against.
pub trait Code {
    fn function_at(&self, address: u32) -> Option<(&str, Range<u32>)>;
    fn word_at(&self, address: u32) -> Option<u32>;
}

impl Code for BuiltGame {
    fn function_at(&self, address: u32) -> Option<(&str, Range<u32>)> {
        let function = self.function_at(address)?;
        Some((&function.name, function.addresses.clone()))
    }

    fn word_at(&self, address: u32) -> Option<u32> {
        word_at(self, address)
    }
}

/// What went wrong, without the place.
pub fn describe(fault: &Fault) -> String {
    if fault.hung != 0 {
        return "hung".into();
    }
    let address = fault.bad_address;
    let cause = match fault.cause >> 2 & 31 {
        2 | 4 => format!("read of bad address {address:#010x}"),
        1 | 3 | 5 => format!("write to bad address {address:#010x}"),
        9 => "break: a division by zero or a panic".into(),
        10 => "reserved instruction".into(),
        15 => "invalid floating-point operation".into(),
        code => format!("exception {code}"),
    };
    format!("crashed (thread {}, {cause})", fault.thread)
}

/// The thread's functions, innermost first. `stack` starts at its stack pointer.
///
/// The game has no unwind tables, so each function's frame is read from its prologue.
pub fn backtrace(code: &impl Code, fault: &Fault, stack: &[u32]) -> Vec<String> {
    let mut names = Vec::new();
    let (mut pc, mut frame) = (fault.pc, 0);
    // Only the innermost function can still have its return address in the register.
    let mut register = Some(fault.ra);
    while names.len() < MAX_DEPTH {
        let ra = register.take();
        let caller = match code.function_at(pc) {
            Some((name, addresses)) => {
                let shown = name.strip_prefix("pdrt_game_").unwrap_or(name);
                names.push(format!("{shown}+{:#x}", pc - addresses.start));
                let (size, slot) = prologue(code, addresses.start..pc);
                let saved = slot.and_then(|slot| stack.get((frame + slot) / 4).copied());
                frame += size;
                if name == QUERY_TIMER {
                    Some(fault.query_ra)
                } else {
                    saved.or(ra)
                }
            }
            // A call through a bad pointer.
            None if ra.is_some() => {
                names.push(format!("{pc:#010x}"));
                ra
            }
            None => None,
        };
        // A call returns to just past its delay slot. A thread's first function was not called.
        match caller.and_then(|caller| caller.checked_sub(8)) {
            Some(call) if code.word_at(call).is_some_and(is_call) => pc = call,
            _ => break,
        }
    }
    names
}

fn is_call(word: u32) -> bool {
    const JAL: u32 = 3;
    const JALR_RA: u32 = 0xf809;
    word >> 26 == JAL || word & 0xfc1f_ffff == JALR_RA
}

/// The size of the frame that these instructions make, and where in it they save `ra`.
fn prologue(code: &impl Code, executed: Range<u32>) -> (usize, Option<usize>) {
    let (mut size, mut slot) = (0, None);
    for word in executed
        .step_by(4)
        .map_while(|address| code.word_at(address))
    {
        match (word >> 16, word as i16) {
            (ADDIU_SP_SP, change @ ..0) if size == 0 => size = change.unsigned_abs().into(),
            (SW_RA_SP, offset @ 0..) if slot.is_none() => slot = Some(offset as usize),
            _ => {}
        }
    }
    (size, slot)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Functions of 0x100 bytes from 0x1000 up, each the given instructions and then calls.
    struct Program(Vec<(&'static str, Vec<u32>)>);

    impl Program {
        fn find(&self, address: u32) -> Option<&(&'static str, Vec<u32>)> {
            self.0.get(address.checked_sub(0x1000)? as usize / 0x100)
        }
    }

    impl Code for Program {
        fn function_at(&self, address: u32) -> Option<(&str, Range<u32>)> {
            let start = address & !0xff;
            Some((self.find(address)?.0, start..start + 0x100))
        }

        fn word_at(&self, address: u32) -> Option<u32> {
            let words = &self.find(address)?.1;
            Some(
                *words
                    .get(address as usize % 0x100 / 4)
                    .unwrap_or(&0x0c00_0000),
            )
        }
    }

    fn trace(pc: u32, ra: u32) -> Vec<String> {
        let program = Program(vec![
            ("leaf", vec![]),
            ("pdrt_game_query", vec![0x27bd_fff0, 0xafbf_000c]),
            (QUERY_TIMER, vec![]),
            ("script", vec![0x27bd_fff8, 0xafbf_0004]),
            ("tick", vec![0x27bd_fff8, 0xafbf_0000]),
        ]);
        let fault = Fault {
            pc,
            ra,
            query_ra: 0x1338,
            ..Fault::default()
        };
        // The first word is a stale return address, and the last return address follows no call.
        let stack = [0x1448, 0, 0, 0x1228, 0, 0x1448, 0x1308, 0];
        backtrace(&program, &fault, &stack)
    }

    #[test]
    fn a_backtrace_follows_frames_not_stale_words() {
        let callers = [
            "query+0x10",
            "pdrt_time_query+0x20",
            "script+0x30",
            "tick+0x40",
        ];
        assert_eq!(trace(0x1004, 0x1118)[0], "leaf+0x4");
        assert_eq!(trace(0x1004, 0x1118)[1..], callers);
        assert_eq!(trace(0x1110, 0xdead), callers);
        assert_eq!(trace(0, 0x1118)[..2], ["0x00000000", "query+0x10"]);
    }
}
