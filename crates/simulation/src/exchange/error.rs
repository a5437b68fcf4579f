//! What can go wrong with an exchange.

use cubenet_routing::RouteError;
use cubenet_topology::{Node, TopologyError};
use thiserror::Error;

/// An exchange that is not defined, is too large, or that a plugin got wrong.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum ExchangeError {
    /// The two sides of a task differ in size, or are empty.
    #[error(
        "a task needs as many destinations as sources, and at least one, but has {sources} sources and {destinations} destinations"
    )]
    TaskSize {
        /// The number of sources.
        sources: usize,
        /// The number of destinations.
        destinations: usize,
    },
    /// A node has two ranks on one side of a task.
    #[error("node {0} is listed twice")]
    Repeated(Node),
    /// The schedule is not defined for these tasks or settings.
    #[error("{0}")]
    Unsupported(String),
    /// The work is past a limit.
    #[error("{what} {size} messages, and the limit is {limit}: {advice}")]
    TooLarge {
        /// What would be done with the messages.
        what: &'static str,
        /// How many there are.
        size: u64,
        /// The most allowed.
        limit: u64,
        /// How to get below the limit.
        advice: &'static str,
    },
    /// A schedule did not send every message once.
    #[error("the schedule sent {sent} messages, but the tasks have {expected}")]
    Incomplete {
        /// The messages in the timetable.
        sent: u64,
        /// The messages of the tasks.
        expected: u64,
    },
    /// A script, a trace or a plugin gave a schedule that is wrong, such as one that misses a pair.
    #[error("{0}")]
    Other(String),
    /// A message could not be routed.
    #[error(transparent)]
    Route(#[from] RouteError),
    /// An address or a table is out of reach.
    #[error(transparent)]
    Topology(#[from] TopologyError),
}
