//! A set of changes to a folder's files that is made in full or not at all.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// A file's contents, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("can't read {}", path.display())),
    }
}

/// What each file is to hold, by its name below the root. `None` removes it.
#[derive(Default)]
pub struct Changes(BTreeMap<String, Option<Vec<u8>>>);

enum Undo {
    RemoveFolder(PathBuf),
    Restore(PathBuf, Option<Vec<u8>>),
}

impl Changes {
    pub fn write(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name.to_owned(), Some(bytes));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.insert(name.to_owned(), None);
    }

    /// Makes the changes and counts the files that differed. The others keep their time stamps.
    pub fn commit(self, root: &Path) -> Result<usize> {
        let mut undo = Vec::new();
        let made = self
            .0
            .iter()
            .try_for_each(|(name, bytes)| change(&root.join(name), bytes.as_deref(), &mut undo));
        let Err(mut error) = made else {
            let files = undo.iter().filter(|step| matches!(step, Undo::Restore(..)));
            return Ok(files.count());
        };
        for step in undo.into_iter().rev() {
            let (undone, path) = match step {
                Undo::RemoveFolder(path) => (fs::remove_dir(&path).map_err(Into::into), path),
                Undo::Restore(path, bytes) => (put(&path, bytes.as_deref()), path),
            };
            if let Err(cause) = undone {
                error = error.context(format!("{} was not put back ({cause})", path.display()));
            }
        }
        Err(error)
    }
}

fn change(path: &Path, bytes: Option<&[u8]>, undo: &mut Vec<Undo>) -> Result<()> {
    let old = read(path)?;
    if old.as_deref() == bytes {
        return Ok(());
    }
    let missing: Vec<_> = path
        .ancestors()
        .skip(1)
        .take_while(|folder| !folder.exists())
        .collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder).with_context(|| format!("can't create {}", folder.display()))?;
        undo.push(Undo::RemoveFolder(folder.to_owned()));
    }
    put(path, bytes).with_context(|| format!("can't write {}", path.display()))?;
    undo.push(Undo::Restore(path.to_owned(), old));
    Ok(())
}

/// Replaces a file in one step, so that a full disk or a kill never leaves half of one.
fn put(path: &Path, bytes: Option<&[u8]>) -> Result<()> {
    let Some(bytes) = bytes else {
        return Ok(fs::remove_file(path)?);
    };
    // A symbolic link stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().context("it has no folder")?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(metadata) = fs::metadata(&path) {
        ensure!(!metadata.permissions().readonly(), "it is read-only");
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(&path)?;
    Ok(())
}
