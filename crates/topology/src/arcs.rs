//! The working links of a network in flat arrays, for methods that visit them again and again.

use std::ops::Range;

use crate::{Network, Node};

/// Directed links, numbered node by node in the order of the ports.
#[derive(Default)]
pub(crate) struct Arcs {
    /// Where the links of each node begin, and where those of the last end.
    pub(crate) starts: Vec<u32>,
    /// The node that each leads to.
    pub(crate) ends: Vec<u32>,
}

impl Arcs {
    /// The network must have fewer than 2^32 directed links.
    pub(crate) fn of(network: &Network) -> Self {
        let mut arcs = Self { starts: vec![0], ends: Vec::new() };
        for node in (0..network.nodes()).map(Node) {
            arcs.ends.extend(network.neighbors(node).map(|(_, next)| next.0 as u32));
            arcs.starts.push(arcs.ends.len() as u32);
        }
        arcs
    }

    pub(crate) fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn leaving(&self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// Each neighbour of a node, with the link to it.
    #[inline]
    pub(crate) fn around(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        self.ends[self.leaving(node)].iter().map(|&next| next as usize).zip(self.leaving(node))
    }
}
