//! The waiting and the running jobs with their machine, as a scheduler sees them at one time.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_allocation::{Group, GroupKind, Machine};
use cubenet_topology::Network;

use super::report::bounded_slowdown;
use super::time::Grid;
use super::{Interference, Job, JobId, JobRecord, JobsError, JobsReport};

/// Gives the factor on the run time of a job of some size on some group.
pub type RunTimeFactor<'a> = &'a mut dyn FnMut(&Group, u64) -> Result<f64, JobsError>;

pub(super) struct Running {
    pub(super) group: Group,
    pub(super) start: f64,
    /// When it came to `group`.
    pub(super) since: f64,
    /// Its run time, and its finish, if no other job slows it.
    pub(super) alone: (f64, f64),
}

/// Lets a [`Scheduler`](super::Scheduler) look at jobs and start them.
pub struct JobPool<'a> {
    pub(super) network: &'a Network,
    pub(super) jobs: &'a [Job],
    pub(super) machine: Machine,
    pub(super) now: f64,
    pub(super) grid: Grid,
    /// By the bits of the finish time, which sort as the time does.
    pub(super) running: BTreeMap<(u64, JobId), Running>,
    /// Whether each job that has arrived is still waiting.
    pub(super) waiting: Vec<bool>,
    /// Sizes that the allocator refused since the last release, and so would refuse again.
    pub(super) refused: BTreeSet<u64>,
    /// How many more jobs may start at this time.
    pub(super) starts_left: u64,
    pub(super) migration: bool,
    pub(super) stretch: Option<RunTimeFactor<'a>>,
    pub(super) interference: Option<Interference<'a>>,
    pub(super) observe: &'a mut dyn FnMut(JobRecord),
    /// Sums, until the replay divides them.
    pub(super) totals: JobsReport,
}

