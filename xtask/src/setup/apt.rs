//! Debian's packages: installed if we are root, or else unpacked privately.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::launcher;
use crate::host::{self, Run};
use crate::workspace::files_under;

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// The system's hooks would act on the system's lists, not ours.
const NO_HOOKS: &str = "#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Default-Release;
";

/// Programs that the machine's own Debian release has.
pub struct Programs {
    pub names: &'static [&'static str],
    pub packages: &'static [&'static str],
    /// Whether they work when unpacked somewhere else than `/`.
    pub relocatable: bool,
}

impl Programs {
    pub fn are_present(&self) -> bool {
        self.names.iter().all(|name| host::find(name).is_some())
    }

    pub fn get(&self) -> Result<()> {
        if is_root()? {
            // One unreachable source fails an update that has all we need, so only the install counts.
            let _ = apt_get()?.arg("update").read();
            return apt_get()?
                .args(["install", "--no-remove"])
                .args(self.packages)
                .read()
                .map(drop);
        }
        ensure!(self.relocatable, "it can only be installed by root");
        let root = private_root()?;
        PrivateApt::with_system_sources()?.unpack(self.packages, &root)?;
        let libraries = library_dir(&root);
        for name in self.names {
            let program = root.join("usr/bin").join(name);
            ensure!(
                program.exists(),
                "{} didn't bring a whole {name}",
                self.packages.join(" and ")
            );
            launcher::write(
                name,
                &[("LD_LIBRARY_PATH", libraries.as_ref())],
                &[program.as_ref()],
            )?;
        }
        Ok(())
    }
}

/// Where the machine's own release's packages are unpacked for a user who isn't root.
pub fn private_root() -> Result<PathBuf> {
    Ok(host::cache_dir()?.join("debian"))
}

/// The folder of shared libraries in a tree of unpacked packages.
pub fn library_dir(root: &Path) -> PathBuf {
    root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH))
}

fn is_root() -> Result<bool> {
    Ok(Command::new("id").arg("-u").read()?.trim() == "0")
}

fn apt_get() -> Result<Command> {
    let mut command = Command::new(host::find("apt-get").context("this machine has no apt")?);
    command
        .args(["-qq", "--yes", "--no-install-recommends"])
        .env("DEBIAN_FRONTEND", "noninteractive");
    Ok(command)
}

/// An apt with lists and downloads of its own. It needs no root and changes nothing in the system,
/// but checks signatures and uses the system's proxy like any other.
pub struct PrivateApt {
    state: TempDir,
    /// Settings whose values are paths below `state`.
    paths: Vec<(&'static str, &'static str)>,
}

impl PrivateApt {
    /// Sees the system's sources and what it has installed, so it fetches only what is missing.
    fn with_system_sources() -> Result<Self> {
        let apt = Self::new()?;
        // As for the system's own update, only what follows counts.
        let _ = apt.command()?.arg("update").read();
        Ok(apt)
    }

    /// Sees another suite on the system's Debian mirror, and nothing installed, so it fetches
    /// everything down to the C library.
    pub fn with_suite(suite: &str) -> Result<Self> {
        let mirror = debian_mirror(apt_get()?).or_else(|_| {
            let fresh = Self::with_system_sources()?;
            debian_mirror(fresh.command()?)
        })?;
        let mut apt = Self::new()?;
        let state = apt.state.path();
        fs::write(
            state.join("sources.list"),
            format!("deb [signed-by={KEYRING}] {mirror} {suite} main\n"),
        )?;
        fs::write(state.join("empty"), "")?;
        fs::create_dir(state.join("empty.d"))?;
        apt.paths.extend([
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "empty.d"),
            ("Dir::Etc::Preferences", "empty"),
            ("Dir::Etc::PreferencesParts", "empty.d"),
            ("Dir::State::status", "empty"),
        ]);
        apt.command()?.args(["update", "--error-on=any"]).read()?;
        Ok(apt)
    }

    fn new() -> Result<Self> {
        let state = TempDir::with_prefix_in(".apt", host::cache_dir()?)?;
        for folder in ["lists/partial", "cache/archives/partial"] {
            fs::create_dir_all(state.path().join(folder))?;
        }
        fs::write(state.path().join("apt.conf"), NO_HOOKS)?;
        let paths = vec![
            ("Dir::State::Lists", "lists"),
            ("Dir::State::extended_states", "states"),
            ("Dir::Cache", "cache"),
        ];
        Ok(Self { state, paths })
    }

    fn command(&self) -> Result<Command> {
        let mut command = apt_get()?;
        command
            .arg("-c")
            .arg(self.state.path().join("apt.conf"))
            .args(["-o", "Debug::NoLocking=true"]);
        for (name, path) in &self.paths {
            let mut setting = OsString::from(format!("{name}="));
            setting.push(self.state.path().join(path));
            command.arg("-o").arg(setting);
        }
        Ok(command)
    }

    /// Downloads `packages` with their dependencies and unpacks them all into `root`.
    pub fn unpack(self, packages: &[&str], root: &Path) -> Result<()> {
        self.command()?
            .args(["install", "--download-only", "--reinstall"])
            .args(packages)
            .read()?;
        fs::create_dir_all(root)?;
        for file in files_under(&self.state.path().join("cache/archives"))? {
            if file.extension().is_some_and(|extension| extension == "deb") {
                Command::new("dpkg-deb")
                    .arg("--extract")
                    .arg(file)
                    .arg(root)
                    .read()?;
            }
        }
        Ok(())
    }
}

/// The address of the Debian archive among the sources whose lists `apt_get` has.
fn debian_mirror(mut apt_get: Command) -> Result<String> {
    let mirrors = apt_get
        .args([
            "indextargets",
            "--format",
            "$(REPO_URI)",
            "Origin: Debian",
            "Label: Debian",
        ])
        .read()?;
    Ok(mirrors
        .lines()
        .next()
        .context("apt reaches no Debian mirror")?
        .into())
}
