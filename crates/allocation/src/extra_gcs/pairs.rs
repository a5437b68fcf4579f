//! Splitting 2k leftover processors into sources and destinations, with the aim of an exchange in k rounds.
//!
//! Sources and destinations start out alternating in each cluster, which halves what must leave it.
//! While the task makes some [claim](super::claims) overfull, a bounded search swaps two roles or
//! replaces a cluster.
//!
//! The method is ours, a hill climb that undoes each move for the worse. A move costs O(k × hops) for each
//! processor that it changes. A whole cluster at m = 2 has the Gray ring 0, 1, 3, 2, so its betas 0 and 3
//! start as sources, and 1 and 2 as destinations.

use std::cell::LazyCell;

use cubenet_routing::RouteError;
use cubenet_topology::bits::gray_rank;
use cubenet_topology::{Hhc, Node};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::claims::Claims;
use super::leftovers::candidates;
use crate::{Group, GroupKind, Occupancy, Subcube};

/// The most messages routed for one request: about 0.1 s.
const BUDGET: usize = 1 << 17;
/// Larger tasks spread over so many clusters that alternating is enough.
pub(super) const MAX_SEARCHED_K: usize = 128;

/// A new processor for some places among the 2k.
type Move = Vec<(usize, Node)>;

/// The sources and then the destinations, each ascending. Other free clusters may take the place of
/// those in `group`. `claims` are those of the other tasks, and have the same counts afterwards.
pub(super) fn split(
    hhc: Hhc,
    occupancy: &Occupancy,
    group: &Group,
    claims: &mut Claims,
) -> Result<Group, RouteError> {
    let mut ring: Vec<Node> = group.nodes().collect();
    ring.sort_by_key(|&node| (hhc.alpha(node), gray_rank(hhc.beta(node))));
    let side = |first: usize| ring.iter().copied().skip(first).step_by(2);
    let (mut nodes, k): (Vec<Node>, usize) = (side(0).chain(side(1)).collect(), ring.len() / 2);
    if k <= MAX_SEARCHED_K {
        search(hhc, occupancy, &mut nodes, claims)?;
    }
    nodes.chunks_mut(k).for_each(<[Node]>::sort_unstable);
    Ok(Group::listed(GroupKind::Leftover, nodes))
}

fn search(
    hhc: Hhc,
    occupancy: &Occupancy,
    nodes: &mut [Node],
    claims: &mut Claims,
) -> Result<(), RouteError> {
    let excess_of_others = claims.excess;
    let budget = claims.routed + BUDGET;
    claims.count_task(nodes, 1)?;
    let has_room = |&alpha: &u64| occupancy.free_within(Subcube::cluster(hhc, alpha)) > 0;
    let clusters = LazyCell::new(|| {
        Vec::from_iter(candidates(hhc, occupancy, 0).into_iter().filter(has_room))
    });
    let k = nodes.len() / 2;
    let mut noise = ChaCha8Rng::seed_from_u64(0);
    let mut draw = |choices: usize| noise.random_range(0..choices as u64) as usize;
    while claims.excess != excess_of_others && claims.routed < budget {
        let before = claims.excess;
        let (source, destination) = (draw(k), k + draw(k));
        let (old, new) = (hhc.alpha(nodes[draw(2 * k)]), clusters[draw(clusters.len())]);
        let change = (draw(3) == 0).then(|| replacement(hhc, occupancy, nodes, old, new)).flatten();
        let swap = || vec![(source, nodes[destination]), (destination, nodes[source])];
        let undo = apply(change.unwrap_or_else(swap), nodes, claims)?;
        if claims.excess > before {
            apply(undo, nodes, claims)?;
        }
    }
    claims.count_task(nodes, -1)
}

/// Makes a move, and gives the move that undoes it.
fn apply(mut change: Move, nodes: &mut [Node], claims: &mut Claims) -> Result<Move, RouteError> {
    for (at, node) in &mut change {
        claims.count_member(nodes, *at, -1)?;
        std::mem::swap(&mut nodes[*at], node);
        claims.count_member(nodes, *at, 1)?;
    }
    Ok(change)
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
