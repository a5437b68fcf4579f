//! The search for a mapping that suits the traffic.
//!
//! It makes a few orders with low [hop-bytes](super::costs): from the orders of the address bits, from a
//! [tour](super::tour), by [growth](super::growth) or recursive [halving](super::halving), and by
//! [annealing](super::annealing) each of those. Hop-bytes do not see which messages meet on a link, so the best few are
//! then timed. The given order wins every tie.

use cubenet_topology::Node;
use rayon::prelude::*;

use super::annealing::anneal;
use super::costs::{Costs, inverse};
use super::growth;
use super::halving::{self, Domain};
use super::problem::{Mapping, MappingError, MappingProblem};
use super::tour::tour;

/// The table of hops takes 4 bytes for each pair of ranks.
const MAX_RANKS: usize = 4096;
/// The work of one annealing for each rank, and at most for all.
const WORK_FOR_EACH: u64 = 1 << 19;
const MAX_WORK: u64 = 1 << 28;
/// Of several groups, each gets less.
const WORK_AMONG_OTHERS: u64 = 1 << 16;
/// What one halving costs in the same units, for each pair of partners, and the most halvings.
const HALVING_WORK: u64 = 1 << 11;
const MAX_HALVINGS: u64 = 32;
/// The most growths, and the most ranks squared of all together.
const MAX_GROWTHS: u64 = 64;
const GROWTH_WORK: u64 = 1 << 27;
/// A single group of k ranks gets this number over k of hot starts, at least one and at most 16.
const HOT_RANKS: usize = 512;
/// With more pairs of partners, only the reverse of the address bits is tried.
const MAX_PAIRS: usize = 1 << 17;
/// The most shapes of group whose orders are kept.
const MAX_SHAPES: usize = 16;
/// Past this many ranks in all, only the two best orders are timed beside the given one.
const MAX_ALL_TIMED: usize = 512;

/// What a [`Fitted`] mapping makes least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The time.
    #[default]
    Seconds,
    /// The sum of each byte's hops.
    HopBytes,
}

/// A mapping from a search. It is never worse than the given one, and has a fixed seed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fitted(pub Objective);

/// An order for every group, with the hop-bytes of all.
#[derive(Clone, Default)]
struct Candidate {
    groups: Vec<Vec<Node>>,
    hop_bytes: f64,
}

