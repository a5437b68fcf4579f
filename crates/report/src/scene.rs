//! A network with what is known of its nodes, in a form that can be stored with results.

use std::collections::BTreeMap;

use cubenet_topology::{Grid, Network, Node, Port, Topology};
use serde::{Deserialize, Serialize};

use crate::ReportError;

const MAX_LINKS: u64 = 1 << 15;
/// The group of a task is stored under one of these, followed by the task's number.
pub(crate) const TASK: &str = "task ";
pub(crate) const SOURCES: &str = "sources ";
pub(crate) const DESTINATIONS: &str = "destinations ";

/// All that a picture needs of a network, so that it can be redrawn without the network's plugin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub(crate) nodes: u64,
    /// How many of the last nodes are switches.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(crate) switches: u64,
    /// For each node, an address that stands for its cluster; empty if there are no clusters.
    pub(crate) clusters: Vec<u64>,
    /// The bits of each field of an address; empty in a scene of commit fc31e63.
    #[serde(default)]
    fields: Vec<u32>,
    /// Of a mesh or a torus, the nodes along each side.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sides: Vec<u64>,
    /// Lower address first, in ascending order.
    pub(crate) links: Vec<(u64, u64)>,
    pub(crate) dead_links: Vec<(u64, u64)>,
    pub(crate) dead_nodes: Vec<u64>,
    pub(crate) busy: Vec<u64>,
    pub(crate) groups: Vec<(String, Vec<u64>)>,
    /// The kind of each task's group, where it is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) kinds: Vec<String>,
    /// What the directed links carried, and what that counts if it is not flits a cycle.
    pub(crate) loads: Option<Vec<(u64, u64, f64)>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) load_unit: Option<String>,
}

impl Scene {
    /// The most nodes that can be drawn.
    pub const MAX_NODES: u64 = 4096;

    /// A network with its faults, and nothing on it.
    pub fn of(network: &Network) -> Result<Self, ReportError> {
        ReportError::limit("nodes", network.nodes(), Self::MAX_NODES)?;
        ReportError::limit("links", network.intact().topology().links(), MAX_LINKS)?;
        let nodes = || (0..network.nodes()).map(Node);
        let ends = |(a, _, b): (Node, Port, Node)| (a.0.min(b.0), a.0.max(b.0));
        let mut links: Vec<_> = network.intact().links().map(ends).collect();
        links.sort_unstable();
        let (links, dead_links) =
            links.into_iter().partition(|&(a, b)| network.port_to(Node(a), Node(b)).is_some());
        let has_terminals = nodes().any(|node| network.switch_of(node).is_some());
        // A switch is drawn together with its terminals.
        let cluster = |node: Node| match has_terminals {
            true => Some(network.switch_of(node).unwrap_or(node).0),
            false => Some(network.cluster_of(node)?.0),
        };
        Ok(Self {
            nodes: network.nodes(),
            switches: network.nodes() - network.processors(),
            clusters: nodes().filter_map(cluster).collect(),
            fields: network.field_widths(),
            sides: network.intact().downcast::<Grid>().map_or_else(Vec::new, Grid::sides),
            links,
            dead_links,
            dead_nodes: addresses(nodes().filter(|&node| !network.is_alive(node))),
            ..Self::default()
        })
    }

    /// Marks processors as busy.
    pub fn add_busy(&mut self, nodes: impl IntoIterator<Item = Node>) {
        self.busy.extend(addresses(nodes));
    }

    /// Adds a group of processors that the legend calls `name`.
    pub fn add_group(&mut self, name: impl ToString, nodes: impl IntoIterator<Item = Node>) {
        self.groups.push((name.to_string(), addresses(nodes)));
    }

