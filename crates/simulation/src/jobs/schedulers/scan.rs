//! A queue for each size, served in turn.

use std::collections::{BTreeMap, VecDeque};

use super::{Job, JobId, JobPool, JobsError, Scheduler};

/// Jobs queue by their size rounded up to a power of two. The queues take turns, smallest size first
/// and round again. A turn serves the jobs that were there when it began, so that none starves.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    queues: BTreeMap<u64, VecDeque<JobId>>,
    /// The size whose turn it is, and its jobs that are left.
    size: u64,
    turn: VecDeque<JobId>,
}

impl Scheduler for Scan {
    fn arrive(&mut self, id: JobId, job: &Job) {
        self.queues
            .entry(job.processors.checked_next_power_of_two().unwrap_or(0))
            .or_default()
            .push_back(id);
    }

    fn dispatch(&mut self, pool: &mut JobPool) -> Result<Option<JobId>, JobsError> {
        loop {
            while let Some(&head) = self.turn.front() {
                if !pool.start(head)? {
                    return Ok(Some(head));
                }
                self.turn.pop_front();
            }
            let next = self
                .queues
                .range(self.size + 1..)
                .chain(&self.queues)
                .map(|(&size, _)| size)
                .next();
            let Some(queue) = next.and_then(|size| self.queues.remove_entry(&size)) else {
                return Ok(None);
            };
            (self.size, self.turn) = queue;
        }
    }
}
