//! Errors of a whole run, and of one point.

use std::path::{Path, PathBuf};

use cubenet_allocation::AllocationError;
use cubenet_allocation::placement::PlacementError;
use cubenet_formats::FormatError;
use cubenet_routing::RouteError;
use cubenet_simulation::exchange::ExchangeError;
use cubenet_simulation::jobs::JobsError;
use cubenet_simulation::packets::PacketsError;
use cubenet_topology::TopologyError;
use thiserror::Error;

use crate::InputError;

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
}

impl Error {
    pub(crate) fn folder(path: &Path, problem: impl ToString) -> Self {
        Self::Folder { path: path.to_owned(), problem: problem.to_string() }
    }

    /// Adds to a failure to write that nothing is lost by it.
    pub(crate) fn resumable(self) -> Self {
        let Self::Io { path, source } = self else { return self };
        let advice = "the finished points are kept: make room or mend the cause, and run it again";
        Self::Io { path, source: std::io::Error::new(source.kind(), format!("{source}; {advice}")) }
    }

    /// For `map_err`: names the path that an operation failed on.
    pub(crate) fn at<E: Into<std::io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        move |source| Self::Io { path: path.to_owned(), source: source.into() }
    }
}

/// Why one point, or one plugin, has no result. The other points go on.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum PointError {
    /// The settings make no sense together, or are past a limit.
    #[error("{reason}")]
    Skipped {
        /// What is wrong, and what would work.
        reason: String,
        /// The setting to point at.
        key: Option<String>,
    },
    /// The question is valid and the answer is no: the allocator found nothing.
    #[error("{0}")]
    Refused(String),
    /// A plugin or the machine went wrong.
    #[error("{0}")]
    Failed(String),
}

impl PointError {
    /// Settings that make no sense together.
    pub fn skipped(reason: impl ToString) -> Self {
        Self::Skipped { reason: reason.to_string(), key: None }
    }

    /// Blames a setting, unless one is blamed already.
    pub fn about(mut self, setting: &str) -> Self {
        if let Self::Skipped { key: key @ None, .. } = &mut self {
            *key = Some(setting.to_owned());
        }
        self
    }

    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Skipped { key, .. } => key.as_deref(),
            _ => None,
        }
    }
}

impl From<TopologyError> for PointError {
    fn from(error: TopologyError) -> Self {
        Self::skipped(error)
    }
}

impl From<RouteError> for PointError {
    fn from(error: RouteError) -> Self {
        match error {
            RouteError::WrongNetwork { .. } | RouteError::Topology(_) => Self::skipped(error),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<AllocationError> for PointError {
    fn from(error: AllocationError) -> Self {
        match error {
            AllocationError::WrongNetwork { .. }
            | AllocationError::Size { .. }
            | AllocationError::TooManyBusy { .. }
            | AllocationError::Generator { .. }
            | AllocationError::Topology(_) => Self::skipped(error),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<PlacementError> for PointError {
    fn from(error: PlacementError) -> Self {
        match error {
            PlacementError::Refused(reason) => Self::Refused(reason),
            PlacementError::Allocation(error) => Self::from(error).about("k"),
            _ => Self::skipped(error).about("destinations"),
        }
    }
}

impl From<ExchangeError> for PointError {
    fn from(error: ExchangeError) -> Self {
        match error {
            ExchangeError::Route(error) => error.into(),
            ExchangeError::Incomplete { .. } | ExchangeError::Other(_) => {
                Self::Failed(error.to_string())
            }
            ExchangeError::TooLarge { .. } => Self::skipped(error).about("k"),
            _ => Self::skipped(error),
        }
    }
}

impl From<JobsError> for PointError {
    fn from(error: JobsError) -> Self {
        match error {
            JobsError::Invalid(_) => Self::skipped(error),
            JobsError::Allocation(error) => error.into(),
            JobsError::Exchange(error) => error.into(),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<PacketsError> for PointError {
    fn from(error: PacketsError) -> Self {
        match error {
            PacketsError::TooFewChannels { .. } => Self::skipped(error).about("virtual_channels"),
            PacketsError::Invalid(_) => Self::skipped(error),
            PacketsError::Route(error) => error.into(),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<FormatError> for PointError {
    fn from(error: FormatError) -> Self {
        match error {
            FormatError::Exchange(error) => error.into(),
            FormatError::Io(_) => Self::Failed(error.to_string()),
            _ => Self::skipped(error),
        }
    }
}
