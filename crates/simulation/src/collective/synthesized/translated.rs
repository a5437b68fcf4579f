//! All-gather on a whole Cayley graph. One tree spreads node 0's chunk, and uses each port at most once
//! in a step. Every node's chunk follows the same ports, and so no two ever want the same link.
//!
//! The idea is the textbook one for multinode broadcast on the hypercube; the greedy growth of the tree is
//! ours. On a ring of five, the tree reaches 1 and 4 in the first step, and 2 and 3 in the second. All five
//! chunks do likewise, so the all-gather takes 2 steps. An attempt costs O(steps) matchings of the ports.

use std::collections::{BTreeMap, VecDeque};

use cubenet_topology::{MAX_TABLE_NODES, Network, Node, Port};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Search;
use super::hops::{self, Hop};
use super::matching::{Matching, Offer};
use crate::collective::problem::Symmetric;
use crate::collective::steps::Spans;
use crate::collective::{
    Action, Collective, CollectiveError, Problem, Transfer, TransferList, Transfers,
};

/// A hop's link is a port, and its piece is `part * nodes + node` for the node that it reaches.
#[derive(Clone, Debug)]
pub(super) struct TranslatedTree {
    hops: Vec<Hop>,
    /// What node 0 sends.
    own: Transfers,
}

/// The attempt that grows a tree breadth first.
const SHALLOW: u64 = 2;

fn ports(network: &Network) -> impl Iterator<Item = Port> {
    (0..network.ports()).map(Port)
}

impl TranslatedTree {
    pub(super) fn fits(problem: &Problem) -> bool {
        let (network, goal) = (problem.network, problem.goal);
        let kind =
            |node: Node, port: Port| Some(network.link_kind(node, network.neighbor(node, port)?));
        let is_like_first =
            |node| ports(network).all(|port| kind(node, port) == kind(Node(0), port));
        problem.symmetry
            && matches!(
                goal.collective(),
                Collective::AllGather | Collective::ReduceScatter | Collective::AllReduce
            )
            && matches!(goal.tasks(), [ranks] if ranks.len() as u64 == network.nodes())
            && network.nodes() * u64::from(goal.parts()) <= MAX_TABLE_NODES
            && network.topology().cayley().is_some()
            && (0..network.nodes()).map(Node).all(is_like_first)
    }

    /// The tree with the fewest steps that is found.
    pub(super) fn grow(search: &Search) -> Result<Self, CollectiveError> {
        let (network, goal) = (search.problem.network, search.problem.goal);
        let spans = spans(search.problem, search.spans);
        let islands = islands(network, &spans);
        let work = network.nodes() * u64::from(goal.parts()) * u64::from(network.ports()) * 8;
        let hops = search.best_of(2, work, (search.bound()?, network.nodes()), |attempt| {
            Growth::new(network, &spans, &islands, goal.parts(), attempt).run()
        });
        Self::new(search.problem, hops, TransferList::over_single_links())
    }

    /// A shallow tree, in which all hops of one depth share a step. It pays the fewest latencies.
    pub(super) fn by_depth(problem: &Problem, rule: Spans) -> Result<Self, CollectiveError> {
        let (network, parts) = (problem.network, problem.goal.parts());
        let spans = spans(problem, rule);
        let mut hops =
            Growth::new(network, &spans, &islands(network, &spans), parts, SHALLOW).run();
        let mut depths = vec![0; network.nodes() as usize * usize::from(parts)];
        for hop in &mut hops {
            let [parent, reached] = ends(network, hop)?;
            (hop.step, hop.span) =
                (depths[hop.piece as usize - reached.index() + parent.index()], 1);
            depths[hop.piece as usize] = hop.step + 1;
        }
        Self::new(problem, hops, TransferList::routed())
    }

