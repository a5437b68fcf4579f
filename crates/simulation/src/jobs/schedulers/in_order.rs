//! Schedulers that start jobs in one order until one fails.

use std::collections::{BTreeSet, VecDeque};

use super::{Job, JobId, JobPool, JobsError, Scheduler};

/// First come, first served.
#[derive(Clone, Debug, Default)]
pub struct Fcfs(VecDeque<JobId>);

impl Scheduler for Fcfs {
    fn arrive(&mut self, id: JobId, _: &Job) {
        self.0.push_back(id);
    }

    fn dispatch(&mut self, pool: &mut JobPool) -> Result<Option<JobId>, JobsError> {
        while let Some(&head) = self.0.front()
            && pool.start(head)?
        {
            self.0.pop_front();
        }
        Ok(self.0.front().copied())
    }
}

/// Shortest requested time first, and then first come.
#[derive(Clone, Debug, Default)]
pub struct Sjf(BTreeSet<(u64, JobId)>);

impl Scheduler for Sjf {
    fn arrive(&mut self, id: JobId, job: &Job) {
        // The bits of a number that is not negative sort as it does.
        self.0.insert((job.requested.abs().to_bits(), id));
    }

    fn dispatch(&mut self, pool: &mut JobPool) -> Result<Option<JobId>, JobsError> {
        while let Some(&(_, head)) = self.0.first()
            && pool.start(head)?
        {
            self.0.pop_first();
        }
        Ok(self.0.first().map(|&(_, head)| head))
    }
}
