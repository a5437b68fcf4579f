//! The parallel forms of the subcube strategies (Chang and Bhuyan), and Chuang and Tzeng's
//! distributed search, run as real rounds of messages between the free processors.
//!
//! Rounds are synchronous, a node sends what it held when the round began, and a missing message
//! reads as false. The host's broadcast and the final reports are not counted. Of several reports
//! the host takes the earliest in the sequential order, so that results repeat.

mod by_leaders;
mod by_runs;
mod costs;
mod distributed;
mod leaders;
mod processors;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

pub use costs::Costs;
pub use leaders::assign_leaders;

use self::processors::Processors;
use crate::cube::{
    ByLevels, Family, FirstFit, GrayCode, Weight, check_dimension, gray_codes,
    tree_collapsing_masks,
};
use crate::{AllocationError, Allocator, Occupancy, Subcube};

/// The largest cube: leaders are assigned in time and memory of C(n, d) 2^n.
pub const MAX_N: u32 = 12;

/// A parallel search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// d rounds up a binary tree.
    Buddy,
    /// d rounds along the Gray code.
    Gray,
    /// d rounds along two Gray codes at once.
    ModifiedGray,
    /// `Gray` on each code in turn.
    MultipleGray,
    /// `Buddy` along each mask in turn.
    TreeCollapsing,
    /// Each subcube's leader reads its members.
    Complete1,
    /// Leaders combine the two halves of each subcube, level by level.
    Complete2,
    /// Leaders score their subcubes, and a selection tree picks the best.
    Weight,
    /// This many free processors share tree collapsing's masks, and the first to succeed stops the rest.
    Distributed(u32),
}

/// What a search found, and what it took.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// The subcube that the host takes.
    pub found: Option<Subcube>,
    /// All that were reported to it.
    pub reported: BTreeSet<Subcube>,
    /// Rounds of messages.
    pub rounds: u64,
    /// Messages sent, to busy processors too.
    pub messages: u64,
    /// Status bits read by all processors together.
    pub reads: u64,
    /// Parallel time: the reads of the busiest processor plus, for each round, the most messages
    /// that one processor receives, and at least 1.
    pub steps: u64,
    /// The most subcubes that one processor leads at a time.
    pub max_load: u64,
}

impl Algorithm {
    /// The first-fit order that it runs in parallel; `None` for `Weight`.
    pub fn family(self) -> Option<Family> {
        Some(match self {
            Self::Buddy => Family::Buddy,
            Self::Gray => Family::Gray,
            Self::ModifiedGray => Family::ModifiedGray,
            Self::MultipleGray => Family::MultipleGray,
            Self::TreeCollapsing | Self::Distributed(_) => Family::TreeCollapsing,
            Self::Complete1 | Self::Complete2 => Family::Complete,
            Self::Weight => return None,
        })
    }

    /// Its sequential form, for the n-cube.
    pub fn sequential(self, n: u32) -> Result<Box<dyn Allocator>, AllocationError> {
        Ok(match self.family() {
            _ if self == Self::Complete2 => Box::new(ByLevels::new(n)?),
            Some(family) => Box::new(FirstFit::new(family, n)?),
            None => Box::new(Weight::new(n)?),
        })
    }

    /// Searches a hypercube for a free d-subcube.
    pub fn search(self, occupancy: &Occupancy, d: u32) -> Result<Search, AllocationError> {
        self.run(occupancy, d, false)
    }

    /// As [`search`](Self::search), but the host lets every mask or code run, whatever is reported.
    /// On an empty machine this is the worst case.
    pub fn search_all(self, occupancy: &Occupancy, d: u32) -> Result<Search, AllocationError> {
        self.run(occupancy, d, true)
    }

    fn run(
        self,
        occupancy: &Occupancy,
        d: u32,
        exhaustive: bool,
    ) -> Result<Search, AllocationError> {
        if !occupancy.nodes().is_power_of_two() {
            return Err(AllocationError::WrongNetwork {
                allocator: "a parallel search",
                needs: "a hypercube".to_owned(),
            });
        }
        let n = occupancy.nodes().ilog2();
        check_dimension("a parallel search", n, MAX_N)?;
        AllocationError::check_size(
            1u64.checked_shl(d).unwrap_or(u64::MAX),
            "the network",
            1 << n,
        )?;
        let mut cube = Processors::new(occupancy, exhaustive);
        match self {
            Self::Buddy => by_runs::buddy(&mut cube, (1 << d) - 1),
            Self::Gray => by_runs::gray(&mut cube, &GrayCode::standard(n), d),
            Self::ModifiedGray => by_runs::modified_gray(&mut cube, d),
            Self::MultipleGray => {
                cube.until_reported(gray_codes(n), |cube, code| by_runs::gray(cube, &code, d))
            }
            Self::TreeCollapsing => {
                cube.until_reported(tree_collapsing_masks(n, d), by_runs::buddy)
            }
            Self::Complete1 => by_leaders::complete_1(&mut cube, d),
            Self::Complete2 => by_leaders::complete_2(&mut cube, d),
            Self::Weight => by_leaders::weight(&mut cube, d),
            Self::Distributed(searchers) => distributed::search(&mut cube, d, searchers),
        }
        let mut search = cube.finish();
        let first = |subcube, _| {
            if search.reported.contains(&subcube) {
                ControlFlow::Break(subcube)
            } else {
                ControlFlow::Continue(())
            }
        };
        search.found = self.family().unwrap_or(Family::Complete).visit(n, d, first).break_value();
        Ok(search)
    }
}
