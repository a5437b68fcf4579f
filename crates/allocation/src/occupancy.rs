//! The record of which processors are free, which allocators search and the machine updates.

use cubenet_topology::bits::{low, ones};
use cubenet_topology::{Node, TopologyError};
use rustc_hash::FxHashSet;

use crate::{AllocationError, Group, Subcube};

/// The largest machine that gets a bitmap: 8 MB.
const MAX_BITMAP_NODES: u64 = 1 << 26;

/// The free processors of a machine: a bitmap or, on a vast machine, the set of busy ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occupancy {
    nodes: u64,
    free: u64,
    store: Store,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Store {
    Free(Vec<u64>),
    Busy(FxHashSet<Node>),
}

impl Occupancy {
    /// A machine of `nodes` processors, all free.
    pub fn new(nodes: u64) -> Self {
        let store = if nodes <= MAX_BITMAP_NODES {
            Store::Free(
                (0..nodes).step_by(64).map(|first| low((nodes - first).min(64) as u32)).collect(),
            )
        } else {
            Store::Busy(FxHashSet::default())
        };
        Self { nodes, free: nodes, store }
    }

    /// The size of the machine.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The number of free processors.
    #[inline]
    pub fn free(&self) -> u64 {
        self.free
    }

    /// Whether a processor exists and is free.
    #[inline]
    pub fn is_free(&self, node: Node) -> bool {
        match &self.store {
            Store::Free(words) => {
                words.get(node.index() / 64).is_some_and(|word| word >> (node.0 % 64) & 1 == 1)
            }
            Store::Busy(busy) => node.0 < self.nodes && !busy.contains(&node),
        }
    }

    /// Whether a whole subcube is free, 64 processors at a time.
    #[inline]
    pub fn is_subcube_free(&self, subcube: Subcube) -> bool {
        let Store::Free(words) = &self.store else {
            return subcube.nodes().all(|node| self.is_free(node));
        };
        let (bits, mut indices) = subcube.words();
        indices.all(|index| words.get(index).is_some_and(|word| word & bits == bits))
    }

    /// The number of free processors in a subcube.
    #[inline]
    pub fn free_within(&self, subcube: Subcube) -> u64 {
        let Store::Free(words) = &self.store else {
            return subcube.nodes().filter(|&node| self.is_free(node)).count() as u64;
        };
        let (bits, indices) = subcube.words();
        indices
            .filter_map(|index| words.get(index))
            .map(|word| u64::from((word & bits).count_ones()))
            .sum()
    }

    /// The bitmap, with a set bit for each free processor. There is none above 2^26 nodes.
    #[inline]
    pub fn bitmap(&self) -> Option<&[u64]> {
        match &self.store {
            Store::Free(words) => Some(words),
            Store::Busy(_) => None,
        }
    }

    /// The free processors, ascending.
    pub fn free_nodes(&self) -> Box<dyn Iterator<Item = Node> + '_> {
        match &self.store {
            Store::Free(words) => Box::new((0u64..).zip(words).flat_map(|(index, &word)| {
                ones(word).map(move |bit| Node(index * 64 + u64::from(bit)))
            })),
            Store::Busy(_) => {
                Box::new((0..self.nodes).map(Node).filter(|&node| self.is_free(node)))
            }
        }
    }

    /// Marks a group busy. If any member is not free, nothing changes.
    pub fn take(&mut self, group: &Group) -> Result<(), AllocationError> {
        self.set(group, false)
    }

    /// Marks a group free. If any member is not busy, nothing changes.
    pub fn release(&mut self, group: &Group) -> Result<(), AllocationError> {
        self.set(group, true)
    }

    fn set(&mut self, group: &Group, free: bool) -> Result<(), AllocationError> {
        if !group.as_subcube().is_some_and(|subcube| self.try_flip_subcube(subcube, free)) {
            for (done, node) in group.nodes().enumerate() {
                if node.0 >= self.nodes || self.is_free(node) == free {
                    group.nodes().take(done).for_each(|node| self.flip(node));
                    return Err(match (node.0 < self.nodes, free) {
                        (false, _) => {
                            TopologyError::NoSuchNode { address: node.0, nodes: self.nodes }.into()
                        }
                        (true, true) => AllocationError::Free(node),
                        (true, false) => AllocationError::Busy(node),
                    });
                }
                self.flip(node);
            }
        }
        self.free = if free { self.free + group.size() } else { self.free - group.size() };
        Ok(())
    }

    fn try_flip_subcube(&mut self, subcube: Subcube, free: bool) -> bool {
        let Store::Free(words) = &mut self.store else { return false };
        let (bits, indices) = subcube.words();
        let before = if free { 0 } else { bits };
        let valid = subcube.base() | subcube.mask() < self.nodes
            && indices.clone().all(|index| words[index] & bits == before);
        if valid {
            indices.for_each(|index| words[index] ^= bits);
        }
        valid
    }

    fn flip(&mut self, node: Node) {
        match &mut self.store {
            Store::Free(words) => words[node.index() / 64] ^= 1 << (node.0 % 64),
            Store::Busy(busy) => {
                if !busy.remove(&node) {
                    busy.insert(node);
                }
            }
        }
    }
}
