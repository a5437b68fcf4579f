//! EASY backfilling. The first waiting job gets a reservation, and a later job may start before it
//! only if that does not delay it.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_allocation::Group;

use super::queue::Queue;
use super::{Job, JobId, JobPool, JobsError, Scheduler};

/// First come, first served, but while the head waits it holds a reservation. A later job may start
/// if it asks to end by then, or leaves the reservation alone.
#[derive(Clone, Debug, Default)]
pub struct Easy {
    /// By size, so that one refusal passes over every job of that size.
    queues: BTreeMap<u64, Queue>,
}

enum Reserved {
    Group(Group),
    /// Any processors will do for the head, and later jobs may keep this many others.
    AllBut(u64),
}

impl Reserved {
    fn for_job(pool: &mut JobPool, head: JobId) -> Result<Option<(f64, Self)>, JobsError> {
        Ok(match pool.reserved_count(head) {
            Some((deadline, spare)) => Some((deadline, Self::AllBut(spare))),
            None => pool.reservation(head)?.map(|(deadline, group)| (deadline, Self::Group(group))),
        })
    }

    /// Starts a job that will still run when the reservation is due, if it is not in the way.
    fn start_beside(
        &mut self,
        pool: &mut JobPool,
        id: JobId,
        size: u64,
    ) -> Result<bool, JobsError> {
        match self {
            Self::Group(group) => pool.backfill(id, Some(group)),
            Self::AllBut(spare) => {
                let started = size <= *spare && pool.backfill(id, None)?;
                *spare -= if started && pool.job(id).run > 0.0 { size } else { 0 };
                Ok(started)
            }
        }
    }
}

impl Easy {
    fn remove(&mut self, id: JobId, size: u64) {
        let Some(queue) = self.queues.get_mut(&size) else { return };
        queue.remove(id);
        if queue.first().is_none() {
            self.queues.remove(&size);
        }
    }

    fn after(&self, id: JobId, size: u64, fits: impl Fn(f64) -> bool) -> Option<(JobId, u64)> {
        self.queues.get(&size)?.after(id, fits).map(|next| (next, size))
    }

    fn backfill(&mut self, pool: &mut JobPool, head: JobId) -> Result<(), JobsError> {
        let sizes = self.queues.keys().filter(|&&size| !pool.is_hopeless(size));
        let mut next: BTreeSet<(JobId, u64)> =
            sizes.filter_map(|&size| self.after(head, size, |_| true)).collect();
        let reservation = if next.is_empty() { None } else { Reserved::for_job(pool, head)? };
        let Some((deadline, mut reserved)) = reservation else { return Ok(()) };
        // Of these sizes, only jobs that end in time can start.
        let mut in_the_way = BTreeSet::new();
        while let Some((id, size)) = next.pop_first() {
            let started = match pool.ends_by(pool.job(id).requested, deadline) {
                true => pool.backfill(id, None)?,
                false => reserved.start_beside(pool, id, size)?,
            };
            if started {
                self.remove(id, size);
            } else {
                in_the_way.insert(size);
            }
            if !pool.is_hopeless(size) {
                let any = !in_the_way.contains(&size);
                next.extend(
                    self.after(id, size, |requested| any || pool.ends_by(requested, deadline)),
                );
            }
        }
        Ok(())
    }
}

impl Scheduler for Easy {
    fn arrive(&mut self, id: JobId, job: &Job) {
        self.queues.entry(job.processors).or_default().push(id, job.requested);
    }

    fn dispatch(&mut self, pool: &mut JobPool) -> Result<Option<JobId>, JobsError> {
        while let Some((head, size)) =
            self.queues.iter().filter_map(|(&size, queue)| Some((queue.first()?, size))).min()
        {
            if !pool.start(head)? {
                return self.backfill(pool, head).map(|()| Some(head));
            }
            self.remove(head, size);
        }
        Ok(None)
    }
}
