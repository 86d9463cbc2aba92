//! Puts stand-ins into a checkout and takes them out, keeping a record of which files are ours.
//!
//! A file is ours only while its hash is the recorded one. Nothing else is replaced or deleted,
//! apart from the build's own products.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use super::checkout::{ASSETS, EXTRACTED};
use super::{Files, products};

/// SHA-256 by path from the checkout's root.
type Manifest = BTreeMap<String, String>;

pub struct Removal {
    pub removed: usize,
    /// Files that were ours until somebody changed them.
    pub kept: Vec<String>,
}

/// Makes the checkout's stand-ins exactly `files`, or changes nothing. Returns how many it wrote.
pub fn write(root: &Path, files: &Files) -> Result<usize> {
    let old = read_manifest(root)?;
    let mut changes = Changes::new();
    let mut new = Manifest::new();
    for (path, bytes) in files {
        ensure!(is_asset_path(path), "{path} is outside the asset folders");
        let wanted = hash(bytes);
        match (hash_on_disk(root, path)?, old.get(path)) {
            (Some(found), _) if found == wanted => {}
            (Some(_), None) => bail!(
                "{} is not a stand-in. This tree has extracted assets, which stand-ins never \
                 replace: use a fresh checkout",
                root.join(path).display()
            ),
            (Some(found), Some(recorded)) if found != *recorded => bail!(
                "{} was changed after it was generated: move it away to have it generated again",
                root.join(path).display()
            ),
            _ => changes.push((path.clone(), Some(bytes))),
        }
        new.insert(path.clone(), wanted);
    }
    let written = changes.len();

    let (ours, _) = sort_out(root, &old)?;
    let obsolete = ours.into_iter().filter(|path| !files.contains_key(path));
    changes.extend(obsolete.map(|path| (path, None)));
    let stale = deletions_of_products(changes.iter().map(|(path, _)| path));
    let record = serde_json::to_vec_pretty(&new)?;
    if new != old {
        changes.push((manifest_path(), Some(&record)));
    }
    apply(root, [stale, changes].concat())?;
    Ok(written)
}

pub fn remove(root: &Path) -> Result<Removal> {
    let manifest = read_manifest(root)?;
    let (ours, kept) = sort_out(root, &manifest)?;
    let removed = ours.len();
    let mut changes = deletions_of_products(manifest.keys());
    changes.extend(ours.into_iter().map(|path| (path, None)));
    changes.push((manifest_path(), None));
    apply(root, changes)?;
    for path in manifest.keys() {
        remove_empty_folders(root, path);
    }
    Ok(Removal { removed, kept })
}

pub fn count_present(root: &Path) -> Result<usize> {
    Ok(sort_out(root, &read_manifest(root)?)?.0.len())
}

/// The game's `.gitignore` covers this folder, and `make clean` leaves it.
fn manifest_path() -> String {
    format!("{EXTRACTED}/pdrt-standins.json")
}

fn read_manifest(root: &Path) -> Result<Manifest> {
    let path = root.join(manifest_path());
    let Some(bytes) = read_if_present(&path)? else {
        return Ok(Manifest::new());
    };
    let damaged = || format!("{} is damaged", path.display());
    let manifest: Manifest = serde_json::from_slice(&bytes).with_context(damaged)?;
    if let Some(stray) = manifest.keys().find(|path| !is_asset_path(path)) {
        bail!("{}: {stray} is outside the asset folders", damaged());
    }
    Ok(manifest)
}

fn is_asset_path(path: &str) -> bool {
    let path = Path::new(path);
    (path.starts_with(ASSETS) || path.starts_with(EXTRACTED))
        && path.components().all(|c| matches!(c, Component::Normal(_)))
}

/// The recorded files that are still as we wrote them, and those that are not.
fn sort_out(root: &Path, manifest: &Manifest) -> Result<(Vec<String>, Vec<String>)> {
    let (mut ours, mut changed) = (Vec::new(), Vec::new());
    for (path, recorded) in manifest {
        match hash_on_disk(root, path)? {
            Some(found) if found == *recorded => ours.push(path.clone()),
            Some(_) => changed.push(path.clone()),
            None => {}
        }
    }
    Ok((ours, changed))
}

fn hash(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn hash_on_disk(root: &Path, path: &str) -> Result<Option<String>> {
    Ok(read_if_present(&root.join(path))?.map(|bytes| hash(&bytes)))
}

fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => {
            Ok(Some(result.with_context(|| {
                format!("cannot read {}", path.display())
            })?))
        }
    }
}

/// New contents for each path, or `None` to delete it.
type Changes<'a> = Vec<(String, Option<&'a Vec<u8>>)>;

fn deletions_of_products<'a>(assets: impl Iterator<Item = &'a String>) -> Changes<'static> {
    let products: BTreeSet<_> = assets.flat_map(|asset| products::of(asset)).collect();
    products.into_iter().map(|path| (path, None)).collect()
}

/// Makes all of the changes or none. Old files are set aside until the last change is made.
fn apply(root: &Path, changes: Changes) -> Result<()> {
    let aside = tempfile::Builder::new()
        .prefix(".pdrt-standins-")
        .tempdir_in(root)
        .with_context(|| format!("cannot write in {}", root.display()))?;
    let mut moves = Vec::new();
    for (index, (path, contents)) in changes.iter().enumerate() {
        let target = root.join(path);
        let spare = aside.path().join(index.to_string());
        if let Err(error) = replace(&target, *contents, &spare, &mut moves) {
            for (from, to) in moves.iter().rev() {
                // The first error is the one to report, and all that moves is generated.
                let _ = fs::rename(to, from);
            }
            for (path, _) in &changes[..=index] {
                remove_empty_folders(root, path);
            }
            return Err(error).with_context(|| format!("cannot change {}", target.display()));
        }
    }
    Ok(())
}

fn replace(
    target: &Path,
    contents: Option<&Vec<u8>>,
    spare: &Path,
    moves: &mut Vec<(PathBuf, PathBuf)>,
) -> io::Result<()> {
    let mut rename = |from: &Path, to: &Path| {
        fs::rename(from, to).map(|()| moves.push((from.into(), to.into())))
    };
    if target.try_exists()? {
        rename(target, &spare.with_extension("old"))?;
    }
    if let (Some(contents), Some(folder)) = (contents, target.parent()) {
        fs::write(spare, contents)?;
        fs::create_dir_all(folder)?;
        rename(spare, target)?;
    }
    Ok(())
}

fn remove_empty_folders(root: &Path, file: &str) {
    for folder in Path::new(file).ancestors().skip(1) {
        if folder.as_os_str().is_empty() || fs::remove_dir(root.join(folder)).is_err() {
            break;
        }
    }
}

#[cfg(test)]
mod tests;
