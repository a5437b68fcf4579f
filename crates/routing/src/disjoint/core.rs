//! The four problems as one: paths from a set of *starts* to a set of *goals*.
//!
//! A common end is replaced by its neighbours, since each path must pass one of them. A node that is both a start
//! and a goal is a path by itself. No other path gains by passing a start or a goal, so all of them are closed.

use cubenet_topology::{Network, Node};
use rustc_hash::FxHashSet;

use crate::RouteError;

/// The most paths that may be asked for.
const MAX_PATHS: usize = 256;

/// The ends of disjoint paths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ends {
    /// So many paths between two nodes, or with `None` as many as their links allow.
    NodeToNode(Node, Node, Option<usize>),
    /// A path from one node to each of some others.
    NodeToSet(Node, Vec<Node>),
    /// A path from each source to any destination. A single destination is common to all.
    SetToSet(Vec<Node>, Vec<Node>),
    /// A path from each source to the destination at the same place.
    Pairwise(Vec<Node>, Vec<Node>),
}

impl Ends {
    /// The problem that two lists pose.
    pub fn between(sources: Vec<Node>, destinations: Vec<Node>, is_pairwise: bool) -> Self {
        match (&sources[..], &destinations[..]) {
            _ if is_pairwise => Self::Pairwise(sources, destinations),
            (&[source], &[destination]) => Self::NodeToNode(source, destination, None),
            (&[source], _) => Self::NodeToSet(source, destinations),
            _ => Self::SetToSet(sources, destinations),
        }
    }
}

pub(super) struct Core<'a> {
    pub(super) network: &'a Network,
    pub(super) starts: Vec<Node>,
    pub(super) goals: Vec<Node>,
    /// The nodes that no path may pass through.
    pub(super) closed: FxHashSet<Node>,
    /// Whether start i must reach goal i.
    pub(super) is_pairwise: bool,
    /// The paths of the whole problem, and those to be found between starts and goals.
    pub(super) wanted: usize,
    pub(super) needed: usize,
    /// The common source and the common destination.
    common: [Option<Node>; 2],
    /// The inner nodes of paths that need no search: one, or none for a link between the common ends.
    trivial: Vec<Option<Node>>,
    /// The order of the paths, by one of their ends.
    listed: Vec<Node>,
    has_dead_end: bool,
}

fn invalid<T>(problem: impl ToString) -> Result<T, RouteError> {
    Err(cubenet_topology::TopologyError::Malformed(problem.to_string()).into())
}

impl<'a> Core<'a> {
    pub(super) fn new(network: &'a Network, ends: &Ends) -> Result<Self, RouteError> {
        let (sources, destinations, count) = match ends.clone() {
            Ends::NodeToNode(source, destination, count) => {
                (vec![source], vec![destination], count)
            }
            Ends::NodeToSet(source, set) => (vec![source], set.clone(), Some(set.len())),
            Ends::SetToSet(from, to) | Ends::Pairwise(from, to) => {
                (from.clone(), to, Some(from.len()))
            }
        };
        let is_pairwise = matches!(ends, Ends::Pairwise(..));
        let common = match ends {
            Ends::NodeToNode(source, destination, _) => [Some(*source), Some(*destination)],
            Ends::NodeToSet(source, _) => [Some(*source), None],
            Ends::SetToSet(from, to) if to.len() == 1 && from.len() > 1 => [None, Some(to[0])],
            _ => [None; 2],
        };
        check(network, &sources, &destinations, common, is_pairwise)?;
        let side = |nodes: &[Node], common: Option<Node>| -> Vec<Node> {
            match common {
                Some(end) => network.neighbors(end).map(|(_, next)| next).collect(),
                None => nodes.iter().copied().filter(|&node| network.is_alive(node)).collect(),
            }
        };
        let (mut starts, mut goals) = (side(&sources, common[0]), side(&destinations, common[1]));
        let wanted = count.unwrap_or(starts.len().min(goals.len()).max(1));
        if !(1..=MAX_PATHS).contains(&wanted) {
            return invalid(format!(
                "there may be from 1 to {MAX_PATHS} disjoint paths, and not {wanted}"
            ));
        }
        let closed = starts.iter().chain(&goals).chain(common.iter().flatten()).copied().collect();
        let mut trivial =
            Vec::from_iter(common[1].filter(|end| starts.contains(end)).map(|_| None));
        trivial.extend(starts.iter().filter(|start| goals.contains(start)).copied().map(Some));
        for side in [&mut starts, &mut goals] {
            side.retain(|&node| !common.contains(&Some(node)) && !trivial.contains(&Some(node)));
        }
        trivial.truncate(wanted);
        let has_dead_end = sources.iter().chain(&destinations).any(|&end| !network.is_alive(end));
        let listed = if common[0].is_some() { destinations } else { sources };
        let needed = wanted - trivial.len();
        let mut core = Self {
            network,
            starts,
            goals,
            closed,
            is_pairwise,
            wanted,
            needed,
            common,
            trivial,
            listed,
            has_dead_end,
        };
        if is_pairwise && has_dead_end {
            core.goals.clear();
        }
        core.needed =
            if is_pairwise { needed } else { needed.min(core.starts.len()).min(core.goals.len()) };
        Ok(core)
    }

