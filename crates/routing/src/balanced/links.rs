//! The working links of a network in flat arrays, and the search for those that lead to a destination.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use cubenet_topology::{Network, Node, OwnSpeed, Port};

/// What makes a path short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    Hops,
    /// A link without a latency of its own counts 1.
    Latency,
}

/// Directed links, numbered node by node in the order of the ports. Each has an opposite.
pub(super) struct Links {
    starts: Vec<usize>,
    pub(super) ports: Vec<Port>,
    /// The node that each leads to.
    pub(super) ends: Vec<u32>,
    /// The latency of each link and of its opposite; empty if hops are counted.
    latencies: Vec<[u32; 2]>,
    /// How many times as long a message takes on each as on the fastest; empty if all are alike.
    slowness: Vec<f64>,
}

/// The shortest paths from all nodes to one destination.
#[derive(Default)]
pub(super) struct Downhill {
    /// The nodes that have a path, nearest first. The first is the destination.
    pub(super) order: Vec<u32>,
    /// The links that lead closer, node by node in that order, and where those of each node start.
    links: Vec<u32>,
    starts: Vec<usize>,
    distances: Vec<u32>,
}

impl Downhill {
    /// The links that lead closer from the node at this place of the order.
    #[inline]
    pub(super) fn links(&self, place: usize) -> &[u32] {
        &self.links[self.starts[place]..self.starts[place + 1]]
    }
}

const UNREACHED: u32 = u32::MAX;

impl Links {
    pub(super) fn new(network: &Network, length: Length) -> Self {
        let latency = |from: Node, to: Node| {
            network.latencies().get(&(from, to)).map_or(1, |&cycles| u32::from(cycles.max(1)))
        };
        let mut links = Self {
            starts: vec![0],
            ports: vec![],
            ends: vec![],
            latencies: vec![],
            slowness: vec![],
        };
        let bandwidth =
            |kind: cubenet_topology::LinkKind| kind.speed.bandwidth_or(OwnSpeed::USUAL_BANDWIDTH);
        let fastest = network
            .has_unequal_bandwidths()
            .then(|| network.link_kinds().into_iter().map(bandwidth).fold(0.0, f64::max));
        for node in (0..network.nodes()).map(Node) {
            for (port, next) in network.neighbors(node) {
                links.ports.push(port);
                links.ends.push(next.0 as u32);
                links
                    .slowness
                    .extend(fastest.map(|it| it / bandwidth(network.link_kind(node, next))));
                if length == Length::Latency {
                    links.latencies.push([latency(node, next), latency(next, node)]);
                }
            }
            links.starts.push(links.ends.len());
        }
        links
    }

    #[inline]
    pub(super) fn slowness(&self, link: usize) -> f64 {
        self.slowness.get(link).copied().unwrap_or(1.0)
    }

    pub(super) fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    fn of(&self, node: u32) -> Range<usize> {
        self.starts[node as usize]..self.starts[node as usize + 1]
    }

    /// The link at a port, if it works.
    #[inline]
    pub(super) fn at(&self, node: u32, port: Port) -> Option<usize> {
        let own = self.of(node);
        // Only a missing port moves a link from its place.
        let unmoved = own.start + port.index();
        if own.contains(&unmoved) && self.ports[unmoved] == port {
            return Some(unmoved);
        }
        Some(own.start + self.ports[own].binary_search(&port).ok()?)
    }

    /// Replaces `found` with the shortest paths to `destination`.
    pub(super) fn search(&self, destination: u32, found: &mut Downhill) {
        found.distances.clear();
        found.distances.resize(self.nodes(), UNREACHED);
        found.links.resize(self.ends.len(), 0);
        found.starts.clear();
        found.starts.push(0);
        if self.latencies.is_empty() {
            self.breadth_first(destination, found);
        } else {
            self.dijkstra(destination, found);
        }
    }

    /// Each entry is written first and counted only if it is wanted, since a branch would be unpredictable.
    fn breadth_first(&self, destination: u32, found: &mut Downhill) {
        let Downhill { order, links, starts, distances } = found;
        // One spare entry takes the writes that come after the last node.
        order.resize(self.nodes() + 1, 0);
        (order[0], distances[destination as usize]) = (destination, 0);
        let (mut done, mut reached, mut listed) = (0, 1, 0);
        while done < reached {
            let node = order[done];
            let distance = distances[node as usize];
            for (link, &next) in self.of(node).zip(&self.ends[self.of(node)]) {
                let known = distances[next as usize];
                (order[reached], links[listed]) = (next, link as u32);
                reached += usize::from(known == UNREACHED);
                listed += usize::from(known < distance);
                distances[next as usize] = known.min(distance + 1);
            }
            starts.push(listed);
            done += 1;
        }
        order.truncate(reached);
    }

    fn dijkstra(&self, destination: u32, found: &mut Downhill) {
        let Downhill { order, links, starts, distances } = found;
        order.clear();
        let (mut pending, mut listed) = (BinaryHeap::from([Reverse((0, destination))]), 0);
        while let Some(Reverse((distance, node))) = pending.pop() {
            if distances[node as usize] != UNREACHED {
                continue;
            }
            distances[node as usize] = distance;
            order.push(node);
            for link in self.of(node) {
                let (next, [out, back]) = (self.ends[link], self.latencies[link]);
                if distances[next as usize] == UNREACHED {
                    pending.push(Reverse((distance + back, next)));
                } else if distances[next as usize] + out == distance {
                    links[listed] = link as u32;
                    listed += 1;
                }
            }
            starts.push(listed);
        }
    }
}
