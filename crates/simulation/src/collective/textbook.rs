//! The algorithms of MPI libraries, after Thakur, Rabenseifner and Gropp (2005). They know only ranks.

use std::ops::Range;

use cubenet_topology::bits::deposit;

use super::Action::{Add, Copy};
use super::Collective::{
    AllGather, AllReduce, AllToAll, Broadcast, Gather, Reduce, ReduceScatter, Scatter,
};
use super::{Algorithm, Collective, CollectiveError, Problem, Sends, Solution, Transfers};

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
}

impl Textbook {
    /// The collectives that it does.
    pub fn collectives(self) -> &'static [Collective] {
        match self {
            Self::Ring => &[Broadcast, Reduce, AllGather, ReduceScatter, AllReduce],
            Self::RecursiveDoubling => &[AllGather, ReduceScatter, AllReduce],
            Self::Binomial => &[Broadcast, Scatter, Gather, Reduce, AllReduce],
            Self::Bruck => &[AllGather, AllToAll],
            Self::Pairwise => &[ReduceScatter, AllToAll],
            Self::DimensionExchange => &[AllReduce, AllToAll],
        }
    }

    fn sends(self, collective: Collective, k: usize) -> Made {
        let there_and_back = |spread: Sends| spread.clone().reversed(Add).then(&spread);
        match (self, collective) {
            (Self::Ring, Broadcast) => chain(k),
            (Self::Ring, AllGather) => ring(k, 1),
            (Self::Ring, ReduceScatter) => Ok(ring(k, k - 1)?.reversed(Add)),
            (Self::Ring, AllReduce) => self.sends(ReduceScatter, k)?.then(&ring(k, 1)?),
            (Self::RecursiveDoubling, AllGather) => Folded::new(k).all_gather(),
            (Self::RecursiveDoubling, AllReduce) => Folded::new(k).all_reduce(),
            (Self::Binomial, Broadcast) => binomial(k, |_| 0..1),
            (Self::Binomial, Scatter) => binomial(k, |subtree| subtree),
            (Self::Binomial, AllReduce) => there_and_back(binomial(k, |_| 0..k)?),
            (Self::Bruck, AllGather) => bruck_all_gather(k),
            (Self::Bruck, _) => bruck_all_to_all(k),
            (Self::Pairwise, AllToAll) => pairwise(k, Copy, |from, to| to * k + from),
            (Self::Pairwise, _) => pairwise(k, Add, |_, to| to),
            (Self::DimensionExchange, _) => dimension_exchange(k, collective),
            (_, Reduce) => Ok(self.sends(Broadcast, k)?.reversed(Add)),
            (_, Gather) => Ok(self.sends(Scatter, k)?.reversed(Copy)),
            (_, ReduceScatter) => Ok(self.sends(AllGather, k)?.reversed(Add)),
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
            (Self::DimensionExchange, _) => all.saturating_mul(all * bits),
            _ => collective.least_moves(k),
        }
    }
}

impl Algorithm for Textbook {
    fn solve(&self, problem: &Problem) -> Result<Solution, CollectiveError> {
        self.check(problem)?;
        problem.by_ranks(|k| self.sends(problem.goal.collective(), k))
    }

    fn check(&self, problem: &Problem) -> Result<(), CollectiveError> {
        let (collective, mut sizes) =
            (problem.goal.collective(), problem.goal.tasks().iter().map(Vec::len));
        if !self.collectives().contains(&collective) {
            return Err(self.cannot(collective));
        }
        let moves = sizes.clone().map(|k| self.moves(collective, k)).fold(0, u64::saturating_add);
        if let Some(k) = sizes.find(|k| *self == Self::DimensionExchange && !k.is_power_of_two()) {
            return Err(CollectiveError::Unsupported(format!(
                "this algorithm needs k to be a power of two, and not {k}"
            )));
        }
        Ok(Transfers::check_size(moves.saturating_mul(problem.goal.parts().into()))?)
    }
}

/// The powers of two below k, ascending.
fn distances(k: usize) -> impl DoubleEndedIterator<Item = usize> {
    (0..k.next_power_of_two().ilog2()).map(|bit| 1 << bit)
}

fn chain(k: usize) -> Made {
    let mut sends = Sends::default();
    (1..k).try_for_each(|rank| sends.send(rank - 1, (rank - 1, rank), Copy, [0]))?;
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

fn dimension_exchange(k: usize, collective: Collective) -> Made {
    let mut sends = Sends::default();
    for (step, bit) in distances(k).enumerate() {
        for rank in 0..k {
            let partner = rank ^ bit;
            if collective == AllReduce {
                sends.send(step, (rank, partner), Add, 0..k)?;
                continue;
            }
            // A chunk is at the rank that has its destination's low bits, and its source's high bits.
            let sources = rank & !(bit - 1)..(rank | (bit - 1)) + 1;
            let destinations = (partner % (2 * bit)..k).step_by(2 * bit);
            let chunks = destinations.flat_map(|to| sources.clone().map(move |from| to * k + from));
            sends.send(step, (rank, partner), Copy, chunks)?;
        }
    }
    Ok(sends)
}

/// Recursive doubling needs a power of two. So the first ranks pair up, and in each pair the odd one
/// stands in for both.
struct Folded {
    k: usize,
    pairs: usize,
}

impl Folded {
    fn new(k: usize) -> Self {
        Self { k, pairs: k - (1 << k.ilog2()) }
    }

    /// The first of the ranks that a place among the power of two stands for.
    fn first(&self, place: usize) -> usize {
        place + place.min(self.pairs)
    }

    /// Partners across each of the bits in turn exchange all that they have.
    fn doubling(&self, bits: impl Iterator<Item = usize>) -> Made {
        let (mut sends, mut crossed) = (Sends::default(), 0);
        let rank = |place: usize| self.first(place + 1) - 1;
        for (step, bit) in bits.enumerate() {
            for place in 0..self.k - self.pairs {
                let heard = (0..1 << step).map(|other| place ^ deposit(other, crossed) as usize);
                let chunks = heard.flat_map(|other| self.first(other)..self.first(other + 1));
                sends.send(step, (rank(place), rank(place ^ bit)), Copy, chunks)?;
            }
            crossed |= bit as u64;
        }
        Ok(sends)
    }

    /// One step in which the odd rank of each pair sends the even one its `chunks`.
    fn unfold<C: Iterator<Item = usize>>(&self, chunks: impl Fn(usize) -> C) -> Made {
        let mut sends = Sends::default();
        (0..2 * self.pairs)
            .step_by(2)
            .try_for_each(|even| sends.send(0, (even + 1, even), Copy, chunks(even)))?;
        Ok(sends)
    }

    fn all_gather(&self) -> Made {
        let others = self.unfold(|even| (0..self.k).filter(move |&chunk| chunk != even))?;
        self.unfold(std::iter::once)?
            .reversed(Copy)
            .then(&self.doubling(distances(self.k - self.pairs))?)?
            .then(&others)
    }

    /// Rabenseifner's: the nearest partners exchange the largest halves.
    fn all_reduce(&self) -> Made {
        let spread = self
            .doubling(distances(self.k - self.pairs).rev())?
            .then(&self.unfold(|_| 0..self.k)?)?;
        spread.clone().reversed(Add).then(&spread)
    }
}
