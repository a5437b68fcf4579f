//! The eight collectives: who holds each chunk before, and who must hold it after.

use std::fmt;
use std::ops::Range;

use cubenet_topology::{Network, Node, TopologyError};
use thiserror::Error;

/// An operation among k ranks on pieces of data called *chunks*. Rank 0 is the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Collective {
    /// Every rank gets the root's chunk 0.
    Broadcast,
    /// Rank r gets the root's chunk r.
    Scatter,
    /// The root gets chunk r of each rank r.
    Gather,
    /// The root gets the sum of every rank's chunk 0.
    Reduce,
    /// Every rank gets chunk r of each rank r.
    AllGather,
    /// Rank r gets the sum of every rank's chunk r.
    ReduceScatter,
    /// Every rank gets all k sums.
    AllReduce,
    /// Rank d gets chunk d × k + s from each rank s.
    AllToAll,
}

impl Collective {
    /// Each with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("broadcast", Self::Broadcast),
        ("scatter", Self::Scatter),
        ("gather", Self::Gather),
        ("reduce", Self::Reduce),
        ("all-gather", Self::AllGather),
        ("reduce-scatter", Self::ReduceScatter),
        ("all-reduce", Self::AllReduce),
        ("all-to-all", Self::AllToAll),
    ];

    /// The collective with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Whether its results are sums.
    pub fn adds(self) -> bool {
        matches!(self, Self::Reduce | Self::ReduceScatter | Self::AllReduce)
    }

    /// Whether rank 0 has a part of its own.
    pub fn has_root(self) -> bool {
        matches!(self, Self::Broadcast | Self::Reduce | Self::Scatter | Self::Gather)
    }

    /// The number of chunks among k ranks.
    pub fn chunks(self, k: usize) -> usize {
        match self {
            Self::Broadcast | Self::Reduce => 1,
            Self::AllToAll => k.saturating_mul(k),
            _ => k,
        }
    }

    /// The ranks that begin with a chunk, or with a term of its sum.
    pub fn before(self, k: usize, chunk: usize) -> Range<usize> {
        match self {
            Self::Broadcast | Self::Scatter => 0..1,
            Self::Gather | Self::AllGather | Self::AllToAll => chunk % k..chunk % k + 1,
            Self::Reduce | Self::ReduceScatter | Self::AllReduce => 0..k,
        }
    }

    /// The ranks that must end with it.
    pub fn after(self, k: usize, chunk: usize) -> Range<usize> {
        match self {
            Self::Gather | Self::Reduce => 0..1,
            Self::Scatter | Self::ReduceScatter => chunk..chunk + 1,
            Self::AllToAll => chunk / k..chunk / k + 1,
            Self::Broadcast | Self::AllGather | Self::AllReduce => 0..k,
        }
    }

    /// The fewest times that a chunk goes from one node to another, summed over the chunks.
    pub fn least_moves(self, k: usize) -> u64 {
        let (k, others) = (k as u64, k.saturating_sub(1) as u64);
        match self {
            Self::Broadcast | Self::Scatter | Self::Gather | Self::Reduce => others,
            Self::AllGather | Self::ReduceScatter | Self::AllToAll => k.saturating_mul(others),
            // The first node to have a sum has heard from all others, and must then tell them.
            Self::AllReduce => k.saturating_mul(2 * others),
        }
    }
}

impl fmt::Display for Collective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL.iter().find(|entry| entry.1 == *self).map_or("", |entry| entry.0))
    }
}

/// A goal that is not defined.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum GoalError {
    /// There is nothing to do.
    #[error("a collective needs at least one task, one rank in each, and one part")]
    Empty,
    /// A node has two ranks in one task.
    #[error("node {0} is listed twice")]
    Repeated(Node),
    /// A rank is no processor.
    #[error(transparent)]
    Topology(#[from] TopologyError),
}

/// One collective, which each of some tasks runs at the same time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    collective: Collective,
    tasks: Vec<Vec<Node>>,
    parts: u16,
    is_cut: bool,
}

impl Goal {
    /// Each task lists its processors by rank. Every chunk is split into `parts`, which travel apart.
    pub fn new(
        network: &Network,
        collective: Collective,
        tasks: Vec<Vec<Node>>,
        parts: u16,
    ) -> Result<Self, GoalError> {
        for task in &tasks {
            let mut sorted = task.clone();
            sorted.sort_unstable();
            network.processor(sorted.last().ok_or(GoalError::Empty)?.0)?;
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(GoalError::Repeated(pair[0]));
            }
        }
        if tasks.is_empty() || parts == 0 {
            return Err(GoalError::Empty);
        }
        Ok(Self { collective, tasks, parts, is_cut: collective == Collective::AllReduce })
    }

    /// The same with other parts, of which there is at least one.
    pub fn with_parts(self, parts: u16) -> Self {
        Self { parts: parts.max(1), ..self }
    }

    /// Says whether its vector [is cut](Self::is_cut). The collectives without a vector stay as they are.
    pub fn with_cut(self, is_cut: bool) -> Self {
        use Collective::{AllReduce, Broadcast, Reduce};
        Self { is_cut: is_cut && matches!(self.collective, Broadcast | Reduce | AllReduce), ..self }
    }

    /// Whether the size of the collective is that of a vector, which is cut into a chunk for each rank. By
    /// default that holds for an all-reduce alone. Otherwise the size is that of one chunk.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The number of chunks among k ranks.
    pub fn chunks(&self, k: usize) -> usize {
        if self.is_cut { k } else { self.collective.chunks(k) }
    }

    /// The bytes of one part of one chunk in a task, where the size of the collective is `bytes`.
    pub fn part_bytes(&self, task: u32, bytes: u64) -> f64 {
        let ranks = self.tasks.get(task as usize).filter(|_| self.is_cut);
        bytes as f64 / ranks.map_or(1, Vec::len) as f64 / f64::from(self.parts)
    }

    /// The operation.
    pub fn collective(&self) -> Collective {
        self.collective
    }

    /// The processors of each task, by rank.
    pub fn tasks(&self) -> &[Vec<Node>] {
        &self.tasks
    }

    /// The parts of a chunk.
    pub fn parts(&self) -> u16 {
        self.parts
    }

    /// [`Collective::least_moves`] of all tasks and parts.
    pub fn least_moves(&self) -> u64 {
        let cuts = |k: usize| (self.chunks(k) / self.collective.chunks(k)) as u64;
        let sizes = self.tasks.iter().map(Vec::len);
        let moves = sizes.map(|k| self.collective.least_moves(k).saturating_mul(cuts(k)));
        moves.fold(0, u64::saturating_add).saturating_mul(self.parts.into())
    }
}
