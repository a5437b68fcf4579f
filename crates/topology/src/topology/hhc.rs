//! The hierarchical hypercube (HHC): clusters that are m-cubes, joined as a larger cube. A node's place
//! in its cluster says which dimension of the larger cube its one external link crosses.

use super::hhc_walk;
use crate::bits::{low, ones, xor_positions};
use crate::{Cayley, Layout, Node, Port, Topology, TopologyError};

/// The hierarchical hypercube (HHC), with addresses `alpha << m | beta`.
///
/// Port `i < m` flips bit `i` of beta. Port `m`, the external link, flips bit number beta of
/// alpha, and is absent where alpha has no such bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hhc {
    m: u32,
    alpha_bits: u32,
}

impl Hhc {
    /// The largest m.
    pub const MAX_M: u32 = 5;
    /// The most address bits.
    pub const MAX_N: u32 = (1 << Self::MAX_M) + Self::MAX_M;

    /// The perfect HHC, whose alpha has 2^m bits.
    pub fn perfect(m: u32) -> Result<Self, TopologyError> {
        TopologyError::check_parameter("hhc", "m", m, (1, Self::MAX_M))?;
        Ok(Self { m, alpha_bits: 1 << m })
    }

    /// The HHC of 2^n nodes, with the least m for which `2^m + m >= n`.
    pub fn with_address_bits(n: u32) -> Result<Self, TopologyError> {
        TopologyError::check_parameter("hhc", "n", n, (2, Self::MAX_N))?;
        let m = (1..Self::MAX_M).find(|m| (1 << m) + m >= n).unwrap_or(Self::MAX_M);
        Ok(Self { m, alpha_bits: n - m })
    }

    /// The number of bits of beta.
    #[inline]
    pub fn m(self) -> u32 {
        self.m
    }

    /// The number of bits of alpha, which is also the number of external links of a cluster.
    #[inline]
    pub fn alpha_bits(self) -> u32 {
        self.alpha_bits
    }

    /// Whether every node has an external link.
    pub fn is_perfect(self) -> bool {
        self.alpha_bits == 1 << self.m
    }

    /// The number of nodes that share an alpha.
    #[inline]
    pub fn cluster_size(self) -> u64 {
        1 << self.m
    }

    /// The cluster of a node.
    #[inline]
    pub fn alpha(self, node: Node) -> u64 {
        node.0 >> self.m
    }

    /// The place of a node in its cluster.
    #[inline]
    pub fn beta(self, node: Node) -> u64 {
        node.0 & (self.cluster_size() - 1)
    }

    /// The node at place `beta` of cluster `alpha`.
    #[inline]
    pub fn node(self, alpha: u64, beta: u64) -> Node {
        Node(alpha << self.m | beta)
    }

    /// The port that leaves a cluster.
    #[inline]
    pub fn external_port(self) -> Port {
        Port(self.m as u16)
    }

    /// The exact distance, by a search that needs no table.
    pub fn searched_distance(self, from: Node, to: Node) -> u32 {
        let mu = self.alpha(from ^ to.0) & low(self.alpha_bits);
        mu.count_ones() + hhc_walk::length(mu, self.beta(from), self.beta(to))
    }

    /// Appends the ports of a shortest path, by the same search. The path treats all clusters alike.
    pub fn searched_word(self, from: Node, to: Node, word: &mut Vec<Port>) {
        let (mu, mut beta) = (self.alpha(from ^ to.0) & low(self.alpha_bits), self.beta(from));
        let correction = |bits: u64| ones(bits).map(|bit| Port(bit as u16));
        for next in hhc_walk::order(mu, beta, self.beta(to)) {
            word.extend(correction(beta ^ next).chain([self.external_port()]));
            beta = next;
        }
        word.extend(correction(beta ^ self.beta(to)));
    }
}

impl Topology for Hhc {
    fn nodes(&self) -> u64 {
        1 << (self.alpha_bits + self.m)
    }

    fn ports(&self) -> u16 {
        self.m as u16 + 1
    }

    #[inline]
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let (port, beta) = (u32::from(port.0), self.beta(node) as u32);
        let bit = if port < self.m { port } else { self.m + beta };
        (port <= self.m && bit < self.m + self.alpha_bits).then(|| node ^ (1 << bit))
    }

    fn layout(&self) -> Layout {
        Layout::Hhc(*self)
    }

    fn xor_symmetries(&self) -> u64 {
        low(self.alpha_bits) << self.m
    }

    fn cayley(&self) -> Option<&dyn Cayley> {
        self.is_perfect().then_some(self)
    }

    /// Below the largest m a table is small, and faster.
    fn distance(&self, from: Node, to: Node) -> Option<u32> {
        (self.m == Self::MAX_M).then(|| self.searched_distance(from, to))
    }

    fn links(&self) -> u64 {
        (0..self.m + self.alpha_bits).map(|bit| self.links_across(bit)).sum()
    }

    fn links_across(&self, bit: u32) -> u64 {
        match bit.checked_sub(self.m) {
            None => self.nodes() / 2,
            Some(bit) if bit < self.alpha_bits => 1 << (self.alpha_bits - 1),
            Some(_) => 0,
        }
    }
}

/// Holds for a perfect HHC only; [`Topology::cayley`] makes that check.
impl Cayley for Hhc {
    #[inline]
    fn relative(&self, from: Node, to: Node) -> Node {
        let difference = from ^ to.0;
        self.node(xor_positions(self.alpha(difference), self.beta(from)), self.beta(difference))
    }

    #[inline]
    fn compose(&self, from: Node, offset: Node) -> Node {
        from ^ self.node(xor_positions(self.alpha(offset), self.beta(from)), self.beta(offset)).0
    }
}
