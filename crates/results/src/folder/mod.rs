//! The output folder: written aside, then moved into place.

mod csv_files;
mod files;
mod lock;
mod manifest;
mod migration;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use cubenet_config::sha256_of_file;
use cubenet_study::Error;

pub(crate) use self::csv_files::{TableReader, TableWriter};
use self::files::list_files;
pub(crate) use self::files::{copy_file, file_of, make_parent, write_file};
use self::lock::Lock;
pub use self::lock::release_folders;
pub(crate) use self::manifest::{
    Described, Drawn, Input, Manifest, NAME, Timings, Types, is_inside,
};
pub(crate) use self::migration::infer;

/// Holds the lock, the store and unfinished files. It also marks a folder whose first run was killed
/// as ours.
pub(crate) const WORK: &str = ".cubenet";
/// Within it, the finished rows.
pub(crate) const STORES: &str = "points";
/// In joined folders, the column that names the folder of each row.
pub(crate) const FOLDER: &str = "folder";
/// While this exists, old and new files are mixed. It lists both.
const MOVING: &str = "moving";
/// The same list while files are only added, which leaves the tables sound.
const ADDING: &str = "adding";
/// Exists from the start of a run until its results are in place.
const BEGUN: &str = "begun";

/// A result folder that this process has locked.
pub(crate) struct Folder {
    path: PathBuf,
    staging: PathBuf,
    /// The files of the run that this one replaces.
    earlier: Vec<String>,
    /// The folders that did not exist before, innermost first.
    created: Vec<PathBuf>,
    lock: Option<Lock>,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let refuse = |problem: &str| {
            Error::folder(path, format!("{problem}; choose another folder with --out"))
        };
        if path.exists() && !path.is_dir() {
            return Err(refuse("is not a folder"));
        }
        let work = path.join(WORK);
        let occupied = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_some());
        if Manifest::read(path)?.is_none() && occupied && !work.is_dir() {
            return Err(refuse("holds files that cubenet did not write"));
        }
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let created = work.ancestors().take_while(missing).map(Path::to_owned).collect();
        fs::create_dir_all(&work).map_err(Error::at(path))?;
        let lock =
            Lock::take(&work).map_err(Error::at(path))?.map_err(|problem| refuse(&problem))?;
        let staging = work.join("staging");
        if staging.exists() {
            fs::remove_dir_all(&staging).map_err(Error::at(&staging))?;
        }
        fs::create_dir(&staging).map_err(Error::at(&staging))?;
        let mut earlier = Manifest::read(path)?.map(|manifest| manifest.files).unwrap_or_default();
        for marker in [MOVING, ADDING] {
            let half_moved = fs::read_to_string(work.join(marker)).unwrap_or_default();
            earlier.extend(half_moved.lines().filter(|name| is_inside(name)).map(str::to_owned));
        }
        earlier.sort();
        Ok(Self { path: path.to_owned(), staging, earlier, created, lock: Some(lock) })
    }

    /// The manifest of a folder that holds the whole of one run.
    pub(crate) fn finished(path: &Path) -> Result<Manifest, Error> {
        let work = path.join(WORK);
        match Manifest::read(path)? {
            Some(manifest) if !work.join(MOVING).exists() => Ok(manifest),
            None if !work.join(MOVING).exists() && path.join(file_of("results")).exists() => {
                Err(Error::folder(path, format!("has lost its {NAME}; restore it from a copy")))
            }
            _ if work.is_dir() => Err(Error::folder(path, "holds an unfinished run; run it again")),
            _ if path.exists() => Err(Error::folder(path, "is not a folder of cubenet's results")),
            _ => Err(Error::folder(path, "does not exist")),
        }
    }

    pub(crate) fn is_ours(path: &Path) -> bool {
        path.join(WORK).is_dir() || Manifest::read(path).is_ok_and(|found| found.is_some())
    }

    /// Whether a run began after the one whose results the folder holds.
    pub(crate) fn is_outdated(path: &Path) -> bool {
        path.join(WORK).join(BEGUN).exists()
    }

    pub(crate) fn has_results(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn would_replace(&self, file: &Path) -> bool {
        let real = |path: &Path| path.canonicalize().ok();
        let within = real(file).zip(real(&self.path));
        within.is_some_and(|(file, folder)| is_among(&file, &folder, &self.earlier))
    }

    /// Whether a file is one that cubenet keeps in any result folder.
    pub(crate) fn owns(file: &Path) -> bool {
        let Ok(file) = file.canonicalize() else { return false };
        file.ancestors().skip(1).any(|folder| {
            let manifest = Manifest::read(folder).ok().flatten();
            manifest.is_some_and(|manifest| is_among(&file, folder, &manifest.files))
        })
    }

    pub(crate) fn begin_run(&self) -> Result<(), Error> {
        write_file(&self.path.join(WORK).join(BEGUN), b"")
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Where the run writes.
    pub(crate) fn staging(&self) -> &Path {
        &self.staging
    }

    /// The hash of each file written so far.
    pub(crate) fn hashes(&self) -> Result<BTreeMap<String, String>, Error> {
        let hash = |name: String| {
            let path = self.staging.join(&name);
            Ok((name, sha256_of_file(&path).map_err(Error::at(&path))?))
        };
        self.staged()?.into_iter().map(hash).collect()
    }

    fn staged(&self) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        list_files(&self.staging, "", &mut names).map_err(Error::at(&self.staging))?;
        Ok(names)
    }

    /// Keeps the folder as cubenet's, without results.
    pub(crate) fn reserve(mut self) {
        self.created.clear();
    }

    /// For bad input: a folder made for it goes again, with whatever was stored in it.
    pub(crate) fn abandon(self) {
        let _ = fs::remove_file(self.path.join(WORK).join(BEGUN));
        if let Some(work) = self.created.first() {
            let _ = fs::remove_dir_all(work.join(STORES));
        }
    }

    /// Moves the new files in. Of the earlier run's, those that `manifest` lists already stay, and
    /// so does whatever a user added.
    pub(crate) fn commit(mut self, mut manifest: Manifest) -> Result<(), Error> {
        let new = self.staged()?;
        let is_users = |name: &&String| {
            self.earlier.binary_search(name).is_err() && self.path.join(name).exists()
        };
        if let Some(name) = new.iter().find(is_users) {
            return Err(Error::folder(
                &self.path.join(name),
                "was not written by cubenet, or manifest.json is lost; move it away, and try again",
            ));
        }
        let work = self.path.join(WORK);
        let marker = work.join(if manifest.files.is_empty() { MOVING } else { ADDING });
        manifest.files.extend(new.iter().cloned());
        manifest.files.sort();
        manifest.files.dedup();
        manifest.write(&self.staging)?;
        let both = [&self.earlier[..], &new].concat().join("\n");
        write_file(&self.staging.join(MOVING), both.as_bytes())?;
        fs::rename(self.staging.join(MOVING), &marker).map_err(Error::at(&marker))?;
        for stale in self.earlier.iter().filter(|name| manifest.files.binary_search(name).is_err())
        {
            let stale = self.path.join(stale);
            if stale.is_file() {
                fs::remove_file(&stale).map_err(Error::at(&stale))?;
                // This fails, as it should, at the first folder that holds anything.
                let _ = stale.ancestors().skip(1).try_for_each(fs::remove_dir);
            }
        }
        for name in new.iter().map(String::as_str).chain([NAME]) {
            let target = self.path.join(name);
            make_parent(&target)?;
            fs::rename(self.staging.join(name), &target).map_err(Error::at(&target))?;
        }
        self.created.clear();
        fs::remove_file(&marker).map_err(Error::at(&marker))?;
        // An interrupted `plot` may have left it; its files are now listed or gone.
        let _ = fs::remove_file(work.join(ADDING));
        if marker.ends_with(MOVING) {
            let _ = fs::remove_file(work.join(BEGUN));
        }
        Ok(())
    }
}

fn is_among(file: &Path, folder: &Path, names: &[String]) -> bool {
    file.strip_prefix(folder).is_ok_and(|name| {
        name.starts_with(WORK)
            || name == Path::new(NAME)
            || names.iter().any(|own| Path::new(own) == name)
    })
}

/// A run that does not finish leaves things as it found them, as far as it can.
impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.staging);
        let unused = self.created.first().is_some_and(|work| !work.join(STORES).exists());
        if let Some(lock) = self.lock.take().filter(|_| unused) {
            lock.remove();
            let _ = self.created.iter().try_for_each(fs::remove_dir);
        }
    }
}
