//! Dual recursive bipartitioning (Pellegrini, 1994), the method of Scotch.
//!
//! The places are split into two compact halves, and the ranks into two halves with few bytes between them. A rank is
//! also pulled toward the half that lies nearer to where its other partners have gone so far. Then each half is split
//! again. So a ring of eight ranks becomes two paths on two faces of the 3-cube, with the ends of each above each other.
//! Each level costs O(ranks²), for the distances between its sets of places.

use std::collections::VecDeque;

use cubenet_topology::cheapest_halves;

use super::costs::Costs;

/// The sum of all costs in one split, as a whole number. [`cheapest_halves`] needs it to be well below 2^32.
const SCALE: f64 = (1u32 << 28) as f64;

/// A set of places with its halves. It is the same for every seed.
pub(super) struct Domain {
    places: Vec<u32>,
    halves: Option<Box<[Domain; 2]>>,
}

impl Domain {
    pub(super) fn new(costs: &Costs, places: Vec<u32>) -> Self {
        let halves = (places.len() > 1).then(|| {
            let [low, high] = compact_halves(costs, &places);
            Box::new(rayon::join(|| Self::new(costs, low), || Self::new(costs, high)).into())
        });
        Self { places, halves }
    }
}

fn sum_of_hops(costs: &Costs, from: u32, to: &[u32]) -> f64 {
    to.iter().map(|&place| f64::from(costs.hops(from)[place as usize])).sum()
}

/// The halves that lie farthest apart, of those that some pairs of poles give. The second has any odd place.
/// Two neighbours as poles part a cube or a torus along one dimension.
fn compact_halves(costs: &Costs, places: &[u32]) -> [Vec<u32>; 2] {
    let hops = |a: u32, b: u32| f64::from(costs.hops(a)[b as usize]);
    let sorted = |key: &dyn Fn(u32) -> f64| {
        let mut keyed = Vec::from_iter(places.iter().map(|&place| (key(place), place)));
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(keyed.into_iter().map(|(_, place)| place))
    };
    let (centre, middle) =
        (sorted(&|place| sum_of_hops(costs, place, places))[0], places.len() / 2);
    let around = sorted(&|place| hops(centre, place));
    let poles = around[1..].iter().take(16).chain(around.last());
    let by_poles = poles.map(|&pole| sorted(&|place| hops(centre, place) - hops(pole, place)));
    let judged = |mut order: Vec<u32>| {
        let (low, high) = order.split_at(middle);
        order = sorted(&|place| {
            sum_of_hops(costs, place, low) / middle as f64
                - sum_of_hops(costs, place, high) / high.len() as f64
        });
        let (low, high) = order.split_at(middle);
        (-low.iter().map(|&place| sum_of_hops(costs, place, high)).sum::<f64>(), order)
    };
    let orders = [places.to_vec()].into_iter().chain(by_poles);
    let (_, order) = orders.map(judged).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    let mut halves = [&order[..middle], &order[middle..]].map(<[u32]>::to_vec);
    halves.iter_mut().for_each(|half| half.sort_unstable());
    halves
}

/// The place of each rank. Each split is the best of so many `starts`.
pub(super) fn order(costs: &Costs, whole: &Domain, starts: u64, seed: u64) -> Vec<u32> {
    let k = costs.ranks();
    // Each rank's domain so far, and its index among the ranks that are being split.
    let (mut domains, mut indices) = (vec![whole; k], vec![0; k]);
    let mut pending = VecDeque::from([Vec::from_iter(0..k)]);
    while let Some(ranks) = pending.pop_front() {
        let own = domains[ranks[0]];
        let Some(halves @ [low, high]) = own.halves.as_deref() else { continue };
        let mean = |from: u32, half: &Domain| {
            sum_of_hops(costs, from, &half.places) / half.places.len() as f64
        };
        let further =
            Vec::from_iter((0..k as u32).map(|place| mean(place, high) - mean(place, low)));
        // How much further a domain is from the high half than from the low one, by its lowest place.
        let mut known = vec![None; k];
        let mut lean = |domain: &Domain| {
            let sum = || domain.places.iter().map(|&place| further[place as usize]).sum::<f64>();
            *known[domain.places[0] as usize]
                .get_or_insert_with(|| sum() / domain.places.len() as f64)
        };
        // The hops that two ranks pay for being parted, which is the unit of all pulls.
        let parting = ((lean(low) - lean(high)) / 2.0).max(1e-3);
        let is_own = |partner: &&(u32, f32)| std::ptr::eq(domains[partner.0 as usize], own);
        let mut pull = |rank: usize| -> f64 {
            let others = costs.partners[rank].iter().filter(|partner| !is_own(partner));
            others
                .map(|&(other, bytes)| f64::from(bytes) * lean(domains[other as usize]) / parting)
                .sum()
        };
        let pulls = Vec::from_iter(ranks.iter().map(|&rank| pull(rank)));
        let bytes: f64 =
            ranks.iter().flat_map(|&rank| &costs.partners[rank]).map(|it| f64::from(it.1)).sum();
        let unit = bytes.max(f64::MIN_POSITIVE) / SCALE;
        (0..).zip(&ranks).for_each(|(index, &rank)| indices[rank] = index);
        let links = |&rank: &usize| {
            let inside = costs.partners[rank].iter().filter(is_own);
            inside
                .map(|&(other, bytes)| {
                    (indices[other as usize], (f64::from(bytes) / unit).ceil() as u32)
                })
                .collect()
        };
        let whole_pulls =
            pulls.iter().map(|pull| (pull / unit).clamp(-1e12, 1e12) as i64).collect();
        let first = (seed * k as u64 + u64::from(own.places[0])) * starts;
        let sides = cheapest_halves(
            &Vec::from_iter(ranks.iter().map(links)),
            whole_pulls,
            first..first + starts,
        );
        // If the low side got the odd rank, the one that leans most goes over.
        let mut places = Vec::from_iter(0..ranks.len());
        places.sort_by(|&a, &b| sides[a].cmp(&sides[b]).then(pulls[b].total_cmp(&pulls[a])));
        for (half, places) in halves.iter().zip(<[_; 2]>::from(places.split_at(low.places.len()))) {
            places.iter().for_each(|&at| domains[ranks[at]] = half);
            pending.push_back(places.iter().map(|&at| ranks[at]).collect());
        }
    }
    domains.iter().map(|domain| domain.places[0]).collect()
}
