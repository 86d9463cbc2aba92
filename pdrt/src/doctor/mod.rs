//! `pdrt doctor`: checks a built game, trusting only the ROM, the ELF and the hook list.

mod code;
mod links;
mod rom;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

#[cfg(test)]
pub use self::rom::cic_6105_checksum;
use crate::game::BuiltGame;
use crate::install::FOLDER;
use crate::install::manifest::{self, Module};
use crate::{Outcome, payload, standins};

#[derive(clap::Args)]
pub struct Args {
    /// A checkout that has been built, or a saved ROM with its ELF beside it
    game: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Fine(String),
    /// The game works, but the user may have expected something else.
    Note(String),
    Problem(String),
}

pub fn run(args: &Args) -> Result<Outcome> {
    let game = BuiltGame::open(&args.game)?;
    println!("{}", game.rom_path.display());
    let mut outcome = Outcome::Fine;
    for finding in examine(&game, &manifest::modules(payload::FILES)?)? {
        match finding {
            Finding::Fine(text) => println!("  ok       {text}"),
            Finding::Note(text) => println!("  note     {text}"),
            Finding::Problem(text) => {
                println!("  PROBLEM  {text}");
                outcome = Outcome::Found;
            }
        }
    }
    Ok(outcome)
}

pub fn examine(game: &BuiltGame, modules: &[Module]) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if game.symbols_after("pdrt_module__").next().is_none() {
        let text = "pdrt is not in this ROM: run `pdrt install`, then build the game";
        findings.push(Finding::Problem(text.into()));
    } else {
        findings.extend(links::hooks(game, modules));
        findings.extend(links::mapped_addresses(game));
        findings.extend(switched_off(game));
        findings.push(rom::save_type(game));
    }
    findings.extend(rom::segments(game)?);
    findings.push(rom::boot_checksum(game));
    if game.is_probe() {
        let text = "this is a probe ROM, which plays itself: install without --probe for players";
        findings.push(Finding::Note(text.into()));
    }
    if let Some(root) = &game.checkout {
        findings.push(freshness(root, &game.rom_path)?);
        let count = standins::count_present(root)?;
        if count > 0 {
            findings.push(Finding::Note(format!(
                "{count} stand-in assets are in the tree: `pdrt standins --remove` before extracting the real ones"
            )));
        }
    }
    Ok(findings)
}

/// The ELF says what is off. Only a checkout still has the reasons.
fn switched_off(game: &BuiltGame) -> Vec<Finding> {
    let off = |prefix| {
        let symbols = game.symbols_after(prefix);
        symbols.filter_map(|(name, symbol)| (symbol.address == 0).then_some(name))
    };
    let paths = off("pdrt_path__")
        .filter_map(|name| name.split_once("__"))
        .filter(|(module, _)| game.has_module(module))
        .map(|(module, path)| format!("{module}'s fast path {path} is off"));
    let mut lines: Vec<_> = off("pdrt_module__")
        .map(|module| format!("{module} is off"))
        .chain(paths)
        .collect();
    if lines.is_empty() {
        return vec![Finding::Fine("nothing is switched off".into())];
    }
    lines.sort();

    let reasons = game.rom_path.with_file_name(FOLDER).join("off.txt");
    let reasons = fs::read_to_string(reasons).unwrap_or_default();
    let explain = |line: String| {
        let reason = reasons.lines().find(|reason| reason.starts_with(&line));
        Finding::Note(reason.map_or(line.clone(), str::to_owned))
    };
    lines.into_iter().map(explain).collect()
}

fn freshness(root: &Path, rom: &Path) -> Result<Finding> {
    let built = rom.metadata()?.modified()?;
    let version = rom.parent().and_then(Path::file_name);
    let version = version.context("the ROM is in no build folder")?;
    let (assets, generated) = (root.join("src/assets"), root.join("src/generated"));
    let is_input = |path: &Path| {
        let is_other_version = path.parent() == Some(&assets) && path.file_name() != Some(version);
        !is_other_version && path != generated
    };

    for input in ["Makefile", "ld", FOLDER, "include", "src"] {
        let files = WalkDir::new(root.join(input))
            .sort_by_file_name()
            .into_iter();
        for file in files.filter_entry(|file| is_input(file.path())).flatten() {
            if file.file_type().is_file() && file.metadata()?.modified()? > built {
                let name = file.path().strip_prefix(root)?.display();
                let text = format!("{name} is newer than the ROM: build the game again");
                return Ok(Finding::Problem(text));
            }
        }
    }
    Ok(Finding::Fine("the ROM is newer than its sources".into()))
}
