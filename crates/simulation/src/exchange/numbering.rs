//! Small numbers for the links and resources that traffic touches, modulo symmetry.
//!
//! Nodes that a translation maps onto each other form a *class*. Classes are numbered as they are
//! met, so memory follows the traffic. A class's links have consecutive numbers, one for each port.

use cubenet_topology::bits::Subspace;
use cubenet_topology::{Network, Node, Port};
use rustc_hash::FxHashMap;

use super::symmetry::Products;
use super::{CollisionModel, Exchange};

/// Up to this size a network's nodes are found by address.
const DENSE_NODES: u64 = 1 << 22;

/// How nodes fall into classes.
pub(super) trait Classes {
    /// The address under which the class of `node` is looked up.
    fn key(&self, node: Node) -> Node;

    /// All the keys of the class of `key`.
    fn keys(&self, key: Node) -> impl Iterator<Item = Node>;
}

/// The cosets of a subspace of bit flips.
pub(super) struct Cosets {
    pub(super) space: Subspace,
    /// Set if the subspace is spanned by single bits, so that reducing is one AND.
    pub(super) keep: Option<u64>,
}

impl Cosets {
    pub(super) fn of(space: &Subspace) -> Self {
        let keep = space.basis().iter().all(|v| v.is_power_of_two()).then(|| !space.pivots());
        Self { space: space.clone(), keep }
    }
}

impl Classes for Cosets {
    #[inline]
    fn key(&self, node: Node) -> Node {
        Node(self.keep.map_or_else(|| self.space.reduce(node.0), |keep| node.0 & keep))
    }

    fn keys(&self, key: Node) -> impl Iterator<Item = Node> {
        std::iter::once(key)
    }
}

impl Classes for Products<'_> {
    #[inline]
    fn key(&self, node: Node) -> Node {
        node
    }

    fn keys(&self, key: Node) -> impl Iterator<Item = Node> {
        self.orbit(key).into_iter()
    }
}

pub(super) struct Numbering<'a, C> {
    network: &'a Network,
    model: CollisionModel,
    pub(super) classes: C,
    pub(super) ports: u32,
    /// A member of each class.
    nodes: Vec<Node>,
    /// For each key, one more than its class's first link, so that zeroed memory means absent.
    pub(super) dense: Vec<u32>,
    sparse: FxHashMap<Node, u32>,
}

impl<'a, C: Classes> Numbering<'a, C> {
    pub(super) fn new(exchange: &Exchange<'a>, classes: C) -> Self {
        let (network, model) = (exchange.network, exchange.model);
        let dense = if network.nodes() <= DENSE_NODES { network.nodes() as usize } else { 0 };
        let (ports, dense) = (network.ports().max(1).into(), vec![0; dense]);
        Self {
            network,
            model,
            classes,
            ports,
            nodes: Vec::new(),
            dense,
            sparse: FxHashMap::default(),
        }
    }

    /// The links of the classes met so far. Every link and resource has a number below this.
    #[inline]
    pub(super) fn links(&self) -> usize {
        self.nodes.len() * self.ports as usize
    }

    /// The number of the link at port 0 of a node.
    #[inline]
    pub(super) fn first_link(&mut self, node: Node) -> u32 {
        let key = self.classes.key(node);
        match self.dense.get(key.index()).or_else(|| self.sparse.get(&key)) {
            Some(&entry) if entry != 0 => entry - 1,
            _ => self.add(key),
        }
    }

    #[inline(never)]
    fn add(&mut self, key: Node) -> u32 {
        let first = self.links() as u32;
        self.nodes.push(key);
        for key in self.classes.keys(key) {
            let entry = self.dense.get_mut(key.index());
            *entry.unwrap_or_else(|| self.sparse.entry(key).or_default()) = first + 1;
        }
        first
    }

    /// What a hop from `from` through `port` to `to` claims.
    #[inline]
    pub(super) fn resource(&mut self, from: Node, port: Port, to: Node) -> u32 {
        if self.model == CollisionModel::Node {
            return self.first_link(to) / self.ports;
        }
        let link = self.first_link(from) + u32::from(port.0);
        let two_way = self.model == CollisionModel::HalfDuplex;
        match two_way.then(|| self.network.port_to(to, from)).flatten() {
            Some(back) => link.min(self.first_link(to) + u32::from(back.0)),
            None => link,
        }
    }

    /// The node and the port at which a link starts.
    pub(super) fn origin(&self, link: u32) -> (Node, Port) {
        (self.nodes[(link / self.ports) as usize], Port((link % self.ports) as u16))
    }

    /// The nodes that take memory of their own, which [`forget`](Self::forget) frees.
    pub(super) fn sparse_nodes(&self) -> usize {
        self.sparse.len()
    }

    /// Starts again. Only for a network whose nodes are not found by address.
    pub(super) fn forget(&mut self) {
        self.nodes.clear();
        self.sparse.clear();
    }
}