    /// Adds a group for each task, or two if its destinations are not its sources.
    pub fn add_tasks<'a>(&mut self, tasks: impl Iterator<Item = [&'a [Node]; 2]>) {
        for (index, sides) in tasks.enumerate() {
            let [sources, destinations] = sides.map(|side| side.iter().copied());
            if sides[0] == sides[1] {
                self.add_group(format!("{TASK}{index}"), sources);
            } else {
                self.add_group(format!("{SOURCES}{index}"), sources);
                self.add_group(format!("{DESTINATIONS}{index}"), destinations);
            }
        }
    }

    /// Says what kind of group each task has, such as `gcs`.
    pub fn set_kinds(&mut self, kinds: Vec<String>) {
        self.kinds = kinds;
    }

    /// Sets the flits a cycle on each directed link that carried any.
    pub fn set_loads(&mut self, loads: impl IntoIterator<Item = (Node, Node, f64)>) {
        self.loads = Some(loads.into_iter().map(|(from, to, load)| (from.0, to.0, load)).collect());
    }

    /// Says that the loads count something else.
    pub fn set_load_unit(&mut self, unit: &str) {
        self.load_unit = Some(unit.to_owned());
    }

    /// The number of nodes.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The working links as a network, on which a trace can be read.
    pub fn network(&self) -> Result<Network, ReportError> {
        self.check()?;
        let mut neighbors = vec![Vec::new(); self.nodes as usize];
        for &(a, b) in &self.links {
            neighbors[a as usize].push(Node(b));
            neighbors[b as usize].push(Node(a));
        }
        Ok(Network::new(Listed(neighbors)))
    }

    /// An address in decimal, or in binary with a dot between its fields.
    pub(crate) fn address(&self, node: u64, in_binary: bool) -> String {
        match in_binary {
            false => node.to_string(),
            true if self.fields.is_empty() => {
                Node(node).in_fields(&[self.nodes.max(2).next_power_of_two().ilog2()])
            }
            true => Node(node).in_fields(&self.fields),
        }
    }

    /// The text of each node and of each cluster. In binary, a node shows only the field in which the members of
    /// its cluster differ, and the cluster shows the rest.
    pub(crate) fn labels(&self, in_binary: bool) -> (Vec<String>, Vec<String>) {
        let whole = |node| self.address(node, in_binary);
        if !in_binary || self.fields.len() < 2 || self.clusters.is_empty() {
            return ((0..self.nodes).map(whole).collect(), Vec::new());
        }
        let mut varying = BTreeMap::new();
        (0..)
            .zip(&self.clusters)
            .for_each(|(node, &cluster)| *varying.entry(cluster).or_insert(0) |= node ^ cluster);
        let part = |node: u64, cluster: u64, is_own: bool| {
            let (address, mask) = (whole(node), whole(varying[&cluster]));
            let fields = address.split('.').zip(mask.split('.'));
            Vec::from_iter(fields.filter(|(_, mask)| mask.contains('1') == is_own).map(|it| it.0))
                .join(".")
        };
        let nodes = (0..).zip(&self.clusters).map(|(node, &cluster)| part(node, cluster, true));
        (nodes.collect(), varying.keys().map(|&cluster| part(cluster, cluster, false)).collect())
    }

    pub(crate) fn has_link(&self, a: Node, b: Node) -> bool {
        self.links.binary_search(&(a.0.min(b.0), a.0.max(b.0))).is_ok()
    }

    /// A scene may come from a file, or hold a caller's nodes.
    pub(crate) fn check(&self) -> Result<(), ReportError> {
        ReportError::limit("nodes", self.nodes, Self::MAX_NODES)?;
        ReportError::limit("links", (self.links.len() + self.dead_links.len()) as u64, MAX_LINKS)?;
        let ends = self.links.iter().chain(&self.dead_links).flat_map(|(a, b)| [a, b]);
        let members = self.groups.iter().flat_map(|(_, nodes)| nodes);
        let mut named = ends.chain(members).chain(&self.busy).chain(&self.dead_nodes);
        let sound = self.nodes > self.switches
            && named.all(|&node| node < self.nodes)
            && (self.sides.is_empty()
                || self.sides.iter().try_fold(1, |all: u64, &side| all.checked_mul(side))
                    == Some(self.nodes))
            && self.links.is_sorted()
            && [0, self.nodes].contains(&(self.clusters.len() as u64));
        let problem = "the scene names nodes that its network lacks, or its links are out of order";
        if sound { Ok(()) } else { Err(ReportError::Invalid(problem.to_owned())) }
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

fn addresses(nodes: impl IntoIterator<Item = Node>) -> Vec<u64> {
    nodes.into_iter().map(|node| node.0).collect()
}

/// The neighbours of each node. Faults may have cut it into pieces.
#[derive(Debug)]
struct Listed(Vec<Vec<Node>>);

impl Topology for Listed {
    fn nodes(&self) -> u64 {
        self.0.len() as u64
    }

    fn ports(&self) -> u16 {
        self.0.iter().map(Vec::len).max().unwrap_or(0) as u16
    }

    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        self.0.get(node.index())?.get(port.index()).copied()
    }
}
