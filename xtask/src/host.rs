//! Finding and running the programs of the machine that builds.

use std::env;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

/// What to tell someone who lacks a tool.
pub const RUN_SETUP: &str = "`cargo xtask setup` gets it";

/// Where set-up keeps what it fetched. Launchers are in its `bin`.
pub fn cache_dir() -> Result<PathBuf> {
    let base = match env::var_os("XDG_CACHE_HOME").filter(|value| !value.is_empty()) {
        Some(base) => base.into(),
        None => env::home_dir().context("HOME is not set")?.join(".cache"),
    };
    Ok(base.join("pdrt"))
}

/// The folders searched for programs: PATH, then set-up's own.
pub fn search_path() -> Vec<PathBuf> {
    let mut folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders.extend(cache_dir().map(|cache| cache.join("bin")));
    folders
}

/// Every program called `name`, in order of preference.
pub fn find_all(name: &str) -> impl Iterator<Item = PathBuf> {
    let is_executable = |path: &Path| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    search_path()
        .into_iter()
        .map(move |folder| folder.join(name))
        .filter(move |path| is_executable(path))
}

/// The preferred program called `name`.
pub fn find(name: &str) -> Option<PathBuf> {
    find_all(name).next()
}

/// A command for a program that set-up provides. Its children find set-up's programs too.
pub fn tool(name: &str) -> Result<Command> {
    let mut command =
        Command::new(find(name).with_context(|| format!("{name} is missing: {RUN_SETUP}"))?);
    command.env("PATH", env::join_paths(search_path())?);
    Ok(command)
}

/// The Cargo that started us.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// The compiler that Cargo uses.
pub fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| OsString::from("rustc")))
}

/// Ways to run a command that turn its failure into an error naming it.
pub trait Run {
    /// Runs it on our own terminal.
    fn run(&mut self) -> Result<()>;

    /// Runs it quietly and returns what it printed. An error carries its diagnostics.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = self.get_program().display().to_string();
        let status = self
            .status()
            .with_context(|| format!("starting {program}"))?;
        ensure!(status.success(), "{program} failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let program = self.get_program().display().to_string();
        let output = self
            .output()
            .with_context(|| format!("starting {program}"))?;
        if !output.status.success() {
            let diagnostics = String::from_utf8_lossy(&output.stderr);
            bail!(
                "{program} failed ({})\n{}",
                output.status,
                diagnostics.trim_end()
            );
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
