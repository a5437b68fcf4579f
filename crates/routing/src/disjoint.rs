//! Finds paths between two nodes that share no other node, so that one fault cuts at most one of them.
//!
//! The method is that of Suurballe (1974), here with Bellman-Ford searches. On the 2-cube, 0 and 3 are
//! joined by 0, 1, 3 and by 0, 2, 3. It costs O(ports) searches of the whole network.

use std::collections::{BTreeSet, VecDeque};

use cubenet_topology::{Network, Node, TopologyError};

use crate::RouteError;

/// The most nodes times ports squared: a few seconds' work.
const MAX_WORK: u64 = 1 << 29;
const NONE: u32 = u32::MAX;

/// The most paths between two nodes that share no other node, and of those the least in total
/// length, shortest first. There are none between parts of a network that are cut off.
///
/// This is a least-cost flow by successive shortest paths. The graph is never built: node v is the
/// states 2v (entered) and 2v + 1 (left), joined by a capacity of one.
pub fn disjoint_paths(
    network: &Network,
    source: Node,
    destination: Node,
) -> Result<Vec<Vec<Node>>, RouteError> {
    let (source, destination) = (network.node(source.0)?, network.node(destination.0)?);
    let size = network.nodes().saturating_mul(u64::from(network.ports()).max(4).pow(2));
    if size > MAX_WORK {
        return Err(TopologyError::TooLarge {
            what: "finding disjoint paths",
            size,
            limit: MAX_WORK,
        }
        .into());
    }
    if source == destination {
        return Ok(network.is_alive(source).then(|| vec![source]).into_iter().collect());
    }
    let mut flow = Flow {
        network,
        source,
        destination,
        before: vec![NONE; network.nodes() as usize],
        last: BTreeSet::new(),
    };
    let most = network.neighbors(source).count().min(network.neighbors(destination).count());
    while flow.last.len() < most && flow.augment() {}
    let trace_back = |&last: &u32| {
        let inner = std::iter::successors(Some(last), |&node| {
            Some(flow.before[node as usize]).filter(|&before| before != NONE)
        });
        let mut path: Vec<Node> =
            [destination].into_iter().chain(inner.map(|node| Node(node.into()))).collect();
        path.reverse();
        path
    };
    let mut paths: Vec<Vec<Node>> = flow.last.iter().map(trace_back).collect();
    paths.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    Ok(paths)
}

/// The cheapest known way to a state.
#[derive(Clone, Copy)]
struct Reached {
    cost: i32,
    previous: u32,
}

struct Flow<'a> {
    network: &'a Network,
    source: Node,
    destination: Node,
    /// For each node inside a path, the node before it.
    before: Vec<u32>,
    /// The nodes before the destination.
    last: BTreeSet<u32>,
}

impl Flow<'_> {
    /// Adds one path at the least cost, rerouting the others. Undoing a hop has a negative cost.
    fn augment(&mut self) -> bool {
        let (start, goal) = (2 * self.source.0 as u32 + 1, 2 * self.destination.0 as u32);
        let mut best = vec![Reached { cost: i32::MAX, previous: NONE }; 2 * self.before.len()];
        best[start as usize].cost = 0;
        let mut pending = VecDeque::from([(start, 0)]);
        while let Some((state, cost)) = pending.pop_front() {
            if cost > best[state as usize].cost || state == goal {
                continue;
            }
            self.moves(state, |next, step| {
                if cost + step < best[next as usize].cost {
                    best[next as usize] = Reached { cost: cost + step, previous: state };
                    pending.push_back((next, cost + step));
                }
            });
        }
        let mut state = goal;
        while best[state as usize].previous != NONE {
            let previous = best[state as usize].previous;
            let (from, to) = (previous / 2, state / 2);
            if state == goal {
                self.last.insert(from);
            } else if from != to && state.is_multiple_of(2) {
                self.before[to as usize] = from;
            } else if from != to {
                // Read backward, so the hop that enters `from` anew, if there is one, comes later.
                self.before[from as usize] = NONE;
            }
            state = previous;
        }
        state != goal
    }

    fn moves(&self, state: u32, mut visit: impl FnMut(u32, i32)) {
        let (node, before) = (state / 2, self.before[state as usize / 2]);
        if state.is_multiple_of(2) {
            return if before == NONE { visit(state + 1, 0) } else { visit(2 * before + 1, -1) };
        }
        if before != NONE {
            visit(state - 1, 0);
        }
        for (_, next) in
            self.network.neighbors(Node(node.into())).filter(|&(_, next)| next != self.source)
        {
            let used = if next == self.destination {
                self.last.contains(&node)
            } else {
                self.before[next.index()] == node
            };
            if !used {
                visit(2 * next.0 as u32, 1);
            }
        }
    }
}
