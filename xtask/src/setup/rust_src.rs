//! The source of `core`, which a target of our own has to compile.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::python;
use crate::cross::compiler::{private_rust_src, rust_library, rust_version};
use crate::host::{self, Run};

/// The conda client to fetch when the machine has none.
const RATTLER: &str = "py-rattler==0.30.0";

pub fn is_present() -> bool {
    rust_library().is_ok_and(|library| library.is_some())
}

/// Asks rustup. Where that can't download, or isn't what installed Rust, conda-forge has the same files.
pub fn get() -> Result<()> {
    let added = host::tool("rustup")
        .and_then(|mut rustup| rustup.args(["component", "add", "rust-src"]).read());
    if added.is_ok() && is_present() {
        return Ok(());
    }

    let scratch = TempDir::with_prefix_in(".conda", host::cache_dir()?)?;
    let prefix = scratch.path().join("prefix");
    install_from_conda_forge(&format!("rust-src=={}", rust_version()?), &prefix)
        .context("neither rustup nor conda-forge could give it")?;
    let folder = private_rust_src()?;
    fs::create_dir_all(folder.parent().context("the cache has no parent")?)?;
    Ok(fs::rename(prefix.join("lib/rustlib/src/rust"), folder)?)
}

/// Installs one package without its dependencies, which would bring a second compiler.
fn install_from_conda_forge(package: &str, prefix: &Path) -> Result<()> {
    let client = ["micromamba", "mamba", "conda"]
        .into_iter()
        .find_map(|name| host::tool(name).ok());
    let mut command = if let Some(mut client) = client {
        client.args([
            "create",
            "--yes",
            "--quiet",
            "--no-deps",
            "--override-channels",
            "--channel",
            "conda-forge",
        ]);
        client.args([package, "--prefix"]);
        client
    } else {
        let modules = python::install("rattler", RATTLER)?;
        let mut python = host::tool("python3")?;
        python
            .env("PYTHONPATH", modules)
            .args(["-c", include_str!("conda_install.py"), package]);
        python
    };
    command.arg(prefix).read().map(drop)
}
