//! The fewest links whose removal cuts a network in half.

use std::collections::VecDeque;

use petgraph::graph::{DiGraph, NodeIndex};

use crate::bits::{low, ones};
use crate::{Grid, Layout, MAX_TABLE_NODES, Network, Node};

/// Up to this size, every half is tried.
const MAX_EXHAUSTIVE: u64 = 24;
/// The most nodes that are visited for a bound.
const MAX_VISITED: u64 = 1 << 21;
/// The same for a network with switches, where a cut takes a maximum flow.
const MAX_FLOW: u64 = 1 << 15;

/// Bounds on the bisection width, for halves of the working processors. A switch may be on either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bisection {
    /// The links of the best cut found.
    pub upper: u64,
    /// No cut has fewer; known for small networks and Cayley graphs.
    pub lower: Option<u64>,
}

impl Bisection {
    /// Tries the address bits and the nearer half from node 0 as cuts. On a Cayley graph, the load
    /// that all-to-all traffic puts on the busiest link gives a lower bound. `None` for a network
    /// too large to visit whose working nodes no address bit halves.
    pub fn of(network: &Network) -> Option<Self> {
        let upper = Self::best_cut(network)?;
        let lower = if is_small(network) {
            Some(upper)
        } else if matches!(network.layout(), Layout::Hypercube(_)) && network.faults().is_none() {
            Some(network.nodes() / 2)
        } else {
            by_congestion(network)
        };
        Some(Self { upper, lower })
    }

    /// The [`upper`](Self::upper) bound alone, which is much quicker.
    pub fn best_cut(network: &Network) -> Option<u64> {
        let nodes = network.nodes();
        if is_small(network) {
            return Some(exhaustive(network));
        } else if network.has_switches() {
            let orders = (nodes <= MAX_FLOW)
                .then(|| [(0..nodes).map(Node).collect(), nearest_first(network)])?;
            return orders.iter().map(|order| least_cut(network, order)).min();
        }
        // A dead node unbalances the cuts along address bits.
        let is_quick = nodes <= MAX_TABLE_NODES || network.downcast::<Grid>().is_none();
        let bits =
            if network.living_nodes() == nodes && is_quick { nodes.trailing_zeros() } else { 0 };
        let by_bit = (0..bits).map(|bit| network.topology().links_across(bit));
        let by_order = (nodes <= MAX_VISITED)
            .then(|| [cut(network, (0..nodes).map(Node)), cut(network, nearest_first(network))]);
        let across_sides = network
            .downcast::<Grid>()
            .filter(|_| nodes <= MAX_VISITED)
            .into_iter()
            .flat_map(|grid| grid.orders().map(|order| cut(network, order)));
        by_bit.chain(by_order.into_iter().flatten()).chain(across_sides).min()
    }

    /// Whether the bounds meet.
    pub fn is_exact(self) -> bool {
        self.lower == Some(self.upper)
    }
}

fn is_small(network: &Network) -> bool {
    network.living_nodes() <= MAX_EXHAUSTIVE
}

/// The fewest links between the first half of the processors in `order` and the other half. By the
/// max-flow min-cut theorem, that is the flow between the two when each link carries one unit.
fn least_cut(network: &Network, order: &[Node]) -> u64 {
    // Each half is merged into one vertex, 0 or 1.
    let mut vertex: Vec<u32> = (2..network.nodes() as u32 + 2).collect();
    let living =
        order.iter().filter(|node| node.0 < network.processors() && network.is_alive(**node));
    for (rank, node) in (0..).zip(living) {
        vertex[node.index()] = u32::from(rank >= network.living_processors() / 2);
    }
    let links = network.links().map(|(a, _, b)| (vertex[a.index()], vertex[b.index()]));
    let edges = links.filter(|(a, b)| a != b).flat_map(|(a, b)| [(a, b, 1), (b, a, 1)]);
    let graph = DiGraph::<(), u64>::from_edges(edges.chain([(0, 1, 0)]));
    petgraph::algo::dinics(&graph, NodeIndex::new(0), NodeIndex::new(1)).0
}

fn exhaustive(network: &Network) -> u64 {
    let living: Vec<Node> =
        (0..network.nodes()).map(Node).filter(|&node| network.is_alive(node)).collect();
    let places = |node: &Node| {
        network
            .neighbors(*node)
            .filter_map(|(_, next)| living.binary_search(&next).ok())
            .map(|place| 1 << place)
            .sum()
    };
    let (adjacent, nodes): (Vec<u64>, u32) =
        (living.iter().map(places).collect(), living.len() as u32);
    let width = |half: u64| {
        ones(half).map(|node| u64::from((adjacent[node as usize] & !half).count_ones())).sum()
    };
    let processors = network.living_processors() as u32;
    (0..=low(nodes))
        .filter(|half| (half & low(processors)).count_ones() == processors / 2)
        .map(width)
        .min()
        .unwrap_or(0)
}

/// The links between the first half of `order` and the rest.
fn cut(network: &Network, order: impl IntoIterator<Item = Node>) -> u64 {
    let mut inside = vec![false; network.nodes() as usize];
    let half = network.living_nodes() as usize / 2;
    order
        .into_iter()
        .filter(|&node| network.is_alive(node))
        .take(half)
        .for_each(|node| inside[node.index()] = true);
    network.links().filter(|(a, _, b)| inside.get(a.index()) != inside.get(b.index())).count()
        as u64
}

/// Breadth-first from node 0, and then from whatever that does not reach.
fn nearest_first(network: &Network) -> Vec<Node> {
    let (mut seen, mut order) = (vec![false; network.nodes() as usize], Vec::new());
    for root in (0..network.nodes()).map(Node) {
        let mut pending = VecDeque::from([root]);
        while let Some(node) = pending.pop_front() {
            if seen.get_mut(node.index()).is_some_and(|seen| !std::mem::replace(seen, true)) {
                order.push(node);
                pending.extend(network.neighbors(node).map(|(_, next)| next));
            }
        }
    }
    order
}

/// If every node sends along the same words, a link carries as many messages as its port occurs in
/// them, and all messages from one half to the other must cross the cut.
fn by_congestion(network: &Network) -> Option<u64> {
    let nodes = network.nodes();
    network.topology().cayley().filter(|_| nodes <= MAX_VISITED)?;
    let diameter = network.distance_profile().ok()?.longest();
    let metric = network.metric().ok().filter(|_| nodes * u64::from(diameter) <= 1 << 30)?;
    let mut loads = vec![0u64; network.ports().into()];
    for destination in (1..nodes).map(Node) {
        let descent = metric.descent(Node(0), destination);
        let mut at = descent.start();
        while let Some((port, next)) = descent.steps(at).next() {
            loads[port.index()] += 1;
            at = next;
        }
    }
    Some((nodes / 2 * nodes.div_ceil(2)).div_ceil(loads.into_iter().max()?.max(1)))
}
