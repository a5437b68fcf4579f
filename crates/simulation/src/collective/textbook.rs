//! The algorithms of MPI libraries, after Thakur, Rabenseifner and Gropp (2005). They know only ranks.

use std::ops::Range;

use super::Action::{Add, Copy};
use super::Collective::{
    AllGather, AllReduce, AllToAll, Broadcast, Gather, Reduce, ReduceScatter, Scatter,
};
use super::folded::Folded;
use super::sends::distances;
use super::{Algorithm, Collective, CollectiveError, Extent, Problem, Sends, Solution, Transfers};

type Made = Result<Sends, CollectiveError>;

/// An algorithm that sends from rank to rank along the router's paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Textbook {
    /// Each rank sends to the next.
    Ring,
    /// Partners exchange twice as much in each step, or half as much when they add.
    RecursiveDoubling,
    /// The ranks that have the data double in each step.
    Binomial,
    /// In step i, each rank sends to the one that is 2^i away.
    Bruck,
    /// Each pair of ranks exchanges directly, in a step of its own.
    Pairwise,
    /// Partners across one bit of the rank exchange all that must cross it.
    DimensionExchange,
    /// Each rank sends to both its neighbours on the ring.
    TwoWayRing,
    /// Each rank sends directly to 32 others at a time.
    Scattered,
    /// A broadcast as a binomial scatter, and then an all-gather round the ring (van de Geijn's).
    ScatterRing,
    /// The same with an all-gather by recursive doubling.
    ScatterDoubling,
    /// A reduce as a reduce-scatter by recursive halving, and then a binomial gather (Rabenseifner's).
    ReduceScatterGather,
}

/// The sends, and the receives, that MPICH's scattered all-to-all posts at a time.
const SCATTERED_AT_ONCE: usize = 32;

impl Textbook {
    /// The collectives that it does.
    pub fn collectives(self) -> &'static [Collective] {
        match self {
            Self::Ring | Self::TwoWayRing => {
                &[Broadcast, Reduce, AllGather, ReduceScatter, AllReduce]
            }
            Self::RecursiveDoubling => &[AllGather, ReduceScatter, AllReduce],
            Self::Binomial => &[Broadcast, Scatter, Gather, Reduce, AllReduce],
            Self::Bruck => &[AllGather, AllToAll],
            Self::Pairwise => &[ReduceScatter, AllToAll],
            Self::DimensionExchange => &[AllReduce, AllToAll],
            Self::Scattered => &[AllToAll],
            Self::ScatterRing | Self::ScatterDoubling => &[Broadcast],
            Self::ReduceScatterGather => &[Reduce],
        }
    }

    /// Its name in an experiment.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ring => "ring",
            Self::RecursiveDoubling => "recursive-doubling",
            Self::Binomial => "binomial",
            Self::Bruck => "bruck",
            Self::Pairwise => "pairwise",
            Self::DimensionExchange => "dimension-exchange",
            Self::TwoWayRing => "two-way-ring",
            Self::Scattered => "scattered",
            Self::ScatterRing => "scatter-all-gather",
            Self::ScatterDoubling => "scatter-all-gather:doubling=true",
            Self::ReduceScatterGather => "reduce-scatter-gather",
        }
    }

    /// Whether it cuts the vector of a broadcast or a reduce into a chunk for each rank.
    fn cuts(self) -> bool {
        matches!(self, Self::ScatterRing | Self::ScatterDoubling | Self::ReduceScatterGather)
    }

    /// `vector` is the chunks of a broadcast or a reduce.
    fn sends(self, collective: Collective, k: usize, vector: usize) -> Made {
        let there_and_back = |spread: Sends| spread.clone().reversed(Add).then(&spread);
        let sends = |collective| self.sends(collective, k, vector);
        match (self, collective) {
            (Self::Ring, Broadcast) => chains(k, 0, vector),
            (Self::Ring, AllGather) => ring(k, 1),
            (Self::Ring, ReduceScatter) => Ok(ring(k, k - 1)?.reversed(Add)),
            (Self::Ring, AllReduce) => sends(ReduceScatter)?.then(&ring(k, 1)?),
            (Self::TwoWayRing, Broadcast) => chains(k, (k - 1) / 2, vector),
            (Self::TwoWayRing, AllGather) => two_way_ring(k),
            (Self::TwoWayRing, AllReduce) => there_and_back(two_way_ring(k)?),
            (Self::RecursiveDoubling, AllGather) => Folded::new(k).all_gather(),
            (Self::RecursiveDoubling, AllReduce) => Folded::new(k).all_reduce(),
            (Self::Binomial, Broadcast) => binomial(k, |_| 0..vector),
            (Self::Binomial, Scatter) => binomial(k, |subtree| subtree),
            (Self::Binomial, AllReduce) => there_and_back(binomial(k, |_| 0..k)?),
            (Self::ScatterRing, _) => binomial(k, |subtree| subtree)?.then(&ring(k, 1)?),
            (Self::ScatterDoubling, _) => {
                binomial(k, |subtree| subtree)?.then(&Folded::new(k).all_gather()?)
            }
            (Self::ReduceScatterGather, _) => Folded::new(k).reduce(),
            (Self::Bruck, AllGather) => bruck_all_gather(k),
            (Self::Bruck, _) => bruck_all_to_all(k),
            (Self::Scattered, _) => scattered(k),
            (Self::Pairwise, AllToAll) => pairwise(k, Copy, |from, to| to * k + from),
            (Self::Pairwise, _) => pairwise(k, Add, |_, to| to),
            (Self::DimensionExchange, AllReduce) => Folded::new(k).all_reduce_whole(),
            (Self::DimensionExchange, _) => dimension_exchange(k),
            (_, Reduce) => Ok(sends(Broadcast)?.reversed(Add)),
            (_, Gather) => Ok(sends(Scatter)?.reversed(Copy)),
            (_, ReduceScatter) => Ok(sends(AllGather)?.reversed(Add)),
            _ => Err(self.cannot(collective)),
        }
    }

    fn cannot(self, collective: Collective) -> CollectiveError {
        let names: Vec<String> = self.collectives().iter().map(Collective::to_string).collect();
        CollectiveError::Unsupported(format!(
            "this algorithm has no {collective}: it does {}",
            names.join(", ")
        ))
    }

    /// About the number of times that it moves a chunk, and never more.
    fn moves(self, collective: Collective, k: usize) -> u64 {
        let (all, bits) = (k as u64, u64::from(k.ilog2()));
        let in_half_the_steps = (1u64 << bits) / 2 * bits;
        match (self, collective) {
            (Self::Binomial, Scatter | Gather) => in_half_the_steps,
            (Self::Bruck | Self::DimensionExchange, AllToAll) => {
                all.saturating_mul(in_half_the_steps)
            }
            (Self::DimensionExchange, _) => all.saturating_mul(2 * in_half_the_steps),
            _ if self.cuts() => AllGather.least_moves(k),
            _ => collective.least_moves(k),
        }
    }
}

