//! The links that traffic has touched, numbered densely so that a hop is two array look-ups.

use cubenet_topology::bits::Subspace;
use cubenet_topology::{Layout, Network, Node, Port};
use rustc_hash::FxHashMap;

use crate::exchange::{CollisionModel, Exchange, Resource};

/// Up to this size a network's nodes are found by address, and kept for good.
const DENSE_NODES: u64 = 1 << 22;
/// On a larger network, the nodes kept from one round to the next.
const KEPT_NODES: usize = 1 << 15;

/// A node, as the index of its first link.
pub(super) type Stop = u32;

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// [`UNKNOWN`] until a message first takes the link.
    pub(super) next: Stop,
    /// The index of the claim that crossing it makes.
    pub(super) resource: u32,
}

pub(super) const UNKNOWN: Stop = Stop::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    /// When the resource was last claimed.
    pub(super) stamp: u64,
    pub(super) collisions: u64,
}

/// The network modulo a subspace of translations, discovered as messages cross it.
pub(super) struct LinkTable<'a> {
    network: &'a Network,
    model: CollisionModel,
    space: Subspace,
    /// Set if the subspace is spanned by single bits, so that reducing is one AND.
    keep: Option<u64>,
    pub(super) ports: u32,
    pub(super) links: Vec<Link>,
    pub(super) claims: Vec<Claim>,
    nodes: Vec<Node>,
    /// One more than the stop, so that zeroed memory means absent.
    dense: Vec<Stop>,
    sparse: FxHashMap<Node, Stop>,
    /// Collisions on links that were dropped from the table.
    dropped: FxHashMap<Resource, u64>,
    stamp: u64,
}

/// The port between clusters, if collisions can be told apart by it.
pub(super) fn external_port(exchange: &Exchange) -> Option<Port> {
    let clustered = matches!(exchange.network.layout(), Layout::Hhc(_) | Layout::DualCube(_));
    (clustered && exchange.model != CollisionModel::Node)
        .then(|| Port(exchange.network.ports() - 1))
}

impl<'a> LinkTable<'a> {
    pub(super) fn new(exchange: &Exchange<'a>, space: &Subspace) -> Self {
        let network = exchange.network;
        Self {
            network,
            model: exchange.model,
            space: space.clone(),
            keep: space.basis().iter().all(|v| v.is_power_of_two()).then(|| !space.pivots()),
            ports: network.ports().max(1).into(),
            links: Vec::new(),
            claims: Vec::new(),
            nodes: Vec::new(),
            dense: vec![
                0;
                if network.nodes() <= DENSE_NODES { network.nodes() as usize } else { 0 }
            ],
            sparse: FxHashMap::default(),
            dropped: FxHashMap::default(),
            stamp: 0,
        }
    }

    /// A stamp that no claim has yet.
    #[inline]
    pub(super) fn new_stamp(&mut self) -> u64 {
        self.stamp += 1;
        self.stamp
    }

    #[inline]
    pub(super) fn stop(&mut self, node: Node) -> Stop {
        let node = Node(self.keep.map_or_else(|| self.space.reduce(node.0), |keep| node.0 & keep));
        match self.dense.get(node.index()) {
            Some(&entry) if entry != 0 => entry - 1,
            _ => self.add(node),
        }
    }

    #[inline(never)]
    fn add(&mut self, node: Node) -> Stop {
        let new = self.links.len() as Stop;
        let stop = match self.dense.get_mut(node.index()) {
            Some(entry) => {
                *entry = new + 1;
                new
            }
            None => *self.sparse.entry(node).or_insert(new),
        };
        if stop == new {
            let end = self.links.len() + self.ports as usize;
            self.nodes.push(node);
            self.links.resize(end, Link { next: UNKNOWN, resource: 0 });
            self.claims.resize(end, Claim::default());
        }
        stop
    }

    /// Looks a link up in the topology; `None` if it is not there.
    #[cold]
    pub(super) fn discover(&mut self, at: Stop, port: Port) -> Option<Link> {
        let from = self.nodes[(at / self.ports) as usize];
        let to = self.network.neighbor(from, port).filter(|to| to.0 < self.network.nodes())?;
        let (index, next) = (at + u32::from(port.0), self.stop(to));
        let resource = match self.model {
            CollisionModel::Link | CollisionModel::Circuit => index,
            CollisionModel::HalfDuplex => {
                index.min(next + u32::from(self.network.port_to(to, from)?.0))
            }
            CollisionModel::Node => next,
        };
        self.links[index as usize] = Link { next, resource };
        Some(Link { next, resource })
    }

    /// Keeps memory to the traffic of a round, on a network too large to keep whole.
    pub(super) fn trim(&mut self) {
        if self.sparse.len() > KEPT_NODES {
            self.collect();
            self.nodes.clear();
            self.links.clear();
            self.claims.clear();
            self.sparse.clear();
        }
    }

    fn collect(&mut self) {
        for (index, claim) in (0u32..).zip(&self.claims).filter(|(_, claim)| claim.collisions > 0) {
            let from = self.nodes[(index / self.ports) as usize];
            let to = self.network.neighbor(from, Port((index % self.ports) as u16)).unwrap_or(from);
            let resource = match self.model {
                CollisionModel::Link | CollisionModel::Circuit => Resource::Directed(from, to),
                CollisionModel::Node => Resource::Node(from),
                // Either end may have named the link, so take the lower of the two names.
                CollisionModel::HalfDuplex => {
                    let named_by = |end: Node| {
                        Resource::Undirected(from, to).moved(end.0 ^ self.space.reduce(end.0))
                    };
                    named_by(from).min(named_by(to))
                }
            };
            *self.dropped.entry(resource).or_default() += claim.collisions;
        }
    }

    /// The collisions of each resource, summed over the tables of all threads.
    pub(super) fn by_resource(tables: impl IntoIterator<Item = Self>) -> Vec<(Resource, u64)> {
        let mut all = Vec::new();
        for mut table in tables {
            table.collect();
            all.extend(table.dropped);
        }
        all.sort_unstable();
        all.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 += if same { next.1 } else { 0 };
            same
        });
        all
    }
}
