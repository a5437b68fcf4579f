//! What messages must pay under a certificate: the weights of their lightest paths.
//!
//! Most links weigh 0. Nodes that reach each other for free are first merged into one *island*, so
//! that the searches run on a graph about as large as the certificate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cubenet_topology::{Network, Node};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Sources, each with destinations that it sends one message to. Either may repeat.
pub type Sends<'a> = [(Node, &'a [Node])];

/// The most islands with a source, times links between islands: about a minute.
const MAX_WORK: u64 = 1 << 32;
const NO_ISLAND: u32 = u32::MAX;

pub(crate) struct Contracted {
    /// The island of each node.
    islands: Vec<u32>,
    /// For each island, the islands one link away, and the link's weight.
    links: Vec<Vec<(u32, u64)>>,
}

/// The sum that all messages pay, and the ends of those that pay anything.
#[derive(Default)]
pub(crate) struct Paid {
    pub(crate) total: u128,
    pub(crate) sources: Vec<Node>,
    pub(crate) destinations: Vec<Node>,
}

impl Contracted {
    pub(crate) fn new(network: &Network, weighted: &[((Node, Node), u64)]) -> Self {
        let mut weights: FxHashMap<(Node, Node), u64> = weighted.iter().copied().collect();
        let mut touched = vec![false; network.nodes() as usize];
        for &((from, to), _) in weighted {
            weights.entry((to, from)).or_default();
            (touched[from.index()], touched[to.index()]) = (true, true);
        }
        let (mut islands, mut count) = (vec![NO_ISLAND; touched.len()], 0);
        let mut pending = Vec::new();
        for root in 0..islands.len() {
            if islands[root] != NO_ISLAND {
                continue;
            }
            islands[root] = count;
            pending.push(Node(root as u64));
            while let Some(at) = pending.pop() {
                for (_, next) in network.neighbors(at) {
                    let weighs = || touched[at.index()] && weights.contains_key(&(at, next));
                    if islands[next.index()] == NO_ISLAND && !weighs() {
                        islands[next.index()] = count;
                        pending.push(next);
                    }
                }
            }
            count += 1;
        }
        let mut links = vec![Vec::new(); count as usize];
        for ((from, to), weight) in weights {
            links[islands[from.index()] as usize].push((islands[to.index()], weight));
        }
        for own in &mut links {
            own.sort_unstable();
            own.dedup_by_key(|&mut (island, _)| island);
        }
        Self { islands, links }
    }

    /// A message that has no path pays nothing.
    /// The error says why that would take too long.
    pub(crate) fn pay(&self, sends: &Sends) -> Result<Paid, String> {
        let island = |node: Node| self.islands[node.index()];
        let mut sends = sends.to_vec();
        sends.sort_by_key(|&(source, _)| island(source));
        let groups: Vec<&Sends> = sends.chunk_by(|a, b| island(a.0) == island(b.0)).collect();
        let work = groups.len() as u64 * self.links.iter().map(Vec::len).sum::<usize>() as u64;
        if work > MAX_WORK {
            return Err(format!(
                "the check would take {work} steps, and the limit is {MAX_WORK}: weigh fewer links"
            ));
        }
        let pay_part = |groups: &[&Sends]| {
            let (mut paid, mut listed) = (Paid::default(), vec![false; self.islands.len()]);
            for group in groups {
                let mut search = Search::from(self, island(group[0].0));
                for &(source, destinations) in *group {
                    let before = paid.total;
                    for &to in destinations {
                        let weight = search.weight_to(island(to)).unwrap_or(0);
                        paid.total += u128::from(weight);
                        if weight > 0 && !std::mem::replace(&mut listed[to.index()], true) {
                            paid.destinations.push(to);
                        }
                    }
                    paid.sources.extend((paid.total > before).then_some(source));
                }
            }
            paid
        };
        let parts = groups.par_chunks(groups.len().div_ceil(8).max(1)).map(pay_part);
        Ok(parts.reduce(Paid::default, |mut all, part| {
            all.total += part.total;
            all.sources.extend(part.sources);
            all.destinations.extend(part.destinations);
            all
        }))
    }
}

/// Dijkstra's search, which goes only as far as it is asked to.
struct Search<'a> {
    graph: &'a Contracted,
    weights: Vec<u64>,
    pending: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> Search<'a> {
    fn from(graph: &'a Contracted, root: u32) -> Self {
        let mut weights = vec![u64::MAX; graph.links.len()];
        weights[root as usize] = 0;
        Self { graph, weights, pending: BinaryHeap::from([Reverse((0, root))]) }
    }

    #[inline]
    fn weight_to(&mut self, goal: u32) -> Option<u64> {
        while let Some(&Reverse((weight, at))) = self.pending.peek()
            && weight < self.weights[goal as usize]
        {
            self.pending.pop();
            if weight > self.weights[at as usize] {
                continue;
            }
            for &(next, step) in &self.graph.links[at as usize] {
                if weight + step < self.weights[next as usize] {
                    self.weights[next as usize] = weight + step;
                    self.pending.push(Reverse((weight + step, next)));
                }
            }
        }
        Some(self.weights[goal as usize]).filter(|&weight| weight != u64::MAX)
    }
}
