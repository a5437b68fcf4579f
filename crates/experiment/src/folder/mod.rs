//! The output folder: written aside, then moved into place.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::manifest::{FORMAT_VERSION, Manifest, NAME};
use crate::Error;

/// Holds the lock and unfinished files. It also marks a folder whose first run was killed as ours.
const WORK: &str = ".cubenet";

/// A result folder that this process has locked.
pub(super) struct Folder {
    path: PathBuf,
    staging: PathBuf,
    /// The files of the run that this one replaces.
    earlier: Vec<String>,
    /// The folders that did not exist before, innermost first.
    created: Vec<PathBuf>,
    _lock: File,
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let refuse = |problem: &str| Error::Folder {
            path: path.to_owned(),
            problem: format!("{problem}; choose another folder with --out"),
        };
        let (work, manifest) = (path.join(WORK), Manifest::read(path));
        if path.exists() && !path.is_dir() {
            return Err(refuse("is not a folder"));
        }
        let occupied = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some());
        if occupied && manifest.is_none() && !work.is_dir() {
            return Err(refuse("holds files that cubenet did not write"));
        }
        if manifest.as_ref().is_some_and(|manifest| manifest.format_version > FORMAT_VERSION) {
            return Err(refuse("was written by a later version of cubenet"));
        }
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let created = work.ancestors().take_while(missing).map(Path::to_owned).collect();
        fs::create_dir_all(&work).map_err(Error::at(path))?;
        let lock = File::create(work.join("lock")).map_err(Error::at(path))?;
        // Some network file systems have no locks. That must not keep anyone from working.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(refuse("is being written by another run"));
        }
        let staging = work.join("staging");
        if staging.exists() {
            fs::remove_dir_all(&staging).map_err(Error::at(&staging))?;
        }
        fs::create_dir(&staging).map_err(Error::at(&staging))?;
        let earlier = manifest.map(|manifest| manifest.files).unwrap_or_default();
        Ok(Self { path: path.to_owned(), staging, earlier, created, _lock: lock })
    }

    /// Where the run writes.
    pub(super) fn staging(&self) -> &Path {
        &self.staging
    }

    /// Replaces the earlier run's files with the new ones. Files that a user added stay.
    pub(super) fn commit(mut self, mut manifest: Manifest) -> Result<(), Error> {
        list_files(&self.staging, "", &mut manifest.files).map_err(Error::at(&self.staging))?;
        manifest.files.sort();
        manifest.write(&self.staging)?;
        let inside = |name: &&String| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        for stale in self
            .earlier
            .iter()
            .filter(inside)
            .filter(|name| manifest.files.binary_search(name).is_err())
        {
            let stale = self.path.join(stale);
            if stale.is_file() {
                fs::remove_file(&stale).map_err(Error::at(&stale))?;
                // This fails, as it should, while the subfolder holds anything.
                let _ = stale.parent().map(fs::remove_dir);
            }
        }
        for name in manifest.files.iter().map(String::as_str).chain([NAME]) {
            let target = self.path.join(name);
            target.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(&target))?;
            fs::rename(self.staging.join(name), &target).map_err(Error::at(&target))?;
        }
        self.created.clear();
        Ok(())
    }
}

/// A run that does not finish leaves things as it found them, as far as it can.
impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.staging);
        if let Some(work) = self.created.first() {
            let _ = fs::remove_file(work.join("lock"));
            let _ = self.created.iter().try_for_each(fs::remove_dir);
        }
    }
}

fn list_files(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), &format!("{name}/"), names)?;
        } else {
            names.push(name);
        }
    }
    Ok(())
}
