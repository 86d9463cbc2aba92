//! Cargo and rustc, set up for `mips-nintendo64-none`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::Unit;
use crate::host::{self, RUN_SETUP, Run};
use crate::workspace::Workspace;

/// The target's description, from the top of the checkout.
pub const TARGET_SPEC: &str = ".cargo/mips-nintendo64-none.json";

/// A panic is one `break` instruction, so no message or formatting code reaches an object.
const RUSTFLAGS: [&str; 2] = ["-Zunstable-options", "-Cpanic=immediate-abort"];

const BUILTINS_AS_ASSEMBLY: &str =
    r#"profile.console.package.compiler_builtins.rustflags=["--emit=asm"]"#;

/// Settings of an outer Cargo, or of the user's shell, that are meant for the host.
const HOST_SETTINGS: [&str; 7] = [
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CLIPPY_",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTC_WRAPPER",
    "RUSTFLAGS",
];

/// The installed compiler's version, such as `1.95.0`.
pub fn rust_version() -> Result<String> {
    let banner = host::rustc().arg("--version").read()?;
    Ok(banner
        .split_whitespace()
        .nth(1)
        .context("rustc printed no version")?
        .into())
}

/// Where set-up keeps its copy of this compiler's `rust-src`. It holds `library`.
pub fn private_rust_src() -> Result<PathBuf> {
    Ok(host::cache_dir()?.join("rust-src").join(rust_version()?))
}

/// The source of `core` for this compiler: the toolchain's own, or else set-up's copy.
pub fn rust_library() -> Result<Option<PathBuf>> {
    let sysroot = host::rustc().args(["--print", "sysroot"]).read()?;
    let installed = Path::new(sysroot.trim_end()).join("lib/rustlib/src/rust");
    Ok([installed, private_rust_src()?]
        .into_iter()
        .map(|folder| folder.join("library"))
        .find(|library| library.join("core/Cargo.toml").exists()))
}

/// What compiling a [`Unit`] gave.
#[derive(Debug)]
pub(super) struct Assembly {
    /// The crate with all its dependencies, after link-time optimisation.
    pub code: PathBuf,
    /// `compiler_builtins`, which takes no part in that.
    pub builtins: PathBuf,
    /// The packages of this checkout that went into it.
    pub package_folders: Vec<PathBuf>,
}

/// Runs Cargo for the console.
#[derive(Debug)]
pub struct Compiler {
    workspace: Workspace,
    library: PathBuf,
}

impl Compiler {
    /// Fails if `rust-src` is missing.
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let library =
            rust_library()?.with_context(|| format!("rust-src is missing: {RUN_SETUP}"))?;
        Ok(Self {
            workspace: workspace.clone(),
            library,
        })
    }

    /// `cargo SUBCOMMAND` for the console, whatever Cargo or wrapper we were started by.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut command = host::cargo();
        for (name, _) in env::vars_os() {
            if HOST_SETTINGS
                .iter()
                .any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
            {
                command.env_remove(name);
            }
        }
        command
            .current_dir(self.workspace.root())
            // Custom targets and building `core` are unstable; this opens them on a stable compiler.
            .env("RUSTC_BOOTSTRAP", "1")
            .env("__CARGO_TESTS_ONLY_SRC_ROOT", &self.library)
            .env("CARGO_ENCODED_RUSTFLAGS", RUSTFLAGS.join("\x1f"))
            .env("CARGO_TARGET_DIR", self.workspace.cross_dir())
            .args([
                subcommand,
                "--quiet",
                "--profile",
                "console",
                "--target",
                TARGET_SPEC,
            ])
            .args([
                "-Zjson-target-spec",
                "-Zbuild-std=core",
                "-Zbuild-std-features=compiler-builtins-mem",
            ]);
        command
    }

    /// Assembles with rustc's own LLVM, because GNU `as` rejects some of what that LLVM prints.
    pub(super) fn assemble(&self, source: &Path, object: &Path) -> Result<()> {
        let wrapper = source.with_file_name("assembler.rs");
        super::write_if_changed(&wrapper, include_str!("assembler.rs.in"))?;
        host::rustc()
            .current_dir(self.workspace.root())
            .env("RUSTC_BOOTSTRAP", "1")
            .env("PDRT_ASSEMBLY", source)
            .args([
                "-Zunstable-options",
                "--target",
                TARGET_SPEC,
                "--crate-type=lib",
                "--emit=obj",
                "-o",
            ])
            .args([object, &wrapper])
            .read()
            .map(drop)
    }

    /// Compiles `unit` to assembly. Cargo skips whatever is unchanged.
    pub(super) fn compile(&self, unit: Unit) -> Result<Assembly> {
        let messages = self
            .cargo("rustc")
            .args([
                "--package",
                unit.package,
                "--lib",
                "--crate-type",
                "staticlib",
            ])
            .args([
                "--features",
                unit.features,
                "--message-format",
                "json-render-diagnostics",
            ])
            .args([
                "-Zprofile-rustflags",
                "--config",
                BUILTINS_AS_ASSEMBLY,
                "--",
                "--emit=asm",
            ])
            .stderr(Stdio::inherit())
            .read()?;
        let artifacts: Vec<Artifact> = messages
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect();
        let library = |name: &str, extension: &str| {
            artifacts
                .iter()
                .filter(|artifact| artifact.target.name == name.replace('-', "_"))
                .flat_map(|artifact| &artifact.filenames)
                .find(|path| path.extension().is_some_and(|found| found == extension))
                .with_context(|| format!("Cargo built no library for {name}"))
        };
        Ok(Assembly {
            code: assembly_beside(&original_of(library(unit.package, "a")?)?)?,
            builtins: assembly_beside(library("compiler_builtins", "rlib")?)?,
            package_folders: artifacts
                .iter()
                .filter_map(|artifact| artifact.manifest_path.parent().map(PathBuf::from))
                .filter(|folder| folder.parent() == Some(self.workspace.root()))
                .collect(),
        })
    }
}

/// What Cargo reports for each crate, whether it built it or found it fresh.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    target: Target,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

/// Cargo reports the top crate by a copy that all its configurations share. The original, in
/// `deps`, has the hash of this configuration in its name.
fn original_of(copy: &Path) -> Result<PathBuf> {
    let bytes = fs::read(copy)?;
    for entry in fs::read_dir(copy.with_file_name("deps"))? {
        let entry = entry?;
        let path = entry.path();
        if path.extension() == copy.extension()
            && entry.metadata()?.len() == bytes.len() as u64
            && fs::read(&path)? == bytes
        {
            return Ok(path);
        }
    }
    bail!("{} has no original in deps", copy.display())
}

/// `NAME-HASH.s` for `libNAME-HASH.a`.
fn assembly_beside(library: &Path) -> Result<PathBuf> {
    let name = library
        .file_name()
        .and_then(|name| name.to_str()?.strip_prefix("lib"));
    let name = name.with_context(|| format!("{} is not a library", library.display()))?;
    Ok(library.with_file_name(name).with_extension("s"))
}