impl Algorithm for Textbook {
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError> {
        solve_each(problem, |_| *self)
    }

    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        check_each(problem, |_| *self)
    }

    fn extent(&self, collective: Collective, k: usize, _bytes: u64) -> Extent {
        let (moves, ranks) = (self.moves(collective, k), k as u64);
        let in_log_steps = ranks * u64::from(k.next_power_of_two().ilog2());
        let transfers = match (self, collective) {
            (Self::Binomial, _) => ranks,
            (Self::RecursiveDoubling, AllReduce) => 2 * in_log_steps,
            (
                Self::Ring
                | Self::TwoWayRing
                | Self::Pairwise
                | Self::Scattered
                | Self::ScatterRing,
                _,
            ) => moves,
            _ => in_log_steps,
        };
        Extent { transfers, moves }
    }
}

/// Each task runs the algorithm that `choose` gives for its k.
pub(super) fn solve_each(
    problem: &Problem,
    choose: impl Fn(usize) -> Textbook,
) -> Result<Solution, CollectiveError> {
    check_each(problem, &choose)?;
    let cuts = problem.goal.tasks().iter().any(|ranks| choose(ranks.len()).cuts());
    let own = cuts.then(|| problem.goal.clone().with_cut(true));
    let goal = own.as_ref().unwrap_or(problem.goal);
    let solution = Problem { goal, ..*problem }
        .by_ranks(|k| choose(k).sends(goal.collective(), k, goal.chunks(k)))?;
    Ok(Solution { goal: own, ..solution })
}

pub(super) fn check_each(
    problem: &Problem,
    choose: impl Fn(usize) -> Textbook,
) -> Result<(), CollectiveError> {
    let (collective, mut moves) = (problem.goal.collective(), 0u64);
    for k in problem.goal.tasks().iter().map(Vec::len) {
        let algorithm = choose(k);
        if !algorithm.collectives().contains(&collective) {
            return Err(algorithm.cannot(collective));
        }
        if (algorithm, collective) == (Textbook::DimensionExchange, AllToAll)
            && !k.is_power_of_two()
        {
            return Err(CollectiveError::Unsupported(format!(
                "this algorithm needs k to be a power of two, and not {k}"
            )));
        }
        moves = moves.saturating_add(algorithm.moves(collective, k));
    }
    Ok(Transfers::check_size(moves.saturating_mul(problem.goal.parts().into()))?)
}

