//! `cargo xtask`: set-up, cross build and tests.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use xtask::cross::Build;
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

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::locate()?;
    let or_all = |modules: Vec<String>| {
        if modules.is_empty() {
            workspace.modules()
        } else {
            Ok(modules)
        }
    };
    match task {
        Task::Cross { modules } => cross(&workspace, &or_all(modules)?),
        Task::Clippy { modules } => {
            use xtask::host::Run;
            let compiler = xtask::cross::compiler::Compiler::new(&workspace)?;
            or_all(modules)?.iter().try_for_each(|module| {
                compiler
                    .cargo("clippy")
                    .args(["-p", "linker", "--features", module, "--", "-Dwarnings"])
                    .run()
            })
        }
    }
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

fn main() -> ExitCode {
    match run(Cli::parse().task) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}
