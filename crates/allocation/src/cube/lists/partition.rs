//! Dividing the free processors into disjoint subcubes.

use rustc_hash::FxHashMap;

use crate::cube::{Family, FirstFit};
use crate::{AllocationError, Allocator, Group, Occupancy, Subcube};

/// Takes the first largest free subcube again and again. `search` recognises every subcube.
pub(super) fn greedy(
    search: &mut FirstFit,
    occupancy: &Occupancy,
) -> Result<Vec<Subcube>, AllocationError> {
    let (mut left, mut parts) = (occupancy.clone(), Vec::new());
    for d in (1..=occupancy.free().max(1).ilog2()).rev() {
        while left.free() >= 1 << d
            && let Some(group) = search.find(&left, 1 << d)?
        {
            left.take(&group)?;
            parts.extend(Group::as_subcube(&group));
        }
    }
    parts.extend(left.free_nodes().map(|node| Subcube::new(0, node.0)));
    Ok(parts)
}

/// The partition whose counts of subcubes, highest dimension first, are greatest. Finding it is
/// NP-hard, so this is for cubes of up to 16 nodes.
#[derive(Clone, Debug)]
pub(super) struct Exact {
    /// Every subcube with the bitmap of its members, largest first.
    subcubes: Vec<(Subcube, u64)>,
    /// For a bitmap of free nodes, the best counts as the bytes of a number, and a part that gives them.
    best: FxHashMap<u64, (u64, usize)>,
}

impl Exact {
    pub(super) const MAX_N: u32 = 4;

    pub(super) fn new(n: u32) -> Self {
        let all = (0..=n).rev().flat_map(|d| Family::Complete.candidates(n, d));
        Self {
            subcubes: all.map(|subcube| (subcube, subcube.words().0)).collect(),
            best: FxHashMap::default(),
        }
    }

    /// `examined` counts the subcubes tried.
    pub(super) fn partition(&mut self, mut free: u64, examined: &mut u64) -> Vec<Subcube> {
        self.best.clear();
        let mut parts = Vec::new();
        while free != 0 {
            let (_, place) = self.solve(free, examined);
            parts.push(self.subcubes[place].0);
            free ^= self.subcubes[place].1;
        }
        parts
    }

    /// Some part holds the lowest free node, so only those are tried.
    fn solve(&mut self, free: u64, examined: &mut u64) -> (u64, usize) {
        if let Some(known) = self.best.get(&free).copied().or((free == 0).then_some((0, 0))) {
            return known;
        }
        let mut best = (0, 0);
        for place in 0..self.subcubes.len() {
            let (subcube, members) = self.subcubes[place];
            if subcube.base() == u64::from(free.trailing_zeros()) && members & free == members {
                *examined += 1;
                let counts =
                    self.solve(free ^ members, examined).0 + (1 << (8 * subcube.dimension()));
                best = if counts > best.0 { (counts, place) } else { best };
            }
        }
        self.best.insert(free, best);
        best
    }
}
