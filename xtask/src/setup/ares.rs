//! An ares that can play Nintendo 64 games. Debian's builds up to trixie's can't.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::apt::{self, PrivateApt};
use super::launcher;
use crate::host::{self, Run};

/// The first Debian suite whose ares has the core.
const SUITE: &str = "forky";

pub fn is_present() -> bool {
    find().is_some()
}

/// The first ares that will do.
pub fn find() -> Option<PathBuf> {
    host::find_all("ares").find(|program| help(program).is_ok_and(|help| will_do(&help)))
}

fn help(program: &Path) -> Result<String> {
    // ares writes a settings file whenever it starts, and the user's own is none of our business.
    let home = tempfile::tempdir()?;
    Command::new(program)
        .arg("--help")
        .env("HOME", home.path())
        .env("XDG_DATA_HOME", home.path())
        .read()
}

/// The help lists the options and the systems.
fn will_do(help: &str) -> bool {
    help.contains("--kiosk")
        && help
            .split([',', '\n'])
            .any(|system| system.trim() == "Nintendo 64")
}

/// Unpacks that suite's ares with all its libraries, and runs it through that suite's own loader.
pub fn get() -> Result<()> {
    let root = host::cache_dir()?.join("ares");
    if root.exists() {
        fs::remove_dir_all(&root)?;
    }
    PrivateApt::with_suite(SUITE)?.unpack(&["ares"], &root)?;

    let libraries = apt::library_dir(&root);
    let loader = first_file(
        &libraries,
        &["ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"],
    )?;
    let program = first_file(&root, &[build_for_this_cpu(), "usr/bin/ares"])?;
    let library_path = env::join_paths([libraries.join("pulseaudio"), libraries])?;
    launcher::write(
        "ares",
        &[],
        &[
            loader.as_ref(),
            "--library-path".as_ref(),
            &library_path,
            program.as_ref(),
        ],
    )
}

fn build_for_this_cpu() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("sse4.2") {
        return "usr/libexec/ares/ares-simd";
    }
    "usr/libexec/ares/ares-no-simd"
}

fn first_file(folder: &Path, names: &[&str]) -> Result<PathBuf> {
    let mut paths = names.iter().map(|name| folder.join(name));
    paths
        .find(|path| path.exists())
        .with_context(|| format!("{} has no {}", folder.display(), names.join(" or ")))
}

#[cfg(test)]
mod tests {
    use super::will_do;

    #[test]
    fn only_a_recent_build_with_the_core_will_do() {
        assert!(will_do(
            "  --kiosk  Minimal UI\nSystems:\n  Famicom, Nintendo 64, PlayStation, \n"
        ));
        assert!(!will_do(
            "  --kiosk  Minimal UI\nSystems:\n  Famicom, Nintendo 64DD, PlayStation, \n"
        ));
        assert!(!will_do(
            "  --fullscreen\nSystems:\n  Famicom, Nintendo 64, PlayStation, \n"
        ));
    }
}
