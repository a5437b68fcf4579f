//! Extra-GCS: an aligned group if there is one, else a [flat](flats), else [`leftovers`]. The name is
//! from Phisutthangkoon and Siripanth (2022); the three stages are our reconstruction.
//!
//! With all stages it gives exactly the size asked for, and refuses only if too few processors are free.
//! A request costs O(nodes) to scan a machine of a given m, plus a sort of the clusters and searches
//! with fixed budgets. At m = 2, a request for 8 gets:
//!
//! ```text
//! free                 group              kind
//! all                  0-3, 12-15         aligned: the alphas 0000 and 0011 form a GCD
//! 0-3, 20-23           all eight          flat: 0000 and 0101 differ by another cross mask
//! 0-3, 10, 33-35       all eight          leftover: only one cluster is whole
//! ```
//!
//! A *pair* here is a group of 2k processors, whose first half sends to its second.

mod claims;
mod flats;
mod leftovers;
mod pairs;

use std::ops::RangeInclusive;

use cubenet_routing::RouteError;
use cubenet_topology::{Hhc, Network, Node};
use rustc_hash::FxHashMap;

use self::claims::Claims;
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

/// The extra-GCS allocator, for a perfect HHC. A request takes time linear in the
/// number of clusters, plus a bounded search for well-spread leftovers, and another that splits a pair.
#[derive(Clone, Debug)]
pub struct ExtraGcs {
    hhc: Hhc,
    stages: RangeInclusive<Stage>,
    aligned: Aligned,
    flats: Flats,
    /// The pair that was found last, so that it is known as one if it is taken.
    offered: Option<Group>,
    /// The running pairs by their first processor. Aligned pairs never collide, so the claims of a pair
    /// are counted only once another kind is wanted.
    uncounted: FxHashMap<Node, Group>,
    counted: FxHashMap<Node, Group>,
    claims: Claims,
}

impl ExtraGcs {
    /// Fails unless the network is a perfect HHC.
    pub fn new(network: &Network) -> Result<Self, AllocationError> {
        let hhc = perfect_hhc("extra-gcs", network)?;
        Ok(Self {
            hhc,
            stages: Stage::Aligned..=Stage::Leftover,
            aligned: Aligned::crossed(hhc),
            flats: Flats::new(hhc),
            offered: None,
            uncounted: FxHashMap::default(),
            counted: FxHashMap::default(),
            claims: Claims::new(hhc).map_err(failed)?,
        })
    }

    /// Tries only some of the stages.
    pub fn limited_to(self, stages: RangeInclusive<Stage>) -> Self {
        Self { stages, ..self }
    }

    /// Turns the group for a request of 2k into sources and destinations.
    fn pair(&mut self, occupancy: &Occupancy, group: Group, k: u64) -> Result<Group, RouteError> {
        let group = match group.kind() {
            GroupKind::Flat if self.takes_any() && !self.is_in_step(&group) => {
                self.leftovers(occupancy, 2 * k)
            }
            GroupKind::Leftover => group,
            _ => return Ok(group),
        };
        for (first, running) in self.uncounted.drain() {
            count(&mut self.claims, &running, 1)?;
            self.counted.insert(first, running);
        }
        pairs::split(self.hhc, occupancy, &group, &mut self.claims)
    }

    /// Whether every running pair is this flat, moved by an XOR. Then `xor-shared` runs them all in k rounds.
    /// Flats of different shapes cross each other's clusters, and can need twice as many.
    fn is_in_step(&self, flat: &Group) -> bool {
        let mut running = self.uncounted.values().chain(self.counted.values());
        running.all(|pair| shape(pair).eq(shape(flat)))
    }

    fn leftovers(&self, occupancy: &Occupancy, size: u64) -> Group {
        Group::listed(GroupKind::Leftover, leftovers::choose(self.hhc, occupancy, size))
    }
}

/// Each member XOR the first.
fn shape(group: &Group) -> impl Iterator<Item = u64> {
    let first = group.nodes().next().unwrap_or_default();
    group.nodes().map(move |node| node.0 ^ first.0)
}

/// Adds the claims of a pair, or takes them away, unless it is too large to be searched.
fn count(claims: &mut Claims, pair: &Group, sign: i64) -> Result<(), RouteError> {
    let nodes = Vec::from_iter(pair.nodes());
    if nodes.len() > 2 * pairs::MAX_SEARCHED_K { Ok(()) } else { claims.count_task(&nodes, sign) }
}

fn failed(error: RouteError) -> AllocationError {
    AllocationError::Other(error.to_string())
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
        let leftover = || exact.then(|| self.leftovers(occupancy, size));
        Ok(aligned.or_else(flat).or_else(leftover))
    }

    fn find_pair(
        &mut self,
        occupancy: &Occupancy,
        k: u64,
    ) -> Result<Option<Group>, AllocationError> {
        let group = self.find(occupancy, 2 * k)?;
        let pair = group.map(|group| self.pair(occupancy, group, k)).transpose().map_err(failed)?;
        self.offered = pair.clone();
        Ok(pair)
    }

    fn taken(&mut self, _: &Occupancy, group: &Group) {
        if let Some(pair) = self.offered.take_if(|pair| pair == group) {
            self.uncounted.extend(group.nodes().next().map(|first| (first, pair)));
        }
    }

    fn released(&mut self, occupancy: &Occupancy, group: &Group) {
        self.aligned.released(occupancy, group);
        let Some(first) = group.nodes().next() else { return };
        self.uncounted.remove(&first);
        if let Some(pair) = self.counted.remove(&first) {
            // These routes were found once already, so this cannot fail.
            let _ = count(&mut self.claims, &pair, -1);
        }
    }

    fn takes_any(&self) -> bool {
        self.stages.contains(&Stage::Leftover)
    }
}
