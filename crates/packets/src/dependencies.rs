//! The channel-dependency graph (Dally and Seitz, 1987). It has an edge from each link to each that some
//! path takes next, which is a *turn*. Here a turn also has a weight: how many paths take it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cubenet_topology::{Network, Node, Port};
use petgraph::graph::DiGraph;

use super::paths::{Link, Paths};

/// A vertex is one class of one link, and has the number `(router * ports + port) * classes + class`.
#[derive(Clone)]
pub(super) struct Dependencies<'a> {
    network: &'a Network,
    classes: usize,
    /// The vertices of one router.
    width: usize,
    /// For each vertex, where its weights start. It has one for each vertex of the next router.
    starts: Vec<usize>,
    weights: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weight: u64,
}

impl<'a> Dependencies<'a> {
    /// The weights that a graph of one class holds.
    pub(super) fn size(network: &Network) -> u64 {
        (2 * network.router_links()).saturating_mul(network.ports().into())
    }

    /// A graph without turns.
    pub(super) fn new(paths: Paths<'a>, classes: usize) -> Self {
        let (network, mut starts) = (paths.network, vec![0]);
        let width = usize::from(network.ports()) * classes;
        let is_router = |node: Node| paths.router_of(node) == node;
        for node in (0..network.nodes()).map(Node) {
            for place in 0..width {
                let next = network.neighbor(node, Port((place / classes) as u16));
                let joins_routers = is_router(node) && next.is_some_and(is_router);
                starts.push(starts[starts.len() - 1] + if joins_routers { width } else { 0 });
            }
        }
        Self { network, classes, width, weights: vec![0; starts[starts.len() - 1]], starts }
    }

    /// Adds weight to a turn between two links, each with its class.
    #[inline]
    pub(super) fn add(&mut self, last: (Link, usize), next: (Link, usize), weight: u64) {
        let place = |((_, port), class): (Link, usize)| port.index() * self.classes + class;
        let from = last.0.0.index() * self.width + place(last);
        let turn = self.starts[from] + place(next);
        self.weights[turn] += weight;
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.weights.iter_mut().zip(&other.weights).for_each(|(own, more)| *own += more);
    }

    fn vertices(&self) -> usize {
        self.starts.len() - 1
    }

    fn turns_from(&self, from: usize) -> impl Iterator<Item = Turn> + '_ {
        let port = Port((from % self.width / self.classes) as u16);
        let far = self.network.neighbor(Node((from / self.width) as u64), port).unwrap_or_default();
        let weights = &self.weights[self.starts[from]..self.starts[from + 1]];
        (far.index() * self.width..)
            .zip(weights)
            .filter(|&(_, &weight)| weight > 0)
            .map(move |(to, &weight)| Turn { from, to, weight })
    }

    pub(super) fn turns(&self) -> impl Iterator<Item = Turn> + '_ {
        (0..self.vertices()).flat_map(|from| self.turns_from(from))
    }

    /// The strongly connected part of each vertex, or `None` if the graph has no cycle.
    pub(super) fn cyclic_parts(&self) -> Option<Vec<u32>> {
        let graph =
            DiGraph::<(), ()>::from_edges(self.turns().map(|it| (it.from as u32, it.to as u32)));
        let parts = petgraph::algo::kosaraju_scc(&graph);
        let mut part_of = vec![0; self.vertices()];
        for (part, vertices) in (0..).zip(&parts) {
            vertices.iter().for_each(|vertex| part_of[vertex.index()] = part);
        }
        (parts.len() < graph.node_count()).then_some(part_of)
    }

    /// Ranks the vertices so that little weight leads backward within a part, and no weight without a cycle.
    ///
    /// This is a greedy heuristic for the feedback arc set, after Eades, Lin and Smyth (1993). The next
    /// vertex is the one that the unranked vertices lead into least, for the weight that leaves it. It takes
    /// time of turns times their logarithm.
    pub(super) fn order(&self, parts: &[u32]) -> Vec<u32> {
        const UNRANKED: u32 = u32::MAX;
        let is_inside = |turn: &Turn| parts[turn.from] == parts[turn.to];
        let [mut entering, mut leaving] = [(); 2].map(|()| vec![0; self.vertices()]);
        for turn in self.turns().filter(is_inside) {
            entering[turn.to] += turn.weight;
            leaving[turn.from] += turn.weight;
        }
        // Positive floats sort as their bits do.
        let entry = |vertex: usize, entering: u64| {
            Reverse(((entering as f64 / (leaving[vertex] + 1) as f64).to_bits(), vertex))
        };
        let mut pending: BinaryHeap<_> =
            (0..self.vertices()).map(|vertex| entry(vertex, entering[vertex])).collect();
        let (mut ranks, mut ranked) = (vec![UNRANKED; self.vertices()], 0);
        while let Some(Reverse((_, vertex))) = pending.pop() {
            if ranks[vertex] != UNRANKED {
                continue;
            }
            ranks[vertex] = ranked;
            ranked += 1;
            for turn in self.turns_from(vertex).filter(is_inside) {
                if ranks[turn.to] == UNRANKED {
                    entering[turn.to] -= turn.weight;
                    pending.push(entry(turn.to, entering[turn.to]));
                }
            }
        }
        ranks
    }
}
