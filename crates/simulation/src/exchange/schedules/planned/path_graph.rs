//! For each message, the graph of all its shortest paths. Repeats of a pair share one.

use cubenet_topology::{Node, Port};
use rustc_hash::FxHashMap;

use crate::exchange::demand::Demand;

/// The most edges to keep, at 16 bytes each.
const MAX_EDGES: usize = 1 << 24;
/// The most edges times blocks of 64 clocks, which is the work of one pass.
const MAX_WORK: usize = 1 << 30;

/// A link on some shortest path. Its ends are numbered within the message, from 0 at the source.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) resource: u32,
    /// The hops before it.
    pub(super) hop: u16,
    pub(super) port: Port,
}

pub(super) struct PathGraphs {
    edges: Vec<Edge>,
    /// Where each graph's edges begin, and where the last one's end.
    starts: Vec<usize>,
    /// By message.
    graphs: Vec<u32>,
}

impl PathGraphs {
    /// `None` if they are too large to search through a plan of about `clocks` clocks.
    pub(super) fn build(demand: &mut Demand, clocks: u64) -> Option<Self> {
        let limit = MAX_EDGES.min(MAX_WORK / (clocks as usize / 64 + 1));
        let (network, metric) = (demand.exchange.network, demand.metric);
        let mut graphs = Self { edges: Vec::new(), starts: vec![0], graphs: Vec::new() };
        let (mut known, mut all_edges) = (FxHashMap::default(), 0);
        // Each node of a graph: its stand-in in the descent, its address, and its hops from the source.
        let mut nodes: Vec<(Node, Node, u16)> = Vec::new();
        let mut numbers: FxHashMap<Node, u32> = FxHashMap::default();
        for message in 0..demand.len() {
            let pair = demand.pair(message);
            let new = known.len() as u32;
            graphs.graphs.push(*known.entry(pair).or_insert(new));
            if graphs.graphs[message] < new {
                all_edges += graphs.edges(message).len();
                (all_edges < 4 * MAX_EDGES).then_some(())?;
                continue;
            }
            let descent = metric.descent(pair.source, pair.destination);
            nodes.clear();
            numbers.clear();
            nodes.push((descent.start(), pair.source, 0));
            let mut from = 0;
            while let Some(&(stand_in, node, hop)) = nodes.get(from as usize) {
                let after = hop.checked_add(1).filter(|_| graphs.edges.len() < limit)?;
                for (port, next_stand_in) in descent.steps(stand_in) {
                    let next = network.neighbor(node, port)?;
                    let to = *numbers.entry(next).or_insert_with(|| {
                        nodes.push((next_stand_in, next, after));
                        nodes.len() as u32 - 1
                    });
                    graphs.edges.push(Edge {
                        from,
                        to,
                        resource: demand.resource(node, port, next),
                        hop,
                        port,
                    });
                }
                from += 1;
            }
            graphs.starts.push(graphs.edges.len());
        }
        Some(graphs)
    }

    pub(super) fn len(&self) -> usize {
        self.graphs.len()
    }

    /// The number of a message's graph, which is below that of the messages.
    pub(super) fn graph_of(&self, message: usize) -> usize {
        self.graphs[message] as usize
    }

    /// A message's edges, by ascending `from`. The last one ends at the destination.
    pub(super) fn edges(&self, message: usize) -> &[Edge] {
        let graph = self.graph_of(message);
        &self.edges[self.starts[graph]..self.starts[graph + 1]]
    }
}
