//! Shortest paths that spread their load, on any network, whatever the order of its addresses and ports.
//!
//! It is a relative of InfiniBand's SSSP routing (Hoefler, Schneider and Lumsdaine, 2009); [`trees`] has the
//! method. On a ring of four, opposite nodes have two shortest paths, and a pair takes the one that the
//! others have loaded less. The tables cost O(passes × processors × links), and then a route costs O(hops).

mod links;
mod trees;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use cubenet_topology::bits::mix;
use cubenet_topology::{Network, Node, Port, TopologyError};

use self::links::Length;
use self::trees::MAX_NODES;
pub(crate) use self::trees::Trees;
use crate::{Pair, RouteError, Router};

/// Of the shortest paths, takes those that keep the busiest link light when all processors send to all.
///
/// Its tables are made at the first route, in time near processors times links. Past 16,384 nodes, or
/// 2^28 processors times directed links, a hash of the pair and the node chooses in their place.
///
/// On a fat tree each packet draws its own shortest path, as it does under [`Nca`](crate::Nca).
#[derive(Debug)]
pub struct Balanced {
    network: Network,
    length: Length,
    /// `None` past the limit.
    trees: Option<OnceLock<Trees>>,
    draws: bool,
}

impl Balanced {
    /// Paths of the fewest hops. Fails if the network is too large for exact distances.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        network.metric()?;
        let trees = Trees::suit(network).then(OnceLock::new);
        Ok(Self {
            network: network.clone(),
            length: Length::Hops,
            trees,
            draws: is_fat_tree(network),
        })
    }

    /// Paths with the least sum of latencies. Fails if the network is too large for tables.
    pub fn by_latency(network: &Network) -> Result<Self, RouteError> {
        check_nodes(network, "routing by latency")?;
        let trees = Some(OnceLock::new());
        Ok(Self { network: network.clone(), length: Length::Latency, trees, draws: false })
    }

    fn trees(&self) -> Option<&Trees> {
        Some(self.trees.as_ref()?.get_or_init(|| Trees::for_all(&self.network, self.length)))
    }
}

/// Whether all processors are terminals of *leaf* switches, which reach each other only through other switches.
fn is_fat_tree(network: &Network) -> bool {
    let leaves: Option<BTreeSet<Node>> =
        (0..network.processors()).map(|node| network.switch_of(Node(node))).collect();
    leaves.is_some_and(|leaves| {
        leaves
            .iter()
            .flat_map(|&leaf| network.neighbors(leaf))
            .all(|(_, next)| !leaves.contains(&next))
    })
}

impl Router for Balanced {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        follow(&self.network, self.trees(), Pair { source, destination }, 0, word)
    }

    fn draws(&self) -> bool {
        self.draws
    }

    fn counts_latency(&self) -> bool {
        self.length == Length::Latency
    }

    fn route_drawn(&self, pair: Pair, draw: u64, word: &mut Vec<Port>) -> Result<(), RouteError> {
        match self.draws {
            true => follow(&self.network, None, pair, draw, word),
            false => self.route(pair.source, pair.destination, word),
        }
    }
}

/// Appends the path along the destination's tree or, where it has none, a shortest path by a hash of
/// the pair and `draw`.
pub(crate) fn follow(
    network: &Network,
    trees: Option<&Trees>,
    Pair { source, destination }: Pair,
    draw: u64,
    word: &mut Vec<Port>,
) -> Result<(), RouteError> {
    let arrives = match trees.filter(|trees| trees.has(destination)) {
        Some(trees) => {
            let mut at = source;
            while let Some(port) = trees.port(at, destination) {
                word.push(port);
                at = network.neighbor(at, port).unwrap_or(destination);
            }
            at == destination
        }
        None => {
            let key = mix(mix(draw ^ source.0) ^ destination.0);
            network.metric()?.hashed_word(source, destination, key, word)
        }
    };
    if arrives { Ok(()) } else { Err(RouteError::NoPath { from: source, to: destination }) }
}

/// Fails if a table for each destination would be too large. `what` names the routing in the error.
pub(crate) fn check_nodes(network: &Network, what: &'static str) -> Result<(), TopologyError> {
    match network.nodes() {
        ..=MAX_NODES => Ok(()),
        nodes => Err(TopologyError::TooLarge {
            what,
            size: nodes.saturating_mul(nodes),
            limit: MAX_NODES.pow(2),
        }),
    }
}