/// From the root along the ring. The last `backward` ranks are reached the other way round.
fn chains(k: usize, backward: usize, vector: usize) -> Made {
    let mut sends = Sends::default();
    (1..k - backward)
        .try_for_each(|rank| sends.send(rank - 1, (rank - 1, rank), Copy, 0..vector))?;
    (0..backward)
        .try_for_each(|step| sends.send(step, ((k - step) % k, k - 1 - step), Copy, 0..vector))?;
    Ok(sends)
}

/// Each chunk goes halfway round in each direction.
fn two_way_ring(k: usize) -> Made {
    let mut sends = Sends::default();
    for (step, rank) in (0..k / 2).flat_map(|step| (0..k).map(move |rank| (step, rank))) {
        sends.send(step, (rank, (rank + 1) % k), Copy, [(rank + k - step) % k])?;
        if step < (k - 1) / 2 {
            sends.send(step, (rank, (rank + k - 1) % k), Copy, [(rank + step) % k])?;
        }
    }
    Ok(sends)
}

/// The offset 0, which is a rank's own chunk, takes a place in the first step.
fn scattered(k: usize) -> Made {
    let mut sends = Sends::default();
    for (offset, from) in (1..k).flat_map(|offset| (0..k).map(move |from| (offset, from))) {
        let to = (from + k - offset) % k;
        sends.send(offset / SCATTERED_AT_ONCE, (from, to), Copy, [to * k + from])?;
    }
    Ok(sends)
}

/// Each rank sends to the one that is `stride` further on.
fn ring(k: usize, stride: usize) -> Made {
    let mut sends = Sends::default();
    for (step, rank) in (0..k - 1).flat_map(|step| (0..k).map(move |rank| (step, rank))) {
        sends.send(step, (rank, (rank + stride) % k), Copy, [(rank + (k - step) * stride) % k])?;
    }
    Ok(sends)
}

/// `chunks` tells what a rank is sent, from the ranks that it will serve.
fn binomial(k: usize, chunks: impl Fn(Range<usize>) -> Range<usize>) -> Made {
    let mut sends = Sends::default();
    for (step, distance) in distances(k).rev().enumerate() {
        for to in (distance..k).step_by(2 * distance) {
            sends.send(step, (to - distance, to), Copy, chunks(to..k.min(to + distance)))?;
        }
    }
    Ok(sends)
}

fn bruck_all_gather(k: usize) -> Made {
    let mut sends = Sends::default();
    for (step, distance) in distances(k).enumerate() {
        for rank in 0..k {
            let chunks = (rank..rank + distance.min(k - distance)).map(|owner| owner % k);
            sends.send(step, (rank, (rank + k - distance) % k), Copy, chunks)?;
        }
    }
    Ok(sends)
}

/// A chunk moves in the steps that are the bits of its offset from source to destination.
fn bruck_all_to_all(k: usize) -> Made {
    let mut sends = Sends::default();
    for (step, distance) in distances(k).enumerate() {
        for rank in 0..k {
            let chunks = (0..k).filter(|offset| offset & distance != 0).map(|offset| {
                let source = (rank + k - offset % distance) % k;
                (source + offset) % k * k + source
            });
            sends.send(step, (rank, (rank + distance) % k), Copy, chunks)?;
        }
    }
    Ok(sends)
}

fn pairwise(k: usize, action: super::Action, chunk: impl Fn(usize, usize) -> usize) -> Made {
    let mut sends = Sends::default();
    for offset in 1..k {
        for from in 0..k {
            let to = if k.is_power_of_two() { from ^ offset } else { (from + offset) % k };
            sends.send(offset - 1, (from, to), action, [chunk(from, to)])?;
        }
    }
    Ok(sends)
}

fn dimension_exchange(k: usize) -> Made {
    let mut sends = Sends::default();
    for (step, bit) in distances(k).enumerate() {
        for rank in 0..k {
            let partner = rank ^ bit;
            // A chunk is at the rank that has its destination's low bits, and its source's high bits.
            let sources = rank & !(bit - 1)..(rank | (bit - 1)) + 1;
            let destinations = (partner % (2 * bit)..k).step_by(2 * bit);
            let chunks = destinations.flat_map(|to| sources.clone().map(move |from| to * k + from));
            sends.send(step, (rank, partner), Copy, chunks)?;
        }
    }
    Ok(sends)
}
