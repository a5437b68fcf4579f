//! Programs: phases of computing and of messages among a grid of ranks, which may repeat.
//!
//! Each phase becomes one [stage](crate::timing::Stage) of transfers, and the usual model times them. So a rank starts
//! a phase when its own part of the last is done, and a program of one collective takes that collective's time.

mod grid;
mod unrolled;

use std::collections::BTreeMap;

use cubenet_routing::Router;
use cubenet_topology::{Network, Node};
use rustc_hash::FxHashMap;

pub use self::grid::RankGrid;
pub use self::unrolled::Unrolled;
use crate::Progress;
use crate::collective::{Algorithm, Collective, CollectiveError};
use crate::mapping::{Mapping, MappingProblem, RankBytes, slow_hops};
use crate::timing::{Elapsed, Hardware};

/// A mapping is judged by as many runs as have so many transfers together, and by at least three.
const JUDGED_TRANSFERS: u64 = 1 << 17;

/// What the ranks of a group do in one phase.
pub enum Work {
    /// They compute for these seconds: one time for all, or one for each rank.
    Compute(Vec<f64>),
    /// Those that differ only `along` some sides run a collective, with MPI's count of bytes.
    Collective {
        /// The operation.
        collective: Collective,
        /// How it is done.
        algorithm: Box<dyn Algorithm>,
        /// The size of a chunk, or of a whole vector.
        bytes: u64,
        /// The parts of a chunk, unless the algorithm may choose.
        parts: Option<u16>,
    },
    /// Each sends to both its neighbours `along` some sides.
    Halo {
        /// The size of each message.
        bytes: u64,
        /// Whether the sides wrap round.
        is_periodic: bool,
    },
    /// They send all these messages at once.
    Matrix(Vec<RankBytes>),
}

/// One step of a program's loop.
pub struct Phase {
    /// What is done.
    pub work: Work,
    /// The sides of the grid that it runs along; `None` for all.
    pub along: Option<Vec<usize>>,
    /// The group that does it; `None` for every group.
    pub task: Option<usize>,
}

/// A program that each of some groups runs on one network. Its phases must fit the groups.
pub struct Program<'a> {
    /// The network.
    pub network: &'a Network,
    /// Gives the paths, unless an algorithm has its own.
    pub router: &'a dyn Router,
    /// The speeds.
    pub hardware: Hardware,
    /// The sides of the ranks of a group; `None` for a single line.
    pub grid: Option<RankGrid>,
    /// In their order.
    pub phases: &'a [Phase],
    /// How often they run.
    pub repeat: u64,
    /// Told how far the timing has come.
    pub progress: Progress<'a>,
}

impl Program<'_> {
    /// The most transfers and computations of all runs together.
    pub const MAX_EVENTS: u64 = 1 << 28;

    /// The groups with their ranks where the mapping puts them.
    pub fn mapped(
        &self,
        groups: &[Vec<Node>],
        mapping: &dyn Mapping,
    ) -> Result<Vec<Vec<Node>>, CollectiveError> {
        let traffic = match mapping.needs_traffic() {
            true => self.traffic(groups)?,
            false => vec![Vec::new(); groups.len()],
        };
        let seconds = |groups: &[Vec<Node>]| {
            let unrolled = self.unroll(groups).ok()?;
            let runs = (JUDGED_TRANSFERS / (unrolled.transfers.iter().len() as u64 + 1)).max(3);
            let all = unrolled.time(self, runs.min(self.repeat), &|_, _| {});
            all.iter().map(|elapsed| elapsed.seconds).reduce(f64::max)
        };
        let has_root = |phase: &Phase| matches!(phase.work, Work::Collective { collective, .. } if collective.has_root());
        let problem = MappingProblem {
            groups,
            keeps_roots: self.phases.iter().all(has_root),
            traffic: &traffic,
            hops: &|from, to| slow_hops(self.network, self.router, &self.hardware, from, to),
            seconds: &seconds,
        };
        Ok(problem.solve(mapping)?)
    }

    /// For each group, the bytes between its ranks. An algorithm with its own paths fits itself to any order.
    fn traffic(&self, groups: &[Vec<Node>]) -> Result<Vec<Vec<RankBytes>>, CollectiveError> {
        let unrolled = self.unroll(groups)?;
        let by_node = |ranks: &Vec<Node>| ranks.iter().copied().zip(0..).collect();
        let ranks: Vec<FxHashMap<Node, u32>> = groups.iter().map(by_node).collect();
        let group_of: FxHashMap<Node, usize> = groups
            .iter()
            .enumerate()
            .flat_map(|(group, nodes)| nodes.iter().map(move |&node| (node, group)))
            .collect();
        let mut totals = vec![BTreeMap::<(u32, u32), f64>::new(); groups.len()];
        for (index, transfer) in unrolled.transfers.iter().enumerate() {
            let work = &self.phases[unrolled.phase_of(index)].work;
            if !matches!(work, Work::Collective { algorithm, .. } if !algorithm.uses_router())
                && let Some(&group) = group_of.get(&transfer.from)
                && let Some(&to) = ranks[group].get(&transfer.to)
            {
                *totals[group].entry((ranks[group][&transfer.from], to)).or_default() +=
                    unrolled.bytes(index);
            }
        }
        let listed = |((from, to), bytes)| RankBytes { from, to, bytes };
        Ok(totals.into_iter().map(|totals| totals.into_iter().map(listed).collect()).collect())
    }

    /// The time of each node over all runs.
    pub fn time(&self, unrolled: &Unrolled) -> Vec<Elapsed> {
        unrolled.time(self, self.repeat, self.progress)
    }
}
