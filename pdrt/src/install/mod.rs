//! `pdrt install` and `pdrt uninstall`.
//!
//! Both work out every change first and only then touch the checkout, so a refusal leaves it as it was.

mod changes;
mod config;
mod edits;
mod folder;
pub mod manifest;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use self::changes::{Changes, read};
pub use self::folder::FOLDER;
use self::folder::{CONFIG, RECEIPT, Receipt};
use self::manifest::{Edit, Module, PROBE, Payload};
use crate::{Outcome, payload};

#[derive(clap::Args)]
pub struct InstallArgs {
    /// The root of a checkout of the decompilation
    game: PathBuf,
    /// Add the test driver too, for verify and bench
    #[arg(long, conflicts_with = "probe_only")]
    probe: bool,
    /// Add the test driver alone, for a baseline
    #[arg(long)]
    probe_only: bool,
}

#[derive(clap::Args)]
pub struct UninstallArgs {
    /// The root of a checkout of the decompilation
    game: PathBuf,
}

/// Which modules to install.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Selection {
    Runtime,
    RuntimeAndProbe,
    ProbeOnly,
}

impl Selection {
    fn includes(self, module: &Module) -> bool {
        match self {
            Self::Runtime => module.name != PROBE,
            Self::RuntimeAndProbe => true,
            Self::ProbeOnly => module.name == PROBE,
        }
    }
}

/// What a job did.
#[derive(Debug)]
struct Report {
    files_changed: usize,
    /// What the user should know about their own edits.
    notes: Vec<String>,
}

pub fn run_install(args: &InstallArgs) -> Result<Outcome> {
    let (selection, what) = match (args.probe, args.probe_only) {
        (_, true) => (Selection::ProbeOnly, "the probe alone"),
        (true, _) => (Selection::RuntimeAndProbe, "the runtime and the probe"),
        _ => (Selection::Runtime, "the runtime"),
    };
    let game = args.game.display();
    let report = install(&args.game, payload::FILES, selection)
        .with_context(|| format!("can't install into {game}"))?;
    report.notes.iter().for_each(|note| println!("{note}"));
    if report.files_changed == 0 {
        println!("{game} already has {what}.");
    } else {
        println!("Installed {what} in {game}. Build the game as usual; options are in {CONFIG}.");
    }
    Ok(Outcome::Fine)
}

pub fn run_uninstall(args: &UninstallArgs) -> Result<Outcome> {
    let game = args.game.display();
    let report = uninstall(&args.game, payload::FILES)
        .with_context(|| format!("can't uninstall from {game}"))?;
    report.notes.iter().for_each(|note| println!("{note}"));
    if report.files_changed == 0 {
        println!("pdrt is not installed in {game}.");
    } else {
        println!("Removed pdrt from {game}.");
    }
    Ok(Outcome::Fine)
}

fn install(root: &Path, payload: Payload, selection: Selection) -> Result<Report> {
    tree::ensure_game(root)?;
    tree::ensure_not_pdhp(root)?;
    let mut plan = Plan::start(root, payload)?;
    let (chosen, others): (Vec<_>, Vec<_>) = manifest::modules(payload)?
        .into_iter()
        .partition(|module| selection.includes(module));
    let mut files = folder::contents(payload, &chosen, &others)?;
    let mut receipt = Receipt::default();
    for (name, bytes) in &files {
        receipt.files.insert(name.clone(), folder::checksum(bytes));
    }

    let mut config = files.remove(CONFIG).context("no configuration header")?;
    if let Some(theirs) = read(&root.join(CONFIG))?
        && !plan.receipt.shipped(CONFIG, &theirs)
    {
        edits::ensure_no_conflict(CONFIG, &theirs)?;
        config = config::with_new_options(&theirs, str::from_utf8(&config)?);
    }

    let mut by_file = BTreeMap::<&str, Vec<&Edit>>::new();
    let base_edits = manifest::base_edits(payload)?;
    for edit in base_edits
        .iter()
        .chain(module_edits(root, &chosen, &config)?)
    {
        by_file.entry(&edit.file).or_default().push(edit);
    }
    for (file, edits) in by_file {
        let edited = edits::apply(file, &tree::read_original(root, file)?, &edits)?;
        let lines = edits::marked_lines(&edited);
        receipt.lines.insert(file.to_owned(), lines);
        plan.changes.write(file, edited);
    }

    for (name, bytes) in files {
        let is_in_the_way = !plan.receipt.files.contains_key(&name)
            && read(&root.join(&name))?.is_some_and(|theirs| theirs != bytes);
        if is_in_the_way {
            bail!("{name} exists and pdrt did not put it there; move it away");
        }
        plan.changes.write(&name, bytes);
    }
    plan.changes.write(CONFIG, config);
    plan.changes.write(RECEIPT, folder::to_json(&receipt)?);
    plan.commit()
}

