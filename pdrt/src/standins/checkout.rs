//! What the generators read from the user's checkout.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

pub const ASSETS: &str = "src/assets/ntsc-final";
pub const EXTRACTED: &str = "extracted/ntsc-final";
pub const BUILD: &str = "build/ntsc-final";

pub struct Checkout {
    root: PathBuf,
}

/// A row of the game's stage table, as the lower-case short names of its files.
pub struct StageRow {
    pub bg: String,
    pub tiles: String,
    pub pads: String,
    pub setup: String,
}

impl Checkout {
    pub fn open(root: &Path) -> Result<Self> {
        let list = root.join(ASSETS).join("files/list.ld");
        ensure!(
            list.is_file(),
            "{} is not a checkout of the Perfect Dark decompilation: {} is missing",
            root.display(),
            list.display()
        );
        Ok(Self { root: root.into() })
    }

    pub fn text(&self, path: &str) -> Result<String> {
        let path = self.root.join(path);
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Parses a JSON file of the assets folder.
    pub fn asset_json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_str(&self.text(&format!("{ASSETS}/{name}"))?)
            .with_context(|| format!("cannot parse {}", self.asset_path(name).display()))
    }

    pub fn asset_path(&self, name: &str) -> PathBuf {
        self.root.join(ASSETS).join(name)
    }

    /// The ROM's file table, such as `bgdata/bg_ame.seg` and `PbarrelZ`.
    pub fn file_names(&self) -> Result<Vec<String>> {
        Ok(self
            .text(&format!("{ASSETS}/files/list.ld"))?
            .lines()
            .filter_map(|line| line.strip_prefix("FILE(")?.split(',').nth(1))
            .map(|name| name.trim().to_owned())
            .collect())
    }

    pub fn stage_table(&self) -> Result<Vec<StageRow>> {
        let row = |line: &str| {
            let file = |prefix: &str, suffix: &str| {
                words(line)
                    .find_map(|word| word.strip_prefix(prefix)?.strip_suffix(suffix))
                    .map(str::to_lowercase)
            };
            Some(StageRow {
                bg: file("FILE_BG_", "_SEG")?,
                tiles: file("FILE_BG_", "_TILES")?,
                pads: file("FILE_BG_", "_PADS")?,
                setup: file("FILE_USETUP", "")?,
            })
        };
        let table = self.text("src/game/stagetable.c")?;
        Ok(table.lines().filter_map(row).collect())
    }

    pub fn setup(&self, stage: &StageRow) -> Result<String> {
        self.text(&format!("src/setups/setup{}.c", stage.setup))
    }
}

/// The identifiers and integers in some C.
pub fn words(source: &str) -> impl Iterator<Item = &str> {
    source
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// The first argument of each line that starts with a call of the macro `name`.
pub fn first_arguments<'a>(source: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    source.lines().filter_map(move |line| {
        words(line.trim_start().strip_prefix(name)?.strip_prefix('(')?).next()
    })
}

pub fn integer(word: &str) -> Option<usize> {
    match word.strip_prefix("0x") {
        Some(hex) => usize::from_str_radix(hex, 16).ok(),
        None => word.parse().ok(),
    }
}
