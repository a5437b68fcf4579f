//! Room for a table for each destination, for routers that search the network when they first need one.

use std::sync::OnceLock;

use cubenet_topology::{Network, TopologyError};

/// The largest network. The tables take 4 bytes for each node and destination.
pub(crate) const MAX_NODES: u64 = 1 << 14;

/// Fails if the network is too large. `what` names the routing in the error.
pub(crate) fn by_destination<T>(
    network: &Network,
    what: &'static str,
) -> Result<Vec<OnceLock<T>>, TopologyError> {
    let nodes = network.nodes();
    if nodes > MAX_NODES {
        return Err(TopologyError::TooLarge {
            what,
            size: nodes.saturating_mul(nodes),
            limit: MAX_NODES.pow(2),
        });
    }
    Ok((0..nodes).map(|_| OnceLock::new()).collect())
}
