//! The links of a network as a list, and as a petgraph graph of its own that can be changed.

use petgraph::graph::{NodeIndex, UnGraph};

use crate::{MAX_TABLE_NODES, Network, Node, Port, TopologyError};

impl Network {
    /// Every link once, lower address first, with the port at that end.
    pub fn links(&self) -> impl Iterator<Item = (Node, Port, Node)> + '_ {
        (0..self.nodes()).map(Node).flat_map(move |node| {
            self.neighbors(node)
                .filter(move |&(_, next)| node < next)
                .map(move |(port, next)| (node, port, next))
        })
    }

    /// Builds the graph, in time and memory linear in the links. A node's index is its address,
    /// and an edge's weight is its port at the lower address.
    pub fn graph(&self) -> Result<UnGraph<Node, Port>, TopologyError> {
        TopologyError::check_size("a graph view", self.nodes(), MAX_TABLE_NODES)?;
        let mut graph = UnGraph::default();
        for address in 0..self.nodes() {
            graph.add_node(Node(address));
        }
        for (from, port, to) in self.links() {
            graph.add_edge(
                NodeIndex::new(from.index()),
                NodeIndex::new(self.node(to.0)?.index()),
                port,
            );
        }
        Ok(graph)
    }
}
