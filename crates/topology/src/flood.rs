//! Breadth-first search from many roots at once, with a bit for each.
//!
//! A node is visited once for each distinct distance that it has from the roots. So roots that lie
//! close together go into one batch.

use std::collections::VecDeque;

use crate::{Network, Node};

pub(crate) const BATCH: usize = 256;

type Roots = [u64; BATCH / 64];

/// The neighbours of every node, packed.
pub(crate) struct Graph {
    starts: Vec<u32>,
    neighbors: Vec<u32>,
}

impl Graph {
    pub(crate) fn new(network: &Network) -> Self {
        let mut graph = Self { starts: vec![0], neighbors: Vec::new() };
        for node in (0..network.nodes()).map(Node) {
            graph.neighbors.extend(network.neighbors(node).map(|(_, next)| next.0 as u32));
            graph.starts.push(graph.neighbors.len() as u32);
        }
        graph
    }

    fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, node: u32) -> &[u32] {
        &self.neighbors
            [self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// All nodes, one compact patch after another.
    pub(crate) fn in_patches(&self) -> Vec<u32> {
        let (mut order, mut taken) = (Vec::new(), vec![false; self.nodes()]);
        for seed in 0..self.nodes() as u32 {
            let (mut pending, end) =
                (VecDeque::from([seed]), (order.len() + 1).next_multiple_of(BATCH));
            while let Some(node) = pending.pop_front().filter(|_| order.len() < end) {
                if !std::mem::replace(&mut taken[node as usize], true) {
                    order.push(node);
                    pending.extend(self.of(node));
                }
            }
        }
        order
    }

    /// The number of pairs of a root and a processor at each distance.
    pub(crate) fn flood(&self, roots: &[u32], processors: u32) -> Vec<u64> {
        let [mut seen, mut arriving] = [(); 2].map(|()| vec![Roots::default(); self.nodes()]);
        let (mut reached, mut front, mut counts) = (roots.to_vec(), Vec::new(), Vec::new());
        for (bit, &root) in roots.iter().enumerate() {
            arriving[root as usize][bit / 64] = 1 << (bit % 64);
        }
        loop {
            for node in reached.drain(..) {
                let (all, seen) =
                    (std::mem::take(&mut arriving[node as usize]), &mut seen[node as usize]);
                let new: Roots = std::array::from_fn(|word| all[word] & !seen[word]);
                if new != Roots::default() {
                    *seen = std::array::from_fn(|word| seen[word] | new[word]);
                    front.push((node, new));
                }
            }
            if front.is_empty() {
                // The farthest nodes may be switches.
                counts.truncate(
                    counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1),
                );
                return counts;
            }
            counts.push(
                front
                    .iter()
                    .filter(|(node, _)| *node < processors)
                    .flat_map(|(_, new)| new)
                    .map(|word| u64::from(word.count_ones()))
                    .sum(),
            );
            for (node, new) in front.drain(..) {
                for &next in self.of(node) {
                    let arriving = &mut arriving[next as usize];
                    if arriving.iter().fold(0, |any, word| any | word) == 0 {
                        reached.push(next);
                    }
                    *arriving = std::array::from_fn(|word| arriving[word] | new[word]);
                }
            }
        }
    }
}
