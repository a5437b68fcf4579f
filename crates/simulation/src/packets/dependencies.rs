//! The dependency graph of all routes of a network, gathered on many threads, and an order of its links.

use std::sync::atomic::{AtomicU64, Ordering};

use cubenet_topology::bits::ones;
use cubenet_topology::{Network, Node, Port};
use petgraph::graph::DiGraph;
use petgraph::visit::DfsPostOrder;

use super::paths::Link;

/// The place of a link in the dependency graph.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rank {
    /// Its strongly connected part.
    pub(super) part: u32,
    /// When the depth-first search finished it. Most edges lead to links that were finished earlier.
    pub(super) finished: u32,
}

/// A vertex is one class of one link, and has the number `(router * ports + port) * classes + class`.
pub(super) struct Dependencies<'a> {
    network: &'a Network,
    classes: usize,
    /// The vertices of one router, and the words that hold a bit for each.
    width: usize,
    words: usize,
    /// For each vertex, those of the next router that some path takes after it.
    next: Vec<AtomicU64>,
}

impl<'a> Dependencies<'a> {
    pub(super) fn new(network: &'a Network, classes: usize) -> Self {
        let width = usize::from(network.ports()) * classes;
        let words = width.div_ceil(64);
        let next =
            (0..network.nodes() as usize * width * words).map(|_| AtomicU64::new(0)).collect();
        Self { network, classes, width, words, next }
    }

    /// Adds a path, given its class at each port.
    pub(super) fn add(&self, path: &[Link], class: impl Fn(Port) -> usize) {
        for hops in path.windows(2) {
            let [from, to] =
                [hops[0].1, hops[1].1].map(|port| port.index() * self.classes + class(port));
            let (word, bit) = (
                &self.next[(hops[0].0.index() * self.width + from) * self.words + to / 64],
                1 << (to % 64),
            );
            if word.load(Ordering::Relaxed) & bit == 0 {
                word.fetch_or(bit, Ordering::Relaxed);
            }
        }
    }

    /// The rank of each vertex, or `None` if the graph has no cycle.
    pub(super) fn ranks(self) -> Option<Vec<Rank>> {
        let Self { network, classes, width, words, next } = self;
        let edges = next.into_iter().enumerate().flat_map(|(index, bits)| {
            let (from, word) = (index / words, index % words);
            let far = network
                .neighbor(Node((from / width) as u64), Port((from % width / classes) as u16));
            let first = far.unwrap_or_default().index() * width + 64 * word;
            ones(bits.into_inner()).map(move |bit| (from as u32, first as u32 + bit))
        });
        let graph = DiGraph::<(), ()>::from_edges(edges);
        let parts = petgraph::algo::kosaraju_scc(&graph);
        if parts.len() == graph.node_count() {
            return None;
        }
        let mut ranks = vec![Rank::default(); network.nodes() as usize * width];
        for (part, vertices) in (0..).zip(&parts) {
            vertices.iter().for_each(|vertex| ranks[vertex.index()].part = part);
        }
        let (mut search, mut finished) = (DfsPostOrder::empty(&graph), 0);
        for root in graph.node_indices() {
            search.move_to(root);
            while let Some(vertex) = search.next(&graph) {
                (ranks[vertex.index()].finished, finished) = (finished, finished + 1);
            }
        }
        Some(ranks)
    }
}
