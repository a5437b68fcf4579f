//! Recursive doubling and its relatives, among any number of ranks.

use cubenet_topology::bits::deposit;

use super::Action::{Add, Copy};
use super::sends::distances;
use super::{CollectiveError, Sends};

type Made = Result<Sends, CollectiveError>;

/// Recursive doubling needs a power of two. So the first ranks pair up, and in each pair the odd one
/// stands in for both.
pub(super) struct Folded {
    k: usize,
    pairs: usize,
}

impl Folded {
    pub(super) fn new(k: usize) -> Self {
        Self { k, pairs: k - (1 << k.ilog2()) }
    }

    /// The first of the ranks that a place among the power of two stands for.
    fn first(&self, place: usize) -> usize {
        place + place.min(self.pairs)
    }

    /// The rank that acts for a place.
    fn rank(&self, place: usize) -> usize {
        self.first(place + 1) - 1
    }

    /// Partners across each of the bits in turn exchange all that they have. With `to_root`, only
    /// the messages that lead to the first place are sent.
    fn doubling(&self, bits: impl Iterator<Item = usize>, to_root: bool) -> Made {
        let (mut sends, mut crossed) = (Sends::default(), 0);
        for (step, bit) in bits.enumerate() {
            let sends_now = |place: &usize| !to_root || place & (crossed as usize | bit) == bit;
            for place in (0..self.k - self.pairs).filter(sends_now) {
                let heard = (0..1 << step).map(|other| place ^ deposit(other, crossed) as usize);
                let chunks = heard.flat_map(|other| self.first(other)..self.first(other + 1));
                sends.send(step, (self.rank(place), self.rank(place ^ bit)), Copy, chunks)?;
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

    pub(super) fn all_gather(&self) -> Made {
        let others = self.unfold(|even| (0..self.k).filter(move |&chunk| chunk != even))?;
        self.unfold(std::iter::once)?
            .reversed(Copy)
            .then(&self.doubling(distances(self.k - self.pairs), false)?)?
            .then(&others)
    }

    /// From the places that have a chunk each to all ranks, the farthest partners first.
    fn spread(&self) -> Made {
        self.doubling(distances(self.k - self.pairs).rev(), false)?
            .then(&self.unfold(|_| 0..self.k)?)
    }

    /// Rabenseifner's: the nearest partners exchange the largest halves.
    pub(super) fn all_reduce(&self) -> Made {
        let spread = self.spread()?;
        spread.clone().reversed(Add).then(&spread)
    }

    /// Rabenseifner's too. The two ranks of each pair change roles, so that the root acts for the first place.
    pub(super) fn reduce(&self) -> Made {
        let gather = self.doubling(distances(self.k - self.pairs).rev(), true)?;
        let paired = 2 * self.pairs as u32;
        Ok(self
            .spread()?
            .reversed(Add)
            .then(&gather)?
            .renamed(|rank| rank ^ u32::from(rank < paired)))
    }

    /// An all-reduce in which partners add each other's whole vectors.
    pub(super) fn all_reduce_whole(&self) -> Made {
        let (mut sends, unfold) = (Sends::default(), self.unfold(|_| 0..self.k)?);
        for (step, bit) in distances(self.k - self.pairs).enumerate() {
            for place in 0..self.k - self.pairs {
                sends.send(step, (self.rank(place), self.rank(place ^ bit)), Add, 0..self.k)?;
            }
        }
        unfold.clone().reversed(Add).then(&sends)?.then(&unfold)
    }
}
