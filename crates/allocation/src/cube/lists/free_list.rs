//! The free-list strategy, after Kim, Das and Lin.
//!
//! The procedure is our reconstruction from their abstract. It finds a free subcube whenever there is one.
//! Taking `00*` from the empty 3-cube leaves `1**` in list 2 and `01*` in list 1, and its release merges
//! them again. A search costs O(n) list heads unless it must regroup, and taking a group O(entries).

use std::collections::BTreeSet;

use cubenet_topology::bits::{low, ones};

use super::halve;
use super::partition::greedy;
use crate::cube::{Family, FirstFit, check_dimension, requested_dimension};
use crate::{AllocationError, Allocator, Group, Occupancy, SearchCost, Subcube};

/// Keeps a list of disjoint free subcubes for each dimension. Takes the head of list d, or halves
/// the smallest larger subcube, and merges on release.
///
/// Disjoint lists can hide a free subcube, so they are regrouped before a request is refused.
#[derive(Clone, Debug)]
pub struct FreeList {
    n: u32,
    /// By dimension, each by ascending mask and base.
    lists: Vec<BTreeSet<Subcube>>,
    /// Set when a group that is no subcube came or went.
    stale: bool,
    search: FirstFit,
    examined: u64,
}

impl FreeList {
    /// The largest cube.
    pub const MAX_N: u32 = 16;

    /// For the n-cube.
    pub fn new(n: u32) -> Result<Self, AllocationError> {
        check_dimension("free-list", n, Self::MAX_N)?;
        let mut lists = vec![BTreeSet::new(); n as usize + 1];
        lists[n as usize].insert(Subcube::new(low(n), 0));
        Ok(Self {
            n,
            lists,
            stale: false,
            search: FirstFit::new(Family::Complete, n)?,
            examined: 0,
        })
    }

    fn head(&mut self, d: u32) -> Option<Subcube> {
        self.lists[d as usize..]
            .iter()
            .inspect(|_| self.examined += 1)
            .find_map(|list| list.first().copied())
    }

    fn regroup(&mut self, occupancy: &Occupancy) -> Result<(), AllocationError> {
        self.lists.iter_mut().for_each(BTreeSet::clear);
        greedy(&mut self.search, occupancy)?.into_iter().for_each(|part| self.insert(part));
        self.stale = false;
        Ok(())
    }

    fn insert(&mut self, subcube: Subcube) {
        self.lists[subcube.dimension() as usize].insert(subcube);
    }

    /// The subcube of a group that the lists can follow.
    fn follow(&mut self, group: &Group) -> Option<Subcube> {
        let subcube =
            group.as_subcube().filter(|subcube| (subcube.mask() | subcube.base()) >> self.n == 0);
        self.stale |= subcube.is_none() && group.size() > 0;
        subcube.filter(|_| !self.stale)
    }
}

impl Allocator for FreeList {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let d = requested_dimension(self.n, size)?;
        if occupancy.free() < 1 << d {
            return Ok(None);
        }
        let mut head = if self.stale { None } else { self.head(d) };
        if head.is_none() && (self.stale || self.search.find(occupancy, size)?.is_some()) {
            self.regroup(occupancy)?;
            head = self.head(d);
        }
        Ok(head.map(|head| Group::subcube(halve(head, d))))
    }

    fn taken(&mut self, _: &Occupancy, group: &Group) {
        let Some(taken) = self.follow(group) else { return };
        let mut hit = Vec::new();
        for list in &mut self.lists {
            self.examined += list.len() as u64;
            hit.extend(list.extract_if(.., |&entry| entry.overlaps(taken)));
        }
        for mut rest in hit {
            // Split off the half that is not taken, from the highest direction down.
            while let Some(direction) = (rest.mask() & !taken.mask()).checked_ilog2() {
                let bit = 1 << direction;
                rest = Subcube::new(rest.mask() ^ bit, rest.base() | taken.base() & bit);
                self.insert(Subcube::new(rest.mask(), rest.base() ^ bit));
            }
        }
    }

    fn released(&mut self, _: &Occupancy, group: &Group) {
        let Some(mut merged) = self.follow(group) else { return };
        loop {
            let list = &mut self.lists[merged.dimension() as usize];
            let mut directions = ones(low(self.n) & !merged.mask()).inspect(|_| self.examined += 1);
            let Some(direction) = directions.find(|direction| {
                list.remove(&Subcube::new(merged.mask(), merged.base() ^ 1 << direction))
            }) else {
                break;
            };
            merged = Subcube::new(merged.mask() | 1 << direction, merged.base());
        }
        self.insert(merged);
    }

    fn count_reads(&mut self) {
        self.examined = 0;
        self.search.count_reads();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        Some(self.search.search_cost()?.only_reads(self.examined))
    }
}