impl Mapping for Fitted {
    fn map(&self, problem: &MappingProblem) -> Result<Vec<Vec<Node>>, MappingError> {
        if let Some(k) = problem.groups.iter().map(Vec::len).find(|&k| k > MAX_RANKS) {
            return Err(MappingError(format!(
                "it searches at most {MAX_RANKS} ranks of a group, and not {k}"
            )));
        }
        if problem.traffic.iter().all(Vec::is_empty) {
            return Ok(problem.groups.to_vec());
        }
        let ranks: usize = problem.groups.iter().map(Vec::len).sum();
        let mut candidates: [Candidate; ORDERS] = Default::default();
        // Groups of one shape, such as blocks, share one search.
        let mut known: Vec<(Costs, [Vec<u32>; ORDERS])> = Vec::new();
        for (group, traffic) in problem.groups.iter().zip(problem.traffic) {
            let costs = Costs::new(problem, group, traffic);
            let is_alone = problem.groups.len() == 1;
            let each = if is_alone { WORK_FOR_EACH } else { WORK_AMONG_OTHERS };
            let work = group.len() as u64 * each.min(MAX_WORK / ranks as u64);
            let at = known.iter().position(|(other, _)| *other == costs).unwrap_or_else(|| {
                let orders = orders(&costs, work, is_alone);
                known.truncate(MAX_SHAPES - 1);
                known.push((costs, orders));
                known.len() - 1
            });
            let (costs, orders) = &known[at];
            for (candidate, order) in candidates.iter_mut().zip(orders) {
                candidate.hop_bytes += costs.hop_bytes(order);
                candidate.groups.push(order.iter().map(|&place| group[place as usize]).collect());
            }
        }
        candidates[1..].sort_by(|a, b| a.hop_bytes.total_cmp(&b.hop_bytes));
        let mut few: Vec<Candidate> = Vec::new();
        for candidate in candidates {
            let has_room = ranks <= MAX_ALL_TIMED || few.len() < 3;
            if has_room && few.iter().all(|other| other.groups != candidate.groups) {
                few.push(candidate);
            }
        }
        let cost = |candidate: &Candidate| match self.0 {
            Objective::HopBytes => candidate.hop_bytes,
            Objective::Seconds => (problem.seconds)(&candidate.groups).unwrap_or(f64::INFINITY),
        };
        let costs: Vec<f64> = few.par_iter().map(cost).collect();
        let best = (0..few.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
        Ok(few.swap_remove(best.unwrap_or(0)).groups)
    }

    fn needs_traffic(&self) -> bool {
        true
    }
}

const ORDERS: usize = 8;

/// The candidates for one group. The first is the given order.
fn orders(costs: &Costs, work: u64, is_alone: bool) -> [Vec<u32>; ORDERS] {
    let given: Vec<u32> = (0..costs.ranks() as u32).collect();
    if costs.ranks() < 3 || costs.pairs() == 0 {
        return [(); ORDERS].map(|()| given.clone());
    }
    let ([reversed, by_bits], tour) = rayon::join(|| bit_orders(costs), || tour(costs));
    let built = least(costs, [halved(costs, work), grown(costs)]);
    // A hot start forgets its order, and a cold one mends it.
    let hot_starts = if is_alone { (HOT_RANKS / costs.ranks()).clamp(1, 16) } else { 1 };
    let hot =
        (0..hot_starts as u64).map(|at| (&given, if at % 2 == 0 { 0.5 } else { 0.15 }, 4 * at));
    let starts = Vec::from_iter(
        [(&by_bits, 0.05, 1), (&tour, 0.05, 2), (&built, 0.05, 3)].into_iter().chain(hot),
    );
    let mut annealed: Vec<Vec<u32>> = starts
        .par_iter()
        .map(|&(start, heat, seed)| anneal(costs, start, heat, work, seed))
        .collect();
    let [from_bits, from_tour, from_built] = [0, 1, 2].map(|at| std::mem::take(&mut annealed[at]));
    let hot = least(costs, annealed.drain(3..));
    [given, reversed, by_bits, tour, hot, from_bits, from_tour, from_built]
}

/// The first of the orders with the fewest hop-bytes.
fn least(costs: &Costs, orders: impl IntoIterator<Item = Vec<u32>>) -> Vec<u32> {
    let priced = orders.into_iter().map(|order| (costs.hop_bytes(&order), order));
    priced.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}

fn grown(costs: &Costs) -> Vec<u32> {
    let once = costs.ranks() * (costs.ranks() + costs.pairs() / 16);
    let seeds = 0..(GROWTH_WORK / once as u64).clamp(1, MAX_GROWTHS);
    least(costs, seeds.into_par_iter().map(|seed| growth::order(costs, seed)).collect::<Vec<_>>())
}

/// The best of several halvings, each briefly annealed. All together take about the `work` of one long annealing.
fn halved(costs: &Costs, work: u64) -> Vec<u32> {
    let whole = Domain::new(costs, (0..costs.ranks() as u32).collect());
    let tries =
        (work / (HALVING_WORK * (costs.pairs() + costs.ranks()) as u64)).clamp(2, MAX_HALVINGS);
    let halve = |seed: u64| {
        let mut order = halving::order(costs, &whole, 4, seed);
        if costs.keeps_root {
            let at_root = inverse(&order)[0];
            order.swap(0, at_root as usize);
        }
        anneal(costs, &order, 0.05, work / tries, seed)
    };
    least(costs, (0..tries).into_par_iter().map(halve).collect::<Vec<_>>())
}

/// Orders that move the bits of a rank: their reverse, and the best that swaps of two bits reach from there or
/// from the given one. Where the ranks are no power of two, only the bits that divide their number move.
fn bit_orders(costs: &Costs) -> [Vec<u32>; 2] {
    let (k, count) = (costs.ranks() as u32, costs.ranks().trailing_zeros());
    let order = |bits: &[u32]| -> Vec<u32> {
        let moved =
            |rank: u32| (0..).zip(bits).map(|(from, to)| (rank >> from & 1) << to).sum::<u32>();
        (0..k).map(|rank| rank >> count << count | moved(rank)).collect()
    };
    let cost = |bits: &[u32]| costs.hop_bytes(&order(bits));
    let descend = |mut bits: Vec<u32>| {
        let (mut least, mut before) = (cost(&bits), f64::INFINITY);
        while least < before && costs.pairs() <= MAX_PAIRS {
            before = least;
            for (a, b) in (0..bits.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                bits.swap(a, b);
                match cost(&bits) {
                    lower if lower < least => least = lower,
                    _ => bits.swap(a, b),
                }
            }
        }
        (least, bits)
    };
    let reversed: Vec<u32> = (0..count).rev().collect();
    let [one, other] = [reversed.clone(), (0..count).collect()].map(descend);
    [order(&reversed), order(if other.0 < one.0 { &other.1 } else { &one.1 })]
}
