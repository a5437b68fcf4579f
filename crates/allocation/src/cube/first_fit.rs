//! The allocator of every first-fit strategy.
//!
//! These are the strategies of Chang and Bhuyan, and of Chuang and Tzeng: buddy, Gray code, tree collapsing
//! and their variants. A request is rounded up to 2^d. With 0, 2, 4 and 7 busy on the 3-cube, `buddy` tries
//! only pairs that differ in bit 0 and refuses, while `tree-collapsing` goes on to find 1 and 3. A search
//! costs O(candidates × 2^d) reads: 2^n for `buddy`, and C(n, d) 2^n for a complete family.

use std::ops::ControlFlow;

use super::folding::Folding;
use super::{Family, check_dimension, requested_dimension};
use crate::{AllocationError, Allocator, Group, Occupancy, SearchCost, Subcube};

/// Gives the first wholly free candidate of a [`Family`].
///
/// It tests 64 processors at a time, and folds the bitmap for the complete families. Once asked to
/// [count its reads](Allocator::count_reads) it goes bit by bit as the papers do, to the same answer.
#[derive(Clone, Debug)]
pub struct FirstFit {
    family: Family,
    n: u32,
    folding: Option<Folding>,
    cost: Option<SearchCost>,
}

impl FirstFit {
    /// For the n-cube. Fails above [`Family::max_n`].
    pub fn new(family: Family, n: u32) -> Result<Self, AllocationError> {
        check_dimension(family.name(), n, family.max_n())?;
        let folds = matches!(family, Family::TreeCollapsing | Family::Complete);
        Ok(Self {
            family,
            n,
            folding: folds.then(|| Folding::new(n, family == Family::TreeCollapsing)),
            cost: None,
        })
    }
}

/// Reads the members by ascending address, up to and including the first busy one.
#[inline]
pub(super) fn read_members(occupancy: &Occupancy, subcube: Subcube, reads: &mut u64) -> bool {
    subcube.nodes().inspect(|_| *reads += 1).all(|node| occupancy.is_free(node))
}

impl Allocator for FirstFit {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let (family, n, d) = (self.family, self.n, requested_dimension(self.n, size)?);
        let stop_if = |free: bool, subcube: Subcube| {
            if free { ControlFlow::Break(subcube) } else { ControlFlow::Continue(()) }
        };
        let found = match (
            &mut self.cost,
            &mut self.folding,
            occupancy.bitmap().filter(|_| occupancy.nodes() == 1 << n),
        ) {
            (Some(cost), ..) => {
                let mut passes = 0;
                let found = family.visit(n, d, |subcube, before| {
                    passes = before;
                    stop_if(read_members(occupancy, subcube, &mut cost.reads), subcube)
                });
                cost.further_passes += passes;
                found.break_value()
            }
            _ if occupancy.free() < 1 << d => None,
            (_, Some(folding), Some(free)) => folding.find(free, d),
            _ => family
                .visit(n, d, |subcube, _| stop_if(occupancy.is_subcube_free(subcube), subcube))
                .break_value(),
        };
        Ok(found.map(Group::subcube))
    }

    fn count_reads(&mut self) {
        self.cost.get_or_insert_default();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        self.cost
    }
}
