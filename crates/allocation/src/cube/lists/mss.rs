//! The maximal set of subcubes (MSS), after Dutt and Hayes.
//!
//! The procedure is our reconstruction from their abstract: best fit in a partition of the free nodes.
//! With one node of the 3-cube busy, the parts have 4, 2 and 1 nodes, and a request for two leaves the
//! largest whole. A request costs O(parts), plus a new partition after each change.

use super::halve;
use super::partition::{Exact, greedy};
use crate::cube::{Family, FirstFit, check_dimension, requested_dimension};
use crate::{AllocationError, Allocator, Group, Occupancy, SearchCost, Subcube};

/// Divides the free processors into as many of the largest subcubes as possible, and serves a
/// request from the smallest that fits. The division is exact up to n = 4, and greedy above.
#[derive(Clone, Debug)]
pub struct MaximalSet {
    n: u32,
    exact: Option<Exact>,
    search: FirstFit,
    /// `None` after a change.
    parts: Option<Vec<Subcube>>,
    examined: u64,
}

impl MaximalSet {
    /// The largest cube.
    pub const MAX_N: u32 = 16;

    /// For the n-cube.
    pub fn new(n: u32) -> Result<Self, AllocationError> {
        check_dimension("mss", n, Self::MAX_N)?;
        let exact = (n <= Exact::MAX_N).then(|| Exact::new(n));
        Ok(Self { n, exact, search: FirstFit::new(Family::Complete, n)?, parts: None, examined: 0 })
    }

    /// The present division of the free processors.
    pub fn partition(&mut self, occupancy: &Occupancy) -> Result<&[Subcube], AllocationError> {
        let parts = match (self.parts.take(), &mut self.exact, occupancy.bitmap()) {
            (Some(parts), ..) => parts,
            (_, Some(exact), Some(&[free])) if occupancy.nodes() == 1 << self.n => {
                exact.partition(free, &mut self.examined)
            }
            _ => greedy(&mut self.search, occupancy)?,
        };
        Ok(self.parts.insert(parts))
    }
}

impl Allocator for MaximalSet {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let d = requested_dimension(self.n, size)?;
        if occupancy.free() < 1 << d {
            return Ok(None);
        }
        let parts = self.partition(occupancy)?;
        let best_fit = parts
            .iter()
            .copied()
            .filter(|part| part.dimension() >= d)
            .min_by_key(|part| (part.dimension(), part.base()));
        self.examined += parts.len() as u64;
        Ok(best_fit.map(|part| Group::subcube(halve(part, d))))
    }

    fn taken(&mut self, _: &Occupancy, _: &Group) {
        self.parts = None;
    }

    fn released(&mut self, _: &Occupancy, _: &Group) {
        self.parts = None;
    }

    fn count_reads(&mut self) {
        self.examined = 0;
        self.search.count_reads();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        Some(self.search.search_cost()?.only_reads(self.examined))
    }
}
