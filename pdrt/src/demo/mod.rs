//! `pdrt demo`: the sample game in ares, without and with the runtime.

mod comparison;
mod run;

use std::time::Duration;

use anyhow::{Context, Result};

use self::comparison::Comparison;
use self::run::Run;
use crate::Outcome;
use crate::ares::{Ares, Cpu};

/// The game prints a line for each frame, so this long a silence is a hang.
const SILENCE_LIMIT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

/// One link of the sample game, from `build.rs`.
struct Image {
    name: &'static str,
    rom: &'static [u8],
    elf: &'static [u8],
}

macro_rules! image {
    ($name:literal) => {
        Image {
            name: $name,
            rom: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".z64")),
            elf: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".elf")),
        }
    };
}

static WITHOUT: Image = image!("without");
static WITH: Image = image!("with");

impl Image {
    fn play(&self, ares: &Ares) -> Result<Run> {
        ares.lines(self.rom, Cpu::Interpreter, SILENCE_LIMIT)
            .and_then(|lines| Run::parse(lines.iter().map(String::as_str), self.elf))
            .with_context(|| format!("running the sample game {} the runtime", self.name))
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let ares = Ares::open()?;
    let (without, with) = (WITHOUT.play(&ares)?, WITH.play(&ares)?);
    let comparison = Comparison::new(ares.version().into(), without, with);
    if args.json {
        println!("{}", serde_json::to_string_pretty(&comparison)?);
    } else {
        println!("{comparison}");
    }
    Ok(if comparison.is_same_game() {
        Outcome::Fine
    } else {
        Outcome::Found
    })
}
