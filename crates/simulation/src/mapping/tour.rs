//! A short closed tour through all places, which suits ranks that talk to the next rank.
//!
//! Swaps cannot find one, since a tour improves by turning a whole stretch round. This is Pósa's rotation
//! for Hamiltonian cycles, as a random walk of 2-opt moves. A step is *long* if both its ends have a nearer
//! place. Each move joins one end of a long step to one of its nearest places, and costs O(places). No shortest
//! tour is promised.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::costs::{Costs, inverse};

/// The moves for each place.
const MOVES: usize = 128;

/// The places in the order of the shortest tour that the walk meets, from place 0.
pub(super) fn tour(costs: &Costs) -> Vec<u32> {
    let (k, mut noise) = (costs.ranks(), ChaCha8Rng::seed_from_u64(0));
    let hops = |a: u32, b: u32| costs.hops(a)[b as usize];
    let least = |place: u32| hops(place, costs.near[place as usize][0]);
    let mut tour: Vec<u32> = (0..k as u32).collect();
    let (mut best, mut shortest, mut at) = (tour.clone(), f32::INFINITY, inverse(&tour));
    for _ in 0..MOVES * k {
        let (mut length, mut long) = (0.0, Vec::new());
        for (index, (&a, &b)) in tour.iter().zip(tour[1..].iter().chain(&tour[..1])).enumerate() {
            length += hops(a, b);
            long.extend((hops(a, b) > least(a).max(least(b))).then_some(index));
        }
        if length < shortest {
            (best, shortest) = (tour.clone(), length);
        }
        if long.is_empty() {
            break;
        }
        // Either end of a long step may move, so the tour is read in either direction.
        let mut index = long[noise.random_range(0..long.len() as u32) as usize];
        if noise.random() {
            tour.reverse();
            // The same step, counted from the other end.
            index = (2 * k - 2 - index) % k;
        }
        tour.rotate_left(index + 1);
        (0..).zip(&tour).for_each(|(index, &place)| at[place as usize] = index);
        // The long step now leads from the last place to the first.
        let near = &costs.near[tour[0] as usize];
        let nearest = near
            .partition_point(|&other| hops(tour[0], other) <= least(tour[0]))
            .max(3)
            .min(near.len());
        let joined = at[near[noise.random_range(0..nearest as u32) as usize] as usize];
        tour[..joined as usize].reverse();
    }
    let first = inverse(&best)[0];
    best.rotate_left(first as usize);
    best
}
