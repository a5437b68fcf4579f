//! Node addresses and port numbers.

use std::fmt;
use std::ops::BitXor;

/// The address of a node, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u64);

impl Node {
    /// The address as an index into a table with an entry for each node.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The address in binary, with a dot between fields of these widths.
    pub fn in_fields(self, widths: &[u32]) -> String {
        let width = widths.iter().fold(0, |sum: u32, &width| sum.saturating_add(width)).min(64);
        let binary = format!("{:0width$b}", self.0, width = width as usize);
        let mut bits = binary.chars();
        let fields = widths.iter().map(|&width| bits.by_ref().take(width as usize).collect());
        fields.collect::<Vec<String>>().join(".")
    }
}

impl BitXor<u64> for Node {
    type Output = Node;

    #[inline]
    fn bitxor(self, mask: u64) -> Node {
        Node(self.0 ^ mask)
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The number of a link at a node, from 0. A list of ports is a *word*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Port(pub u16);

impl Port {
    /// The port as an index into a table with an entry for each port.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
