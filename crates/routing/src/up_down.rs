//! Up*/down* routing, after Schroeder and others (Autonet, 1991). It cannot deadlock on any network,
//! even with one channel.
//!
//! The nodes are ranked by a breadth-first search, and a link leads *up* if it leads to a lower rank. A
//! path may not go up after it has gone down, so no paths can wait for each other in a cycle. This
//! router takes the shortest such path, which may be longer than the distance.
//!
//! On a ring of the nodes 0 to 5, the root is 5 and node 2 ranks last. The path 1, 2, 3 would go down and
//! then up, so the message takes 1, 0, 5, 4, 3. The first route to a destination costs O(links), and each
//! later one O(hops × ports).

use std::collections::VecDeque;
use std::sync::OnceLock;

use cubenet_topology::{Network, Node, Port};

use crate::balanced::check_nodes;
use crate::{RouteError, Router};

const UNREACHED: u16 = u16::MAX;

/// Shortest paths among those that never go up after going down.
#[derive(Debug)]
pub struct UpDown {
    network: Network,
    ranks: Vec<u32>,
    /// By destination and node: the hops left while a path may still go up, and once it may not.
    hops: Vec<OnceLock<Vec<[u16; 2]>>>,
}

impl UpDown {
    /// Ranks the nodes from the last one, which in a network with switches is one of its highest.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        check_nodes(network, "up-down routing")?;
        let nodes = network.nodes();
        let hops = (0..nodes).map(|_| OnceLock::new()).collect();
        let (mut ranks, mut ranked) = (vec![u32::MAX; nodes as usize], 0);
        // Faults may have cut the network into parts, and each gets its own root.
        for root in (0..nodes).rev().map(Node) {
            let mut pending = VecDeque::from([root]);
            while let Some(node) = pending.pop_front() {
                if ranks[node.index()] == u32::MAX {
                    (ranks[node.index()], ranked) = (ranked, ranked + 1);
                    pending.extend(network.neighbors(node).map(|(_, next)| next));
                }
            }
        }
        Ok(Self { network: network.clone(), ranks, hops })
    }

    /// Whether the link between two neighbours leads down.
    pub fn leads_down(&self, from: Node, to: Node) -> bool {
        self.ranks.get(from.index()) < self.ranks.get(to.index())
    }

    /// The next link from `at`, for a path that has or has not gone down yet. There is none at the
    /// destination, or if it cannot be reached.
    pub fn next(&self, at: Node, has_descended: bool, destination: Node) -> Option<(Port, Node)> {
        let hops = self.hops.get(destination.index())?.get_or_init(|| self.search(destination));
        let left = Some(hops.get(at.index())?[usize::from(has_descended)])
            .filter(|&left| left != UNREACHED)?
            .checked_sub(1)?;
        self.network.neighbors(at).find(|&(_, next)| {
            let down = self.leads_down(at, next);
            (down || !has_descended) && hops[next.index()][usize::from(down)] == left
        })
    }

    /// A breadth-first search backward from the destination.
    fn search(&self, destination: Node) -> Vec<[u16; 2]> {
        let mut hops = vec![[UNREACHED; 2]; self.ranks.len()];
        hops[destination.index()] = [0, 0];
        let mut pending = VecDeque::from([(destination, false), (destination, true)]);
        while let Some((node, has_descended)) = pending.pop_front() {
            let left = hops[node.index()][usize::from(has_descended)] + 1;
            for (_, before) in self.network.neighbors(node) {
                // A link down can follow any link, and a link up only another link up.
                let earlier: &[bool] = match (self.leads_down(before, node), has_descended) {
                    (true, true) => &[false, true],
                    (false, false) => &[false],
                    _ => &[],
                };
                for &state in earlier {
                    if hops[before.index()][usize::from(state)] == UNREACHED {
                        hops[before.index()][usize::from(state)] = left;
                        pending.push_back((before, state));
                    }
                }
            }
        }
        hops
    }
}

impl Router for UpDown {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let (mut at, mut has_descended) = (source, false);
        while let Some((port, next)) = self.next(at, has_descended, destination) {
            word.push(port);
            (at, has_descended) = (next, self.leads_down(at, next));
        }
        if at == destination {
            Ok(())
        } else {
            Err(RouteError::NoPath { from: source, to: destination })
        }
    }
}
