//! What can go wrong with a collective.

use cubenet_routing::RouteError;
use cubenet_topology::Node;
use cubenet_verify::collective::{GoalError, TooManyTransfers};
use thiserror::Error;

use crate::exchange::ExchangeError;
use crate::mapping::MappingError;

/// A collective that is not defined, is too large, or that a plugin got wrong.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum CollectiveError {
    /// The algorithm does not do this collective, or not for these tasks.
    #[error("{0}")]
    Unsupported(String),
    /// Faults leave two ranks no way to each other.
    #[error("no working route leads from node {0} to node {1}")]
    Unreachable(Node, Node),
    /// The algorithm's schedule does not reach the goal.
    #[error("the algorithm's schedule is wrong: {0}")]
    Wrong(String),
    /// The schedule is past its limit.
    #[error(transparent)]
    TooLarge(#[from] TooManyTransfers),
    /// The tasks are not valid.
    #[error(transparent)]
    Goal(#[from] GoalError),
    /// The mapping does not fit the tasks.
    #[error("the mapping is not valid: {0}")]
    Mapping(#[from] MappingError),
    /// The router or the planner went wrong.
    #[error(transparent)]
    Exchange(#[from] ExchangeError),
}

impl From<RouteError> for CollectiveError {
    fn from(error: RouteError) -> Self {
        match error {
            RouteError::NoPath { from, to }
            | RouteError::Blocked { from, to }
            | RouteError::Dropped { from, to } => Self::Unreachable(from, to),
            _ => Self::Exchange(error.into()),
        }
    }
}
