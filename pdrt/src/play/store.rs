//! Remembers finished runs. A ROM in one version of ares always prints the same.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

/// A run of 3,000 frames takes about 150 KB.
const CAPACITY_BYTES: u64 = 64 << 20;

pub struct Store {
    folder: PathBuf,
    capacity_bytes: u64,
}

impl Store {
    pub fn in_cache_folder() -> Result<Self> {
        Ok(Self {
            folder: xtask::host::cache_dir()?.join("runs"),
            capacity_bytes: CAPACITY_BYTES,
        })
    }

    pub fn get(&self, key: &str) -> Option<String> {
        let path = self.folder.join(key);
        let text = fs::read_to_string(&path).ok()?;
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(text)
    }

    /// Adds a run, and drops those that have gone unused longest until the rest fit.
    pub fn put(&self, key: &str, text: &str) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(text.as_bytes())?;
        file.persist(self.folder.join(key))?;

        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut runs: Vec<_> = fs::read_dir(&self.folder)?
            .flatten()
            .filter_map(describe)
            .collect();
        runs.sort();
        let mut kept_bytes = 0;
        for (_, bytes, path) in runs.into_iter().rev() {
            kept_bytes += bytes;
            if kept_bytes > self.capacity_bytes {
                // Another pdrt may have got there first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_run_unused_for_longest_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store {
            folder: folder.path().join("runs"),
            capacity_bytes: 10,
        };
        for (age, key) in [(1, "used"), (2, "unused")] {
            store.put(key, "1234").unwrap();
            let file = File::open(store.folder.join(key)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(age))
                .unwrap();
        }
        store.get("used");
        store.put("new", "5678").unwrap();
        let found = ["used", "unused", "new"].map(|key| store.get(key));
        assert_eq!(found, [Some("1234".into()), None, Some("5678".into())]);
    }
}
