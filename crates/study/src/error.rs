//! The errors that end a whole run. Those of a single point are in [`PointError`](crate::PointError).

use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use thiserror::Error;

/// Why a run could not start or finish.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or an argument is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A result could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        source: std::io::Error,
    },
    /// The output folder cannot be used.
    #[error("{} {problem}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// Why not, and what to do.
        problem: String,
    },
    /// The [`Observer`](crate::Observer) asked for the run to stop.
    #[error("the run was cancelled")]
    Cancelled,
}

impl Error {
    /// A folder that cannot be used.
    pub fn folder(path: &Path, problem: impl ToString) -> Self {
        Self::Folder { path: path.to_owned(), problem: problem.to_string() }
    }

    /// Adds to a failure to write that nothing is lost by it.
    pub fn resumable(self) -> Self {
        let Self::Io { path, source } = self else { return self };
        let advice = "the finished points are kept: make room or mend the cause, and run it again";
        Self::Io { path, source: std::io::Error::new(source.kind(), format!("{source}; {advice}")) }
    }

    /// For `map_err`: names the path that an operation failed on.
    pub fn at<E: Into<std::io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        move |source| Self::Io { path: path.to_owned(), source: source.into() }
    }
}