impl JobPool<'_> {
    /// The present time.
    pub fn now(&self) -> f64 {
        self.now
    }

    /// A job. A fair scheduler looks at its requested time, not at its run time.
    pub fn job(&self, id: JobId) -> &Job {
        &self.jobs[id.0]
    }

    /// The number of free processors.
    pub fn free(&self) -> u64 {
        self.machine.occupancy().free()
    }

    /// Starts the job that has first claim, if it can be placed, by migration if that is on.
    pub fn start(&mut self, id: JobId) -> Result<bool, JobsError> {
        let size = self.job(id).processors;
        let worth_migrating =
            self.migration && self.starts_left > 0 && !self.refused.contains(&size);
        let group = match self.find(size)? {
            None if worth_migrating => self.migrate(size)?,
            found => found,
        };
        self.launch(id, group)
    }

    /// Starts a job out of turn, if it can be placed without moving others or touching `reserved`.
    pub fn backfill(&mut self, id: JobId, reserved: Option<&Group>) -> Result<bool, JobsError> {
        let size = self.job(id).processors;
        let mut group = self.find(size)?;
        if let Some((reserved, found)) = reserved.zip(group.as_ref()) {
            let subcubes = reserved.as_subcube().zip(found.as_subcube());
            if subcubes.is_none_or(|(reserved, found)| reserved.overlaps(found)) {
                group = self.search_beside(reserved, size)?;
            }
        }
        self.launch(id, group)
    }

    /// Whether it is already known that no job of this size can start now.
    pub fn is_hopeless(&self, size: u64) -> bool {
        size > self.free() || self.starts_left == 0 || self.refused.contains(&size)
    }

    /// Whether a job that starts now and runs for `requested` ends by `deadline`.
    pub fn ends_by(&self, requested: f64, deadline: f64) -> bool {
        self.grid.exact(self.now + requested) <= deadline
    }

    /// When a running job should end. One that is overdue is expected to end now.
    fn expected_end(&self, id: JobId, running: &Running) -> f64 {
        self.now.max(self.grid.exact(running.start + self.job(id).requested))
    }

    /// If the allocator takes any processors: when enough will be free for a job as running jobs
    /// end by their requested times, and how many more will be free then.
    pub fn reserved_count(&self, id: JobId) -> Option<(f64, u64)> {
        let running = self.machine.takes_any().then_some(&self.running)?;
        let mut ends: Vec<(f64, u64)> = running
            .iter()
            .map(|(&(_, id), running)| (self.expected_end(id, running), running.group.size()))
            .collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut free = self.free();
        ends.chunk_by(|a, b| a.0 == b.0).find_map(|together| {
            free += together.iter().map(|(_, size)| size).sum::<u64>();
            Some((together[0].0, free.checked_sub(self.job(id).processors)?))
        })
    }

    /// The group that the allocator would first find for a job as running jobs end by their requested
    /// times, and when.
    pub fn reservation(&mut self, id: JobId) -> Result<Option<(f64, Group)>, JobsError> {
        let expected = |(&(_, id), running): (&(u64, JobId), &Running)| {
            (self.expected_end(id, running), running.group.clone())
        };
        let mut ends: Vec<(f64, Group)> = self.running.iter().map(expected).collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (size, mut released, mut found) = (self.job(id).processors, 0, None);
        for together in ends.chunk_by(|a, b| a.0 == b.0) {
            together.iter().try_for_each(|(_, group)| self.machine.release(group))?;
            released += together.len();
            if self.free() >= size
                && let Some(group) = self.search(size)?
            {
                found = Some((together[0].0, group));
                break;
            }
        }
        ends[..released].iter().rev().try_for_each(|(_, group)| self.machine.take(group))?;
        Ok(found)
    }

    fn find(&mut self, size: u64) -> Result<Option<Group>, JobsError> {
        if self.starts_left == 0 || self.refused.contains(&size) {
            return Ok(None);
        }
        let found = self.search(size)?;
        self.refused.extend(found.is_none().then_some(size));
        Ok(found)
    }

    /// Searches as if all of `reserved` were busy.
    fn search_beside(&mut self, reserved: &Group, size: u64) -> Result<Option<Group>, JobsError> {
        let occupancy = self.machine.occupancy();
        if reserved
            .as_subcube()
            .is_some_and(|subcube| self.free() - occupancy.free_within(subcube) < size)
        {
            return Ok(None);
        }
        let idle = Group::listed(
            GroupKind::Listed,
            reserved.nodes().filter(|&node| occupancy.is_free(node)).collect(),
        );
        self.machine.take(&idle)?;
        let found = self.search(size)?;
        self.machine.release(&idle)?;
        Ok(found)
    }

    pub(super) fn search(&mut self, size: u64) -> Result<Option<Group>, JobsError> {
        self.totals.attempts += 1;
        Ok(self.machine.find(size)?)
    }

    fn launch(&mut self, id: JobId, group: Option<Group>) -> Result<bool, JobsError> {
        let Some(group) = group else { return Ok(false) };
        if !self.waiting.get_mut(id.0).is_some_and(std::mem::take) {
            return Err(JobsError::Scheduler("started a job that was not waiting"));
        }
        let job = &self.jobs[id.0];
        let factor =
            self.stretch.as_mut().map_or(Ok(1.0), |stretch| stretch(&group, job.processors))?;
        let run = job.run * factor;
        if !(run >= 0.0 && (self.now + run).is_finite()) {
            return Err(JobsError::Invalid(format!("job {} would run for {run}", job.number)));
        }
        let finish = self.grid.exact(self.now + run);
        let (wait, totals) = (self.now - job.submit, &mut self.totals);
        totals.jobs += 1;
        totals.mean_wait += wait;
        totals.max_wait = totals.max_wait.max(wait);
        totals.mean_run += run;
        totals.mean_bounded_slowdown += bounded_slowdown(wait, run);
        totals.utilization += group.size() as f64 * run;
        totals.internal_fragmentation += (group.size() - job.processors) as f64 * run;
        totals.completion = totals.completion.max(finish);
        self.starts_left -= 1;
        let running = Running { group, start: self.now, since: self.now, alone: (run, finish) };
        // A job of no length needs its processors, and gives them back at once.
        if run == 0.0 {
            self.record(id, &running, self.now, Some(0.0));
        } else {
            self.machine.take(&running.group)?;
            if let Some(interference) = &mut self.interference {
                interference.enter(id, (&running.group, job.processors), factor, finish)?;
            }
            self.running.insert((finish.to_bits(), id), running);
        }
        Ok(true)
    }

    pub(super) fn next_finish(&self) -> Option<f64> {
        self.running.first_key_value().map(|((finish, _), _)| f64::from_bits(*finish))
    }

    /// Releases the job that finishes first.
    pub(super) fn release_next(&mut self) -> Result<(), JobsError> {
        let Some(((finish, id), running)) = self.running.pop_first() else { return Ok(()) };
        let caused = self.interference.as_mut().map_or(0.0, |interference| interference.leave(id));
        self.count_delay(id, &running, f64::from_bits(finish));
        self.record(id, &running, f64::from_bits(finish), Some(caused));
        self.refused.clear();
        Ok(self.machine.release(&running.group)?)
    }

    /// Moves the finishes of the jobs whose rates the latest starts and ends have changed.
    pub(super) fn share_links(&mut self) {
        let Some(interference) = &mut self.interference else { return };
        interference.settle(|id, old, new| {
            if let Some(running) = self.running.remove(&(old.to_bits(), id)) {
                self.running.insert((new.to_bits(), id), running);
            }
        });
    }

    /// The totals took a job's run time alone when it started. This adds what it lost since.
    fn count_delay(&mut self, id: JobId, running: &Running, finish: f64) {
        let (job, totals, run) = (&self.jobs[id.0], &mut self.totals, running.alone.0);
        let (delay, wait) = (finish - running.alone.1, running.start - job.submit);
        if delay <= 0.0 {
            return;
        }
        totals.mean_run += delay;
        totals.mean_bounded_slowdown +=
            bounded_slowdown(wait, run + delay) - bounded_slowdown(wait, run);
        totals.utilization += running.group.size() as f64 * delay;
        totals.internal_fragmentation += (running.group.size() - job.processors) as f64 * delay;
        totals.completion = totals.completion.max(finish);
        totals.jobs_slowed += 1;
        totals.mean_delay += delay;
        totals.mean_relative_delay += delay / run;
        totals.max_relative_delay = totals.max_relative_delay.max(delay / run);
    }

    /// `caused` is the delay that a job caused others, if it is finished.
    pub(super) fn record(&mut self, id: JobId, running: &Running, until: f64, caused: Option<f64>) {
        let Running { group, start, since, alone } = running;
        (self.observe)(JobRecord {
            job: &self.jobs[id.0],
            group,
            start: *start,
            from: *since,
            until,
            finished: caused.is_some(),
            delay_suffered: caused.map_or(0.0, |_| (until - alone.1).max(0.0)),
            delay_caused: caused.unwrap_or(0.0),
        });
    }
}
