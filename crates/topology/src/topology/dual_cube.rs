//! The dual-cube: clusters that are m-cubes, in two classes. Each node has one more link, to a cluster
//! of the other class.

use crate::bits::{binomial, low};
use crate::{Cayley, Layout, Node, Port, Topology, TopologyError};

/// The dual-cube, whose address is a class bit, a high field and a low field of m bits each.
///
/// Port `i < m` flips bit `i` of the low field in class 0 and of the high field in class 1.
/// Port `m` flips the class bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DualCube {
    m: u32,
}

impl DualCube {
    /// The largest m.
    pub const MAX_M: u32 = 23;

    /// The dual-cube of 2^(2m+1) nodes.
    pub fn new(m: u32) -> Result<Self, TopologyError> {
        TopologyError::check_parameter("dual-cube", "m", m, (1, Self::MAX_M))?;
        Ok(Self { m })
    }

    /// The width of each field.
    pub fn m(self) -> u32 {
        self.m
    }

    /// The class of a node, 0 or 1.
    #[inline]
    pub fn class(self, node: Node) -> u32 {
        (node.0 >> (2 * self.m) & 1) as u32
    }

    /// The field that the internal links of `node` change.
    #[inline]
    pub fn cluster_mask(self, node: Node) -> u64 {
        low(self.m) << (self.class(node) * self.m)
    }

    /// `address` as a node of the class of `viewer` sees it: class 1 has its fields swapped.
    #[inline]
    fn seen_by(self, viewer: Node, address: u64) -> u64 {
        let change = (address ^ address >> self.m) & (low(self.m) * u64::from(self.class(viewer)));
        address ^ change ^ change << self.m
    }
}

impl Topology for DualCube {
    fn nodes(&self) -> u64 {
        2 << (2 * self.m)
    }

    fn ports(&self) -> u16 {
        self.m as u16 + 1
    }

    #[inline]
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let port = u32::from(port.0);
        let bit = if port < self.m { port + self.class(node) * self.m } else { 2 * self.m };
        (port <= self.m).then(|| node ^ (1 << bit))
    }

    fn layout(&self) -> Layout {
        Layout::DualCube(*self)
    }

    fn xor_symmetries(&self) -> u64 {
        low(2 * self.m)
    }

    fn cayley(&self) -> Option<&dyn Cayley> {
        Some(self)
    }

    fn distance(&self, from: Node, to: Node) -> Option<u32> {
        let difference = from.0 ^ to.0;
        // Another cluster of the same class is reached through the other class and back.
        let detour =
            self.class(from) == self.class(to) && difference & !self.cluster_mask(from) != 0;
        Some(difference.count_ones() + 2 * u32::from(detour))
    }

    fn nodes_by_distance(&self) -> Option<Vec<u64>> {
        let (own, both) = (|d| binomial(self.m, d), |d| binomial(2 * self.m, d));
        let at = |d: u32| {
            own(d)
                + d.checked_sub(1).map_or(0, both)
                + d.checked_sub(2).map_or(0, |d| both(d) - own(d))
        };
        Some((0..=2 * self.m + 2).map(at).collect())
    }

    fn links(&self) -> u64 {
        u64::from(self.ports()) * self.nodes() / 2
    }

    fn links_across(&self, bit: u32) -> u64 {
        match bit.cmp(&(2 * self.m)) {
            std::cmp::Ordering::Less => self.nodes() / 4,
            std::cmp::Ordering::Equal => self.nodes() / 2,
            std::cmp::Ordering::Greater => 0,
        }
    }
}

impl Cayley for DualCube {
    fn relative(&self, from: Node, to: Node) -> Node {
        Node(self.seen_by(from, from.0 ^ to.0))
    }

    fn compose(&self, from: Node, offset: Node) -> Node {
        from ^ self.seen_by(from, offset.0)
    }
}
