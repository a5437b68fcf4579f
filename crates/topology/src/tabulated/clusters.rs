//! The clusters of a tabulated network, and the built-in cubes that it may turn out to be.

use std::hash::Hash;

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tabulated;
use crate::bits::ones;
use crate::{DualCube, Hhc, Network, Node, Port, Topology};

#[derive(Debug)]
pub(super) struct Clusters {
    /// By node, the lowest address of its cluster.
    pub(super) homes: Vec<u32>,
    /// The links, lower end first, that are external within a cluster, or internal between two.
    exceptions: FxHashSet<(u32, u32)>,
}

impl Clusters {
    pub(super) fn is_external(&self, a: u32, b: u32) -> bool {
        (self.homes.get(a as usize) != self.homes.get(b as usize))
            != self.exceptions.contains(&(a.min(b), a.max(b)))
    }
}

fn homes<T: Hash + Eq>(labels: impl IntoIterator<Item = T>) -> Vec<u32> {
    let mut first = FxHashMap::default();
    labels.into_iter().zip(0..).map(|(label, node)| *first.entry(label).or_insert(node)).collect()
}

impl Tabulated {
    /// Puts the nodes with equal `labels` into one cluster. A link between two clusters is external, unless
    /// `is_external` knows better. Without labels, the clusters are what the other links hold together.
    pub fn with_clusters<T: Hash + Eq>(
        mut self,
        labels: Option<Vec<T>>,
        is_external: impl Fn(Node, Node) -> Option<bool>,
    ) -> Self {
        let table = &self.table;
        let links = || {
            let own = |a: u32| table.neighbors(a).filter(move |&b| a < b).map(move |b| (a, b));
            (0..table.nodes).flat_map(own)
        };
        let marked = |(a, b): (u32, u32)| is_external(Node(a.into()), Node(b.into()));
        let homes = match labels {
            Some(labels) => homes(labels),
            None if links().all(|link| marked(link) != Some(true)) => return self,
            None => {
                let mut parts = UnionFind::new(table.nodes as usize);
                for (a, b) in links().filter(|&link| marked(link) != Some(true)) {
                    parts.union(a, b);
                }
                homes(parts.into_labeling())
            }
        };
        let is_exception =
            |&(a, b): &(u32, u32)| marked((a, b)) == Some(homes[a as usize] == homes[b as usize]);
        let clusters = Clusters { exceptions: links().filter(is_exception).collect(), homes };
        // Collisions are counted once for symmetric links, which must therefore be of one kind.
        let keeps_kinds = |bit: &u32| {
            links()
                .all(|(a, b)| clusters.is_external(a, b) == clusters.is_external(a ^ bit, b ^ bit))
        };
        let kept: u32 = ones(self.xor_symmetries).map(|bit| 1 << bit).filter(keeps_kinds).sum();
        (self.xor_symmetries, self.clusters) = (kept.into(), Some(clusters));
        self
    }

    /// As a network. If it has the ports and the clusters of an HHC or a dual-cube, it is that network, with its
    /// routers and groupings.
    pub fn into_network(self) -> Network {
        let bits = self.nodes().ilog2();
        let hhc = Hhc::with_address_bits(bits).ok().filter(|hhc| self.equals(hhc));
        let dual_cube = || DualCube::new(bits / 2).ok().filter(|cube| self.equals(cube));
        let built_in = hhc.map(Network::new).or_else(|| dual_cube().map(Network::new));
        built_in.unwrap_or_else(|| Network::new(self))
    }

    fn equals(&self, other: &impl Topology) -> bool {
        let is_alike = |node: Node| {
            let mut ports = (0..self.ports()).map(Port);
            self.cluster(node) == other.cluster(node)
                && ports.all(|port| self.neighbor(node, port) == other.neighbor(node, port))
        };
        self.clusters.as_ref().is_some_and(|clusters| clusters.exceptions.is_empty())
            && (self.nodes(), self.ports()) == (other.nodes(), other.ports())
            && (0..self.nodes()).map(Node).all(is_alike)
    }
}
