//! What a graph file says besides its links: which nodes are switches or terminals, and how slow a link is.

use std::collections::BTreeMap;

use cubenet_topology::{Network, Node, TopologyError};
use rustc_hash::FxHashMap;

/// A node without one is a processor with its own router.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Switch,
    Terminal,
}

impl Role {
    /// The words for them in GraphML.
    pub(super) const ALL: [(&str, Self); 2] =
        [("switch", Self::Switch), ("terminal", Self::Terminal)];

    pub(super) fn of(network: &Network, node: Node) -> Option<Self> {
        if node.0 >= network.processors() {
            Some(Self::Switch)
        } else {
            network.switch_of(node).map(|_| Self::Terminal)
        }
    }
}

/// By the labels of the file.
#[derive(Default)]
pub(super) struct Roles {
    roles: FxHashMap<String, Role>,
    pub(super) latencies: Vec<([String; 2], u16)>,
}

/// The same by address.
#[derive(Default)]
pub(super) struct Placed {
    roles: Vec<Option<Role>>,
    latencies: BTreeMap<(Node, Node), u16>,
}

impl Roles {
    pub(super) fn set(&mut self, label: &str, role: Role) {
        self.roles.insert(label.to_owned(), role);
    }

    /// Moves the switches behind the processors, and tells whether any node had to move.
    pub(super) fn sort(&self, lists: &mut Vec<Vec<u32>>, names: &mut Vec<String>) -> bool {
        let is_switch = |name: &String| self.roles.get(name) == Some(&Role::Switch);
        if self.roles.is_empty() || names.is_sorted_by_key(is_switch) {
            return false;
        }
        let mut nodes: Vec<_> = names.drain(..).zip(lists.drain(..)).enumerate().collect();
        nodes.sort_by_key(|(_, (name, _))| is_switch(name));
        let mut addresses = vec![0; nodes.len()];
        (0..).zip(&nodes).for_each(|(new, (old, _))| addresses[*old] = new);
        (*names, *lists) = nodes.into_iter().map(|(_, node)| node).unzip();
        lists.iter_mut().flatten().for_each(|next| *next = addresses[*next as usize]);
        true
    }

    /// `names` has the label of each address.
    pub(super) fn place(&self, names: &[String]) -> Placed {
        if self.roles.is_empty() && self.latencies.is_empty() {
            return Placed::default();
        }
        let addresses: FxHashMap<&String, Node> = names.iter().zip((0..).map(Node)).collect();
        let link = |([from, to], cycles): &([String; 2], u16)| {
            Some(((*addresses.get(from)?, *addresses.get(to)?), *cycles))
        };
        Placed {
            roles: names.iter().map(|name| self.roles.get(name).copied()).collect(),
            latencies: self.latencies.iter().filter_map(link).collect(),
        }
    }
}

impl Placed {
    pub(super) fn apply(self, network: Network) -> Result<Network, TopologyError> {
        let switches = self.roles.iter().filter(|&&role| role == Some(Role::Switch)).count();
        let (processors, is_terminal) = (network.nodes() - switches as u64, |node: Node| {
            self.roles[node.index()] == Some(Role::Terminal)
        });
        Ok(network.with_switches(processors, is_terminal)?.with_latencies(self.latencies))
    }
}
