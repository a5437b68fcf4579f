//! Keeping a second run out of a folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// The system releases the lock however its process ends.
pub(super) struct Lock {
    _file: File,
    path: PathBuf,
    /// Stands in for the lock on a network file system that has none.
    marker: Option<PathBuf>,
}

impl Lock {
    /// The inner error says who has it.
    pub(super) fn take(work: &Path) -> io::Result<Result<Self, String>> {
        let (path, busy) = (work.join("lock"), "is being written by another run");
        let file = File::create(&path)?;
        let marker = match file.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => return Ok(Err(busy.to_owned())),
            Err(TryLockError::Error(_)) => Some(work.join("running")),
        };
        match marker.as_ref().map(|marker| (marker, File::create_new(marker))) {
            Some((marker, Err(error))) if error.kind() == io::ErrorKind::AlreadyExists => {
                Ok(Err(format!("{busy}, unless that was killed: then delete {}", marker.display())))
            }
            Some((_, Err(error))) => Err(error),
            _ => Ok(Ok(Self { _file: file, path, marker })),
        }
    }

    pub(super) fn remove(self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.marker.as_ref().map(fs::remove_file);
    }
}