    fn new(
        problem: &Problem,
        hops: Vec<Hop>,
        mut own: TransferList,
    ) -> Result<Self, CollectiveError> {
        let network = problem.network;
        for (hop, action) in hops::of_collective(problem.goal.collective(), &hops) {
            let to = network.neighbor(Node(0), Port(hop.link as u16)).ok_or_else(misfit)?;
            own.push(transfer(network, hop, action, [Node(0), to]), &[], [hop.piece])?;
        }
        Ok(Self { hops, own: own.finish() })
    }
}

fn misfit() -> CollectiveError {
    CollectiveError::Wrong("it was made for another network".to_owned())
}

/// The steps that a hop takes at each port.
fn spans(problem: &Problem, rule: Spans) -> Vec<u16> {
    problem.network.neighbors(Node(0)).map(|(_, next)| rule.of(problem, (Node(0), next))).collect()
}

/// The node that a hop of node 0's chunk leaves, and the one that it reaches.
fn ends(network: &Network, hop: &Hop) -> Result<[Node; 2], CollectiveError> {
    let (reached, port) = (Node(u64::from(hop.piece) % network.nodes()), Port(hop.link as u16));
    let mut near = network.neighbors(reached).map(|(_, near)| near);
    Ok([
        near.find(|&near| network.neighbor(near, port) == Some(reached)).ok_or_else(misfit)?,
        reached,
    ])
}

fn transfer(network: &Network, hop: Hop, action: Action, [from, to]: [Node; 2]) -> Transfer {
    let mut transfer = Transfer::new(hop.step, from, to);
    let part = (u64::from(hop.piece) / network.nodes()) as u16;
    (transfer.part, transfer.action, transfer.span) = (part, action, hop.span);
    transfer
}

impl Symmetric for TranslatedTree {
    fn own_transfers(&self) -> &Transfers {
        &self.own
    }

    fn expand(&self, problem: &Problem) -> Result<Transfers, CollectiveError> {
        Transfers::check_size(problem.goal.least_moves())?;
        let network = problem.network;
        let mut list = match self.own.is_routed() {
            true => TransferList::routed(),
            false => TransferList::over_single_links(),
        };
        let group = network.topology().cayley().ok_or_else(misfit)?;
        for (hop, action) in hops::of_collective(problem.goal.collective(), &self.hops) {
            let mut ends = ends(network, &hop)?;
            if action == Action::Add {
                ends.reverse();
            }
            for (chunk, &owner) in (0u32..).zip(&problem.goal.tasks()[0]) {
                let moved = ends.map(|end| group.compose(owner, end));
                list.push(transfer(network, hop, action, moved), &[], [chunk])?;
            }
        }
        Ok(list.finish())
    }
}

/// For each node, the lowest that fast links join it to. Empty if no link is slow.
fn islands(network: &Network, spans: &[u16]) -> Vec<u32> {
    let nodes = if spans.iter().all(|&span| span == 1) { 0 } else { network.nodes() as u32 };
    let mut islands = vec![u32::MAX; nodes as usize];
    for lowest in 0..nodes {
        let mut stack = vec![Node(lowest.into())];
        while let Some(node) = stack.pop() {
            if islands[node.index()] == u32::MAX {
                islands[node.index()] = lowest;
                stack.extend(
                    network
                        .neighbors(node)
                        .filter(|(port, _)| spans[port.index()] == 1)
                        .map(|(_, next)| next),
                );
            }
        }
    }
    islands
}

/// One attempt at a tree.
struct Growth<'a> {
    network: &'a Network,
    spans: &'a [u16],
    islands: &'a [u32],
    /// For each port, the pieces that it could reach. A slow port sets aside, in its second queue,
    /// the pieces that fast links will reach anyway.
    queues: Vec<[VecDeque<u32>; 2]>,
    is_claimed: Vec<bool>,
    /// By the lowest piece of an island.
    is_entered: Vec<bool>,
    unclaimed: u64,
    /// Whether a slow port with no new island to enter helps the fast ones.
    slow_ports_help: bool,
    /// Without it, pieces go in breadth-first order. With it, the last ones lie far apart, so that
    /// every port can reach them.
    noise: Option<ChaCha8Rng>,
}

