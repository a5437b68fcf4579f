//! What can go wrong with a route.

use cubenet_topology::{Node, TopologyError};
use thiserror::Error;

/// A router that does not apply, or a message that it cannot deliver.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RouteError {
    /// The router is defined for another kind of network.
    #[error("{router} routes only on {needs}; `balanced` works on any network")]
    WrongNetwork {
        /// The router's name.
        router: &'static str,
        /// The networks that it works on.
        needs: &'static str,
    },
    /// The two nodes are not connected.
    #[error("there is no path from {from} to {to}")]
    NoPath {
        /// The source.
        from: Node,
        /// The destination.
        to: Node,
    },
    /// The router's path would be right but for a fault.
    #[error(
        "the route from {from} to {to} takes a dead link or node; with no router named, paths go round faults"
    )]
    Blocked {
        /// The source.
        from: Node,
        /// The destination.
        to: Node,
    },
    /// The router gave the message up, although there may be a path.
    #[error("the router drops the message from {from} to {to}")]
    Dropped {
        /// The source.
        from: Node,
        /// The destination.
        to: Node,
    },
    /// The router's word uses a link that is not there, or ends at another node.
    #[error("the route from {from} to {to} does not follow links to its destination")]
    Astray {
        /// The source.
        from: Node,
        /// The destination.
        to: Node,
    },
    /// A plugin's own failure.
    #[error("{0}")]
    Other(String),
    /// An address or a table is out of reach.
    #[error(transparent)]
    Topology(#[from] TopologyError),
}
