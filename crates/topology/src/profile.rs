//! How far apart the processors of a whole network are, by a search from each.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::bits::deposit;
use crate::field::Field;
use crate::flood::{BATCH, Graph};
use crate::network::distinct_bits;
use crate::{MAX_TABLE_NODES, Network, Node, TopologyError};

/// The most pairs that a profile searches: up to a minute's work.
const MAX_PAIRS: u64 = 1 << 32;

/// The number of ordered pairs of processors at each distance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DistanceProfile {
    pairs: Vec<u128>,
    /// The working processors.
    processors: u64,
}

impl DistanceProfile {
    /// Ordered pairs by distance, from 0. Pairs with no path between them are left out.
    pub fn pairs(&self) -> &[u128] {
        &self.pairs
    }

    /// Whether there is a path between any two working processors.
    pub fn is_connected(&self) -> bool {
        self.pairs.iter().skip(1).sum::<u128>()
            == u128::from(self.processors) * u128::from(self.processors.saturating_sub(1))
    }

    /// The longest distance between two processors that have a path.
    pub fn longest(&self) -> u32 {
        self.pairs.len().saturating_sub(1) as u32
    }

    /// The longest distance. A network in pieces has none, since smaller pieces would look better.
    pub fn diameter(&self) -> Option<u32> {
        self.is_connected().then(|| self.longest())
    }

    /// The mean distance between distinct processors, if there are any and the network is connected.
    pub fn mean_distance(&self) -> Option<f64> {
        let distinct: u128 = self.pairs.iter().skip(1).sum();
        let total: u128 = self.pairs.iter().zip(0u128..).map(|(pairs, d)| pairs * d).sum();
        (distinct > 0 && self.is_connected()).then(|| total as f64 / distinct as f64)
    }
}

impl Network {
    /// Counts the pairs at each distance, with one search for each class of symmetric nodes.
    pub fn distance_profile(&self) -> Result<DistanceProfile, TopologyError> {
        self.distance_profile_with(&|_, _| {})
    }

    /// As [`distance_profile`](Self::distance_profile). `progress` hears how many of all searches are done.
    pub fn distance_profile_with(
        &self,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<DistanceProfile, TopologyError> {
        let (topology, nodes, processors) = (self.topology(), self.nodes(), self.processors());
        let scaled = |counts: Vec<u64>, copies: u64| DistanceProfile {
            pairs: counts.into_iter().map(|count| u128::from(count) * u128::from(copies)).collect(),
            processors: self.living_processors(),
        };
        if let Some(counts) = topology.nodes_by_distance() {
            return Ok(scaled(counts, nodes));
        }
        TopologyError::check_size("an exact distance", nodes, MAX_TABLE_NODES)?;
        let (distinct, copies) = match topology.cayley() {
            Some(_) => (0, nodes),
            None => (distinct_bits(topology), 1 << topology.xor_symmetries().count_ones()),
        };
        let roots = processors / copies.max(1);
        TopologyError::check_size("the distance of every pair", roots * nodes, MAX_PAIRS)?;
        let from_root = |class: u64| {
            let field = Field::search(topology, Node(deposit(class, distinct)));
            let mut counts = Vec::new();
            for distance in (0..processors).filter_map(|node| field.get(Node(node))) {
                counts.resize(counts.len().max(distance as usize + 1), 0);
                counts[distance as usize] += 1;
            }
            counts
        };
        let done = AtomicU64::new(0);
        let finished = |searches: usize, counts: Vec<u64>| {
            progress(done.fetch_add(searches as u64, Ordering::Relaxed) + searches as u64, roots);
            counts
        };
        // A flood takes about 100 bytes a node, which pays only for many roots.
        let counts = if roots < 64 || nodes > 1 << 21 {
            (0..roots)
                .into_par_iter()
                .map(|class| finished(1, from_root(class)))
                .reduce(Vec::new, added)
        } else {
            let graph = Graph::new(self);
            let mut roots = graph.in_patches();
            roots.retain(|&node| u64::from(node) & !distinct == 0 && u64::from(node) < processors);
            roots
                .par_chunks(BATCH)
                .map(|batch| finished(batch.len(), graph.flood(batch, processors as u32)))
                .reduce(Vec::new, added)
        };
        Ok(scaled(counts, copies))
    }

    /// The most links of one node. It can be less than the [`ports`](Self::ports), as in a narrow mesh.
    pub fn degree(&self) -> u16 {
        // Among the first addresses of a vast network, some node has all its links.
        let mut most = 0;
        for node in (0..self.nodes().min(MAX_TABLE_NODES)).map(Node) {
            most = most.max(self.neighbors(node).count() as u16);
            if most == self.ports() {
                break;
            }
        }
        most
    }
}

fn added(mut sum: Vec<u64>, counts: Vec<u64>) -> Vec<u64> {
    sum.resize(sum.len().max(counts.len()), 0);
    sum.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
    sum
}
