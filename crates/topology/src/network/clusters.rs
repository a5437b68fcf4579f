//! The clusters of a network. Each is known by its *home*, which is its lowest address.

use std::collections::BTreeMap;

use crate::bits::deposit;
use crate::{Layout, MAX_TABLE_NODES, Network, Node};

impl Network {
    /// The home of a node's cluster, if the network has clusters.
    #[inline]
    pub fn cluster_of(&self, node: Node) -> Option<Node> {
        self.topology.cluster(node)
    }

    /// Whether the nodes belong to clusters.
    pub fn has_clusters(&self) -> bool {
        self.cluster_of(Node(0)).is_some()
    }

    /// Whether any link is [external](crate::Topology::is_external). Without clusters, the first and the last
    /// thousand nodes tell.
    pub fn has_external_links(&self) -> bool {
        let (intact, nodes) = (self.intact(), self.nodes());
        let looked_at = if self.has_clusters() { nodes } else { nodes.min(1000) };
        (0..looked_at).chain(nodes.saturating_sub(1000)..nodes).map(Node).any(|node| {
            intact.neighbors(node).any(|(_, next)| intact.topology.is_external(node, next))
        })
    }

    /// The members of the cluster with this home, in ascending order.
    pub fn cluster(&self, home: Node) -> Vec<Node> {
        match self.layout().cluster_mask(home) {
            Some(mask) => {
                (0..1 << mask.count_ones()).map(|low| home ^ deposit(low, mask)).collect()
            }
            None => self.listed_clusters().get(&home).cloned().unwrap_or_default(),
        }
    }

    /// The members of every cluster, by home. It is empty where the [`Layout`] gives them.
    pub fn listed_clusters(&self) -> &BTreeMap<Node, Vec<Node>> {
        self.intact().clusters.get_or_init(|| {
            let mut clusters: BTreeMap<Node, Vec<Node>> = BTreeMap::new();
            if self.layout() == Layout::Other && self.has_clusters() {
                for node in (0..self.nodes().min(MAX_TABLE_NODES)).map(Node) {
                    clusters.entry(self.cluster_of(node).unwrap_or(node)).or_default().push(node);
                }
            }
            clusters
        })
    }

    /// The links that leave the cluster with this home, faults aside.
    pub fn exits(&self, home: Node) -> u64 {
        let leaving = |node: Node| {
            let neighbors = self.intact().neighbors(node);
            neighbors.filter(|&(_, next)| self.cluster_of(next) != Some(home)).count() as u64
        };
        match self.layout() {
            Layout::Hhc(hhc) => hhc.alpha_bits().into(),
            Layout::DualCube(cube) => 1 << cube.m(),
            _ => self.cluster(home).into_iter().map(leaving).sum(),
        }
    }
}
