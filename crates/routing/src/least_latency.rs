//! Paths with the least sum of link latencies, by Dijkstra's search from each destination. A link without
//! a latency of its own counts 1.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use cubenet_topology::{Network, Node, Port};

use crate::{RouteError, Router, tables};

const UNREACHED: u32 = u32::MAX;

/// Takes, at every node, the lowest port on a path of least latency.
#[derive(Debug)]
pub struct LeastLatency {
    network: Network,
    /// By destination and node: the latency that is left.
    left: Vec<OnceLock<Vec<u32>>>,
}

impl LeastLatency {
    /// Fails if the network is too large for its tables.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        Ok(Self {
            network: network.clone(),
            left: tables::by_destination(network, "routing by latency")?,
        })
    }

    fn latency(&self, from: Node, to: Node) -> u32 {
        self.network.latencies().get(&(from, to)).map_or(1, |&cycles| cycles.max(1).into())
    }

    fn search(&self, destination: Node) -> Vec<u32> {
        let (mut left, mut pending) =
            (vec![UNREACHED; self.left.len()], BinaryHeap::from([Reverse((0, destination))]));
        while let Some(Reverse((latency, node))) = pending.pop() {
            if left[node.index()] == UNREACHED {
                left[node.index()] = latency;
                pending.extend(
                    self.network
                        .neighbors(node)
                        .map(|(_, before)| Reverse((latency + self.latency(before, node), before))),
                );
            }
        }
        left
    }
}

impl Router for LeastLatency {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        self.network.node(source.max(destination).0)?;
        let (left, mut at) =
            (self.left[destination.index()].get_or_init(|| self.search(destination)), source);
        while at != destination {
            let leads_on = |&(_, next): &(Port, Node)| {
                left[next.index()].checked_add(self.latency(at, next)) == Some(left[at.index()])
            };
            let (port, next) = self
                .network
                .neighbors(at)
                .find(leads_on)
                .ok_or(RouteError::NoPath { from: source, to: destination })?;
            word.push(port);
            at = next;
        }
        Ok(())
    }
}
