//! Meshes and tori. An address is a number whose digits are the coordinates, the first side lowest.

use super::{Cayley, Topology};
use crate::{Node, Port, TopologyError};

/// One side of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Side {
    length: u64,
    /// What one step along it adds to an address.
    stride: u64,
    /// Its port upward. The next port leads downward, unless the side has only two nodes.
    port: u16,
}

impl Side {
    fn coordinate(self, node: Node) -> u64 {
        node.0 / self.stride % self.length
    }
}

/// A mesh, or a torus if its rows wrap round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    sides: Vec<Side>,
    /// For each port, its side.
    ports: Vec<Side>,
    nodes: u64,
    wraps: bool,
}

impl Grid {
    /// The most nodes.
    pub const MAX_NODES: u64 = 1 << 31;

    /// A mesh with these numbers of nodes along its sides.
    pub fn mesh(sides: &[u32]) -> Result<Self, TopologyError> {
        Self::new(sides, false)
    }

    /// A torus with these numbers of nodes along its sides.
    pub fn torus(sides: &[u32]) -> Result<Self, TopologyError> {
        Self::new(sides, true)
    }

    fn new(lengths: &[u32], wraps: bool) -> Result<Self, TopologyError> {
        let kind = if wraps { "torus" } else { "mesh" };
        TopologyError::check_parameter(kind, "n", lengths.len().min(99) as u32, (1, 31))?;
        let mut grid = Self { sides: Vec::new(), ports: Vec::new(), nodes: 1, wraps };
        for &length in lengths {
            TopologyError::check_parameter(kind, "k", length, (2, 1 << 31))?;
            let side =
                Side { length: length.into(), stride: grid.nodes, port: grid.ports.len() as u16 };
            grid.sides.push(side);
            grid.ports.extend(std::iter::repeat_n(side, if length == 2 { 1 } else { 2 }));
            grid.nodes *= side.length;
            TopologyError::check_nodes(kind, grid.nodes, Self::MAX_NODES)?;
        }
        Ok(grid)
    }

    /// For each side in turn, the port and the number of steps of a shortest way along it.
    ///
    /// Where both ways round a torus are equally long, even coordinates go up and odd ones down, so
    /// that the two directions carry the same load.
    pub fn steps(&self, from: Node, to: Node) -> impl Iterator<Item = (Port, u64)> {
        self.sides.iter().map(move |side| {
            let (a, b, length) = (side.coordinate(from), side.coordinate(to), side.length);
            let up = if b >= a { b - a } else { b + length - a };
            let goes_up = match self.wraps {
                true => 2 * up + a % 2 <= length,
                false => b >= a,
            };
            match goes_up || length == 2 {
                true => (Port(side.port), up),
                false => (Port(side.port + 1), length - up),
            }
        })
    }

    /// The number of nodes along each side.
    pub fn sides(&self) -> Vec<u64> {
        self.sides.iter().map(|side| side.length).collect()
    }

    /// For each port, the number of its side.
    pub fn sides_of_ports(&self) -> impl Iterator<Item = usize> {
        self.ports.iter().map(|own| self.sides.partition_point(|side| side.port < own.port))
    }

    /// A node's coordinate along the side of a port.
    pub fn coordinate(&self, node: Node, port: Port) -> Option<u64> {
        Some(self.ports.get(port.index())?.coordinate(node))
    }

    /// For each side, all nodes in the order of their coordinate along it.
    pub(crate) fn orders(&self) -> impl Iterator<Item = Vec<Node>> {
        self.sides.iter().map(|side| {
            let mut order: Vec<Node> = (0..self.nodes).map(Node).collect();
            order.sort_by_key(|&node| side.coordinate(node));
            order
        })
    }

    fn combine(&self, a: Node, b: Node, digit: impl Fn(u64, u64, u64) -> u64) -> Node {
        let part = |side: &Side| {
            digit(side.coordinate(a), side.coordinate(b), side.length) % side.length * side.stride
        };
        Node(self.sides.iter().map(part).sum())
    }
}

impl Topology for Grid {
    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn ports(&self) -> u16 {
        self.ports.len() as u16
    }

    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let side = self.ports.get(port.index()).filter(|_| node.0 < self.nodes)?;
        let (here, last) = (side.coordinate(node), side.length - 1);
        let wraps = self.wraps || side.length == 2;
        let there = match port.0 == side.port {
            true if here < last => here + 1,
            true => wraps.then_some(0)?,
            false if here > 0 => here - 1,
            false => wraps.then_some(last)?,
        };
        Some(Node(node.0 - here * side.stride + there * side.stride))
    }

    fn usual_router(&self) -> &'static str {
        "dimension-order"
    }

    fn cayley(&self) -> Option<&dyn Cayley> {
        self.wraps.then_some(self)
    }

    fn distance(&self, from: Node, to: Node) -> Option<u32> {
        Some(self.steps(from, to).map(|(_, steps)| steps as u32).sum())
    }

    fn links(&self) -> u64 {
        let in_row = |side: &Side| side.length - u64::from(!self.wraps || side.length == 2);
        self.sides.iter().map(|side| self.nodes / side.length * in_row(side)).sum()
    }
}

/// Only a torus gives this out.
impl Cayley for Grid {
    fn relative(&self, from: Node, to: Node) -> Node {
        self.combine(from, to, |from, to, length| to + length - from)
    }

    fn compose(&self, from: Node, offset: Node) -> Node {
        self.combine(from, offset, |from, offset, _| from + offset)
    }
}
