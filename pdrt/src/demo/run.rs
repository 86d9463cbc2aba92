//! What one run of the sample game printed.

use anyhow::{Context, Result, bail, ensure};
use defmt_decoder::Table;
use demo::report::{END, Frame};
use n64_sys::LOG_LINE_PREFIX;

/// How the start-up code begins its report of a crash.
const EXCEPTION: &str = "exception ";

/// A run that got to its end.
#[derive(Debug, Default)]
pub struct Run {
    pub frames: Vec<Frame>,
    /// The decoded `defmt` messages.
    pub log: Vec<String>,
}

impl Run {
    /// Reads the emulator's output. The log's text is in `elf`, not in the ROM.
    pub fn parse<'a>(lines: impl IntoIterator<Item = &'a str>, elf: &[u8]) -> Result<Self> {
        // The ELF reader needs aligned bytes, which the heap gives and `include_bytes!` does not.
        let elf = Vec::from(elf);
        let table = Table::parse(&elf)?.context("its ELF file has no defmt strings")?;
        let mut run = Self::default();
        for line in lines {
            if let Some(frame) = Frame::parse(line) {
                run.frames.push(frame);
            } else if let Some(hex) = line.strip_prefix(LOG_LINE_PREFIX) {
                run.log
                    .push(decode(&table, hex).with_context(|| format!("decoding `{line}`"))?);
            } else if line == END {
                ensure!(!run.frames.is_empty(), "it played no frame");
                return Ok(run);
            } else if line.starts_with(EXCEPTION) {
                bail!("it crashed on frame {}: {line}", run.frames.len());
            }
        }
        bail!("it stopped after {} frames", run.frames.len())
    }
}

fn decode(table: &Table, hex: &str) -> Result<String> {
    let mut decoder = table.new_stream_decoder();
    decoder.received(&hex::decode(hex)?);
    Ok(decoder.decode()?.display_message().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::demo::WITH;

    #[test]
    fn a_run_that_went_wrong_says_how() {
        let frame = "frame 1 2 3 4 0 0";
        let crash = "exception cause=00000024 pc=80001234";
        for (lines, cause) in [
            (&[frame, frame][..], "it stopped after 2 frames"),
            (
                &[frame, crash],
                "it crashed on frame 1: exception cause=00000024",
            ),
            (&["Loaded", END], "it played no frame"),
            (&[frame, "defmt zz00", END], "decoding `defmt zz00`"),
        ] {
            let error = Run::parse(lines.iter().copied(), WITH.elf)
                .unwrap_err()
                .to_string();
            assert!(error.starts_with(cause), "{error}");
        }
    }
}
