//! The fewest nodes, or links, whose loss splits a network.
//!
//! This is Even's method (1975). With the nodes in any order, a least cut either parts two of the first few
//! nodes, or parts some node from all before it. So one flow from each node to the set of earlier ones is enough.
//! In a random order those flows stay local, and all cost about O(degree² × nodes × log nodes).
//!
//! A Cayley graph needs far less. Its link connectivity is its degree (Mader, 1971), and some least cut of nodes
//! holds node 0, and so parts two of its neighbours.

use std::collections::VecDeque;

use cubenet_topology::bits::mix;
use cubenet_topology::{Layout, Network, Node};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most states that all flows of one question may visit: some seconds' work.
const MAX_STEPS: u64 = 1 << 25;
/// The most nodes of a network that is no Cayley graph.
const MAX_NODES: u64 = 1 << 17;

/// Nodes or links whose loss splits a network, or leaves it a single node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cut {
    /// The nodes, ascending.
    pub nodes: Vec<Node>,
    /// The links.
    pub links: Vec<(Node, Node)>,
}

impl Cut {
    /// Its nodes and links together.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.links.len()
    }
}

/// A node, and whether it has been left or only entered.
type State = (Node, bool);

/// Flows of one unit a link and, if `counts_nodes`, one unit a node.
struct Flows<'a> {
    network: &'a Network,
    counts_nodes: bool,
    steps: u64,
    /// The least cut so far.
    least: Cut,
}

impl Flows<'_> {
    /// Lowers the least cut to that between a node and some sinks. A sink takes one unit, unless it is the only
    /// one or links are counted. `None` once the work is used up.
    fn part(
        &mut self,
        source: Node,
        is_sink: &dyn Fn(Node) -> bool,
        is_single: bool,
    ) -> Option<()> {
        let (mut carried, mut passed) = (FxHashSet::default(), FxHashSet::default());
        for _ in 0..self.least.size() {
            let start = (source, true);
            let mut previous = FxHashMap::from_iter([(start, start)]);
            let (mut pending, mut end) = (VecDeque::from([start]), None);
            while let Some(state @ (node, is_left)) = pending.pop_front() {
                self.steps = self.steps.checked_sub(1)?;
                if is_sink(node) && (is_left || is_single) {
                    end = Some(state);
                    break;
                }
                // A node is passed forward if it is free, and backward if it is not. A link likewise.
                let through = (!self.counts_nodes || passed.contains(&node) == is_left)
                    .then_some((node, !is_left));
                let links = self.network.neighbors(node).filter(|&(_, next)| match is_left {
                    true => self.counts_nodes || !carried.contains(&(node, next)),
                    false => carried.contains(&(next, node)),
                });
                for next in through.into_iter().chain(links.map(|(_, next)| (next, !is_left))) {
                    previous.entry(next).or_insert_with(|| {
                        pending.push_back(next);
                        state
                    });
                }
            }
            let Some(mut state) = end else {
                self.least = self.cut_round(&previous);
                break;
            };
            while state != start {
                let before: State = previous[&state];
                _ = match (before.0 == state.0, state.1) {
                    (true, true) => passed.insert(state.0),
                    (true, false) => passed.remove(&state.0),
                    (false, false) => carried.insert((before.0, state.0)),
                    (false, true) => carried.remove(&(state.0, before.0)),
                };
                state = before;
            }
        }
        Some(())
    }

    /// The cut round the states that a search could reach.
    fn cut_round(&self, reached: &FxHashMap<State, State>) -> Cut {
        let is_inside = |node: Node| reached.contains_key(&(node, true));
        let mut cut = Cut::default();
        for &(node, is_left) in reached.keys() {
            if self.counts_nodes {
                cut.nodes.extend((!is_inside(node)).then_some(node));
            } else if is_left {
                let outward = self.network.neighbors(node).filter(|&(_, next)| !is_inside(next));
                cut.links.extend(outward.map(|(_, next)| (node, next)));
            }
        }
        cut.nodes.sort_unstable();
        cut.links.sort_unstable();
        cut
    }

    fn part_pairs(&mut self, nodes: &[Node]) -> Option<()> {
        for (at, &a) in nodes.iter().enumerate() {
            for &b in nodes[..at].iter().filter(|&&b| self.network.port_to(a, b).is_none()) {
                self.part(a, &|node| node == b, true)?;
            }
        }
        Some(())
    }
}

fn least_cut(network: &Network, counts_nodes: bool) -> Option<Cut> {
    let is_cayley = network.topology().cayley().is_some();
    let count = if is_cayley { 1 } else { Some(network.nodes()).filter(|&it| it <= MAX_NODES)? };
    let mut order = Vec::from_iter((0..count).map(Node).filter(|&node| network.is_alive(node)));
    let weakest = *order.iter().min_by_key(|&&node| network.neighbors(node).count())?;
    let mut neighbors = Vec::from_iter(network.neighbors(weakest).map(|(_, next)| next));
    neighbors.sort_unstable();
    let least = match counts_nodes {
        true => Cut { nodes: neighbors.clone(), links: Vec::new() },
        false => Cut {
            nodes: Vec::new(),
            links: neighbors.iter().map(|&next| (weakest, next)).collect(),
        },
    };
    let mut flows = Flows { network, counts_nodes, steps: MAX_STEPS, least };
    if is_cayley {
        // The three cubes are known to be as well connected as their degree allows.
        if counts_nodes && network.layout() == Layout::Other {
            flows.part_pairs(&neighbors)?;
        }
        return Some(flows.least);
    }
    let place = |node: Node| mix(node.0);
    order.sort_unstable_by_key(|&node| place(node));
    let first = if counts_nodes { (neighbors.len() + 1).min(order.len()) } else { 1 };
    flows.part_pairs(&order[..first])?;
    for &node in &order[first..] {
        flows.part(node, &|other| place(other) < place(node), !counts_nodes)?;
    }
    Some(flows.least)
}

/// A least cut of nodes, switches included. `None` if it takes too long to find.
pub fn node_connectivity(network: &Network) -> Option<Cut> {
    least_cut(network, true)
}

/// A least cut of links. `None` if it takes too long to find.
pub fn link_connectivity(network: &Network) -> Option<Cut> {
    least_cut(network, false)
}
