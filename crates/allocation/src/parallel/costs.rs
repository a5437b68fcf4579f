//! What one search costs in sequence and in parallel, as the papers count it.

use std::ops::ControlFlow;

use super::{Algorithm, Search};
use crate::cube::gray_codes;
use crate::{AllocationError, Occupancy, SearchCost};

/// The costs of one search for a subcube.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Costs {
    /// Of the sequential form.
    pub sequential: SearchCost,
    /// Of the parallel form.
    pub parallel: Search,
}

impl Algorithm {
    /// The costs of a search for a free d-subcube.
    pub fn costs(self, occupancy: &Occupancy, d: u32) -> Result<Costs, AllocationError> {
        let parallel = self.search(occupancy, d)?;
        Ok(Costs { sequential: self.sequential_cost(occupancy, d)?, parallel })
    }

    /// The papers' worst case on the n-cube: every member of every candidate is read. No one set of
    /// busy nodes need force that.
    pub fn worst_case(self, n: u32, d: u32) -> Result<Costs, AllocationError> {
        crate::cube::check_dimension("a parallel search", n, super::MAX_N)?;
        let empty = Occupancy::new(1 << n);
        let (parallel, mut sequential) = (self.search_all(&empty, d)?, SearchCost::default());
        match self.family() {
            _ if self == Self::Complete2 => sequential = self.sequential_cost(&empty, d)?,
            Some(family) => {
                let _ = family.visit::<()>(n, d, |subcube, passes| {
                    sequential = SearchCost {
                        reads: sequential.reads + subcube.size(),
                        further_passes: passes,
                    };
                    ControlFlow::Continue(())
                });
            }
            // The sequential weight search stops early on an empty machine. Its leaders do not.
            None => sequential.reads = parallel.reads,
        }
        Ok(Costs { sequential, parallel })
    }

    /// Chuang and Tzeng's count of the words that it stores, for the two strategies that they compare.
    pub fn storage_words(self, n: u32, d: u32) -> Option<u64> {
        match self {
            Self::TreeCollapsing => Some(u64::from(d) + 1),
            Self::MultipleGray => Some((gray_codes(n).count() as u64) << n),
            _ => None,
        }
    }

    fn sequential_cost(self, occupancy: &Occupancy, d: u32) -> Result<SearchCost, AllocationError> {
        let mut allocator = self.sequential(occupancy.nodes().ilog2())?;
        allocator.count_reads();
        allocator.find(occupancy, 1 << d)?;
        Ok(allocator.search_cost().unwrap_or_default())
    }
}
