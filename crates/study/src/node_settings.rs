//! Settings that list nodes, whose addresses and names mean something only on a network.

use cubenet_config::Settings;
use cubenet_topology::{Network, Node};

use crate::PointError;

/// Reads a [`Type::Nodes`](cubenet_config::Type::Nodes).
pub trait NodeSettings {
    /// The nodes that a key lists, if it is given.
    fn nodes(&self, key: &str, network: &Network) -> Result<Option<Vec<Node>>, PointError>;
}

impl NodeSettings for Settings {
    fn nodes(&self, key: &str, network: &Network) -> Result<Option<Vec<Node>>, PointError> {
        let nodes =
            self.optional(key)?.map(|text| cubenet_formats::parse_nodes(network, text)).transpose();
        nodes.map_err(|error| PointError::skipped(format!("in `{key}`, {error}")).about(key))
    }
}
