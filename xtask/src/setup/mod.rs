//! Gets the tools that this machine lacks.
//!
//! What is on PATH is used as it is. Debian's own packages are installed if we are root; everything
//! else goes under [`host::cache_dir`], with a launcher in its `bin`.

mod apt;
mod ares;
mod launcher;
mod python;
mod rust_src;

use std::fs::{self, File};

use anyhow::{Context, Result, ensure};

pub use ares::find as find_ares;

use crate::host::{self, Run};

const NUST64_VERSION: &str = "0.4.1";

/// Something that the build or the tests use.
struct Need {
    name: &'static str,
    is_met: fn() -> bool,
    get: fn() -> Result<()>,
    /// What to do by hand if `get` fails.
    advice: &'static str,
}

const BINUTILS: apt::Programs = apt::Programs {
    names: &[
        "mips-linux-gnu-as",
        "mips-linux-gnu-ld",
        "mips-linux-gnu-objcopy",
        "mips-linux-gnu-objdump",
    ],
    packages: &["binutils-mips-linux-gnu"],
    relocatable: true,
};

const GCC: apt::Programs = apt::Programs {
    names: &["mips-linux-gnu-gcc"],
    // gcc looks for its assembler beside itself, so a private copy needs one of its own.
    packages: &["gcc-mips-linux-gnu", "binutils-mips-linux-gnu"],
    relocatable: true,
};

const MAKE: apt::Programs = apt::Programs {
    names: &["make"],
    packages: &["make"],
    relocatable: true,
};

const XVFB: apt::Programs = apt::Programs {
    names: &["Xvfb", "xvfb-run", "xauth"],
    packages: &["xvfb", "xauth"],
    // It runs its keyboard compiler by an absolute path.
    relocatable: false,
};

/// What the cross build and the sample game need, and so what `cargo build` does.
const TO_BUILD: &[Need] = &[
    Need {
        name: "rust-src",
        is_met: rust_src::is_present,
        get: rust_src::get,
        advice: "rustup component add rust-src",
    },
    Need {
        name: "MIPS binutils",
        is_met: || BINUTILS.are_present(),
        get: || BINUTILS.get(),
        advice: "sudo apt-get install binutils-mips-linux-gnu",
    },
    Need {
        name: "MIPS gcc",
        is_met: || GCC.are_present(),
        get: || GCC.get(),
        advice: "sudo apt-get install gcc-mips-linux-gnu",
    },
    Need {
        name: "Python",
        is_met: || python::INTERPRETER.are_present(),
        get: || python::INTERPRETER.get(),
        advice: "sudo apt-get install python3",
    },
    Need {
        name: "nust64",
        is_met: || host::find("nust64").is_some(),
        get: get_nust64,
        advice: "cargo install nust64",
    },
];

/// What running on the emulated console needs.
const TO_RUN: &[Need] = &[
    Need {
        name: "Xvfb",
        is_met: || XVFB.are_present(),
        get: || XVFB.get(),
        advice: "sudo apt-get install xvfb xauth",
    },
    Need {
        name: "ares",
        is_met: ares::is_present,
        get: ares::get,
        advice: "put ares 148 or later, built with its Nintendo 64 core, on PATH",
    },
];

/// What only the checks need.
const TO_TEST: &[Need] = &[
    Need {
        name: "make",
        is_met: || MAKE.are_present(),
        get: || MAKE.get(),
        advice: "sudo apt-get install make",
    },
    Need {
        name: "ruff",
        is_met: || python::runs("ruff"),
        get: python::get_ruff,
        advice: "pipx install ruff",
    },
    Need {
        name: "mypy",
        is_met: || python::runs("mypy"),
        get: python::get_mypy,
        advice: "pipx install mypy",
    },
    Need {
        name: "rustfmt and clippy",
        is_met: || {
            ["fmt", "clippy"]
                .iter()
                .all(|name| host::cargo().args([name, "--version"]).read().is_ok())
        },
        get: || {
            host::tool("rustup")?
                .args(["component", "add", "rustfmt", "clippy"])
                .read()
                .map(drop)
        },
        advice: "rustup component add rustfmt clippy",
    },
];

/// What the tools are wanted for. Each purpose includes those before it.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    /// Building `pdrt` and the console's objects.
    Build,
    /// Running ROMs too.
    Run,
    /// All the checks too.
    Test,
}

/// Gets all that it can. One error lists the rest, with what to do about each.
pub fn ensure(purpose: Purpose) -> Result<()> {
    let groups: &[&[Need]] = match purpose {
        Purpose::Build => &[TO_BUILD],
        Purpose::Run => &[TO_BUILD, TO_RUN],
        Purpose::Test => &[TO_BUILD, TO_RUN, TO_TEST],
    };
    let needs = || groups.iter().copied().flatten();
    if needs().all(|need| (need.is_met)()) {
        return Ok(());
    }

    // Every checkout shares the cache.
    let cache = host::cache_dir()?;
    fs::create_dir_all(&cache).with_context(|| format!("creating {}", cache.display()))?;
    let lock = File::create(cache.join("lock"))?;
    lock.lock()?;
    meet(needs())
}

fn meet<'a>(needs: impl Iterator<Item = &'a Need>) -> Result<()> {
    let mut unmet = String::new();
    for need in needs.filter(|need| !(need.is_met)()) {
        eprintln!("Getting {}", need.name);
        let cause = match (need.get)() {
            Ok(()) if (need.is_met)() => continue,
            Ok(()) => "it was fetched, but doesn't work here".into(),
            Err(error) => format!("{error:#}").replace('\n', "\n      "),
        };
        unmet += &format!("\n  {}: {}\n      because {cause}", need.name, need.advice);
    }
    ensure!(
        unmet.is_empty(),
        "please install these, then run this again:{unmet}"
    );
    Ok(())
}

fn get_nust64() -> Result<()> {
    host::cargo()
        .args([
            "install",
            "nust64",
            "--debug",
            "--locked",
            "--force",
            "--version",
            NUST64_VERSION,
            "--root",
        ])
        .arg(host::cache_dir()?)
        .read()
        .map(drop)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

    use anyhow::bail;

    use super::*;

    #[test]
    fn one_message_lists_what_is_left_and_the_rest_is_still_fetched() {
        static FETCHED: AtomicBool = AtomicBool::new(false);
        let fetch = || {
            FETCHED.store(true, SeqCst);
            Ok(())
        };
        let needs = [
            Need {
                name: "saw",
                is_met: || false,
                get: || bail!("the shop is shut"),
                advice: "borrow one",
            },
            Need {
                name: "hammer",
                is_met: || true,
                get: || panic!("fetched needlessly"),
                advice: "",
            },
            Need {
                name: "drill",
                is_met: || false,
                get: || Ok(()),
                advice: "charge it",
            },
            Need {
                name: "nail",
                is_met: || FETCHED.load(SeqCst),
                get: fetch,
                advice: "",
            },
        ];
        assert_eq!(
            meet(needs.iter()).unwrap_err().to_string(),
            "please install these, then run this again:\n  \
             saw: borrow one\n      because the shop is shut\n  \
             drill: charge it\n      because it was fetched, but doesn't work here"
        );
        assert!(FETCHED.load(SeqCst));
    }
}
