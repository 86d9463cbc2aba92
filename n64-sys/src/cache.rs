//! Cache upkeep. Neither cache sees what DMA does, and the instruction cache doesn't see stores.

use core::ops::Range;

use static_assertions::const_assert;

/// The size of a data-cache line.
pub const DATA_LINE_BYTES: usize = 16;
/// The size of an instruction-cache line.
pub const INSTRUCTION_LINE_BYTES: usize = 32;

const_assert!(DATA_LINE_BYTES.is_power_of_two() && INSTRUCTION_LINE_BYTES.is_power_of_two());

/// The address of each line of `line_bytes` that holds a part of `bytes`.
pub fn lines(bytes: Range<usize>, line_bytes: usize) -> impl Iterator<Item = usize> {
    let first = if bytes.is_empty() {
        bytes.end
    } else {
        bytes.start / line_bytes * line_bytes
    };
    (first..bytes.end).step_by(line_bytes)
}

#[cfg(target_arch = "mips")]
pub use console::*;

#[cfg(target_arch = "mips")]
mod console {
    use super::{DATA_LINE_BYTES, INSTRUCTION_LINE_BYTES, lines};

    const INSTRUCTION_HIT_INVALIDATE: u8 = 0x10;
    const DATA_HIT_WRITE_BACK_INVALIDATE: u8 = 0x15;
    const DATA_HIT_WRITE_BACK: u8 = 0x19;

    /// Makes RAM hold what the CPU wrote to `bytes`: do this before the RCP or a DMA reads them.
    pub fn write_back(bytes: &[u8]) {
        each_line::<DATA_HIT_WRITE_BACK>(bytes, DATA_LINE_BYTES);
    }

    /// Makes the CPU's next read of `bytes` come from RAM: do this before a DMA writes them.
    ///
    /// Dirty lines are written back first, so whatever shares the first or last line loses nothing.
    /// It must still be left alone until the DMA ends, or the line comes back with old bytes in it.
    pub fn write_back_invalidate(bytes: &[u8]) {
        each_line::<DATA_HIT_WRITE_BACK_INVALIDATE>(bytes, DATA_LINE_BYTES);
    }

    /// Makes `code`, which the CPU has just written, safe to run.
    pub fn publish_code(code: &[u8]) {
        write_back(code);
        each_line::<INSTRUCTION_HIT_INVALIDATE>(code, INSTRUCTION_LINE_BYTES);
    }

    fn each_line<const OPERATION: u8>(bytes: &[u8], line_bytes: usize) {
        let start = bytes.as_ptr().expose_provenance();
        for line in lines(start..start + bytes.len(), line_bytes) {
            // SAFETY: the line holds a part of `bytes`, and none of these operations discards data.
            unsafe {
                core::arch::asm!(
                    ".set push",
                    ".set mips3",
                    ".set noat",
                    "cache {operation}, 0({line})",
                    ".set pop",
                    operation = const OPERATION,
                    line = in(reg) line,
                    options(nostack),
                );
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_lines_that_hold_a_byte_are_visited() {
        for start in 0..48 {
            for end in start..96 {
                let holding = (0..96)
                    .step_by(16)
                    .filter(|line| (start..end).any(|byte| byte / 16 == line / 16));
                assert!(lines(start..end, 16).eq(holding), "{start}..{end}");
            }
        }
    }
}
