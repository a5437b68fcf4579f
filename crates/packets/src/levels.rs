//! Puts the links on a few levels so that most turns lead upward, by simulated annealing.
//!
//! A turn that does not lead upward moves its packets up a class, so the cost is the weight of those turns.
//! In each sweep every link takes its cheapest level, under a noise that fades to nothing. The noise is
//! a fixed hash, so the result repeats. A sweep costs O(turns × levels).

use cubenet_topology::bits::mix;

use super::dependencies::Dependencies;

/// A small graph gets more sweeps: as many as visit this many turns, within the range below.
const WORK: usize = 1 << 24;
const SWEEPS: (usize, usize) = (4, 300);

/// The turns of one link, each as the other link and its weight.
#[derive(Clone, Default)]
struct Adjacent {
    before: Vec<(usize, u64)>,
    after: Vec<(usize, u64)>,
}

/// The level of each link. It starts from equal slices of the order `ranks`. Only turns within one of the
/// strongly connected `parts` count.
pub(super) fn into_levels(
    turns: &Dependencies,
    parts: &[u32],
    ranks: &[u32],
    levels: u32,
) -> Vec<u32> {
    let (mut links, mut count, mut total) = (vec![Adjacent::default(); ranks.len()], 1, 0);
    for turn in turns.turns().filter(|turn| parts[turn.from] == parts[turn.to]) {
        links[turn.to].before.push((turn.from, turn.weight));
        links[turn.from].after.push((turn.to, turn.weight));
        (count, total) = (count + 1, total + turn.weight);
    }
    let slice = |&rank: &u32| (u64::from(rank) * u64::from(levels) / ranks.len() as u64) as u32;
    let mut level_of: Vec<u32> = ranks.iter().map(slice).collect();
    let sweeps = (WORK / count).clamp(SWEEPS.0, SWEEPS.1) as u64;
    let mut noise = (0..).map(mix);
    for sweeps_left in (0..sweeps).rev() {
        // At first the noise is as large as the weight that leaves a link on average.
        let heat = total / links.len() as u64 * sweeps_left / sweeps + 1;
        for (link, Adjacent { before, after }) in links.iter().enumerate() {
            let cost = |&level: &u32| {
                let not_below = before.iter().filter(|(other, _)| level_of[*other] >= level);
                let not_above = after.iter().filter(|(other, _)| level_of[*other] <= level);
                let weight: u64 = not_below.chain(not_above).map(|(_, weight)| weight).sum();
                weight + noise.next().unwrap_or(0) % heat
            };
            level_of[link] = (0..levels).min_by_key(cost).unwrap_or(0);
        }
    }
    level_of
}
