//! Waiting jobs in order of submission, searchable by their requested times.

use super::JobId;

const GONE: f64 = f64::INFINITY;

/// A segment tree: each search and change takes time logarithmic in the jobs.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    jobs: Vec<JobId>,
    /// The leaves, in the second half, are the jobs' requested times. Entry i is the least of
    /// entries 2i and 2i + 1.
    least: Vec<f64>,
    /// The place of the first job that still waits.
    front: usize,
}

impl Queue {
    fn leaves(&self) -> usize {
        self.least.len() / 2
    }

    pub(super) fn first(&self) -> Option<JobId> {
        self.jobs.get(self.front).copied()
    }

    pub(super) fn push(&mut self, id: JobId, requested: f64) {
        if self.jobs.len() == self.leaves() {
            self.rebuild();
        }
        self.jobs.push(id);
        self.set(self.jobs.len() - 1, requested);
    }

    pub(super) fn remove(&mut self, id: JobId) {
        if let Ok(place) = self.jobs.binary_search(&id) {
            self.set(place, GONE);
        }
        while self.front < self.jobs.len() && self.least[self.leaves() + self.front] == GONE {
            self.front += 1;
        }
    }

    /// The first job after `id` whose requested time `fits`. If one time fits, all shorter ones must.
    pub(super) fn after(&self, id: JobId, fits: impl Fn(f64) -> bool) -> Option<JobId> {
        let holds = |entry: usize| self.least[entry] != GONE && fits(self.least[entry]);
        let place = Some(self.jobs.partition_point(|&other| other <= id))
            .filter(|&place| place < self.jobs.len())?;
        let mut entry = self.leaves() + place;
        while !holds(entry) {
            // On to the largest subtree that begins where this one ends.
            entry = (entry + 1) >> (entry + 1).trailing_zeros();
            if entry == 1 {
                return None;
            }
        }
        while entry < self.leaves() {
            entry = 2 * entry + usize::from(!holds(2 * entry));
        }
        Some(self.jobs[entry - self.leaves()])
    }

    fn set(&mut self, place: usize, requested: f64) {
        let mut entry = self.leaves() + place;
        self.least[entry] = requested;
        while entry > 1 {
            entry /= 2;
            self.least[entry] = self.least[2 * entry].min(self.least[2 * entry + 1]);
        }
    }

    /// Drops the jobs that have gone, and makes room for as many again as wait.
    fn rebuild(&mut self) {
        let times = self.least.split_off(self.leaves());
        let waiting: Vec<(JobId, f64)> =
            self.jobs.drain(..).zip(times).filter(|&(_, time)| time != GONE).collect();
        (self.least, self.front) = (vec![GONE; 4 * waiting.len().next_power_of_two()], 0);
        waiting.into_iter().for_each(|(id, requested)| self.push(id, requested));
    }
}
