//! One path within a budget of hops, round some nodes: a depth-first search that distances guide.
//!
//! It takes a hop that leads closer wherever it can, and never enters a node from which the goal is out of reach.
//! So it costs O(hops × ports) distances unless it is blocked, and touches only the nodes near its path.

use cubenet_topology::bits::mix;
use cubenet_topology::{Metric, Network, Node, Port};
use rustc_hash::FxHashMap;

use crate::RouteError;

/// Up to this size, distances round the faults are cheap enough to serve as the guide.
const MAX_EXACT: u64 = 1 << 12;

#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    pub(super) network: &'a Network,
    metric: &'a Metric,
}

/// What one search may do.
pub(super) struct Attempt<'a> {
    pub(super) is_barred: &'a dyn Fn(Node) -> bool,
    /// The most nodes that it enters. With enough of them it finds a path whenever there is one.
    pub(super) visits: usize,
    /// Breaks ties.
    pub(super) key: u64,
}

/// A node of the path so far.
struct Step {
    node: Node,
    distance: u32,
    /// The ports are gone through twice: for hops that lead closer, and then for the others.
    tried: u32,
}

impl<'a> Guide<'a> {
    pub(super) fn new(network: &'a Network) -> Result<Self, RouteError> {
        let measured = if network.nodes() <= MAX_EXACT { network } else { network.intact() };
        Ok(Self { network, metric: measured.metric()? })
    }

    /// No path has fewer hops. It is huge if there is known to be none.
    pub(super) fn distance(&self, from: Node, to: Node) -> u32 {
        self.metric.distance(from, to).unwrap_or(u32::MAX / 4)
    }

    /// A path of at most `budget` hops. Its ends may be barred.
    pub(super) fn path(
        &self,
        from: Node,
        to: Node,
        budget: u32,
        attempt: &Attempt,
    ) -> Option<Vec<Node>> {
        let ports = u32::from(self.network.ports());
        let mut path = vec![Step { node: from, distance: self.distance(from, to), tried: 0 }];
        // The fewest hops with which each node was entered. With more it can lead nowhere new.
        let mut entered = FxHashMap::from_iter([(from, 0)]);
        let mut visits = 0;
        while path.last()?.node != to {
            let hops = path.len() as u32;
            let at = path.last_mut()?;
            if at.tried == 2 * ports {
                path.pop();
                continue;
            }
            let port = (at.tried + (mix(attempt.key ^ at.node.0) >> 40) as u32) % ports;
            let wants_closer = at.tried < ports;
            at.tried += 1;
            let Some(next) = self.network.neighbor(at.node, Port(port as u16)) else { continue };
            if next != to && (attempt.is_barred)(next)
                || entered.get(&next).is_some_and(|&it| it <= hops)
            {
                continue;
            }
            let distance = self.distance(next, to);
            if hops + distance <= budget && wants_closer == (distance < at.distance) {
                visits += 1;
                if visits > attempt.visits {
                    return None;
                }
                entered.insert(next, hops);
                path.push(Step { node: next, distance, tried: 0 });
            }
        }
        Some(path.into_iter().map(|step| step.node).collect())
    }
}
