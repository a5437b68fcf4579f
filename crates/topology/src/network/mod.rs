//! A topology together with the tables that are built for it on demand.

mod clusters;
mod detour;
mod faults;
mod metric;
mod notation;
mod speeds;
mod switches;

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub use self::faults::Faults;
pub(crate) use self::metric::distinct_bits;
pub use self::metric::{Descent, Metric};
use self::notation::Names;
use self::speeds::Speeds;
pub use self::speeds::{LinkKind, OwnSpeed};
use crate::{Layout, Node, Port, Topology, TopologyError};

/// A shared handle on a [`Topology`]. Clones are cheap and use the same distance tables.
#[derive(Clone, Debug)]
pub struct Network {
    topology: Arc<dyn Topology>,
    metric: Arc<OnceLock<Result<Metric, TopologyError>>>,
    notes: Arc<[String]>,
    latencies: Arc<BTreeMap<(Node, Node), u16>>,
    names: Option<Arc<Names>>,
    clusters: Arc<OnceLock<BTreeMap<Node, Vec<Node>>>>,
    speeds: Option<Arc<Speeds>>,
    unclear_speeds: Option<Arc<str>>,
}

impl Network {
    /// Wraps a topology.
    pub fn new(topology: impl Topology) -> Self {
        Self {
            topology: Arc::new(topology),
            metric: Arc::default(),
            notes: Arc::default(),
            latencies: Arc::default(),
            names: None,
            clusters: Arc::default(),
            speeds: None,
            unclear_speeds: None,
        }
    }

    /// Adds what a user should know of how the network was read.
    pub fn with_notes(self, notes: Vec<String>) -> Self {
        Self { notes: notes.into(), ..self }
    }

    /// What a user should know of how the network was read.
    pub fn notes(&self) -> &[String] {
        &self.intact().notes
    }

    /// Gives some directed links their own number of cycles, for the packet engine. A pair of the same
    /// node twice stands for the link between a processor and its own router.
    pub fn with_latencies(self, latencies: BTreeMap<(Node, Node), u16>) -> Self {
        Self { latencies: latencies.into(), ..self }
    }

    /// See [`with_latencies`](Self::with_latencies).
    pub fn latencies(&self) -> &BTreeMap<(Node, Node), u16> {
        &self.intact().latencies
    }

    /// The topology as its own type, faults aside. This is how a plugin finds its own network.
    pub fn downcast<T: Topology>(&self) -> Option<&T> {
        (self.intact().topology() as &dyn Any).downcast_ref()
    }

    /// What is dead, if anything is.
    #[inline]
    pub fn faults(&self) -> Option<&Faults> {
        (self.topology() as &dyn Any).downcast_ref()
    }

    /// The graph itself.
    #[inline]
    pub fn topology(&self) -> &dyn Topology {
        &*self.topology
    }

    /// The number of nodes, switches included.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.topology.nodes()
    }

    /// The number of ports of the best-connected node.
    #[inline]
    pub fn ports(&self) -> u16 {
        self.topology.ports()
    }

    /// The number of bits in the highest address.
    pub fn address_bits(&self) -> u32 {
        u64::BITS - self.nodes().saturating_sub(1).leading_zeros()
    }

    /// How addresses are structured.
    pub fn layout(&self) -> Layout {
        self.topology.layout()
    }

    /// The node at the other end of a link.
    #[inline]
    pub fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        self.topology.neighbor(node, port)
    }

    /// The links of a node, by ascending port.
    pub fn neighbors(&self, node: Node) -> impl Iterator<Item = (Port, Node)> + '_ {
        (0..self.ports()).map(Port).filter_map(move |port| Some((port, self.neighbor(node, port)?)))
    }

    /// The port of `from` that leads to `to`, if they are neighbours.
    pub fn port_to(&self, from: Node, to: Node) -> Option<Port> {
        self.neighbors(from).find(|&(_, next)| next == to).map(|(port, _)| port)
    }

    /// The nodes that `word` visits, `source` first, or `None` if a port is absent on the way.
    pub fn follow(&self, source: Node, word: &[Port]) -> Option<Vec<Node>> {
        let mut path = Vec::with_capacity(word.len() + 1);
        path.push(source);
        for (hop, &port) in word.iter().enumerate() {
            path.push(self.neighbor(path[hop], port)?);
        }
        Some(path)
    }

    /// The node with this address, if there is one.
    pub fn node(&self, address: u64) -> Result<Node, TopologyError> {
        let nodes = self.nodes();
        if address < nodes {
            return Ok(Node(address));
        }
        Err(TopologyError::NoSuchNode { address, nodes })
    }

    /// Exact distances. Fails for a network that has no closed form and is too large for a table.
    pub fn metric(&self) -> Result<&Metric, TopologyError> {
        self.metric
            .get_or_init(|| Metric::new(self.topology.clone()))
            .as_ref()
            .map_err(Clone::clone)
    }
}
