//! A router that knows of a fault only when it stands next to it: greedy depth-first search.
//!
//! At each node the message takes the working, unvisited neighbour that is nearest to the destination in the
//! intact network, and the lowest port on a tie. At a dead end it steps back, and those hops count. On the 3-cube
//! with nodes 3 and 5 dead, from 0 to 7 it goes 0, 1, back to 0, and then 2, 6, 7. A route costs O(hops × ports).

use cubenet_topology::{Network, Node, Port};
use rustc_hash::FxHashSet;

use crate::{RouteError, Router};

/// A message that has not arrived after so many hops is dropped.
const MAX_HOPS: usize = 1 << 16;

/// Sees only the links of the node that a message is at.
#[derive(Clone, Debug)]
pub struct Local {
    network: Network,
    backtracks: bool,
}

impl Local {
    /// Unless it `backtracks`, it drops a message at a dead end.
    pub fn new(network: &Network, backtracks: bool) -> Result<Self, RouteError> {
        network.intact().metric()?;
        Ok(Self { network: network.clone(), backtracks })
    }
}

impl Router for Local {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let (network, metric) = (&self.network, self.network.intact().metric()?);
        let dropped = || RouteError::Dropped { from: source, to: destination };
        let (mut at, mut behind) = (source, Vec::new());
        let mut visited = FxHashSet::from_iter([source]);
        for _ in 0..MAX_HOPS {
            if at == destination {
                return Ok(());
            }
            let unvisited = network.neighbors(at).filter(|(_, next)| !visited.contains(next));
            let (port, next) =
                match unvisited.min_by_key(|&(_, next)| metric.distance(next, destination)) {
                    Some(step) => {
                        behind.push(at);
                        visited.insert(step.1);
                        step
                    }
                    None => {
                        let back = behind.pop().filter(|_| self.backtracks).ok_or_else(dropped)?;
                        (network.port_to(at, back).ok_or_else(dropped)?, back)
                    }
                };
            word.push(port);
            at = next;
        }
        Err(dropped())
    }

    fn xor_symmetries(&self) -> u64 {
        self.network.topology().xor_symmetries()
    }
}
