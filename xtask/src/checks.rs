//! The steps of `cargo xtask test`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::cross::compiler::Compiler;
use crate::host::{self, Run};
use crate::workspace::{Workspace, files_under};

const DENY_WARNINGS: [&str; 2] = ["--", "-Dwarnings"];

/// rustfmt, changing nothing.
pub fn format(workspace: &Workspace) -> Result<()> {
    host_cargo(workspace)?
        .args(["fmt", "--all", "--check"])
        .run()
}

/// Clippy on all that builds for the host, tests too.
pub fn host_clippy(workspace: &Workspace) -> Result<()> {
    host_cargo(workspace)?
        .args([
            "clippy",
            "--quiet",
            "--locked",
            "--workspace",
            "--all-targets",
        ])
        .args(DENY_WARNINGS)
        .run()
}

/// Clippy on each of `modules` alone, as it is shipped.
pub fn module_clippy(workspace: &Workspace, modules: &[String]) -> Result<()> {
    let compiler = Compiler::new(workspace)?;
    modules.iter().try_for_each(|module| {
        let mut clippy = compiler.cargo("clippy");
        clippy
            .args(["--package", "linker", "--features", module])
            .args(DENY_WARNINGS);
        clippy.run().with_context(|| format!("module {module}"))
    })
}

/// Clippy on the console's code that no module turns on: logging, start-up and the sample game.
pub fn optional_code_clippy(workspace: &Workspace) -> Result<()> {
    Compiler::new(workspace)?
        .cargo("clippy")
        .args([
            "--package",
            "n64-sys",
            "--package",
            "room-loader",
            "--package",
            "ai-vm",
            "--package",
            "demo",
            "--all-features",
        ])
        .args(DENY_WARNINGS)
        .run()
}

/// ruff and `mypy --strict` on every Python file.
pub fn python(workspace: &Workspace) -> Result<()> {
    let files = python_files(workspace)?;
    host::tool("ruff")?
        .args(["check", "--quiet", "--no-cache"])
        .args(&files)
        .run()?;
    host::tool("mypy")?
        .args(["--strict", "--no-error-summary", "--cache-dir"])
        .arg(workspace.cross_dir().with_file_name("mypy"))
        .args(&files)
        .run()
}

/// Every package's tests.
pub fn host_tests(workspace: &Workspace) -> Result<()> {
    host_cargo(workspace)?
        .args(["test", "--quiet", "--locked", "--workspace", "--tests"])
        .run()
}

fn python_files(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(workspace.root())? {
        let folder = entry?.path();
        if folder.join("Cargo.toml").exists() {
            files.extend(files_under(&folder)?);
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "py"));
    Ok(files)
}

/// Cargo, with set-up's programs on the PATH of the tests that it runs.
fn host_cargo(workspace: &Workspace) -> Result<Command> {
    let mut command = host::cargo();
    command
        .current_dir(workspace.root())
        .env("PATH", env::join_paths(host::search_path())?);
    Ok(command)
}
