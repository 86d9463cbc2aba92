//! The `pdrt` command line.

mod ares;
mod bench;
mod demo;
mod doctor;
mod game;
mod install;
mod payload;
mod play;
mod standins;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the sample game in ares, without and with the runtime, and compare
    Demo(demo::Args),
    /// Add the runtime to a checkout of the game, or update it
    Install(install::InstallArgs),
    /// Take everything that install added out again
    Uninstall(install::UninstallArgs),
    /// Check a built game: hooks, addresses, sizes and checksum
    Doctor(doctor::Args),
    /// Write generated assets into a checkout, so that it builds and plays with no ROM
    Standins(standins::Args),
    /// Play the same input in two built games, and compare their state on every frame
    Verify(verify::VerifyArgs),
    /// Play the same input in built games, and print their costs side by side
    Bench(bench::BenchArgs),
}

/// How a job that could be done ended. One that could not is an error, and exits with 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Fine,
    /// A difference or an error was found in the game.
    Found,
}

fn run(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Demo(args) => demo::run(&args),
        Command::Install(args) => install::run_install(&args),
        Command::Uninstall(args) => install::run_uninstall(&args),
        Command::Doctor(args) => doctor::run(&args),
        Command::Standins(args) => standins::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Bench(args) => bench::run(&args),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Found) => ExitCode::from(1),
        Err(error) => {
            eprintln!("pdrt: {error:#}");
            ExitCode::from(2)
        }
    }
}
