//! Cross-builds the runtime and lists, in `$OUT_DIR/payload.rs`, the files that `pdrt` embeds.
//! The sample game's ROMs go beside it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use xtask::cross::{Build, compiler};
use xtask::workspace::{Workspace, files_under};

/// The folders of `linker` that are embedded as they are.
const COPIED: [&str; 3] = ["modules", "shim", "build"];

fn write_payload() -> Result<()> {
    let workspace = Workspace::locate()?;
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").context("OUT_DIR is not set")?);
    let linker = workspace.root().join("linker");
    let mut files = Vec::new();

    let mut build = Build::start(&workspace)?;
    let modules = workspace.modules()?;
    let objects = modules
        .iter()
        .map(|name| build.module(name))
        .collect::<Result<Vec<_>>>()?;
    for image in xtask::demo::build(&workspace, &mut build, &objects)? {
        for path in [image.rom, image.elf] {
            let name = path.file_name().context("an image has no name")?;
            fs::copy(&path, out_dir.join(name))?;
        }
    }
    for object in objects {
        for (folder, path) in [("objects", object.path), ("shim", object.layout_path)] {
            // A copy, because the next cross build may rewrite the original while rustc reads it.
            let name = path.file_name().context("an object has no name")?;
            fs::copy(&path, out_dir.join(name))?;
            files.push((Path::new(folder).join(name), out_dir.join(name)));
        }
    }
    for folder in COPIED {
        for path in files_under(&linker.join(folder))? {
            files.push((path.strip_prefix(&linker)?.into(), path));
        }
    }
    files.sort();

    let mut source =
        String::from("/// The runtime's files, by name.\npub const FILES: &[(&str, &[u8])] = &[\n");
    for (name, path) in files {
        writeln!(source, "    ({name:?}, include_bytes!({path:?})),")?;
    }
    fs::write(out_dir.join("payload.rs"), source + "];\n")?;

    let settings =
        ["Cargo.toml", "Cargo.lock", compiler::TARGET_SPEC].map(|name| workspace.root().join(name));
    for path in build
        .sources()
        .chain([linker.as_path()])
        .chain(settings.iter().map(PathBuf::as_path))
    {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    Ok(())
}

fn main() -> ExitCode {
    match write_payload() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}
