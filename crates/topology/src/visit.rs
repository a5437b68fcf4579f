//! petgraph's view of a network. Its algorithms take a `&Network` as it is, without a copy.

use std::collections::HashSet;

use petgraph::visit::{
    Data, EdgeRef, GetAdjacencyMatrix, GraphBase, GraphProp, IntoEdgeReferences, IntoEdges,
    IntoNeighbors, IntoNeighborsDirected, IntoNodeIdentifiers, IntoNodeReferences,
    NodeCompactIndexable, NodeCount, NodeIndexable, Visitable,
};
use petgraph::{Direction, Undirected};

use crate::{Network, Node, Port};

type Items<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// A link as petgraph sees it. Its weight is its port at the source.
///
/// ```
/// use cubenet_topology::{Hhc, Network, Node};
///
/// let network = Network::new(Hhc::perfect(2)?);
/// let hops = petgraph::algo::dijkstra(&network, Node(0), None, |_| 1);
/// assert_eq!(hops.values().max(), Some(&8));
/// assert_eq!(petgraph::algo::connected_components(&network), 1);
/// # Ok::<(), cubenet_topology::TopologyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link(Node, Port, Node);

impl EdgeRef for Link {
    type NodeId = Node;
    type EdgeId = (Node, Node);
    type Weight = Port;

    fn source(&self) -> Node {
        self.0
    }

    fn target(&self) -> Node {
        self.2
    }

    fn weight(&self) -> &Port {
        &self.1
    }

    fn id(&self) -> (Node, Node) {
        (self.0.min(self.2), self.0.max(self.2))
    }
}

impl GraphBase for Network {
    type NodeId = Node;
    type EdgeId = (Node, Node);
}

impl GraphProp for Network {
    type EdgeType = Undirected;
}

impl Data for Network {
    type NodeWeight = ();
    type EdgeWeight = Port;
}

impl NodeCount for Network {
    fn node_count(&self) -> usize {
        self.nodes() as usize
    }
}

impl NodeIndexable for Network {
    fn node_bound(&self) -> usize {
        self.node_count()
    }

    fn to_index(&self, node: Node) -> usize {
        node.index()
    }

    fn from_index(&self, index: usize) -> Node {
        Node(index as u64)
    }
}

impl NodeCompactIndexable for Network {}

/// A set, so that a search costs memory only for what it reaches.
impl Visitable for Network {
    type Map = HashSet<Node>;

    fn visit_map(&self) -> Self::Map {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut Self::Map) {
        map.clear();
    }
}

impl GetAdjacencyMatrix for Network {
    type AdjMatrix = ();

    fn adjacency_matrix(&self) {}

    fn is_adjacent(&self, (): &(), from: Node, to: Node) -> bool {
        self.port_to(from, to).is_some()
    }
}

impl<'a> IntoNodeIdentifiers for &'a Network {
    type NodeIdentifiers = Items<'a, Node>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        Box::new((0..self.nodes()).map(Node))
    }
}

impl<'a> IntoNodeReferences for &'a Network {
    type NodeRef = (Node, ());
    type NodeReferences = Items<'a, (Node, ())>;

    fn node_references(self) -> Self::NodeReferences {
        Box::new(self.node_identifiers().map(|node| (node, ())))
    }
}

impl<'a> IntoNeighbors for &'a Network {
    type Neighbors = Items<'a, Node>;

    fn neighbors(self, node: Node) -> Self::Neighbors {
        Box::new(Network::neighbors(self, node).map(|(_, next)| next))
    }
}

impl<'a> IntoNeighborsDirected for &'a Network {
    type NeighborsDirected = Items<'a, Node>;

    fn neighbors_directed(self, node: Node, _: Direction) -> Self::NeighborsDirected {
        IntoNeighbors::neighbors(self, node)
    }
}

impl<'a> IntoEdgeReferences for &'a Network {
    type EdgeRef = Link;
    type EdgeReferences = Items<'a, Link>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new(self.links().map(|(from, port, to)| Link(from, port, to)))
    }
}

impl<'a> IntoEdges for &'a Network {
    type Edges = Items<'a, Link>;

    fn edges(self, node: Node) -> Self::Edges {
        Box::new(Network::neighbors(self, node).map(move |(port, next)| Link(node, port, next)))
    }
}
