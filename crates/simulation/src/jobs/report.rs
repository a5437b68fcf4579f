//! What the replay of a job stream reports: a record for each job, and the means over all.

use cubenet_allocation::{Group, SearchCost};

use super::Job;

/// How an open stream went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamVerdict {
    /// Its waits have settled.
    Stable,
    /// Its queue grows without end, so it has no mean wait.
    Saturated,
    /// It is too short to tell.
    Undecided,
}

impl StreamVerdict {
    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Saturated => "saturated",
            Self::Undecided => "undecided",
        }
    }
}

/// Runs shorter than this count as this long in the bounded slowdown.
const SLOWDOWN_BOUND: f64 = 10.0;

pub(super) fn bounded_slowdown(wait: f64, run: f64) -> f64 {
    ((wait + run) / run.max(SLOWDOWN_BOUND)).max(1.0)
}

/// Totals over the jobs that ran. Shares are of the whole machine over the `completion` time, and
/// are NaN if that is zero. The waits and the slowdown of an open stream leave out its warm-up, and are NaN
/// unless it is stable.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JobsReport {
    /// `None` unless the stream is open.
    pub verdict: Option<StreamVerdict>,
    /// Whether a longer open stream would hardly change the verdict or the means.
    pub is_conclusive: bool,
    /// Jobs that ran.
    pub jobs: u64,
    /// Jobs that could not run because their size, submission or run time is unknown.
    pub unknown: u64,
    /// Jobs that could not run because they are larger than the intact machine.
    pub oversized: u64,
    /// From the first submission to the last finish.
    pub completion: f64,
    /// The share of processor time that was allocated.
    pub utilization: f64,
    /// The mean time from submission to start.
    pub mean_wait: f64,
    /// The longest such time.
    pub max_wait: f64,
    /// The mean time from start to finish.
    pub mean_run: f64,
    /// The mean of `max(1, (wait + run) / max(run, 10))`.
    pub mean_bounded_slowdown: f64,
    /// The share of allocated processor time that was not asked for.
    pub internal_fragmentation: f64,
    /// The share of processor time that was idle while the head waited although enough were free.
    pub external_fragmentation: f64,
    /// The searches that the allocator made.
    pub attempts: u64,
    /// Their cost, if it was counted.
    pub search_cost: Option<SearchCost>,
    /// The times that running jobs were repacked.
    pub migrations: u64,
    /// The processors whose work moved.
    pub processors_moved: u64,
    /// The sum of the distances that it moved; `None` without exact distances.
    pub migration_hops: Option<u64>,
    /// The jobs that others slowed.
    pub jobs_slowed: u64,
    /// The mean time that a job lost to others.
    pub mean_delay: f64,
    /// The mean of that time over its run time alone.
    pub mean_relative_delay: f64,
    /// The greatest such share.
    pub max_relative_delay: f64,
}

/// One stay of a job on one group. A job that migrates has several.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct JobRecord<'a> {
    /// The job, with its submission time divided by the speedup.
    pub job: &'a Job,
    /// Its processors.
    pub group: &'a Group,
    /// When it first started.
    pub start: f64,
    /// When it came to this group.
    pub from: f64,
    /// When it left this group.
    pub until: f64,
    /// Whether it left because it was finished.
    pub finished: bool,
    /// Once it is finished, the time that it lost to other jobs.
    pub delay_suffered: f64,
    /// Once it is finished, the time that other jobs lost to it.
    pub delay_caused: f64,
}
