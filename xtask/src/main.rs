//! `cargo xtask`: set-up, cross build and tests.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use xtask::checks;
use xtask::cross::Build;
use xtask::setup::{self, Purpose};
use xtask::workspace::Workspace;

/// Sets up, builds and tests pdrt.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Gets the tools that this machine lacks
    Setup,
    /// Sets up, builds, and runs the sample game without and with the runtime
    Demo {
        /// Options for `pdrt demo`
        #[arg(allow_hyphen_values = true)]
        options: Vec<String>,
    },
    /// Sets up, then runs every check and test
    Test,
    /// Builds and scans the console's objects, and prints their sizes
    Cross {
        /// The modules to build [default: all]
        modules: Vec<String>,
    },
    /// Runs clippy on the console's code
    Clippy {
        /// The modules to check [default: all]
        modules: Vec<String>,
    },
}

impl Task {
    fn purpose(&self) -> Purpose {
        match self {
            Self::Setup | Self::Test => Purpose::Test,
            Self::Demo { .. } => Purpose::Run,
            Self::Cross { .. } | Self::Clippy { .. } => Purpose::Build,
        }
    }

    fn run(self) -> Result<()> {
        let workspace = Workspace::locate()?;
        match self {
            Self::Setup => Ok(()),
            Self::Demo { options } => xtask::demo::play(&workspace, &options),
            Self::Test => test(&workspace),
            Self::Cross { modules } => cross(&workspace, &chosen(&workspace, modules)?),
            Self::Clippy { modules } => {
                checks::module_clippy(&workspace, &chosen(&workspace, modules)?)
            }
        }
    }
}

fn chosen(workspace: &Workspace, names: Vec<String>) -> Result<Vec<String>> {
    let all = workspace.modules()?;
    for name in &names {
        ensure!(
            all.contains(name),
            "there is no module `{name}`: choose from {}",
            all.join(", ")
        );
    }
    Ok(if names.is_empty() { all } else { names })
}

fn cross(workspace: &Workspace, modules: &[String]) -> Result<()> {
    let mut build = Build::start(workspace)?;
    println!(
        "{:<12}{:>8}{:>8}{:>8}{:>8}",
        "bytes", "text", "rodata", "data", "bss"
    );
    for module in modules {
        let sizes = build.module(module)?.sizes;
        println!(
            "{:<12}{:>8}{:>8}{:>8}{:>8}",
            format!("{module}.o"),
            sizes.text,
            sizes.rodata,
            sizes.data,
            sizes.bss
        );
    }
    Ok(())
}

fn test(workspace: &Workspace) -> Result<()> {
    fn step(name: &'static str, work: impl FnOnce() -> Result<()>) -> Result<()> {
        println!("== {name}");
        work().context(name)
    }
    let modules = workspace.modules()?;
    step("rustfmt", || checks::format(workspace))?;
    step("ruff and mypy", || checks::python(workspace))?;
    step("cross build and scan", || cross(workspace, &modules))?;
    step("clippy for the console", || {
        checks::module_clippy(workspace, &modules)?;
        checks::optional_code_clippy(workspace)
    })?;
    step("clippy for the host", || checks::host_clippy(workspace))?;
    step("host tests", || checks::host_tests(workspace))?;
    println!("All checks passed.");
    Ok(())
}

fn main() -> ExitCode {
    let task = Cli::parse().task;
    let (error, status) = match setup::ensure(task.purpose()).map(|()| task.run()) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(failed_check)) => (failed_check, 1),
        Err(missing_tools) => (missing_tools, 2),
    };
    eprintln!("xtask: {error:#}");
    ExitCode::from(status)
}
