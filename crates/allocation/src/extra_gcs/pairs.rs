//! Splitting 2k leftover processors into sources and destinations that can exchange in k rounds.
//!
//! Two messages of one round cannot use the same link at the same hop. So k rounds are enough only
//! if at most k messages need any one (link, hop), whichever direction of dSPordering they take.
//! Sources and destinations start out alternating in each cluster, which halves what must leave it.
//! While some (link, hop) is overfull, a bounded search swaps two roles or replaces a cluster.

use cubenet_routing::{Direction, Dsp, RouteError, Router};
use cubenet_topology::bits::gray_rank;
use cubenet_topology::{Hhc, Network, Node, Port};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{AllocationError, Group, GroupKind, Occupancy, Subcube};

/// The most messages routed for one request: about 0.1 s.
const BUDGET: usize = 1 << 17;
/// Larger tasks spread over so many clusters that alternating is enough.
const MAX_SEARCHED_K: usize = 128;

/// A new processor for some places among the 2k.
type Move = Vec<(usize, Node)>;

/// The sources and then the destinations, each ascending.
pub(super) fn split(
    hhc: Hhc,
    occupancy: &Occupancy,
    group: &Group,
) -> Result<Group, AllocationError> {
    let mut ring: Vec<Node> = group.nodes().collect();
    ring.sort_by_key(|&node| (hhc.alpha(node), gray_rank(hhc.beta(node))));
    let side = |first: usize| ring.iter().copied().skip(first).step_by(2);
    let (mut nodes, k): (Vec<Node>, usize) = (side(0).chain(side(1)).collect(), ring.len() / 2);
    if k <= MAX_SEARCHED_K {
        nodes = search(hhc, occupancy, nodes)
            .map_err(|error| AllocationError::Other(error.to_string()))?;
    }
    nodes.chunks_mut(k).for_each(<[Node]>::sort_unstable);
    Ok(Group::listed(GroupKind::Leftover, nodes))
}

fn search(hhc: Hhc, occupancy: &Occupancy, nodes: Vec<Node>) -> Result<Vec<Node>, RouteError> {
    let mut loads = Loads::new(hhc, nodes)?;
    if loads.excess == (0, 0) {
        return Ok(loads.nodes);
    }
    let has_room = |&alpha: &u64| occupancy.free_within(Subcube::cluster(hhc, alpha)) > 0;
    let clusters: Vec<u64> = (0..1 << hhc.alpha_bits()).filter(has_room).collect();
    let (k, mut noise) = (loads.nodes.len() / 2, ChaCha8Rng::seed_from_u64(0));
    let mut draw = |choices: usize| noise.random_range(0..choices as u64) as usize;
    while loads.excess != (0, 0) && loads.routed < BUDGET {
        let (nodes, before) = (&loads.nodes, loads.excess);
        let (source, destination) = (draw(k), k + draw(k));
        let (old, new) = (hhc.alpha(nodes[draw(2 * k)]), clusters[draw(clusters.len())]);
        let change = (draw(3) == 0).then(|| replacement(hhc, occupancy, nodes, old, new)).flatten();
        let swap = || vec![(source, nodes[destination]), (destination, nodes[source])];
        let undo = loads.apply(change.unwrap_or_else(swap))?;
        if loads.excess > before {
            loads.apply(undo)?;
        }
    }
    Ok(loads.nodes)
}

/// Moves the processors of one cluster to another, if that has room for them.
fn replacement(
    hhc: Hhc,
    occupancy: &Occupancy,
    nodes: &[Node],
    old: u64,
    new: u64,
) -> Option<Move> {
    let chosen: FxHashSet<Node> = nodes.iter().copied().collect();
    let mut spare = Subcube::cluster(hhc, new)
        .nodes()
        .filter(|node| occupancy.is_free(*node) && !chosen.contains(node));
    let mut places: Vec<usize> =
        (0..nodes.len()).filter(|&at| hhc.alpha(nodes[at]) == old).collect();
    places.sort_by_key(|&at| nodes[at]);
    places.into_iter().map(|at| Some((at, spare.next()?))).collect()
}

/// A link, as its first node and port, and a hop.
type Claim = (Node, Port, usize);

/// The claims of all messages from the first half of `nodes` to the second.
struct Loads {
    network: Network,
    routers: [Dsp; 2],
    nodes: Vec<Node>,
    /// For each claim: the messages that make it in both directions, and the paths that make it.
    counts: FxHashMap<Claim, (i64, i64)>,
    /// How far the first counts are above k, in all; and the second above 2k.
    excess: (i64, i64),
    routed: usize,
}

impl Loads {
    fn new(hhc: Hhc, nodes: Vec<Node>) -> Result<Self, RouteError> {
        let (network, k) = (Network::new(hhc), nodes.len() / 2);
        let routers =
            [Dsp::new(&network, Direction::Forward)?, Dsp::new(&network, Direction::Backward)?];
        let mut loads = Self {
            network,
            routers,
            nodes,
            counts: FxHashMap::default(),
            excess: (0, 0),
            routed: 0,
        };
        (0..k).try_for_each(|source| loads.count(source, 1))?;
        Ok(loads)
    }

    /// Makes a move, and gives the move that undoes it.
    fn apply(&mut self, mut change: Move) -> Result<Move, RouteError> {
        for (at, node) in &mut change {
            self.count(*at, -1)?;
            std::mem::swap(&mut self.nodes[*at], node);
            self.count(*at, 1)?;
        }
        Ok(change)
    }

    /// Adds or takes away the messages of one processor.
    fn count(&mut self, at: usize, sign: i64) -> Result<(), RouteError> {
        let k = self.nodes.len() / 2;
        let over =
            |(both, paths): (i64, i64)| ((both - k as i64).max(0), (paths - 2 * k as i64).max(0));
        let (mut word, mut paths) = (Vec::new(), [Vec::new(), Vec::new()]);
        for other in 0..k {
            let (source, destination) = if at < k { (at, k + other) } else { (other, at) };
            for (router, claims) in self.routers.iter().zip(&mut paths) {
                let mut node = self.nodes[source];
                router.route(node, self.nodes[destination], &mut word)?;
                claims.clear();
                for (hop, port) in word.drain(..).enumerate() {
                    claims.push((node, port, hop));
                    node = self.network.neighbor(node, port).unwrap_or(node);
                }
            }
            let shared = |claim: &Claim| paths.iter().all(|path| path.get(claim.2) == Some(claim));
            let [forward, backward] = &paths;
            for claim in forward.iter().chain(backward.iter().filter(|claim| !shared(claim))) {
                let (counts, both) =
                    (self.counts.entry(*claim).or_default(), i64::from(shared(claim)));
                let before = over(*counts);
                *counts = (counts.0 + sign * both, counts.1 + sign * (1 + both));
                let after = over(*counts);
                self.excess =
                    (self.excess.0 + after.0 - before.0, self.excess.1 + after.1 - before.1);
            }
        }
        self.routed += k;
        Ok(())
    }
}
