//! The most disjoint paths with the least total length, by the method of Suurballe (1974).
//!
//! It is a least-cost flow by successive shortest paths, here with Bellman-Ford searches. The graph is never
//! built: node v is the states 2v (entered) and 2v + 1 (left), joined by a capacity of one. When no path can be
//! added, the nodes that the last search entered and could not leave are a least cut (Menger's theorem).
//! It costs O(paths) searches of the whole network.

use std::collections::VecDeque;

use cubenet_topology::{Network, Node};

use super::core::Core;

/// The most nodes times ports squared: a few seconds' work.
const MAX_WORK: u64 = 1 << 29;
/// In place of a node before another: there is none, or the path starts here.
const NONE: u32 = u32::MAX;
const START: u32 = u32::MAX - 1;

pub(super) fn suits(network: &Network) -> bool {
    network.nodes().saturating_mul(u64::from(network.ports()).max(4).pow(2)) <= MAX_WORK
}

pub(super) struct Found {
    pub(super) paths: Vec<Vec<Node>>,
    /// A least cut, if the paths are too few.
    pub(super) cut: Vec<Node>,
}

/// The cheapest known way to a state.
#[derive(Clone, Copy)]
struct Reached {
    cost: i32,
    previous: u32,
}

struct Flow<'a> {
    core: &'a Core<'a>,
    /// For each node of a path, the node before it.
    before: Vec<u32>,
    /// The closed nodes that are neither starts nor goals.
    is_barred: Vec<bool>,
    /// The goals at which a path ends.
    ended: Vec<Node>,
}

/// Up to the paths that the core needs, matched freely.
pub(super) fn least_total(core: &Core) -> Found {
    let nodes = core.network.nodes() as usize;
    let mut flow =
        Flow { core, before: vec![NONE; nodes], is_barred: vec![false; nodes], ended: Vec::new() };
    core.closed.iter().for_each(|node| flow.is_barred[node.index()] = true);
    core.starts.iter().chain(&core.goals).for_each(|node| flow.is_barred[node.index()] = false);
    let mut cut = Vec::new();
    while flow.ended.len() < core.needed {
        let best = flow.search();
        let cost = |state: u64| Some(best[state as usize].cost).filter(|&cost| cost < i32::MAX);
        let open = core.goals.iter().filter(|goal| !flow.ended.contains(goal));
        match open.filter_map(|&goal| Some((cost(2 * goal.0 + 1)?, goal))).min() {
            Some((_, goal)) => flow.augment(&best, goal),
            None => {
                let is_entered = |node: Node| cost(2 * node.0).is_some();
                let used =
                    (0..nodes as u64).map(Node).filter(|node| flow.before[node.index()] != NONE);
                cut.extend(used.filter(|&node| is_entered(node) && cost(2 * node.0 + 1).is_none()));
                break;
            }
        }
    }
    let trace_back = |&goal: &Node| {
        let before = |node: &Node| Some(flow.before[node.index()]).filter(|&it| it < START);
        let mut path = Vec::from_iter(std::iter::successors(Some(goal), |node| {
            before(node).map(|it| Node(it.into()))
        }));
        path.reverse();
        path
    };
    Found { paths: flow.ended.iter().map(trace_back).collect(), cut }
}

impl Flow<'_> {
    /// The cheapest way to every state from the starts. Undoing a hop has a negative cost.
    fn search(&self) -> Vec<Reached> {
        let mut best = vec![Reached { cost: i32::MAX, previous: NONE }; 2 * self.before.len()];
        let starts = self.core.starts.iter();
        let mut pending = VecDeque::from_iter(starts.map(|start| (2 * start.0 as u32, 0)));
        pending.iter().for_each(|&(state, _)| best[state as usize].cost = 0);
        while let Some((state, cost)) = pending.pop_front() {
            if cost > best[state as usize].cost {
                continue;
            }
            self.moves(state, |next, step| {
                if cost + step < best[next as usize].cost {
                    best[next as usize] = Reached { cost: cost + step, previous: state };
                    pending.push_back((next, cost + step));
                }
            });
        }
        best
    }

    /// Adds the cheapest way to a goal as a path, which reroutes the others.
    fn augment(&mut self, best: &[Reached], goal: Node) {
        self.ended.push(goal);
        let mut state = 2 * goal.0 as u32 + 1;
        while best[state as usize].previous != NONE {
            let previous = best[state as usize].previous;
            let (from, to) = (previous / 2, state / 2);
            if from != to && state.is_multiple_of(2) {
                self.before[to as usize] = from;
            } else if from != to {
                // Read backward, so the hop that enters `from` anew, if there is one, comes later.
                self.before[from as usize] = NONE;
            }
            state = previous;
        }
        self.before[state as usize / 2] = START;
    }

    fn moves(&self, state: u32, mut visit: impl FnMut(u32, i32)) {
        let (node, before) = (state / 2, self.before[state as usize / 2]);
        if state.is_multiple_of(2) {
            return match before {
                NONE => visit(state + 1, 0),
                START => {}
                _ => visit(2 * before + 1, -1),
            };
        }
        if before != NONE {
            visit(state - 1, 0);
        }
        for (_, next) in self.core.network.neighbors(Node(node.into())) {
            if !self.is_barred[next.index()] && self.before[next.index()] != node {
                visit(2 * next.0 as u32, 1);
            }
        }
    }
}
