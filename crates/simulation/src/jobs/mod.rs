//! Streams of jobs that wait for processors, hold them, and give them back.
//!
//! ```
//! use cubenet_allocation::{Aligned, Machine};
//! use cubenet_simulation::jobs::{Fcfs, Job, Replay, Stream};
//! use cubenet_topology::{Hypercube, Network};
//!
//! let network = Network::new(Hypercube::new(3)?);
//! let machine = Machine::new(&network, Box::new(Aligned::block(&network)));
//! let stream = Stream::new(vec![Job::new(1, 0.0, 10.0, 8), Job::new(2, 4.0, 10.0, 1)]);
//! let report = Replay::new(&network).run(&stream, machine, &mut Fcfs::default(), &mut |_| {})?;
//! assert_eq!((report.mean_wait, report.completion), (3.0, 20.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exchange_time;
mod interference;
mod job;
mod link_loads;
mod migration;
mod pool;
mod replay;
mod report;
mod schedulers;
mod steady;
mod synthetic;
mod time;

use cubenet_allocation::AllocationError;
pub use exchange_time::{ExchangeCost, ExchangeTime};
pub use interference::Interference;
pub use job::{Job, JobId, Stream, Ticks, Workload};
pub use link_loads::LinkLoads;
pub use pool::{JobPool, RunTimeFactor};
pub use replay::Replay;
pub use report::{JobRecord, JobsReport, StreamVerdict};
pub use schedulers::{Easy, Fcfs, Scan, Scheduler, Sjf};
pub use synthetic::{Batch, Poisson, RunTimes, Sizes};
use thiserror::Error;

use crate::exchange::ExchangeError;

/// A stream that cannot be made or replayed.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum JobsError {
    /// The workload or a setting is not valid, or is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The scheduler started a job twice, or left one waiting on an idle machine.
    #[error("the scheduler {0}")]
    Scheduler(&'static str),
    /// A job is past [`LinkLoads::MAX_SIZE`].
    #[error(
        "a job of {0} processors is too large to route, since the limit is {limit}: use smaller jobs",
        limit = LinkLoads::MAX_SIZE
    )]
    TooLargeToRoute(u64),
    /// Faults or the allocator leave no group for some jobs that fit the intact machine.
    #[error(
        "{jobs} jobs fit the intact machine but get no group even when it is idle, the smallest with {smallest} processors"
    )]
    Excluded {
        /// How many.
        jobs: u64,
        /// The least size among them.
        smallest: u64,
    },
    /// Faults leave two processors of a job no route to each other.
    #[error("a job got processors between which no working route leads")]
    Unreachable,
    /// The allocator went wrong.
    #[error(transparent)]
    Allocation(#[from] AllocationError),
    /// A job's exchange could not be measured.
    #[error(transparent)]
    Exchange(#[from] ExchangeError),
}
