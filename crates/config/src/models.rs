//! Where settings meet the models: node lists, and which of the models' errors skip a point.
//!
//! This is the only file of the crate that knows networks. Rust wants these conversions and this
//! method beside the types that they belong to.

use cubenet_allocation::AllocationError;
use cubenet_allocation::placement::PlacementError;
use cubenet_routing::RouteError;
use cubenet_simulation::collective::CollectiveError;
use cubenet_simulation::exchange::ExchangeError;
use cubenet_simulation::jobs::JobsError;
use cubenet_simulation::packets::PacketsError;
use cubenet_text::FormatError;
use cubenet_topology::{Network, Node, TopologyError};

use crate::{PointError, Settings};

impl Settings {
    /// A [`Type::Nodes`](crate::Type::Nodes) read on a network.
    pub fn nodes(&self, key: &str, network: &Network) -> Result<Option<Vec<Node>>, PointError> {
        let nodes =
            self.optional(key)?.map(|text| cubenet_formats::parse_nodes(network, text)).transpose();
        nodes.map_err(|error| PointError::skipped(format!("in `{key}`, {error}")).about(key))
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
            FormatError::Exchange(error) => error.into(),
            FormatError::Io(_) => Self::Failed(error.to_string()),
            _ => Self::skipped(error),
        }
    }
}
