//! The rows that a result folder has finished, kept so that none is computed twice.
//!
//! Each build has its own store, so the encoding is private to a build and needs no version.

mod journal;
mod key;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cubenet_config::sha256_of_file;
use cubenet_study::{Error, PointFile, Row, RowId, Status, Store};

use self::journal::{Journal, Key, TRANSIENT};
use crate::folder::{Folder, STORES, WORK, copy_file, is_inside, make_parent};

pub(crate) use self::key::PointKey;
const JOURNAL: &str = "rows";
const FILES: &str = "files";

/// The flags of a row, which spare decoding it.
const RANDOM: u8 = 1;
const HAS_FILES: u8 = 2;

pub(crate) struct FolderStore {
    path: PathBuf,
    /// Where rows write their files.
    staging: PathBuf,
    /// Where a fresh run has set the earlier rows aside, until it has its own.
    forgotten: Option<PathBuf>,
    journal: Mutex<Journal>,
}

impl FolderStore {
    /// The store of one build, named by its hash.
    pub(crate) fn open(folder: &Folder, build: &str, fresh: bool) -> Result<Self, Error> {
        let name: String = build.chars().filter(char::is_ascii_hexdigit).take(32).collect();
        let path = folder.path().join(WORK).join(STORES).join(format!("by-{name}"));
        let forgotten = (fresh && path.exists()).then(|| path.with_extension("forgotten"));
        if let Some(aside) = &forgotten {
            let _ = fs::remove_dir_all(aside);
            fs::rename(&path, aside).map_err(Error::at(&path))?;
        }
        let file = path.join(JOURNAL);
        make_parent(&file)?;
        Ok(Self {
            path,
            staging: folder.staging().to_owned(),
            forgotten,
            journal: Journal::open(&file).map_err(Error::at(&file))?.into(),
        })
    }

    fn journal(&self) -> MutexGuard<'_, Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn error(&self, error: io::Error) -> Error {
        Error::at(&self.path.join(JOURNAL))(error)
    }

    /// Where a row's file is kept.
    fn file(&self, sha256: &str) -> PathBuf {
        self.path.join(FILES).join(sha256)
    }

    /// Adds the `wanted` points that the same build finished in another folder, if any.
    pub(crate) fn absorb(
        &self,
        folder: &Path,
        wanted: impl Fn(PointKey) -> bool,
    ) -> Result<(), Error> {
        let path = folder.join(WORK).join(STORES).join(self.path.file_name().unwrap_or_default());
        let Ok(file) = File::open(path.join(JOURNAL)) else { return Ok(()) };
        let (mut theirs, mut ours) =
            (Journal::scan(file).map_err(Error::at(&path))?, self.journal());
        for (key, entry) in theirs.entries() {
            if ours.entry(&key).is_some() || !wanted(PointKey::of(key)) {
                continue;
            }
            let payload = theirs.read(entry).map_err(Error::at(&path))?;
            let row =
                (entry.flags & HAS_FILES != 0).then(|| postcard::from_bytes::<Row>(&payload).ok());
            for PointFile { sha256, .. } in row.flatten().map_or(Vec::new(), |row| row.files) {
                // A row whose file is lost will be computed again.
                let source = path.join(FILES).join(&sha256);
                if is_inside(&sha256) && source.exists() {
                    copy_file(&source, &self.file(&sha256))?;
                }
            }
            ours.append(key, entry.flags, &payload).map_err(|error| self.error(error))?;
        }
        ours.age();
        Ok(())
    }

    /// For a run that is refused: the rows that it was to forget come back.
    pub(crate) fn abandon(self) {
        let Self { path, forgotten, journal, .. } = self;
        drop(journal);
        if let Some(aside) = forgotten {
            let _ = fs::remove_dir_all(&path).and_then(|()| fs::rename(aside, &path));
        }
    }

    /// Frees the space of other stores, once this one has every row.
    pub(crate) fn drop_others(self) {
        let stores = self.path.parent().and_then(|parent| fs::read_dir(parent).ok());
        let paths = stores.into_iter().flatten().flatten().map(|store| store.path());
        paths.filter(|path| *path != self.path).for_each(|path| drop(fs::remove_dir_all(path)));
    }
}

fn key(id: RowId) -> Key {
    PointKey::of(id.key).row(id.replication)
}

impl Store for FolderStore {
    /// Keeps a row, and takes the files that it wrote out of the folder.
    fn put(&self, id: RowId, mut row: Row) -> Result<(), Error> {
        for file in &mut row.files {
            let written = self.staging.join(&file.name);
            file.sha256 = sha256_of_file(&written).map_err(Error::at(&written))?;
            let kept = self.file(&file.sha256);
            make_parent(&kept)?;
            fs::rename(&written, &kept).map_err(Error::at(&kept))?;
        }
        let flags = [
            (row.status == Status::Failed, TRANSIENT),
            (row.random, RANDOM),
            (!row.files.is_empty(), HAS_FILES),
        ];
        let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).sum();
        let payload = postcard::to_allocvec(&row).map_err(io::Error::other);
        let appended = payload.and_then(|payload| self.journal().append(key(id), flags, &payload));
        appended.map_err(|error| self.error(error))
    }

    fn get(&self, id: RowId) -> Result<Row, Error> {
        let mut journal = self.journal();
        let entry = journal.entry(&key(id)).ok_or(io::ErrorKind::NotFound.into());
        let payload =
            entry.and_then(|entry| journal.read(entry)).map_err(|error| self.error(error))?;
        drop(journal);
        postcard::from_bytes(&payload).map_err(|error| self.error(io::Error::other(error)))
    }

    /// If an earlier run finished this row, whether it drew anything at random.
    fn reusable(&self, id: RowId) -> Option<bool> {
        let flags = {
            let journal = self.journal();
            journal.entry(&key(id)).filter(|&entry| journal.is_old(entry))?.flags
        };
        let intact = |row: Row| {
            let mut hashes = row.files.iter().map(|file| &file.sha256);
            hashes.all(|hash| sha256_of_file(&self.file(hash)).is_ok_and(|found| found == *hash))
        };
        let sound = flags & HAS_FILES == 0 || self.get(id).is_ok_and(intact);
        sound.then_some(flags & RANDOM != 0)
    }

    /// A network file system may report a full disk only now.
    fn flush(&self) -> Result<(), Error> {
        self.journal().sync().map_err(|error| self.error(error))
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.staging)
    }

    fn restore(&self, file: &PointFile) -> Result<(), Error> {
        copy_file(&self.file(&file.sha256), &self.staging.join(&file.name))
    }
}