    /// The starts or the goals, if they are too few.
    pub(super) fn cut_at_ends(&self) -> Option<Vec<Node>> {
        let fewer = std::cmp::min_by_key(&self.starts, &self.goals, |side| side.len());
        (fewer.len() + self.trivial.len() < self.wanted && !(self.is_pairwise && self.has_dead_end))
            .then(|| fewer.clone())
    }

    /// The hops that the common ends add to each path.
    pub(super) fn added_hops(&self) -> u32 {
        self.common.iter().flatten().count() as u32
    }

    /// The longest path of the whole problem, if that between starts and goals has so many hops.
    pub(super) fn whole_length(&self, hops: u32) -> u32 {
        if self.needed == 0 && self.trivial == [None] { 1 } else { hops + self.added_hops() }
    }

    pub(super) fn whole_paths(&self, paths: Vec<Vec<Node>>) -> Vec<Vec<Node>> {
        let [first, last] = self.common;
        let inner = self.trivial.iter().map(|node| Vec::from_iter(*node)).chain(paths);
        let mut paths: Vec<Vec<Node>> =
            inner.map(|it| first.into_iter().chain(it).chain(last).collect()).collect();
        let place = |path: &[Node]| {
            let end = if first.is_some() { path.last() } else { path.first() };
            self.listed.iter().position(|node| Some(node) == end)
        };
        paths.sort_by(|a, b| (place(a), a.len(), a).cmp(&(place(b), b.len(), b)));
        paths
    }

    pub(super) fn whole_cut(&self, mut cut: Vec<Node>) -> Vec<Node> {
        cut.extend(self.trivial.iter().flatten());
        cut.sort_unstable();
        cut
    }
}

fn check(
    network: &Network,
    sources: &[Node],
    destinations: &[Node],
    common: [Option<Node>; 2],
    is_pairwise: bool,
) -> Result<(), RouteError> {
    for side in [sources, destinations] {
        let mut seen = FxHashSet::default();
        for &node in side {
            if !seen.insert(network.node(node.0)?) {
                return invalid(format!("node {node} is listed twice"));
            }
        }
    }
    if common == [None; 2] && sources.len() != destinations.len() {
        return invalid(format!(
            "there are {} sources and {} destinations: give as many of each, or without pairs a single one on one side",
            sources.len(),
            destinations.len()
        ));
    }
    let is_shared = |&(at, source): &(usize, &Node)| {
        let other = destinations.iter().position(|destination| destination == source);
        other.is_some_and(|other| common != [None; 2] || is_pairwise && other != at)
    };
    match sources.iter().take(MAX_PATHS + 1).enumerate().find(is_shared) {
        Some((_, node)) => invalid(format!("node {node} is both a source and a destination")),
        None => Ok(()),
    }
}
