//! Whether a folder is a checkout of the game that can be hooked, and what our builds leave in it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::Regex;
use walkdir::WalkDir;

use super::changes::read;
use super::edits;
use super::folder::FOLDER;
use super::manifest::Module;

const LANDMARKS: [&str; 3] = ["Makefile", "ld/pd.ld", "src/include/types.h"];

pub fn ensure_game(root: &Path) -> Result<()> {
    ensure!(root.is_dir(), "no such folder");
    for landmark in LANDMARKS {
        ensure!(
            root.join(landmark).is_file(),
            "this is not a checkout of the Perfect Dark decompilation: it has no {landmark}"
        );
    }
    Ok(())
}

/// PDHP replaces the same subsystems, in its own way.
pub fn ensure_not_pdhp(root: &Path) -> Result<()> {
    let readme = read(&root.join("README.md"))?.unwrap_or_default();
    let readme = String::from_utf8_lossy(&readme);
    let title = readme.lines().next().unwrap_or_default();
    ensure!(
        !title.contains("PDHP") && !root.join("tools/ai2asm").exists(),
        "README.md or tools/ai2asm shows that this is a PDHP tree, which has rewritten the code \
         that pdrt hooks; install into a tree based on the decompilation's master"
    );
    Ok(())
}

/// One of the game's files, without our lines.
pub fn read_original(root: &Path, file: &str) -> Result<Vec<u8>> {
    let text = read(&root.join(file))?.with_context(|| format!("{file}: no such file"))?;
    edits::ensure_no_conflict(file, &text)?;
    Ok(edits::strip(&text))
}

/// Fails if a function to hook or a line to edit is missing. Whether the code has changed is for
/// the check in the build to say, since that can happen at any time.
pub fn ensure_hookable(root: &Path, module: &Module) -> Result<()> {
    for (file, names) in &module.hooks {
        let text = read_original(root, file)?;
        for name in names {
            let head = if file.ends_with(".s") {
                format!(r"(?m-u)^\s*(glabel\s+|\w+\(\s*){name}\b")
            } else {
                format!(r"(?m-u)^([\w \t*]*[ \t*])?{name}\s*\([^;{{]*\{{")
            };
            let Some(found) = Regex::new(&head)?.find(&text) else {
                bail!("{file}: {name}, which pdrt hooks, is not defined here");
            };
            ensure!(
                !found.as_bytes().trim_ascii_start().starts_with(b"static"),
                "{file}: {name} is static, so pdrt can't hook it"
            );
        }
    }
    for edit in &module.edits {
        edit.locate(&read_original(root, &edit.file)?)?;
    }
    Ok(())
}

/// Removes what was compiled or linked with our flags, since the game's Makefile would take it for
/// up to date. Converted assets stay.
pub fn remove_stale_objects(root: &Path) -> Result<()> {
    let Ok(builds) = fs::read_dir(root.join("build")) else {
        return Ok(());
    };
    for build in builds {
        let build = build?.path();
        if !build.join(FOLDER).is_dir() {
            continue;
        }
        let files: Vec<_> = WalkDir::new(&build).into_iter().collect::<Result<_, _>>()?;
        let stale: Vec<_> = files
            .iter()
            .filter(|file| file.file_type().is_file() && is_stale(&build, file.path()))
            .collect();
        for file in stale {
            let path = file.path();
            fs::remove_file(path).with_context(|| format!("can't remove {}", path.display()))?;
        }
        fs::remove_dir_all(build.join(FOLDER))?;
    }
    Ok(())
}

fn is_stale(build: &Path, file: &Path) -> bool {
    let name = file.strip_prefix(build).unwrap_or(file);
    let is_in = |folders: &[&str]| folders.iter().any(|folder| name.starts_with(folder));
    let is_setup = name.parent() == Some(Path::new("assets/files"))
        && name
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"U"));
    let is_compiled = match name.extension().and_then(|extension| extension.to_str()) {
        Some("d") => true,
        Some("o") => {
            is_in(&["game", "inflate", "lib", "preamble"]) || file.with_extension("d").exists()
        }
        _ => false,
    };
    is_setup || is_compiled || is_in(&["stage1.elf", "stage1.bin", "pd.ld", "pd.map", "pd.z64"])
}
