//! Fingerprints the probe's sources, so that `pdrt` can tell whether two games play alike.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Every file at or under `path`.
fn files(path: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| files(&entry?.path(), found))
    } else {
        found.push(path.to_owned());
        Ok(())
    }
}

fn main() -> io::Result<()> {
    let mut sources = vec![PathBuf::from("../linker/modules/probe.toml")];
    for entry in fs::read_dir("../linker/shim")? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with("probe") {
            sources.push(entry.path());
        }
    }
    sources.extend(["src", "../linker/src/probe.rs", "../linker/src/probe"].map(PathBuf::from));

    let mut found = Vec::new();
    for source in &sources {
        println!("cargo::rerun-if-changed={}", source.display());
        files(source, &mut found)?;
    }
    found.retain(|file| !file.ends_with("tests.rs"));
    found.sort();

    let mut hasher = crc32fast::Hasher::new();
    for file in found {
        hasher.update(&fs::read(file)?);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let text = format!("{:#x}", hasher.finalize());
    fs::write(out.join("fingerprint.rs"), text)
}
