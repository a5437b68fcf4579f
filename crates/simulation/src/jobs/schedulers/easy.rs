//! EASY backfilling.

use std::collections::{BTreeMap, BTreeSet};

use super::{Floor, Job, JobId, JobsError, Scheduler};

/// First come, first served, but while the head waits it holds a [reservation](Floor::reservation).
/// A later job may start if it asks to end by then, or can be placed clear of the reserved group.
#[derive(Clone, Debug, Default)]
pub struct Easy {
    /// By size, so that one refusal passes over every job of that size.
    queues: BTreeMap<u64, BTreeSet<JobId>>,
}

impl Easy {
    fn remove(&mut self, id: JobId, size: u64) {
        if self.queues.get_mut(&size).is_some_and(|queue| queue.remove(&id) && queue.is_empty()) {
            self.queues.remove(&size);
        }
    }

    /// The first job of a size that was submitted after `id`.
    fn after(&self, id: JobId, size: u64) -> Option<(JobId, u64)> {
        self.queues.get(&size)?.range(JobId(id.0 + 1)..).next().map(|&next| (next, size))
    }

    fn backfill(&mut self, floor: &mut Floor, head: JobId) -> Result<(), JobsError> {
        let sizes = self.queues.keys().filter(|&&size| !floor.is_hopeless(size));
        let mut next: BTreeSet<(JobId, u64)> =
            sizes.filter_map(|&size| self.after(head, size)).collect();
        let reservation = if next.is_empty() { None } else { floor.reservation(head)? };
        let Some((deadline, reserved)) = reservation else { return Ok(()) };
        // Sizes that do not fit beside the reservation.
        let mut in_the_way = BTreeSet::new();
        while let Some((id, size)) = next.pop_first() {
            let ends_in_time = floor.now() + floor.job(id).requested <= deadline;
            if ends_in_time || !in_the_way.contains(&size) {
                if floor.backfill(id, (!ends_in_time).then_some(&reserved))? {
                    self.remove(id, size);
                } else {
                    in_the_way.insert(size);
                }
            }
            next.extend(self.after(id, size).filter(|_| !floor.is_hopeless(size)));
        }
        Ok(())
    }
}

impl Scheduler for Easy {
    fn arrive(&mut self, id: JobId, job: &Job) {
        self.queues.entry(job.processors).or_default().insert(id);
    }

    fn dispatch(&mut self, floor: &mut Floor) -> Result<Option<JobId>, JobsError> {
        while let Some((head, size)) =
            self.queues.iter().filter_map(|(&size, queue)| Some((*queue.first()?, size))).min()
        {
            if !floor.start(head)? {
                return self.backfill(floor, head).map(|()| Some(head));
            }
            self.remove(head, size);
        }
        Ok(None)
    }
}
