//! The hypercube: 2^n nodes, where port p leads to the address that differs in bit p.

use crate::bits::{binomial, low};
use crate::{Cayley, Layout, Node, Port, Topology, TopologyError};

/// The hypercube of 2^n nodes: port `i` flips address bit `i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hypercube {
    n: u32,
}

impl Hypercube {
    /// The largest dimension.
    pub const MAX_N: u32 = 48;

    /// The n-cube.
    pub fn new(n: u32) -> Result<Self, TopologyError> {
        TopologyError::check_parameter("hc", "n", n, (1, Self::MAX_N))?;
        Ok(Self { n })
    }

    /// The dimension.
    pub fn n(self) -> u32 {
        self.n
    }
}

impl Topology for Hypercube {
    fn nodes(&self) -> u64 {
        1 << self.n
    }

    fn ports(&self) -> u16 {
        self.n as u16
    }

    #[inline]
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        (port.0 < self.ports()).then(|| node ^ (1 << port.0))
    }

    fn layout(&self) -> Layout {
        Layout::Hypercube(*self)
    }

    fn xor_symmetries(&self) -> u64 {
        low(self.n)
    }

    fn cayley(&self) -> Option<&dyn Cayley> {
        Some(self)
    }

    fn distance(&self, from: Node, to: Node) -> Option<u32> {
        Some((from.0 ^ to.0).count_ones())
    }

    fn nodes_by_distance(&self) -> Option<Vec<u64>> {
        Some((0..=self.n).map(|d| binomial(self.n, d)).collect())
    }

    fn links(&self) -> u64 {
        u64::from(self.n) * self.nodes() / 2
    }

    fn links_across(&self, bit: u32) -> u64 {
        if bit < self.n { self.nodes() / 2 } else { 0 }
    }
}

impl Cayley for Hypercube {
    fn relative(&self, from: Node, to: Node) -> Node {
        from ^ to.0
    }

    fn compose(&self, from: Node, offset: Node) -> Node {
        from ^ offset.0
    }
}
