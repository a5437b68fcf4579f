//! How far apart two processors can be when the network is damaged, or when they need many paths.
//!
//! With a connectivity of k, the *wide diameter* is the most hops that the longest of k disjoint paths must have,
//! and the *fault diameter* the largest distance with k − 1 dead nodes. On the 4-cube both are 5.
//!
//! Fewer than k faults leave one of k disjoint paths whole. So a pair whose paths are no longer than the record so
//! far can be passed over, and one [`Search`] settles nearly every pair. For the others, some fault must lie on
//! the present shortest path, so we branch on its inner nodes, in O(hops^(k − 1)) searches.

use cubenet_topology::bits::{deposit, low};
use cubenet_topology::{Network, Node, Progress, TopologyError};
use rayon::prelude::*;

use super::core::{Core, Ends};
use super::guide::{Attempt, Guide};
use super::search::{Answer, Search};
use super::{flow, node_connectivity};
use crate::RouteError;

/// The most pairs that symmetry may leave.
const MAX_PAIRS: u64 = 1 << 22;
/// The pairs that are tested against one record, on all threads.
const BATCH: usize = 1 << 10;
/// The steps of the exhaustive search for one pair, and the searches of all branching on faults.
const EXHAUSTIVE_STEPS: u64 = 1 << 24;
const MAX_BRANCHES: u64 = 1 << 23;

/// A largest value over all pairs, with its witness.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extreme {
    /// The value is proved to be at least this.
    pub lower: u32,
    /// And at most this.
    pub upper: u32,
    /// For a pair that reaches the lower value: its disjoint paths, or its shortest path round the `faults`.
    pub paths: Vec<Vec<Node>>,
    /// The dead nodes.
    pub faults: Vec<Node>,
}

/// The fault diameter and the wide diameter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diameters {
    /// The largest distance with fewer dead nodes than the connectivity.
    pub fault: Extreme,
    /// The longest path of the best set of that many disjoint paths.
    pub wide: Extreme,
}

struct Survey<'a> {
    guide: Guide<'a>,
    connectivity: usize,
    found: Diameters,
    branches: u64,
}

impl Diameters {
    /// Fails if the network is in pieces, or too large.
    pub fn of(network: &Network, progress: Progress) -> Result<Self, RouteError> {
        let unknown = |problem: &str| TopologyError::Malformed(problem.to_owned());
        let (pairs, guide) = (pairs(network)?, Guide::new(network)?);
        let cut = node_connectivity(network).filter(|_| flow::suits(network));
        let connectivity =
            cut.ok_or_else(|| unknown("the network is too large for its flows"))?.size();
        if connectivity == 0 {
            return Err(unknown("the network is not connected").into());
        }
        let mut survey =
            Survey { guide, connectivity, found: Self::default(), branches: MAX_BRANCHES };
        let mut pairs = Vec::from_iter(pairs);
        // The farthest pairs set the record early.
        pairs.par_sort_by_cached_key(|&(a, b)| std::cmp::Reverse(guide.distance(b, a)));
        for (done, batch) in (0..).zip(pairs.chunks(BATCH)) {
            progress(done, pairs.len().div_ceil(BATCH) as u64);
            let record = survey.found.fault.lower;
            let is_hard =
                |pair: &&(Node, Node)| !survey.has_paths_within(**pair, record).unwrap_or(false);
            for &pair in batch.par_iter().filter(is_hard).collect::<Vec<_>>() {
                survey.settle(pair)?;
            }
        }
        Ok(survey.found)
    }
}

/// One pair of working processors of each class under symmetry.
fn pairs(network: &Network) -> Result<impl Iterator<Item = (Node, Node)>, TopologyError> {
    let (topology, processors) = (network.topology(), network.processors());
    let distinct = low(network.processor_bits()) & !topology.xor_symmetries();
    let sources = if topology.cayley().is_some() {
        1
    } else {
        processors >> topology.xor_symmetries().count_ones()
    };
    let size = sources.saturating_mul(processors);
    if size > MAX_PAIRS {
        return Err(TopologyError::TooLarge {
            what: "a search from every pair",
            size,
            limit: MAX_PAIRS,
        });
    }
    let all = (0..sources).flat_map(move |class| {
        (0..processors).map(move |to| (Node(deposit(class, distinct)), Node(to)))
    });
    Ok(all.filter(move |&(a, b)| {
        (a < b || a > b && sources < processors) && network.is_alive(a) && network.is_alive(b)
    }))
}

impl Survey<'_> {
    fn core(&self, (from, to): (Node, Node)) -> Result<Core<'_>, RouteError> {
        Core::new(self.guide.network, &Ends::NodeToNode(from, to, Some(self.connectivity)))
    }

    fn has_paths_within(&self, pair: (Node, Node), hops: u32) -> Result<bool, RouteError> {
        let core = self.core(pair)?;
        let mut search = Search::new(&core)?;
        search.effort = 0;
        Ok(hops
            .checked_sub(core.added_hops())
            .is_some_and(|it| matches!(search.within(it), Answer::Found(_))))
    }

    /// Raises the records to what a pair reaches.
    fn settle(&mut self, pair: (Node, Node)) -> Result<(), RouteError> {
        if self.has_paths_within(pair, self.found.fault.lower)? {
            return Ok(());
        }
        let is_whole = self.branch(pair, &mut Vec::new());
        let mut upper = self.found.wide.lower;
        if !self.has_paths_within(pair, upper)? {
            let core = self.core(pair)?;
            let mut search = Search::new(&core)?;
            search.effort = EXHAUSTIVE_STEPS;
            let (paths, bound) = search.shortest(None);
            let paths = core.whole_paths(paths.unwrap_or_else(|| flow::least_total(&core).paths));
            upper = paths.iter().map(|path| path.len() as u32 - 1).max().unwrap_or(0);
            let lower = core.whole_length(bound);
            if lower > self.found.wide.lower {
                self.found.wide = Extreme { lower, paths, ..std::mem::take(&mut self.found.wide) };
            }
        }
        let Diameters { fault, wide } = &mut self.found;
        wide.upper = wide.upper.max(upper);
        wide.lower = wide.lower.max(fault.lower);
        fault.upper = fault.upper.max(if is_whole { fault.lower } else { upper });
        Ok(())
    }

    /// Tries every way to add faults that lengthen a pair's distance. False if the work was used up.
    fn branch(&mut self, (from, to): (Node, Node), faults: &mut Vec<Node>) -> bool {
        let Some(left) = self.branches.checked_sub(1) else { return false };
        self.branches = left;
        let attempt =
            Attempt { is_barred: &|node| faults.contains(&node), visits: usize::MAX, key: 0 };
        // There is a path, since the faults are fewer than the connectivity.
        let mut budgets = self.guide.distance(from, to)..;
        let Some(path) = budgets.find_map(|budget| self.guide.path(from, to, budget, &attempt))
        else {
            return false;
        };
        let (hops, record) = (path.len() as u32 - 1, &mut self.found.fault);
        if hops > record.lower {
            *record = Extreme {
                lower: hops,
                upper: record.upper,
                paths: vec![path.clone()],
                faults: faults.clone(),
            };
        }
        faults.len() + 1 == self.connectivity
            || path[1..path.len() - 1].iter().all(|&node| {
                faults.push(node);
                let is_whole = self.branch((from, to), faults);
                faults.pop();
                is_whole
            })
    }
}