/// The modules' edits. A module that doesn't fit the tree is an error unless the user has it off.
fn module_edits<'a>(root: &Path, modules: &'a [Module], config: &[u8]) -> Result<Vec<&'a Edit>> {
    let mut edits = Vec::new();
    // Those that are always on go first: it is no use advising a switch if one of them doesn't fit.
    let (fixed, optional): (Vec<_>, Vec<_>) = modules.iter().partition(|it| it.switch.is_none());
    for module in fixed.into_iter().chain(optional) {
        match (tree::ensure_hookable(root, module), &module.switch) {
            (Ok(()), _) => edits.extend(&module.edits),
            (Err(_), Some(switch)) if config::is_off(config, switch) => {}
            (Err(error), Some(switch)) => bail!(
                "{error:#}\nTo do without the {} module, put `#define {switch} 0` in {CONFIG}.",
                module.name
            ),
            (Err(error), None) => return Err(error),
        }
    }
    Ok(edits)
}

fn uninstall(root: &Path, payload: Payload) -> Result<Report> {
    tree::ensure_game(root)?;
    let plan = Plan::start(root, payload)?;
    // First, because this can't be undone and does no harm if the rest fails.
    tree::remove_stale_objects(root)?;
    let mut report = plan.commit()?;
    if report.files_changed > 0 {
        let left = WalkDir::new(root.join(FOLDER)).sort_by_file_name();
        for file in left.into_iter().flatten().filter(|it| it.path().is_file()) {
            let name = file.path().strip_prefix(root)?.display();
            report.notes.push(format!("Kept {name}, which is yours."));
        }
    }
    Ok(report)
}

/// Changes that begin by taking out whatever is installed. An install then writes over them.
struct Plan<'a> {
    root: &'a Path,
    receipt: Receipt,
    changes: Changes,
    notes: Vec<String>,
}

impl<'a> Plan<'a> {
    fn start(root: &'a Path, payload: Payload) -> Result<Self> {
        let mut plan = Self {
            root,
            receipt: Receipt::load(root)?,
            changes: Changes::default(),
            notes: Vec::new(),
        };
        plan.take_out_lines(payload)?;
        plan.take_out_files()?;
        Ok(plan)
    }

    fn take_out_lines(&mut self, payload: Payload) -> Result<()> {
        // The manifests' files too, in case the folder was deleted and the receipt with it.
        let mut edits = manifest::base_edits(payload)?;
        edits.extend(
            manifest::modules(payload)?
                .into_iter()
                .flat_map(|it| it.edits),
        );
        let mut files: BTreeSet<_> = edits.iter().map(|edit| &edit.file).collect();
        files.extend(self.receipt.lines.keys());

        for file in files {
            let text = read(&self.root.join(file))?.unwrap_or_default();
            let marked = edits::marked_lines(&text);
            if marked.is_empty() {
                continue;
            }
            edits::ensure_no_conflict(file, &text)?;
            if let Some(written) = self.receipt.lines.get(file) {
                let changed = marked.iter().filter(|line| !written.contains(line));
                self.notes.extend(changed.map(|line| {
                    format!("{file}: dropped your change to one of pdrt's lines: {line}")
                }));
            }
            self.changes.write(file, edits::strip(&text));
        }
        Ok(())
    }

    fn take_out_files(&mut self) -> Result<()> {
        for name in self.receipt.files.keys() {
            let Some(bytes) = read(&self.root.join(name))? else {
                continue;
            };
            if !self.receipt.shipped(name, &bytes) {
                if name == CONFIG {
                    continue;
                }
                let copy = (1..)
                    .map(|number| format!("{name}.yours{number}"))
                    .find(|copy| !self.root.join(copy).exists())
                    .context("no free name")?;
                let note = format!("You had changed {name}; your version is now {copy}.");
                self.notes.push(note);
                self.changes.write(&copy, bytes);
            }
            self.changes.remove(name);
        }
        self.changes.remove(RECEIPT);
        Ok(())
    }

    fn commit(self) -> Result<Report> {
        let files_changed = self.changes.commit(self.root)?;
        for name in self.receipt.files.keys() {
            let folders = Path::new(name).ancestors().skip(1);
            for folder in folders.take_while(|folder| folder.starts_with(FOLDER)) {
                // Fails, as it should, on a folder that still holds something.
                _ = fs::remove_dir(self.root.join(folder));
            }
        }
        Ok(Report {
            files_changed,
            notes: self.notes,
        })
    }
}
