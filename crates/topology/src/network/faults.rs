//! Networks with dead nodes and links.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::{Layout, Network, Node, Port, Topology, TopologyError};

/// What is dead in a network. A dead node keeps its address and loses its links.
#[derive(Debug)]
pub struct Faults {
    intact: Network,
    nodes: BTreeSet<Node>,
    /// Every link that is out of use, for either reason, lower address first.
    pub(crate) links: FxHashSet<(Node, Node)>,
    /// A Bloom filter of the ends of those links, which spares most hops a look at the set.
    ends: [u64; 64],
}

/// The word and the bit of a node in the filter.
#[inline]
fn filter_bit(node: Node) -> (usize, u64) {
    let hash = node.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52;
    (hash as usize / 64, 1 << (hash % 64))
}

impl Faults {
    /// The network without any.
    pub fn intact(&self) -> &Network {
        &self.intact
    }

    /// The dead nodes.
    pub fn nodes(&self) -> &BTreeSet<Node> {
        &self.nodes
    }

    /// The number of links out of use, those of dead nodes included.
    pub fn links_lost(&self) -> u64 {
        self.links.len() as u64
    }
}

impl Network {
    /// The same network with more nodes and links dead. It keeps its layout and loses its symmetry.
    pub fn with_faults(
        &self,
        nodes: &[Node],
        links: &[(Node, Node)],
    ) -> Result<Network, TopologyError> {
        if nodes.is_empty() && links.is_empty() {
            return Ok(self.clone());
        }
        let intact = self.intact().clone();
        let (mut dead_nodes, mut dead_links) =
            self.faults().map(|old| (old.nodes.clone(), old.links.clone())).unwrap_or_default();
        for &node in nodes {
            dead_nodes.insert(intact.node(node.0)?);
            dead_links
                .extend(intact.neighbors(node).map(|(_, next)| (node.min(next), node.max(next))));
        }
        for &(a, b) in links {
            if intact.port_to(intact.node(a.0)?, b).is_none() {
                return Err(TopologyError::Malformed(format!(
                    "there is no link between {a} and {b}"
                )));
            }
            dead_links.insert((a.min(b), a.max(b)));
        }
        let mut ends = [0; 64];
        for (word, bit) in dead_links.iter().flat_map(|&(a, b)| [a, b]).map(filter_bit) {
            ends[word] |= bit;
        }
        Ok(Network::new(Faults { intact, nodes: dead_nodes, links: dead_links, ends }))
    }

    /// The network without its faults.
    pub fn intact(&self) -> &Network {
        self.faults().map_or(self, Faults::intact)
    }

    /// The number of nodes that work.
    pub fn living_nodes(&self) -> u64 {
        self.nodes() - self.faults().map_or(0, |faults| faults.nodes.len() as u64)
    }

    /// Whether a node works.
    pub fn is_alive(&self, node: Node) -> bool {
        node.0 < self.nodes() && self.faults().is_none_or(|faults| !faults.nodes.contains(&node))
    }
}

impl Topology for Faults {
    fn nodes(&self) -> u64 {
        self.intact.nodes()
    }

    fn ports(&self) -> u16 {
        self.intact.ports()
    }

    #[inline]
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let (word, bit) = filter_bit(node);
        if self.ends[word] & bit == 0 {
            return self.intact.neighbor(node, port);
        }
        self.intact
            .neighbor(node, port)
            .filter(|&next| !self.links.contains(&(node.min(next), node.max(next))))
    }

    fn usual_router(&self) -> &'static str {
        self.intact.topology().usual_router()
    }

    fn processors(&self) -> u64 {
        self.intact.processors()
    }

    fn cluster(&self, node: Node) -> Option<Node> {
        self.intact.topology().cluster(node)
    }

    fn is_terminal(&self, node: Node) -> bool {
        self.intact.topology().is_terminal(node)
    }

    fn is_external(&self, from: Node, to: Node) -> bool {
        self.intact.topology().is_external(from, to)
    }

    fn layout(&self) -> Layout {
        self.intact.layout()
    }

    fn links(&self) -> u64 {
        self.intact.topology().links() - self.links_lost()
    }

    fn links_across(&self, bit: u32) -> u64 {
        let crosses =
            |(a, b): &&(Node, Node)| (a.0 ^ b.0).checked_shr(bit).is_some_and(|x| x & 1 == 1);
        self.intact.topology().links_across(bit) - self.links.iter().filter(crosses).count() as u64
    }
}
