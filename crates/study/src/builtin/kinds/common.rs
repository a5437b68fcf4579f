//! The keys and checks that several kinds of experiment share.

use cubenet_config::{Role, Type, keys};
use cubenet_topology::{MAX_TABLE_NODES, Network};

use crate::{Point, PointError};

keys! {
    pub(super) struct TopologyKey {
        /// the network
        topology: String => Type::Plugin(Role::Topology);
    }

    pub(super) struct AllocatorKey {
        /// the strategy
        allocator: String => Type::Plugin(Role::Allocator);
    }

    pub(super) struct RouterKey {
        /// by default the network's usual one, such as dsp on an HHC, with detours round faults
        router: Option<String> => Type::Plugin(Role::Router);
    }
}

pub(super) fn refuse_faults(network: &Network) -> Result<(), PointError> {
    network.faults().map_or(Ok(()), |_| {
        Err(PointError::skipped("this kind of experiment needs a network without faults"))
    })
}

/// Faults leave no symmetry, so distances take a byte for each node and destination, up to a gigabyte.
pub(super) fn distance_memory(point: &Point, destinations: f64) -> Result<f64, PointError> {
    let nodes = point.topology()?.nodes();
    let searched = point.has_faults() && nodes <= MAX_TABLE_NODES;
    Ok(if searched { (nodes as f64 * destinations).min(1e9) } else { 0.0 })
}
