//! Simulated annealing on hop-bytes, by swaps of two ranks.
//!
//! Half the swaps bring a rank next to one of its partners, and the rest are blind. A swap costs
//! O(the two ranks' partners). The result is never worse than the start.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::costs::{Costs, inverse};

/// The temperature falls by this factor, in so many stages.
const COOLING: f64 = 0.02;
const STAGES: u32 = 64;
/// A rise of this many temperatures is too unlikely to be worth a draw.
const HOPELESS: f64 = 16.0;

/// `heat` is the first temperature, as a share of what one more hop of all a rank's bytes costs. `work` counts
/// the partners that are looked at.
pub(super) fn anneal(costs: &Costs, start: &[u32], heat: f64, work: u64, seed: u64) -> Vec<u32> {
    let (k, mut noise) = (costs.ranks() as u32, ChaCha8Rng::seed_from_u64(seed));
    let (mut order, mut ranks) = (start.to_vec(), inverse(start));
    let (mut best, mut least) = (order.clone(), costs.hop_bytes(start));
    let bytes: f64 = costs.partners.iter().flatten().map(|partner| f64::from(partner.1)).sum();
    // Drawing a swap costs about as much as sixteen partners.
    let swaps = work / u64::from(STAGES) / (2 * costs.pairs() as u64 / u64::from(k) + 16);
    for stage in 1..=STAGES {
        let temperature =
            heat * bytes / f64::from(k) * COOLING.powf(f64::from(stage) / f64::from(STAGES));
        for swap in 0..swaps {
            let a = noise.random_range(0..k) as usize;
            let b = match &costs.partners[a][..] {
                partners @ [_, ..] if swap % 2 == 0 => {
                    let (partner, _) =
                        partners[noise.random_range(0..partners.len() as u32) as usize];
                    let near = &costs.near[order[partner as usize] as usize];
                    ranks[near[noise.random_range(0..near.len() as u32) as usize] as usize] as usize
                }
                _ => noise.random_range(0..k) as usize,
            };
            if costs.keeps_root && a.min(b) == 0 {
                continue;
            }
            let rise = f64::from(rise(costs, &order, a, b) + rise(costs, &order, b, a));
            if rise <= 0.0
                || rise < HOPELESS * temperature
                    && noise.random::<f64>() < (-rise / temperature).exp()
            {
                ranks.swap(order[a] as usize, order[b] as usize);
                order.swap(a, b);
            }
        }
        let reached = costs.hop_bytes(&order);
        if reached < least {
            (best, least) = (order.clone(), reached);
        }
    }
    best
}

/// What the bytes of `rank` cost more at the place of `other`. Those between the two stay as they are.
#[inline]
fn rise(costs: &Costs, order: &[u32], rank: usize, other: usize) -> f32 {
    let (old, new) = (costs.hops(order[rank]), costs.hops(order[other]));
    let partners = costs.partners[rank].iter().filter(|partner| partner.0 as usize != other);
    let change = |&(partner, bytes): &(u32, f32)| {
        let place = order[partner as usize] as usize;
        bytes * (new[place] - old[place])
    };
    partners.map(change).sum()
}