impl<'a> Growth<'a> {
    fn new(
        network: &'a Network,
        spans: &'a [u16],
        islands: &'a [u32],
        parts: u16,
        attempt: u64,
    ) -> Self {
        let pieces = network.nodes() as usize * usize::from(parts);
        Self {
            network,
            spans,
            islands,
            queues: vec![Default::default(); spans.len()],
            is_claimed: vec![false; pieces],
            is_entered: vec![false; islands.len() * usize::from(parts)],
            unclaimed: pieces as u64,
            slow_ports_help: attempt % 2 == 1,
            noise: (attempt % 3 != SHALLOW).then(|| ChaCha8Rng::seed_from_u64(attempt)),
        }
    }

    fn run(mut self) -> Vec<Hop> {
        let nodes = self.network.nodes() as u32;
        let roots: Vec<u32> = (0..self.is_claimed.len() as u32).step_by(nodes as usize).collect();
        roots.iter().for_each(|&root| self.claim(root));
        let mut arrivals = BTreeMap::from([(0u32, roots)]);
        let mut hops = Vec::new();
        let mut matching = Matching::default();
        // For each port, the step at which its last hop ends.
        let mut free_from = vec![0; self.spans.len()];
        while let Some((step, arrived)) = arrivals.pop_first() {
            for piece in arrived {
                for (port, next) in self.network.neighbors(Node((piece % nodes).into())) {
                    let next = piece - piece % nodes + next.0 as u32;
                    self.queues[port.index()][0]
                        .extend((!self.is_claimed[next as usize]).then_some(next));
                }
            }
            matching.reset(self.spans.len());
            for (port, offers) in
                matching.offers.iter_mut().enumerate().filter(|(port, _)| free_from[*port] <= step)
            {
                self.offer(port, 0, offers);
                let has_time =
                    self.unclaimed > u64::from(self.spans[port]) * self.spans.len() as u64;
                if offers.is_empty() && self.slow_ports_help && has_time {
                    self.offer(port, 1, offers);
                }
            }
            for &(piece, port) in matching.solve() {
                let span = self.spans[port];
                self.claim(piece);
                free_from[port] = step + u32::from(span);
                arrivals.entry(free_from[port]).or_default().push(piece);
                hops.push(Hop { step, span, piece, link: port as u32 });
            }
        }
        hops
    }

    fn island(&self, piece: u32) -> Option<usize> {
        let node = (piece as usize).checked_rem(self.islands.len())?;
        Some(piece as usize - node + self.islands[node] as usize)
    }

    fn claim(&mut self, piece: u32) {
        self.is_claimed[piece as usize] = true;
        self.unclaimed -= 1;
        if let Some(island) = self.island(piece) {
            self.is_entered[island] = true;
        }
    }

    /// As many offers as there are ports are enough for a maximum matching.
    fn offer(&mut self, port: usize, which: usize, offers: &mut Vec<Offer>) {
        while offers.len() < self.spans.len().min(self.queues[port][which].len()) {
            let (queue, place) = (&mut self.queues[port][which], offers.len());
            if let Some(noise) = &mut self.noise {
                queue.swap(place, noise.random_range(place as u32..queue.len() as u32) as usize);
            }
            let piece = queue[place];
            let is_claimed = self.is_claimed[piece as usize];
            let is_first_choice = which == 0 && self.spans[port] > 1;
            let is_spare =
                is_first_choice && self.island(piece).is_some_and(|island| self.is_entered[island]);
            if is_claimed || is_spare {
                self.queues[port][which].remove(place);
                self.queues[port][1].extend((!is_claimed).then_some(piece));
            } else {
                offers.push(Offer { urgency: 0, piece });
            }
        }
    }
}
