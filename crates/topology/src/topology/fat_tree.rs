//! The fat tree, as a k-ary n-tree: k^n processors under n levels of k^(n-1) switches.
//!
//! The switches follow the processors in the addresses, lowest level first. A switch's place in its
//! level is a number of n - 1 digits in base k, and a link between levels l and l + 1 may change
//! digit l. Ports below k lead down, and the others up.

use super::Topology;
use crate::{MAX_TABLE_NODES, Node, Port, TopologyError};

/// A k-ary n-tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FatTree {
    k: u64,
    n: u32,
    /// The switches of one level.
    width: u64,
}

impl FatTree {
    /// `k` is the number of links down from a switch, and `n` the number of levels.
    pub fn new(k: u32, n: u32) -> Result<Self, TopologyError> {
        TopologyError::check_parameter("fat-tree", "k", k, (2, 1024))?;
        TopologyError::check_parameter("fat-tree", "n", n, (1, 20))?;
        let (k, width) = (u64::from(k), u64::from(k).saturating_pow(n - 1));
        TopologyError::check_nodes(
            "fat-tree",
            width.saturating_mul(k + u64::from(n)),
            MAX_TABLE_NODES,
        )?;
        Ok(Self { k, n, width })
    }

    /// The number of links down from a switch.
    pub fn k(self) -> u64 {
        self.k
    }

    /// The level of the link at a node's port: 0 for those of the processors, and so on upward.
    pub fn level(self, node: Node, port: Port) -> usize {
        let Some(switch) = node.0.checked_sub(self.processors()) else { return 0 };
        (switch / self.width + u64::from(port.0) / self.k) as usize
    }

    fn switch(self, level: u32, place: u64) -> Node {
        Node(self.width * (self.k + u64::from(level)) + place)
    }

    fn with_digit(self, place: u64, position: u32, digit: u64) -> u64 {
        let unit = self.k.pow(position);
        place - place / unit % self.k * unit + digit * unit
    }
}

impl Topology for FatTree {
    fn nodes(&self) -> u64 {
        self.switch(self.n, 0).0
    }

    fn ports(&self) -> u16 {
        (self.k * self.n.min(2) as u64) as u16
    }

    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let (k, port) = (self.k, u64::from(port.0));
        let Some(switch) = node.0.checked_sub(self.processors()) else {
            return (port == 0).then(|| self.switch(0, node.0 / k));
        };
        let (level, place) = (
            u32::try_from(switch / self.width).ok().filter(|&level| level < self.n)?,
            switch % self.width,
        );
        match (port / k, level) {
            (0, 0) => Some(Node(place * k + port)),
            (0, _) => Some(self.switch(level - 1, self.with_digit(place, level - 1, port))),
            (1, _) if level + 1 < self.n => {
                Some(self.switch(level + 1, self.with_digit(place, level, port - k)))
            }
            _ => None,
        }
    }

    fn processors(&self) -> u64 {
        self.width * self.k
    }

    fn is_terminal(&self, node: Node) -> bool {
        node.0 < self.processors()
    }

    fn usual_router(&self) -> &'static str {
        "nca"
    }

    fn links(&self) -> u64 {
        self.processors() * u64::from(self.n)
    }
}
