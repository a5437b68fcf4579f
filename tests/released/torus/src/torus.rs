//! The topology.

use cubenet::topology::{Cayley, Node, Port, Topology};

/// A square grid that wraps round. Ports 0 to 3 lead right, left, down and up.
#[derive(Clone, Copy, Debug)]
pub struct Torus {
    /// The nodes along each side, at least 3.
    pub side: u64,
}

impl Torus {
    pub(crate) fn place(self, node: Node) -> (u64, u64) {
        (node.0 % self.side, node.0 / self.side)
    }

    pub(crate) fn node(self, column: u64, row: u64) -> Node {
        Node(row % self.side * self.side + column % self.side)
    }
}

impl Topology for Torus {
    fn nodes(&self) -> u64 {
        self.side * self.side
    }

    fn ports(&self) -> u16 {
        4
    }

    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let back = self.side - 1;
        let &(right, down) = [(1, 0), (back, 0), (0, 1), (0, back)].get(port.index())?;
        Some(self.compose(node, self.node(right, down)))
    }

    // Optional. It brings one distance table for all nodes, `translate`, and word packing.
    fn cayley(&self) -> Option<&dyn Cayley> {
        Some(self)
    }
}

impl Cayley for Torus {
    fn relative(&self, from: Node, to: Node) -> Node {
        let ((x0, y0), (x1, y1)) = (self.place(from), self.place(to));
        self.node(x1 + self.side - x0, y1 + self.side - y0)
    }

    fn compose(&self, from: Node, offset: Node) -> Node {
        let ((x, y), (right, down)) = (self.place(from), self.place(offset));
        self.node(x + right, y + down)
    }
}
