//! `complete-2`: complete recognition, built up one dimension at a time.
//!
//! It follows Chang and Bhuyan, and finds a free subcube whenever there is one. For example, `**1` is free
//! if `0*1` and `1*1` are, which the level before has found out. Level j costs O(C(n - d + j, j) 2^(n - j)).

use cubenet_topology::Node;
use cubenet_topology::bits::{deposit, low};
use rustc_hash::FxHashMap;

use super::family::ascending_masks;
use super::{Family, FirstFit, check_dimension, requested_dimension};
use crate::{AllocationError, Allocator, Group, Occupancy, SearchCost, Subcube};

/// A subcube is free when its two halves along its highest direction are. Level j needs only the
/// masks within the lowest n - d + j directions.
///
/// The answer is that of [`Family::Complete`], so the levels are built only when reads are counted.
#[derive(Clone, Debug)]
pub struct ByLevels {
    n: u32,
    fast: FirstFit,
    cost: Option<SearchCost>,
}

impl ByLevels {
    /// The largest cube: the tables of one level must fit in memory.
    pub const MAX_N: u32 = 16;

    /// For the n-cube.
    pub fn new(n: u32) -> Result<Self, AllocationError> {
        check_dimension("complete-2", n, Self::MAX_N)?;
        Ok(Self { n, fast: FirstFit::new(Family::Complete, n)?, cost: None })
    }
}

impl Allocator for ByLevels {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let Some(cost) = &mut self.cost else { return self.fast.find(occupancy, size) };
        let (n, d) = (self.n, requested_dimension(self.n, size)?);
        // For each mask, whether each of its translates is free, by ascending base.
        let mut level: FxHashMap<u64, Vec<bool>> = FxHashMap::default();
        level.insert(0, (0..1 << n).map(|address| occupancy.is_free(Node(address))).collect());
        for j in 1..=d {
            let join = |mask: u64| {
                // Its j - 1 lower directions are gone from the index of a half.
                let (halves, stride) =
                    (&level[&(mask ^ 1 << mask.ilog2())], 1 << (mask.ilog2() + 1 - j));
                cost.reads += halves.len() as u64;
                (
                    mask,
                    halves
                        .chunks(2 * stride)
                        .flat_map(|pair| (0..stride).map(move |i| pair[i] && pair[i + stride]))
                        .collect(),
                )
            };
            level = ascending_masks(n - d + j, j).map(join).collect();
        }
        let first = |mask: u64| {
            Some(Subcube::new(
                mask,
                deposit(level[&mask].iter().position(|&free| free)? as u64, low(n) & !mask),
            ))
        };
        let found = ascending_masks(n, d).find_map(first);
        if d == 0 {
            cost.reads += found.map_or(1 << n, |node| node.base() + 1);
        }
        Ok(found.map(Group::subcube))
    }

    fn count_reads(&mut self) {
        self.cost.get_or_insert_default();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        self.cost
    }
}
