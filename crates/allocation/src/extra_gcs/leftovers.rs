//! Choosing leftover processors so that their traffic spreads evenly over their external links.
//!
//! Messages between two clusters must cross every bit of their alphas' XOR, and may start with any.
//! So each pair of clusters adds 1 / popcount(mask) to the links in its mask, at both ends, weighted
//! by their processors. Clusters are swapped to lower the sum of the loads to the fourth power.
//! That needs no simulation, and avoids the worst choice: nearby clusters.
//!
//! The method is ours, a local search. For example, alphas 0000 and 0001 put all their traffic on one
//! link of each, at a cost of 1 per cluster, while 0000 and 1111 cost 4 × (1/4)^4 = 1/64. Weighing one
//! swap costs O(chosen clusters).

use cubenet_topology::bits::{low, mix};
use cubenet_topology::{Hhc, Node};

use crate::{Occupancy, Subcube};

/// Where the clusters are too many to list, at least so many are drawn to choose from.
const SAMPLE: u64 = 1 << 12;
/// Pairs of clusters weighed for one request: some 20 ms.
const BUDGET: usize = 1 << 20;
/// The most times that each chosen cluster is reconsidered.
const PASSES: usize = 8;
/// Past this many clusters, an even sample of the free ones is as good as a search.
const MAX_SEARCHED: usize = 1024;

/// `size` free processors, ascending: the fullest clusters first, and the remainder from the
/// emptiest cluster that holds it. At least `size` must be free.
pub(super) fn choose(hhc: Hhc, occupancy: &Occupancy, size: u64) -> Vec<Node> {
    let alphas = candidates(hhc, occupancy, size).into_iter();
    match hhc.m() < Hhc::MAX_M {
        true => choose_among::<16>(hhc, occupancy, size, alphas),
        false => choose_among::<32>(hhc, occupancy, size, alphas),
    }
}

/// The alphas to choose from, ascending: all, or a sample with room for `size` processors.
pub(super) fn candidates(hhc: Hhc, occupancy: &Occupancy, size: u64) -> Vec<u64> {
    if hhc.m() < Hhc::MAX_M {
        return Vec::from_iter(0..1 << hhc.alpha_bits());
    }
    // Each busy processor spoils at most one cluster, and few are drawn twice.
    let count = SAMPLE + 2 * (size / hhc.cluster_size() + occupancy.nodes() - occupancy.free());
    let mut alphas = Vec::from_iter((0..count).map(|draw| mix(draw) & low(hhc.alpha_bits())));
    alphas.sort_unstable();
    alphas.dedup();
    alphas
}

/// `LINKS` is at least the external links of a cluster.
fn choose_among<const LINKS: usize>(
    hhc: Hhc,
    occupancy: &Occupancy,
    size: u64,
    alphas: impl Iterator<Item = u64>,
) -> Vec<Node> {
    let free_in =
        |alpha: u64| Subcube::cluster(hhc, alpha).nodes().filter(|&node| occupancy.is_free(node));
    let mut by_free = vec![Vec::new(); hhc.cluster_size() as usize + 1];
    for alpha in alphas {
        by_free[occupancy.free_within(Subcube::cluster(hhc, alpha)) as usize].push(alpha);
    }
    let mut chosen = Selection::<LINKS>::default();
    let mut needed = size as usize;
    for free in (1..by_free.len()).rev() {
        let count = by_free[free].len().min(needed / free);
        chosen.add_best(&mut by_free[free], count, free);
        needed -= count * free;
        if !by_free[free].is_empty() {
            break;
        }
    }
    if let Some(pool) =
        by_free.iter_mut().skip(needed).find(|pool| !pool.is_empty()).filter(|_| needed > 0)
    {
        chosen.add_best(pool, 1, needed);
    }
    let mut nodes: Vec<Node> = chosen
        .members
        .iter()
        .flat_map(|member| free_in(member.alpha).take(member.processors))
        .collect();
    nodes.sort_unstable();
    nodes
}

#[derive(Clone, Copy)]
struct Member<const LINKS: usize> {
    alpha: u64,
    processors: usize,
    loads: [f32; LINKS],
}

#[derive(Default)]
struct Selection<const LINKS: usize> {
    members: Vec<Member<LINKS>>,
    /// Set once there are too many members to weigh. Their loads are not kept from then on.
    unweighed: bool,
}

/// What the traffic between two clusters puts on each external link of either.
#[inline]
fn traffic<const LINKS: usize>(a: &Member<LINKS>, b: &Member<LINKS>) -> [f32; LINKS] {
    let mask = (a.alpha ^ b.alpha) as u32;
    let share = (a.processors * b.processors) as f32 / mask.count_ones().max(1) as f32;
    std::array::from_fn(|link| if mask & 1 << link != 0 { share } else { 0.0 })
}

impl<const LINKS: usize> Selection<LINKS> {
    /// Moves `count` clusters out of `pool`, to use `processors` of each.
    fn add_best(&mut self, pool: &mut Vec<u64>, count: usize, processors: usize) {
        let first = self.members.len();
        let member = |alpha: u64| Member { alpha, processors, loads: [0.0; LINKS] };
        self.unweighed |= first + count > MAX_SEARCHED;
        // Multiplicative hashing puts them in an order that has nothing to do with their addresses.
        pool.sort_by_cached_key(|alpha| (alpha + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        pool.drain(..count).for_each(|alpha| self.insert(member(alpha)));
        if self.unweighed || pool.is_empty() || count == 0 {
            return;
        }
        let tries = (BUDGET / (PASSES * count * self.members.len())).clamp(1, pool.len());
        // Where in the pool the next candidates begin.
        let mut next = 0;
        // The members in a row for which no candidate was better.
        let mut unchanged = 0;
        for _ in 0..PASSES * count {
            let current = self.remove(first);
            let mut least_cost = self.cost_with(&current);
            let mut replacement = None;
            for place in (next..next + tries).map(|place| place % pool.len()) {
                let cost = self.cost_with(&member(pool[place]));
                if cost < least_cost {
                    least_cost = cost;
                    replacement = Some(place);
                }
            }
            next += tries;
            self.insert(member(replacement.map_or(current.alpha, |place| {
                std::mem::replace(&mut pool[place], current.alpha)
            })));
            unchanged = if replacement.is_some() { 0 } else { unchanged + 1 };
            if unchanged >= count && tries == pool.len() {
                break;
            }
        }
    }

    fn insert(&mut self, mut new: Member<LINKS>) {
        for member in self.members.iter_mut().take_while(|_| !self.unweighed) {
            for (link, load) in traffic(member, &new).into_iter().enumerate() {
                member.loads[link] += load;
                new.loads[link] += load;
            }
        }
        self.members.push(new);
    }

    fn remove(&mut self, place: usize) -> Member<LINKS> {
        let old = self.members.remove(place);
        for member in &mut self.members {
            let lost = traffic(member, &old);
            member.loads.iter_mut().zip(lost).for_each(|(load, lost)| *load -= lost);
        }
        old
    }

    /// The sum of the fourth powers of all loads, if `new` were added.
    fn cost_with(&self, new: &Member<LINKS>) -> f32 {
        let fourth = |load: f32| (load * load) * (load * load);
        let (mut own, mut sums) = ([0.0; LINKS], [0.0; LINKS]);
        for member in &self.members {
            let added = traffic(member, new);
            for link in 0..LINKS {
                own[link] += added[link];
                sums[link] += fourth(member.loads[link] + added[link]);
            }
        }
        (0..LINKS).map(|link| sums[link] + fourth(own[link])).sum()
    }
}
