//! Repacking the running jobs when enough processors are free but no group is.

use std::cmp::Reverse;

use cubenet_allocation::Group;

use super::pool::Running;
use super::{JobPool, JobsError};

impl JobPool<'_> {
    /// Places the running jobs and a new one of `size` afresh, largest first, and gives the new one's
    /// group, still free. If they do not all fit, nothing moves. Moving takes no time.
    pub(super) fn migrate(&mut self, size: u64) -> Result<Option<Group>, JobsError> {
        if self.free() < size.next_power_of_two() {
            return Ok(None);
        }
        // Among equals the lowest goes first, so that jobs which are packed already stay.
        let mut order: Vec<_> = self
            .running
            .iter()
            .map(|(&key, running)| {
                (Reverse(running.group.size()), running.group.nodes().min(), Some(key))
            })
            .collect();
        order.sort_unstable();
        let place = order.partition_point(|entry| entry.0.0 >= size.next_power_of_two());
        order.insert(place, (Reverse(size), None, None));

        self.running.values().try_for_each(|running| self.machine.release(&running.group))?;
        let mut groups = Vec::new();
        while let Some(group) =
            order.get(groups.len()).map(|entry| self.search(entry.0.0)).transpose()?.flatten()
        {
            self.machine.take(&group)?;
            groups.push(group);
        }
        if groups.len() < order.len() {
            groups.iter().try_for_each(|group| self.machine.release(group))?;
            self.running.values().try_for_each(|running| self.machine.take(&running.group))?;
            return Ok(None);
        }
        let new = groups[place].clone();
        for ((.., key), group) in order.into_iter().zip(groups) {
            let Some((key, old)) = key.and_then(|key| self.running.remove_entry(&key)) else {
                continue;
            };
            let since = if self.count_move(&old.group, &group) {
                self.record(key.1, &old, self.now, None);
                if let Some(interference) = &mut self.interference {
                    interference.migrate(key.1, &group, self.jobs[key.1.0].processors)?;
                }
                self.now
            } else {
                old.since
            };
            self.running.insert(key, Running { group, since, ..old });
        }
        self.totals.migrations += 1;
        self.refused.clear();
        self.machine.release(&new)?;
        Ok(Some(new))
    }

    /// Each rank moves to the same rank of the new group. Tells whether any does.
    fn count_move(&mut self, old: &Group, new: &Group) -> bool {
        let (before, metric) = (self.totals.processors_moved, self.network.metric().ok());
        for (from, to) in old.nodes().zip(new.nodes()).filter(|(from, to)| from != to) {
            self.totals.processors_moved += 1;
            let distance = metric.and_then(|metric| metric.distance(from, to));
            self.totals.migration_hops =
                self.totals.migration_hops.zip(distance).map(|(hops, more)| hops + u64::from(more));
        }
        self.totals.processors_moved > before
    }
}
