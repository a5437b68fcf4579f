//! Groups drawn at random: the control that other groupings are compared with.
//!
//! It is a partial Fisher-Yates shuffle of the free processors, or rejection sampling where most are free.
//! With only 1, 4 and 6 free, a request for two gets each of the six ordered pairs equally often. A draw
//! costs O(nodes), or O(size) on a mostly free machine.

use cubenet_topology::Node;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use crate::{AllocationError, Allocator, Group, GroupKind, Occupancy};

/// Serves a request exactly, with a uniform draw of free processors in a uniform rank order.
#[derive(Clone, Debug)]
pub struct RandomGroups {
    stream: ChaCha8Rng,
}

impl RandomGroups {
    /// The same seed gives the same groups on every platform.
    pub fn new(seed: u64) -> Self {
        Self { stream: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// `count` distinct free processors, or `None` if there are fewer.
    pub fn draw(&mut self, occupancy: &Occupancy, count: u64) -> Option<Vec<Node>> {
        let (nodes, free) = (occupancy.nodes(), occupancy.free());
        let spare = free.checked_sub(count)?;
        // Guess addresses while that is cheaper than listing the free ones.
        if spare >= count && count.saturating_mul(nodes / spare.max(1)) < free + nodes / 64 {
            let mut seen = FxHashSet::default();
            let guesses = std::iter::repeat_with(|| Node(self.stream.random_range(0..nodes)));
            return Some(
                guesses
                    .filter(|&node| occupancy.is_free(node) && seen.insert(node))
                    .take(count as usize)
                    .collect(),
            );
        }
        let mut pool: Vec<Node> = occupancy.free_nodes().collect();
        for rank in 0..count {
            pool.swap(rank as usize, self.stream.random_range(rank..free) as usize);
        }
        Some(pool[..count as usize].to_vec())
    }
}

impl Allocator for RandomGroups {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        Ok(self.draw(occupancy, size).map(|nodes| Group::listed(GroupKind::Random, nodes)))
    }

    fn takes_any(&self) -> bool {
        true
    }
}

/// An endless stream of 64 random bits at a time, the same for one seed on every platform.
pub fn random_words(seed: u64) -> impl Iterator<Item = u64> {
    ChaCha8Rng::seed_from_u64(seed).random_iter()
}
