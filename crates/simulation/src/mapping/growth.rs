//! Greedy growth, a constructive heuristic for the quadratic assignment problem.
//!
//! The rank with the most bytes to those that are placed goes next, to the free place where those bytes cost least.
//! A grid of ranks thus grows on a torus like a crystal: once a block of three by three lies right, each further rank
//! has only one best place. Ties are drawn, so several seeds should be tried. It costs O(ranks × (ranks + pairs of partners)).

use cubenet_topology::bits::mix;

use super::costs::Costs;

/// The place of each rank.
pub(super) fn order(costs: &Costs, seed: u64) -> Vec<u32> {
    let k = costs.ranks();
    let lot = |step: usize, index: usize| mix(mix(seed) ^ (step * k + index) as u64);
    let mut order: Vec<Option<u32>> = vec![None; k];
    // By rank: its bytes to the placed ranks, and the step in which it first had any. By place: what the next costs there.
    let (mut bytes, mut since, mut prices) = (vec![0.0f32; k], vec![k; k], vec![0.0f32; k]);
    let (mut ranks, mut places) = (Vec::from_iter(0..k), Vec::from_iter(0..k));
    for step in 0..k {
        // Of equal ranks the one that has waited longest goes first, which keeps the block compact. The bits of a number
        // that is not negative sort as it does.
        let urgency = |&at: &usize| {
            let rank = ranks[at];
            (bytes[rank].to_bits(), k - since[rank], lot(0, rank))
        };
        // A root is rank 0, and stays at place 0.
        let is_root = step == 0 && costs.keeps_root;
        let next = (0..ranks.len()).max_by_key(urgency).filter(|_| !is_root);
        let rank = ranks.swap_remove(next.unwrap_or(0));
        prices.fill(0.0);
        for &(partner, amount) in &costs.partners[rank] {
            let partner = partner as usize;
            (bytes[partner], since[partner]) = (bytes[partner] + amount, since[partner].min(step));
            let hops = order[partner].map_or(&[][..], |place| costs.hops(place));
            prices.iter_mut().zip(hops).for_each(|(price, hops)| *price += amount * hops);
        }
        let price = |&at: &usize| (prices[places[at]].to_bits(), lot(step + 1, places[at]));
        let cheapest = (0..places.len()).min_by_key(price).filter(|_| !is_root);
        order[rank] = Some(places.swap_remove(cheapest.unwrap_or(0)) as u32);
    }
    order.into_iter().flatten().collect()
}
