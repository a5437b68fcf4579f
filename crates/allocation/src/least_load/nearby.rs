//! Finding candidates for a group by walking the network.

use std::collections::VecDeque;

use cubenet_topology::{Network, Node, Port};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashSet;

use crate::Occupancy;

/// The nodes that `root` reaches and that are not yet `seen`, nearest first.
fn around<'a>(
    network: &'a Network,
    root: Node,
    seen: &'a mut FxHashSet<Node>,
) -> impl Iterator<Item = Node> + 'a {
    let mut pending = VecDeque::from_iter(seen.insert(root).then_some(root));
    std::iter::from_fn(move || {
        let node = pending.pop_front()?;
        pending.extend(
            network.neighbors(node).map(|(_, next)| next).filter(|&next| seen.insert(next)),
        );
        Some(node)
    })
}

/// Up to `count` free processors, by their distance from the first. Those cut off from it come last.
pub(super) fn nearest_free(network: &Network, occupancy: &Occupancy, count: usize) -> Vec<Node> {
    let count = count.min(occupancy.free() as usize);
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for root in occupancy.free_nodes() {
        let missing = count - found.len();
        if missing == 0 {
            break;
        }
        found.extend(
            around(network, root, &mut seen).filter(|&node| occupancy.is_free(node)).take(missing),
        );
    }
    found
}

/// `size` of the pool, drawn at random, but apart from each other as far as the pool has room.
pub(super) fn spaced(
    network: &Network,
    pool: &[Node],
    size: usize,
    random: &mut impl Rng,
) -> Vec<Node> {
    let mut order = pool.to_vec();
    order.shuffle(random);
    let (mut apart, mut crowded, mut near) = (Vec::new(), Vec::new(), FxHashSet::default());
    for node in order {
        if near.contains(&node) || apart.len() == size {
            crowded.push(node);
        } else {
            apart.push(node);
            near.extend(around(network, node, &mut FxHashSet::default()).take(pool.len() / size));
        }
    }
    apart.into_iter().chain(crowded).take(size).collect()
}

/// An open processor at the end of a short random walk from any member.
pub(super) fn wander(
    network: &Network,
    members: &[Node],
    random: &mut impl Rng,
    is_open: impl Fn(Node) -> bool,
) -> Option<Node> {
    let (mut at, least_steps) = (*members.choose(random)?, random.random_range(0..6));
    (0..64).find_map(|step| {
        let port = Port(random.random_range(0..network.ports().max(1)));
        at = network.neighbor(at, port).unwrap_or(at);
        (step >= least_steps && is_open(at)).then_some(at)
    })
}
