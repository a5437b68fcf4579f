//! Extra-GCS: an aligned group if there is one, else a flat, else whatever is left over.

mod flats;
mod leftovers;
mod pairs;

use std::ops::RangeInclusive;

use cubenet_topology::{Hhc, Network};

use self::flats::Flats;
use crate::aligned::perfect_hhc;
use crate::allocator::dimension_for;
use crate::{Aligned, AllocationError, Allocator, Group, GroupKind, Occupancy};

/// The kinds of group that [`ExtraGcs`] tries, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Aligned groups, as `gcs` gives.
    Aligned,
    /// Flats.
    Flat,
    /// Leftovers. With this stage, every size is served exactly while enough processors are free.
    /// Without it, sizes are rounded up to a power of two.
    Leftover,
}

/// The extra-GCS allocator, for a perfect HHC of m <= 4. A request takes time linear in the
/// number of clusters, plus a bounded search for well-spread leftovers.
#[derive(Clone, Debug)]
pub struct ExtraGcs {
    hhc: Hhc,
    stages: RangeInclusive<Stage>,
    aligned: Aligned,
    flats: Flats,
}

impl ExtraGcs {
    /// The largest m: beyond it the clusters cannot be listed.
    pub const MAX_M: u32 = 4;

    /// Fails unless the network is a perfect HHC of m <= 4.
    pub fn new(network: &Network) -> Result<Self, AllocationError> {
        let hhc = perfect_hhc("extra-gcs", network)?;
        if hhc.m() > Self::MAX_M {
            return Err(AllocationError::WrongNetwork {
                allocator: "extra-gcs",
                needs: format!("an HHC of m up to {}", Self::MAX_M),
            });
        }
        Ok(Self {
            hhc,
            stages: Stage::Aligned..=Stage::Leftover,
            aligned: Aligned::crossed(hhc),
            flats: Flats::new(hhc),
        })
    }

    /// Tries only some of the stages.
    pub fn limited_to(self, stages: RangeInclusive<Stage>) -> Self {
        Self { stages, ..self }
    }
}

impl Allocator for ExtraGcs {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        if size > occupancy.free() {
            return Ok(None);
        }
        let exact = self.stages.contains(&Stage::Leftover);
        let regular =
            |stage: Stage| self.stages.contains(&stage) && (size.is_power_of_two() || !exact);
        let aligned =
            if regular(Stage::Aligned) { self.aligned.find(occupancy, size)? } else { None };
        let flat =
            || regular(Stage::Flat).then(|| self.flats.find(occupancy, dimension_for(size)))?;
        let leftover = || {
            exact.then(|| {
                Group::listed(GroupKind::Leftover, leftovers::choose(self.hhc, occupancy, size))
            })
        };
        Ok(aligned.or_else(flat).or_else(leftover))
    }

    fn find_pair(
        &mut self,
        occupancy: &Occupancy,
        k: u64,
    ) -> Result<Option<Group>, AllocationError> {
        match self.find(occupancy, 2 * k)? {
            Some(group) if group.kind() == GroupKind::Leftover => {
                pairs::split(self.hhc, occupancy, &group).map(Some)
            }
            regular => Ok(regular),
        }
    }

    fn released(&mut self, occupancy: &Occupancy, group: &Group) {
        self.aligned.released(occupancy, group);
    }

    fn takes_any(&self) -> bool {
        self.stages.contains(&Stage::Leftover)
    }
}
