//! The ranks of a program as a grid, with the first side fastest.

use std::collections::BTreeMap;

/// The ranks along each side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankGrid(pub Vec<usize>);

impl RankGrid {
    fn stride(&self, side: usize) -> usize {
        self.0[..side].iter().product()
    }

    fn coordinate(&self, rank: usize, side: usize) -> usize {
        rank / self.stride(side) % self.0[side]
    }

    /// The sets of ranks that differ only along these sides, each in ascending order.
    pub(super) fn lines(&self, along: &[usize]) -> impl Iterator<Item = Vec<usize>> {
        let mut lines = BTreeMap::<usize, Vec<usize>>::new();
        for rank in 0..self.stride(self.0.len()) {
            let offset: usize =
                along.iter().map(|&side| self.coordinate(rank, side) * self.stride(side)).sum();
            lines.entry(rank - offset).or_default().push(rank);
        }
        lines.into_values()
    }

    /// The ranks after and before one along a side. Round a side of two, they are the same.
    pub(super) fn neighbors(
        &self,
        rank: usize,
        side: usize,
        is_periodic: bool,
    ) -> impl Iterator<Item = usize> {
        let (length, stride, here) = (self.0[side], self.stride(side), self.coordinate(rank, side));
        let there = [(here + 1 < length, here + 1), (here > 0, here + length - 1)];
        let there =
            there.into_iter().filter(move |&(is_inside, _)| is_inside || is_periodic && length > 1);
        there.map(move |(_, there)| rank - here * stride + there % length * stride)
    }
}
