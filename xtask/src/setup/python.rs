//! Python's tools, each installed by pip into a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::{apt, launcher};
use crate::host::{self, Run};

// Exact versions, since a new release may find new faults in old code.
const RUFF: &str = "ruff==0.17.8";
const MYPY: &str = "mypy==2.5.0";

pub const INTERPRETER: apt::Programs = apt::Programs {
    names: &["python3"],
    packages: &["python3"],
    relocatable: true,
};

const PIP: apt::Programs = apt::Programs {
    names: &[],
    packages: &["python3-pip"],
    relocatable: true,
};

/// Whether `name` starts. A launcher stops working when its Python is upgraded.
pub fn runs(name: &str) -> bool {
    host::tool(name)
        .and_then(|mut tool| tool.arg("--version").read())
        .is_ok()
}

pub fn get_ruff() -> Result<()> {
    launcher::write(
        "ruff",
        &[],
        &[install("ruff", RUFF)?.join("bin/ruff").as_ref()],
    )
}

pub fn get_mypy() -> Result<()> {
    let folder = install("mypy", MYPY)?;
    launcher::write(
        "mypy",
        &[("PYTHONPATH", folder.as_ref())],
        &["python3", "-m", "mypy"].map(AsRef::as_ref),
    )
}

/// Installs `requirement` and its dependencies, and returns the folder to put on `PYTHONPATH`.
pub fn install(name: &str, requirement: &str) -> Result<PathBuf> {
    if !INTERPRETER.are_present() {
        INTERPRETER.get()?;
    }
    if pip()?.arg("--version").read().is_err() {
        PIP.get()?;
    }
    let folder = host::cache_dir()?.join("python").join(name);
    pip()?
        .args(["install", "--quiet", "--upgrade", requirement, "--target"])
        .arg(&folder)
        .read()?;
    Ok(folder)
}

fn pip() -> Result<Command> {
    let mut command = host::tool("python3")?;
    command
        .env(
            "PYTHONPATH",
            apt::private_root()?.join("usr/lib/python3/dist-packages"),
        )
        .args(["-m", "pip"]);
    Ok(command)
}
