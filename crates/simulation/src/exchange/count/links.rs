//! The links that traffic has touched, numbered densely so that a hop is two array look-ups.

use cubenet_topology::bits::Subspace;
use cubenet_topology::{Network, Node};
use rustc_hash::FxHashMap;

use crate::exchange::numbering::{Cosets, Numbering};
use crate::exchange::{CollisionModel, Exchange, Resource};

/// On a network too large to keep whole, the nodes kept from one round to the next.
const KEPT_NODES: usize = 1 << 15;

/// A node, as the index of its first link.
pub(super) type NodeIndex = u32;

/// Above every real index, and a single bit, so that an OR of indices shows whether any is this.
pub(super) const UNKNOWN: NodeIndex = 1 << 31;

/// Names one clock, or one round of circuits.
pub(super) type Stamp = u32;

#[derive(Clone, Copy)]
pub(super) struct StampedLink {
    /// [`UNKNOWN`] until a message first takes the link.
    pub(super) next: NodeIndex,
    /// When it was last crossed.
    pub(super) stamp: Stamp,
}

/// Twice the collisions on a resource, plus 1 if it joins two clusters.
#[derive(Clone, Copy, Default)]
struct Tally(u64);

impl Tally {
    /// Counts a collision, and tells whether it is between clusters.
    #[inline]
    fn add(&mut self) -> bool {
        self.0 += 2;
        self.0 & 1 == 1
    }

    fn collisions(self) -> u64 {
        self.0 / 2
    }
}

/// The network modulo a subspace of translations, discovered as messages cross it.
pub(super) struct LinkTable<'a> {
    network: &'a Network,
    model: CollisionModel,
    splits: bool,
    numbering: Numbering<'a, Cosets>,
    pub(super) ports: u32,
    pub(super) links: Vec<StampedLink>,
    /// What crossing each link claims, where that is not the link itself.
    pub(super) resources: Vec<u32>,
    /// When each resource was last claimed. Like `tallies`, it grows only once it is needed, so
    /// that an exchange without collisions takes a third of the memory.
    pub(super) stamps: Vec<Stamp>,
    tallies: Vec<Tally>,
    /// Collisions on links that were dropped from the table.
    dropped: FxHashMap<Resource, u64>,
    stamp: Stamp,
}

/// Whether the collisions between clusters are counted apart.
pub(super) fn splits(exchange: &Exchange) -> bool {
    exchange.network.has_clusters() && exchange.model != CollisionModel::Node
}

impl<'a> LinkTable<'a> {
    pub(super) fn new(exchange: &Exchange<'a>, space: &Subspace) -> Self {
        let network = exchange.network;
        Self {
            network,
            model: exchange.model,
            splits: splits(exchange),
            numbering: Numbering::new(exchange, Cosets::of(space)),
            ports: network.ports().max(1).into(),
            links: Vec::new(),
            resources: Vec::new(),
            stamps: Vec::new(),
            tallies: Vec::new(),
            dropped: FxHashMap::default(),
            stamp: 0,
        }
    }

    /// Whether several links claim one resource. Otherwise each is its own.
    #[inline]
    pub(super) fn shares_resources(&self) -> bool {
        matches!(self.model, CollisionModel::HalfDuplex | CollisionModel::Node)
    }

    /// A stamp that no claim has yet.
    #[inline]
    pub(super) fn new_stamp(&mut self) -> Stamp {
        if self.stamp == Stamp::MAX {
            self.links.iter_mut().for_each(|link| link.stamp = 0);
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        self.stamp
    }

    #[inline]
    pub(super) fn node_index(&mut self, node: Node) -> NodeIndex {
        let node_index = self.numbering.first_link(node);
        if node_index as usize >= self.links.len() {
            self.grow();
        }
        node_index
    }

    /// [`node_index`](Self::node_index) for many nodes, with the tables' bounds kept in registers.
    #[inline(always)]
    pub(super) fn node_indices<'s>(
        &mut self,
        mut wanted: impl Iterator<Item = (Node, &'s mut NodeIndex)>,
    ) {
        loop {
            let Numbering { dense, classes: Cosets { keep, .. }, .. } = &self.numbering;
            let (dense, keep) = (if keep.is_some() { &dense[..] } else { &[] }, keep.unwrap_or(0));
            let absent = wanted.find_map(|(node, node_index)| {
                *node_index =
                    dense.get((node.0 & keep) as usize).map_or(0, |&entry| entry).wrapping_sub(1);
                (*node_index == NodeIndex::MAX).then_some((node, node_index))
            });
            let Some((node, node_index)) = absent else { return };
            *node_index = self.node_index(node);
        }
    }

    #[inline(never)]
    fn grow(&mut self) {
        let end = self.numbering.links();
        self.links.resize(end, StampedLink { next: UNKNOWN, stamp: 0 });
        if self.shares_resources() {
            self.resources.resize(end, 0);
            self.stamps.resize(end, 0);
        }
    }

    /// Looks a link up in the topology; `None` if it is not there.
    #[cold]
    pub(super) fn discover(&mut self, index: u32) -> Option<NodeIndex> {
        let (from, port) = self.numbering.origin(index);
        let to = self.network.neighbor(from, port).filter(|to| to.0 < self.network.nodes())?;
        let next = self.node_index(to);
        if self.shares_resources() {
            self.resources[index as usize] = self.numbering.resource(from, port, to);
        }
        self.links[index as usize].next = next;
        (next < UNKNOWN).then_some(next)
    }

    /// What crossing a discovered link claims.
    #[inline]
    pub(super) fn resource(&self, link: usize) -> usize {
        self.resources.get(link).map_or(link, |&resource| resource as usize)
    }

    /// Counts a collision on a resource, and tells whether it is between clusters.
    #[inline]
    pub(super) fn tally(&mut self, resource: u32) -> bool {
        if resource as usize >= self.tallies.len() {
            let new = self.tallies.len() as u32..self.links.len() as u32;
            let is_external = |link: u32| {
                let (from, port) = self.numbering.origin(link);
                self.splits
                    && self
                        .network
                        .neighbor(from, port)
                        .is_some_and(|to| self.network.topology().is_external(from, to))
            };
            self.tallies.extend(new.map(|link| Tally(is_external(link).into())));
        }
        self.tallies[resource as usize].add()
    }

    /// Keeps memory to the traffic of a round, on a network too large to keep whole.
    pub(super) fn trim(&mut self) {
        if self.numbering.sparse_nodes() > KEPT_NODES {
            self.collect();
            self.numbering.forget();
            self.links.clear();
            self.resources.clear();
            self.stamps.clear();
            self.tallies.clear();
        }
    }

    fn collect(&mut self) {
        for (index, tally) in
            (0u32..).zip(&self.tallies).filter(|(_, tally)| tally.collisions() > 0)
        {
            let is_node = self.model == CollisionModel::Node;
            let (from, port) =
                self.numbering.origin(if is_node { index * self.ports } else { index });
            let to = self.network.neighbor(from, port).unwrap_or(from);
            let resource = match self.model {
                CollisionModel::Node => Resource::Node(from),
                // Either end may have named the link, so take the lower of the two names.
                CollisionModel::HalfDuplex => {
                    let named_by = |end: Node| {
                        Resource::Undirected(from, to)
                            .moved(end.0 ^ self.numbering.classes.space.reduce(end.0))
                    };
                    named_by(from).min(named_by(to))
                }
                _ => Resource::Directed(from, to),
            };
            *self.dropped.entry(resource).or_default() += tally.collisions();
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
