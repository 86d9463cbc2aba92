//! The cross build: from a crate to one prelinked, scanned object for the game's linker.
//!
//! Rust is compiled to assembly, [padded](pad) against the VR4300's hazards, assembled, prelinked
//! and [scanned](crate::scan).

pub mod compiler;
mod layout;
mod pad;
mod prelink;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::scan::{self, Sizes};
use crate::workspace::Workspace;
use compiler::Compiler;

/// What to build into one object.
#[derive(Clone, Copy, Debug)]
pub struct Unit<'a> {
    /// The object's name, without `.o`.
    pub name: &'a str,
    /// The package whose library is built.
    pub package: &'a str,
    /// Its Cargo features, separated by commas.
    pub features: &'a str,
    /// The defined symbols that start with this are the object's roots, and alone stay global.
    pub export_prefix: &'a str,
}

/// An object that passed the scan.
#[derive(Clone, Debug)]
pub struct Object {
    /// As in [`Unit::name`].
    pub name: String,
    /// The relocatable ELF file.
    pub path: PathBuf,
    /// The C file that defines the layout symbols that it uses.
    pub layout_path: PathBuf,
    /// What it adds to a program.
    pub sizes: Sizes,
}

/// A cross build in progress. Only one exists at a time for a target folder.
#[derive(Debug)]
pub struct Build {
    workspace: Workspace,
    compiler: Compiler,
    sources: BTreeSet<PathBuf>,
    _lock: File,
}

impl Build {
    /// Waits for any other cross build of this checkout, and checks that the tools are there.
    pub fn start(workspace: &Workspace) -> Result<Self> {
        let folder = workspace.cross_dir();
        for part in ["asm", "objects"] {
            fs::create_dir_all(folder.join(part))
                .with_context(|| format!("creating {}", folder.display()))?;
        }
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self {
            workspace: workspace.clone(),
            compiler: Compiler::new(workspace)?,
            sources: BTreeSet::new(),
            _lock: lock,
        })
    }

    /// Builds one of the runtime's modules.
    pub fn module(&mut self, name: &str) -> Result<Object> {
        self.object(Unit {
            name,
            package: "linker",
            features: name,
            export_prefix: "pdrt_",
        })
    }

    /// Builds any library for the console.
    pub fn object(&mut self, unit: Unit) -> Result<Object> {
        self.try_object(unit)
            .with_context(|| format!("building {}.o for the console", unit.name))
    }

    /// The folders of this checkout's packages that the objects so far were built from.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(PathBuf::as_path)
    }

    /// Pads `source` into `asm/NAME.s` and assembles that, unless it is the same as last time.
    fn assemble(&self, source: &Path, name: &str) -> Result<PathBuf> {
        let text =
            fs::read_to_string(source).with_context(|| format!("reading {}", source.display()))?;
        let padded = self
            .workspace
            .cross_dir()
            .join("asm")
            .join(name)
            .with_extension("s");
        let object = padded.with_extension("o");
        // The target sets what `.module` would, and the assembler refuses to hear it twice.
        write_if_changed(
            &padded,
            &pad::pad(&text).replace("\n\t.module", "\n#\t.module"),
        )?;
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        if modified(&object) <= modified(&padded) {
            self.compiler.assemble(&padded, &object)?;
        }
        Ok(object)
    }

    fn try_object(&mut self, unit: Unit) -> Result<Object> {
        let assembly = self.compiler.compile(unit)?;
        self.sources.extend(assembly.package_folders);

        let folder = self.workspace.cross_dir().join("objects");
        let path = folder.join(format!("{}.o", unit.name));
        let code = self.assemble(&assembly.code, unit.name)?;
        let builtins = self.assemble(&assembly.builtins, "compiler_builtins")?;
        prelink::prelink(&code, &builtins, unit.export_prefix, &path)?;

        let elf = fs::read(&path)?;
        let findings: Vec<_> = scan::scan(&elf)?.iter().map(ToString::to_string).collect();
        ensure!(
            findings.is_empty(),
            "{} is not safe on a VR4300:\n  {}",
            path.display(),
            findings.join("\n  ")
        );

        let layout_path = folder.join(format!("{}_layout.c", unit.name));
        write_if_changed(&layout_path, &layout::source(&prelink::imports(&elf)?)?)?;
        Ok(Object {
            name: unit.name.into(),
            path,
            layout_path,
            sizes: Sizes::of(&elf)?,
        })
    }
}

/// Keeps the file's time when its text is the same, so that what depends on it stays fresh.
pub fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    fs::write(path, text).with_context(|| format!("writing {}", path.display()))
}

#[cfg(test)]
mod tests;
