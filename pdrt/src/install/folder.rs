//! Our folder in the checkout: what goes into it, and the receipt that tells our files from the user's.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::changes::read;
use super::manifest::{ByFile, Module, Payload};

pub const FOLDER: &str = "pdrt";
pub const CONFIG: &str = "pdrt/config.h";
pub const RECEIPT: &str = "pdrt/installed.json";

/// The game's own .gitignore has `*.o`.
const GITIGNORE: &str = "!*.o\n";
/// Keeps `core.autocrlf` away from the objects and the make fragment.
const GITATTRIBUTES: &str = "* -text\n*.o binary\n";

/// What the last install wrote.
#[derive(Default, Deserialize, Serialize)]
pub struct Receipt {
    /// The checksum of each file as shipped.
    pub files: BTreeMap<String, String>,
    /// The lines added to each of the game's files.
    pub lines: ByFile,
}

impl Receipt {
    /// An empty receipt if nothing is installed.
    pub fn load(root: &Path) -> Result<Self> {
        let Some(bytes) = read(&root.join(RECEIPT))? else {
            return Ok(Self::default());
        };
        super::edits::ensure_no_conflict(RECEIPT, &bytes)?;
        let receipt: Self = serde_json::from_slice(&bytes).context(RECEIPT)?;
        // The receipt arrives with a clone, and names files that are then removed or rewritten.
        let is_below = |name: &String, folder: &str| {
            let mut parts = Path::new(name).components();
            Path::new(name).starts_with(folder)
                && parts.all(|it| matches!(it, Component::Normal(_)))
        };
        ensure!(
            receipt.files.keys().all(|name| is_below(name, FOLDER))
                && receipt.lines.keys().all(|name| is_below(name, "")),
            "{RECEIPT} names a file that pdrt never installs"
        );
        Ok(receipt)
    }

    /// Whether these are the bytes that were installed under this name.
    pub fn shipped(&self, name: &str, bytes: &[u8]) -> bool {
        self.files.get(name) == Some(&checksum(bytes))
    }
}

/// Ignores carriage returns, which an editor or an archive may have added.
pub fn checksum(bytes: &[u8]) -> String {
    let mut crc = flate2::Crc::new();
    bytes
        .split(|&byte| byte == b'\r')
        .for_each(|run| crc.update(run));
    format!("{:08x}", crc.sum())
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

/// The folder's files, by their names in the checkout, for the chosen modules.
pub fn contents(
    payload: Payload,
    chosen: &[Module],
    others: &[Module],
) -> Result<BTreeMap<String, Vec<u8>>> {
    let belongs_to = |module: &Module, file: &str| {
        file.split(['.', '_', '/']).next() == Some(&module.name)
            || module.shims.iter().any(|shim| shim == file)
    };
    let mut files = BTreeMap::new();
    for &(name, bytes) in payload {
        let installed = match name.split_once('/') {
            Some(("build", file)) if file != "edits.toml" && !file.contains('/') => file,
            Some(("objects" | "shim", file)) if !others.iter().any(|it| belongs_to(it, file)) => {
                name
            }
            _ => continue,
        };
        files.insert(format!("{FOLDER}/{installed}"), bytes.to_vec());
    }

    let mut all_names: Vec<_> = chosen.iter().chain(others).map(|it| &it.name).collect();
    all_names.sort();
    let modules = serde_json::json!({ "all_names": all_names, "modules": chosen });
    files.insert(format!("{FOLDER}/modules.json"), to_json(&modules)?);
    files.insert(format!("{FOLDER}/.gitignore"), GITIGNORE.into());
    files.insert(format!("{FOLDER}/.gitattributes"), GITATTRIBUTES.into());
    Ok(files)
}
