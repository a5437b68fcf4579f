//! The error of one point. It can blame a key, so that the user is shown where that was written.
//! The conversions say which of the models' errors skip a point, refuse it or fail it.

use cubenet_allocation::AllocationError;
use cubenet_allocation::placement::PlacementError;
use cubenet_config::SettingError;
use cubenet_formats::trace::WriteError;
use cubenet_packets::PacketsError;
use cubenet_routing::RouteError;
use cubenet_simulation::collective::CollectiveError;
use cubenet_simulation::exchange::ExchangeError;
use cubenet_simulation::jobs::JobsError;
use cubenet_text::FormatError;
use cubenet_topology::TopologyError;
use thiserror::Error;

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

    /// The setting that is blamed, if one is.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Skipped { key, .. } => key.as_deref(),
            _ => None,
        }
    }
}

impl From<SettingError> for PointError {
    fn from(error: SettingError) -> Self {
        match error {
            SettingError::Unfit { reason, key } => Self::Skipped { reason, key },
            SettingError::Failed(reason) => Self::Failed(reason),
        }
    }
}

impl From<WriteError> for PointError {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Exchange(error) => error.into(),
            WriteError::Io(error) => Self::Failed(error.to_string()),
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

impl From<CollectiveError> for PointError {
    fn from(error: CollectiveError) -> Self {
        match error {
            CollectiveError::Exchange(error) => error.into(),
            CollectiveError::Unreachable(..) => Self::Refused(error.to_string()),
            CollectiveError::Wrong(_) => Self::Failed(error.to_string()),
            CollectiveError::Mapping(_) => Self::skipped(error).about("mapping"),
            CollectiveError::TooLarge(_) => Self::skipped(error).about("k"),
            _ => Self::skipped(error).about("algorithm"),
        }
    }
}

impl From<JobsError> for PointError {
    fn from(error: JobsError) -> Self {
        match error {
            JobsError::Invalid(_) => Self::skipped(error),
            JobsError::Unreachable | JobsError::Excluded { .. } => Self::Refused(error.to_string()),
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
            FormatError::Io(_) => Self::Failed(error.to_string()),
            _ => Self::skipped(error),
        }
    }
}
