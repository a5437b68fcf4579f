//! The traits that a kind of network implements, and the built-in kinds. The three cubes have a
//! [`Layout`] of their addresses that routers and allocators can use.

mod dragonfly;
mod dual_cube;
mod fat_tree;
mod grid;
mod hhc;
mod hhc_walk;
mod hypercube;

use std::any::Any;
use std::fmt::Debug;

pub use self::dragonfly::Dragonfly;
pub use self::dual_cube::DualCube;
pub use self::fat_tree::FatTree;
pub use self::grid::Grid;
pub use self::hhc::Hhc;
pub use self::hypercube::Hypercube;
use crate::{Node, Port};

/// An undirected graph whose links are computed from addresses.
///
/// Three methods are required. The others declare structure that makes simulation faster; a wrong
/// declaration gives wrong numbers, so leave out what you are not sure of.
///
/// ```
/// use cubenet_topology::{Network, Node, Port, Topology};
///
/// #[derive(Debug)]
/// struct RingOfSix;
///
/// impl Topology for RingOfSix {
///     fn nodes(&self) -> u64 { 6 }
///     fn ports(&self) -> u16 { 2 }
///     fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
///         [1, 5].get(port.index()).map(|step| Node((node.0 + step) % 6))
///     }
/// }
///
/// let network = Network::new(RingOfSix);
/// assert_eq!(network.metric()?.distance(Node(0), Node(4)), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Topology: Any + Debug + Send + Sync {
    /// The number of nodes. Addresses run from 0 without gaps.
    fn nodes(&self) -> u64;

    /// The number of ports of the best-connected node.
    fn ports(&self) -> u16;

    /// The node at the other end of a link, or `None` where `node` has no such port.
    ///
    /// Links go both ways, and two nodes share at most one.
    fn neighbor(&self, node: Node, port: Port) -> Option<Node>;

    /// The number of processors, which have the lowest addresses. The other nodes are *switches*: they
    /// pass messages on, and never send or receive. A declared symmetry must keep the two apart.
    fn processors(&self) -> u64 {
        self.nodes()
    }

    /// Whether a processor is a *terminal*: it has no router of its own, and its one link, at port 0,
    /// leads to the switch that serves it.
    fn is_terminal(&self, _node: Node) -> bool {
        false
    }

    /// The lowest address in a node's cluster. Answer for all nodes or for none.
    fn cluster(&self, node: Node) -> Option<Node> {
        Some(Node(node.0 & !self.layout().cluster_mask(node)?))
    }

    /// Whether the link between two neighbours leaves a cluster or a group. Such links may be slower.
    fn is_external(&self, from: Node, to: Node) -> bool {
        self.cluster(from) != self.cluster(to)
    }

    /// The name of the router that is used when none is named. Always taking the lowest port, as
    /// `shortest` does, spreads the load only where every node is like every other.
    fn usual_router(&self) -> &'static str {
        match (self.layout().hhc(), self.cayley()) {
            (Some(_), _) => "dsp",
            (None, Some(_)) => "shortest",
            (None, None) => "balanced",
        }
    }

    /// How addresses are structured, for the routers and allocators that depend on it.
    fn layout(&self) -> Layout {
        Layout::Other
    }

    /// The address bits that can be flipped in all nodes at once without changing any port:
    /// `neighbor(x ^ v, p) == neighbor(x, p) ^ v` for every `v` within the mask.
    fn xor_symmetries(&self) -> u64 {
        0
    }

    /// The group, if this is a Cayley graph whose generators are the ports.
    fn cayley(&self) -> Option<&dyn Cayley> {
        None
    }

    /// The distance between two nodes in closed form. Answer for all pairs or for none.
    fn distance(&self, _from: Node, _to: Node) -> Option<u32> {
        None
    }

    /// In closed form, the number of nodes at each distance, if it is the same from every node.
    fn nodes_by_distance(&self) -> Option<Vec<u64>> {
        None
    }

    /// The number of undirected links. By default every port of every node is visited.
    fn links(&self) -> u64 {
        directed_links(self).count() as u64 / 2
    }

    /// The number of links whose ends differ in address bit `bit`.
    fn links_across(&self, bit: u32) -> u64 {
        let crosses =
            |(a, b): &(Node, Node)| (a.0 ^ b.0).checked_shr(bit).is_some_and(|x| x & 1 == 1);
        directed_links(self).filter(crosses).count() as u64 / 2
    }
}

fn directed_links<T: Topology + ?Sized>(topology: &T) -> impl Iterator<Item = (Node, Node)> {
    (0..topology.nodes()).map(Node).flat_map(move |node| {
        (0..topology.ports())
            .filter_map(move |port| Some((node, topology.neighbor(node, Port(port))?)))
    })
}

/// A network that looks the same from every node, port for port. Node 0 is the identity.
pub trait Cayley: Send + Sync {
    /// Where a word that leads from `from` to `to` leads from node 0.
    fn relative(&self, from: Node, to: Node) -> Node;

    /// Where a word that leads from node 0 to `offset` leads from `from`.
    fn compose(&self, from: Node, offset: Node) -> Node;
}

/// The structure of a network's addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The addresses of a hypercube.
    Hypercube(Hypercube),
    /// The addresses of a hierarchical hypercube.
    Hhc(Hhc),
    /// The addresses of a dual-cube.
    DualCube(DualCube),
    /// Plain numbers.
    Other,
}

impl Layout {
    /// The HHC, if this is one.
    pub fn hhc(self) -> Option<Hhc> {
        match self {
            Layout::Hhc(hhc) => Some(hhc),
            _ => None,
        }
    }

    /// The address bits in which the members of the cluster of `node` differ, if there are clusters.
    pub fn cluster_mask(self, node: Node) -> Option<u64> {
        match self {
            Layout::Hhc(hhc) => Some(hhc.cluster_size() - 1),
            Layout::DualCube(cube) => Some(cube.cluster_mask(node)),
            Layout::Hypercube(_) | Layout::Other => None,
        }
    }
}
