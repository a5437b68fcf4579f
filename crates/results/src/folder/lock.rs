//! Keeping a second run out of a folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The markers of this process, which an interruption must not leave behind.
static MARKERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn markers() -> MutexGuard<'static, Vec<PathBuf>> {
    MARKERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Unlocks the result folders that this process is writing. Call it just before an abrupt exit,
/// so that the next run can resume even on a file system without locks.
pub fn release_folders() {
    markers().drain(..).for_each(|marker| drop(fs::remove_file(marker)));
}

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
            _ => {
                markers().extend(marker.clone());
                Ok(Ok(Self { _file: file, path, marker }))
            }
        }
    }

    pub(super) fn remove(self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        markers().retain(|marker| Some(marker) != self.marker.as_ref());
        let _ = self.marker.as_ref().map(fs::remove_file);
    }
}
