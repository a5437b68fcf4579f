//! The weight allocation strategy (WAS) of Chang and Bhuyan: pack tightly against what is busy.
//!
//! It finds a free subcube whenever there is one. With 0 and 3 busy on the 3-cube, a request for one gets
//! 1 or 2, which have two busy neighbours each, and so `1**` stays whole. A search costs O(C(n, d) 2^n n).

use std::cmp::Reverse;
use std::ops::ControlFlow;

use cubenet_topology::Node;
use cubenet_topology::bits::{low, ones};

use super::first_fit::read_members;
use super::{Family, check_dimension, requested_dimension};
use crate::{AllocationError, Allocator, Group, Occupancy, SearchCost, Subcube};

const WEIGHTS: usize = Weight::MAX_N as usize + 1;

/// How good a free subcube is; the least score is the best. A free node's *weight* is its number
/// of busy neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WeightScore {
    total: Reverse<u32>,
    /// The members of each weight, heaviest first.
    members: [u32; WEIGHTS],
    /// How the count of free nodes of each weight would change, heaviest first. The counts before
    /// are the same for every subcube, so this orders them as the counts after would.
    left: [i32; WEIGHTS],
    subcube: Subcube,
}

impl WeightScore {
    /// The score of a free subcube of the n-cube. `weight` gives `None` for a busy node, and is
    /// asked only about the members and their neighbours.
    pub(crate) fn new(
        n: u32,
        subcube: Subcube,
        mut weight: impl FnMut(Node) -> Option<u32>,
    ) -> Self {
        let mut score =
            Self { total: Reverse(0), members: [0; WEIGHTS], left: [0; WEIGHTS], subcube };
        let place = |weight: u32| WEIGHTS - 1 - weight as usize;
        for member in subcube.nodes() {
            let own = weight(member).unwrap_or(0);
            score.total.0 += own;
            score.members[place(own)] += 1;
            score.left[place(own)] -= 1;
            // A node outside a subcube touches at most one member.
            for outside in ones(low(n) & !subcube.mask())
                .filter_map(|direction| weight(member ^ (1 << direction)))
            {
                score.left[place(outside)] -= 1;
                score.left[place(outside + 1)] += 1;
            }
        }
        score
    }

    /// The subcube that was scored.
    pub fn subcube(&self) -> Subcube {
        self.subcube
    }

    /// The sum of its members' weights.
    pub fn total(&self) -> u32 {
        self.total.0
    }
}

/// Of all free subcubes, gives the one of least [`WeightScore`]. A search takes up to
/// C(n, d) 2^n n steps.
#[derive(Clone, Debug)]
pub struct Weight {
    n: u32,
    cost: Option<SearchCost>,
}

impl Weight {
    /// The largest cube.
    pub const MAX_N: u32 = 12;

    /// For the n-cube.
    pub fn new(n: u32) -> Result<Self, AllocationError> {
        check_dimension("weight", n, Self::MAX_N)?;
        Ok(Self { n, cost: None })
    }

    /// The score of the best free subcube of dimension d.
    pub fn best(&mut self, occupancy: &Occupancy, d: u32) -> Option<WeightScore> {
        let (n, counting) = (self.n, self.cost.is_some());
        let busy_neighbors = |node: Node| {
            (0..n).filter(|direction| !occupancy.is_free(node ^ (1 << direction))).count() as u32
        };
        let weights: Vec<Option<u32>> = (0..1 << n)
            .map(Node)
            .map(|node| occupancy.is_free(node).then(|| busy_neighbors(node)))
            .collect();
        let (mut best, mut reads): (Option<WeightScore>, u64) =
            (None, (1 << n) + occupancy.free() * u64::from(n));
        let _ = Family::Complete.visit(n, d, |subcube, _| {
            let free = if counting {
                read_members(occupancy, subcube, &mut reads)
            } else {
                occupancy.is_subcube_free(subcube)
            };
            let total = || subcube.nodes().filter_map(|node| weights[node.index()]).sum::<u32>();
            if free && best.is_none_or(|best| total() >= best.total()) {
                best = best
                    .into_iter()
                    .chain([WeightScore::new(n, subcube, |node| weights[node.index()])])
                    .min();
            }
            // Subcubes with every neighbour busy all tie, and on an empty machine all subcubes do.
            let settled =
                best.is_some_and(|best| best.total() == (n - d) << d) || occupancy.free() == 1 << n;
            if settled { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.cost.iter_mut().for_each(|cost| cost.reads += reads);
        best
    }
}

impl Allocator for Weight {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let d = requested_dimension(self.n, size)?;
        let worth_a_search = self.cost.is_some() || occupancy.free() >= 1 << d;
        Ok(worth_a_search
            .then(|| self.best(occupancy, d))
            .flatten()
            .map(|best| Group::subcube(best.subcube)))
    }

    fn count_reads(&mut self) {
        self.cost.get_or_insert_default();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        self.cost
    }
}
