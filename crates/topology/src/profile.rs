//! How far apart the nodes of a whole network are.

use rayon::prelude::*;

use crate::bits::deposit;
use crate::field::Field;
use crate::metric::distinct_bits;
use crate::{MAX_TABLE_NODES, Network, Node, TopologyError};

/// The most pairs that a profile searches: a few minutes' work.
const MAX_PAIRS: u64 = 1 << 32;

/// The number of ordered pairs of nodes at each distance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DistanceProfile {
    pairs: Vec<u128>,
}

impl DistanceProfile {
    /// Ordered pairs by distance, from 0. Pairs with no path between them are left out.
    pub fn pairs(&self) -> &[u128] {
        &self.pairs
    }

    /// Whether there is a path between any two of this many working nodes.
    pub fn connects(&self, nodes: u64) -> bool {
        self.pairs.iter().skip(1).sum::<u128>()
            == u128::from(nodes) * u128::from(nodes.saturating_sub(1))
    }

    /// The longest distance.
    pub fn diameter(&self) -> u32 {
        self.pairs.len().saturating_sub(1) as u32
    }

    /// The mean distance between distinct nodes, or `None` if no two are connected.
    pub fn mean_distance(&self) -> Option<f64> {
        let distinct: u128 = self.pairs.iter().skip(1).sum();
        let total: u128 = self.pairs.iter().zip(0u128..).map(|(pairs, d)| pairs * d).sum();
        (distinct > 0).then(|| total as f64 / distinct as f64)
    }
}

impl Network {
    /// Counts the pairs at each distance, with one search for each class of symmetric nodes.
    pub fn distance_profile(&self) -> Result<DistanceProfile, TopologyError> {
        let (topology, nodes) = (self.topology(), self.nodes());
        let scaled = |counts: Vec<u64>, copies: u64| DistanceProfile {
            pairs: counts.into_iter().map(|count| u128::from(count) * u128::from(copies)).collect(),
        };
        if let Some(counts) = topology.nodes_by_distance() {
            return Ok(scaled(counts, nodes));
        }
        TopologyError::check_size("an exact distance", nodes, MAX_TABLE_NODES)?;
        let (distinct, copies) = match topology.cayley() {
            Some(_) => (0, nodes),
            None => (distinct_bits(topology), 1 << topology.xor_symmetries().count_ones()),
        };
        let roots = nodes / copies.max(1);
        TopologyError::check_size("the distance of every pair", roots * nodes, MAX_PAIRS)?;
        let from_root = |class: u64| {
            let field = Field::search(topology, Node(deposit(class, distinct)));
            let mut counts = Vec::new();
            for distance in (0..nodes).filter_map(|node| field.get(Node(node))) {
                counts.resize(counts.len().max(distance as usize + 1), 0);
                counts[distance as usize] += 1;
            }
            counts
        };
        let counts =
            (0..roots).into_par_iter().map(from_root).reduce(Vec::new, |mut sum, counts| {
                sum.resize(sum.len().max(counts.len()), 0);
                sum.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
                sum
            });
        Ok(scaled(counts, copies))
    }
}
