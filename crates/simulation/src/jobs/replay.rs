//! The event loop. At one time, releases come first, then arrivals, then starts.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use cubenet_allocation::{AllocationError, Machine};
use cubenet_topology::Network;
use rustc_hash::FxHashMap;

use super::steady::Watch;
use super::time::Grid;
use super::{
    Interference, Job, JobId, JobPool, JobRecord, JobsError, JobsReport, RunTimeFactor, Scheduler,
    Stream, StreamVerdict,
};
use crate::Progress;

/// How a stream is replayed.
#[non_exhaustive]
pub struct Replay<'a> {
    network: &'a Network,
    /// Divides the submission times.
    pub speedup: f64,
    /// Multiplies the sizes of the jobs, which are then rounded up.
    pub size_scale: f64,
    /// Whether to repack the running jobs when enough processors are free but no group is.
    pub migration: bool,
    /// Whether to count what the allocator reads, which makes it search bit by bit.
    pub count_reads: bool,
    /// Makes run times depend on the group.
    pub stretch: Option<RunTimeFactor<'a>>,
    /// Lets running jobs slow each other.
    pub interference: Option<Interference<'a>>,
    /// Told how many jobs have started.
    pub progress: Progress<'a>,
}

impl<'a> Replay<'a> {
    /// The stream as it is.
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            speedup: 1.0,
            size_scale: 1.0,
            interference: None,
            migration: false,
            count_reads: false,
            stretch: None,
            progress: &|_, _| {},
        }
    }

    /// Runs every job that can run. `observe` hears of each as it leaves its processors.
    pub fn run(
        self,
        stream: &Stream,
        mut machine: Machine,
        scheduler: &mut dyn Scheduler,
        observe: &mut dyn FnMut(JobRecord),
    ) -> Result<JobsReport, JobsError> {
        let mut totals = JobsReport { migration_hops: Some(0), ..JobsReport::default() };
        let grid = Grid::of(&stream.jobs, self.speedup);
        let (jobs, given) = self.admit(stream, grid, &mut machine, &mut totals)?;
        if self.count_reads {
            machine.count_reads();
        }
        let (first, capacity) =
            (jobs.first().map_or(0.0, |job| job.submit), machine.occupancy().free() as f64);
        let mut watch = stream.is_open.then(|| Watch::new(&jobs));
        let observe = &mut |record: JobRecord| {
            watch.iter_mut().for_each(|watch| watch.hear(&record));
            observe(record);
        };
        let mut pool = JobPool {
            network: self.network,
            jobs: &jobs,
            machine,
            now: first,
            grid,
            running: BTreeMap::new(),
            waiting: Vec::with_capacity(jobs.len()),
            refused: BTreeSet::new(),
            starts_left: 0,
            migration: self.migration,
            stretch: self.stretch.map(|stretch| stretch as RunTimeFactor),
            interference: self.interference,
            observe,
            totals,
        };
        pool.interference.iter_mut().for_each(|interference| interference.advance(first));
        let ticks = stream.ticks;
        let limit = |one: Option<bool>| if one == Some(true) { 1 } else { u64::MAX };
        for event in 0u64.. {
            let mut releases = 0..limit(ticks.map(|ticks| ticks.one_release));
            while pool.next_finish().is_some_and(|finish| finish <= pool.now)
                && releases.next().is_some()
            {
                pool.release_next()?;
            }
            while jobs.get(pool.waiting.len()).is_some_and(|job| job.submit <= pool.now) {
                pool.waiting.push(true);
                scheduler.arrive(JobId(pool.waiting.len() - 1), &jobs[pool.waiting.len() - 1]);
            }
            pool.starts_left = limit(ticks.map(|ticks| ticks.one_allocation));
            if ticks.is_some() {
                pool.refused.clear();
            }
            let started = pool.totals.jobs;
            let head = scheduler.dispatch(&mut pool)?;
            pool.share_links();

            let next_time = |pool: &JobPool| {
                let arrival = jobs.get(pool.waiting.len()).map(|job| job.submit);
                let next_event = pool.next_finish().into_iter().chain(arrival).reduce(f64::min);
                let retries =
                    head.is_some() && (next_event.is_some() || pool.totals.jobs > started);
                match ticks {
                    Some(_) if retries => Some(pool.now + 1.0),
                    Some(_) => next_event.map(|next| next.ceil().max(pool.now + 1.0)),
                    None => next_event,
                }
            };
            // Until then, jobs begin and end their exchanges, which moves the finishes of others.
            while let Some(change) = pool.interference.as_ref().and_then(Interference::next_change)
                && next_time(&pool).is_some_and(|next| change <= next)
            {
                pool.interference.iter_mut().for_each(|interference| interference.advance(change));
                pool.share_links();
            }
            let Some(next) = next_time(&pool) else { break };
            if head.is_some_and(|head| pool.free() >= given[&pool.job(head).processors]) {
                pool.totals.external_fragmentation += pool.free() as f64 * (next - pool.now);
            }
            pool.now = next;
            pool.interference.iter_mut().for_each(|interference| interference.advance(next));
            if event % 64 == 0 {
                (self.progress)(pool.totals.jobs, jobs.len() as u64);
            }
        }
        if pool.totals.jobs < jobs.len() as u64 {
            return Err(JobsError::Scheduler("left a job waiting on an idle machine"));
        }
        let (sums, count) = (pool.totals, jobs.len() as f64);
        let completion = sums.completion - first;
        let mut report = JobsReport {
            completion,
            utilization: sums.utilization / (capacity * completion),
            mean_wait: sums.mean_wait / count,
            mean_run: sums.mean_run / count,
            mean_bounded_slowdown: sums.mean_bounded_slowdown / count,
            internal_fragmentation: sums.internal_fragmentation / sums.utilization,
            external_fragmentation: sums.external_fragmentation / (capacity * completion),
            mean_delay: sums.mean_delay / count,
            mean_relative_delay: sums.mean_relative_delay / count,
            search_cost: pool.machine.search_cost(),
            ..sums
        };
        if let Some(steady) = watch.map(Watch::finish) {
            let waits = [steady.mean_wait, steady.max_wait, steady.mean_bounded_slowdown];
            [report.mean_wait, report.max_wait, report.mean_bounded_slowdown] =
                if steady.verdict == StreamVerdict::Stable { waits } else { [f64::NAN; 3] };
            (report.verdict, report.is_conclusive) = (Some(steady.verdict), steady.is_conclusive);
        }
        Ok(report)
    }

    /// The jobs that can run, by submission, and the processors that each size is given.
    fn admit(
        &self,
        stream: &Stream,
        grid: Grid,
        machine: &mut Machine,
        totals: &mut JobsReport,
    ) -> Result<(Vec<Job>, FxHashMap<u64, u64>), JobsError> {
        let (mut jobs, mut given) = (Vec::with_capacity(stream.jobs.len()), FxHashMap::default());
        let (mut excluded, mut smallest) = (0, u64::MAX);
        for job in &stream.jobs {
            let job = &Job { processors: job.scaled_size(self.size_scale), ..*job };
            if job.processors == 0 || job.run < 0.0 || job.submit < 0.0 {
                totals.unknown += 1;
                continue;
            }
            if let Entry::Vacant(slot) = given.entry(job.processors) {
                let found = match machine.find(job.processors) {
                    Err(AllocationError::Size { .. }) => None,
                    found => found?,
                };
                slot.insert(found.map_or(0, |group| group.size()));
            }
            // Adding zero turns -0 into 0, whose bits sort first.
            let submit = grid.exact(job.submit / self.speedup) + 0.0;
            let horizon = if stream.ticks.is_some() { Stream::MAX_JOBS as f64 } else { f64::MAX };
            if ![submit, job.run, job.requested].iter().all(|time| (0.0..=horizon).contains(time)) {
                return Err(JobsError::Invalid(format!(
                    "job {} has a time that is out of range",
                    job.number
                )));
            }
            match given[&job.processors] {
                0 if job.processors > self.network.processors() => totals.oversized += 1,
                0 => (excluded, smallest) = (excluded + 1, smallest.min(job.processors)),
                _ => jobs.push(Job { submit, ..*job }),
            }
        }
        // The jobs that are left would wait less than on a better machine.
        if excluded > 0 {
            return Err(JobsError::Excluded { jobs: excluded, smallest });
        }
        if !jobs.is_sorted_by(|a, b| a.submit <= b.submit) {
            jobs.sort_by(|a, b| a.submit.total_cmp(&b.submit));
        }
        Ok((jobs, given))
    }
}
