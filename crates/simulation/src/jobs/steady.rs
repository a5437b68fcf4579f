//! Whether the machine keeps up with an open stream, and its waits once they have settled.
//!
//! The stream starts on an idle machine, so its first tenth is a *warm-up* that no mean counts. The rest is
//! cut into batches by the time of submission, and the spread of their means tells how far the mean of all can
//! be trusted (the method of batch means).

use super::report::{StreamVerdict, bounded_slowdown};
use super::{Job, JobRecord};

const WARM_UP: f64 = 0.1;
const BATCHES: usize = 20;
/// The mean of a smaller batch is far from normal.
const LEAST_IN_BATCH: f64 = 20.0;
/// Student's t for a 95% interval from that many batches.
const T: f64 = 2.093;
/// Batches are independent only if they are much longer than any wait, so no wait may exceed this share of the stream.
const LONGEST_WAIT: f64 = 0.02;
/// The half-width of the interval, as a share of the mean response, within which a stream has settled.
const SETTLED: f64 = 0.2;
/// Waits whose neighbouring batches correlate more than this still drift, so their interval is too narrow.
const DRIFT: f64 = 0.4;
/// The half-width as a share of the mean wait, within which more jobs are not worth their time.
const PRECISE: f64 = 0.05;
/// Waits below this share of the run time hardly matter, so they need no more precision than that share does.
const SHORT_WAIT: f64 = 0.25;
/// A machine that keeps up rarely has the first multiple of the critical backlog, and all but never the second.
const SATURATED: f64 = 4.0;
const SURELY_SATURATED: f64 = 6.0;

/// Sums over the jobs of a batch.
#[derive(Clone, Copy, Default)]
struct Batch {
    jobs: f64,
    wait: f64,
    run: f64,
    slowdown: f64,
}

/// What the jobs after the warm-up tell.
pub(super) struct Steady {
    pub(super) verdict: StreamVerdict,
    /// Whether a longer stream would hardly change the verdict or the means.
    pub(super) is_conclusive: bool,
    pub(super) mean_wait: f64,
    pub(super) max_wait: f64,
    pub(super) mean_bounded_slowdown: f64,
}

/// Hears of each job that finishes.
pub(super) struct Watch {
    /// The usual size of the backlog at exactly the load that the machine can take.
    critical_backlog: f64,
    first: f64,
    last: f64,
    batches: [Batch; BATCHES],
    max_wait: f64,
    /// The jobs that were still waiting when the last one arrived.
    backlog: u64,
}

impl Watch {
    /// For jobs in the order of their submission.
    pub(super) fn new(jobs: &[Job]) -> Self {
        let [first, last] =
            [jobs.first(), jobs.last()].map(|job| job.map_or(0.0, |job| job.submit));
        // A heavily loaded queue spreads as √(n (1 + c²) / 2), where c is the run times' coefficient of variation.
        let moment = |power| jobs.iter().map(|job| job.run.powi(power)).sum::<f64>();
        let variability = jobs.len() as f64 * moment(2) / moment(1).powi(2) / 2.0;
        Self {
            critical_backlog: (jobs.len() as f64 * variability.max(1.0)).sqrt(),
            first,
            last,
            batches: Default::default(),
            max_wait: 0.0,
            backlog: 0,
        }
    }

    pub(super) fn hear(&mut self, record: &JobRecord) {
        let place = ((record.job.submit - self.first) / (self.last - self.first) - WARM_UP)
            / (1.0 - WARM_UP);
        self.backlog += u64::from(record.finished && record.start > self.last);
        if record.finished && place >= 0.0 {
            let (wait, run) = (record.start - record.job.submit, record.until - record.start);
            let batch = &mut self.batches[((place * BATCHES as f64) as usize).min(BATCHES - 1)];
            batch.jobs += 1.0;
            batch.wait += wait;
            batch.run += run;
            batch.slowdown += bounded_slowdown(wait, run);
            self.max_wait = self.max_wait.max(wait);
        }
    }

    pub(super) fn finish(self) -> Steady {
        let sum = |part: fn(&Batch) -> f64| self.batches.iter().map(part).sum::<f64>();
        let jobs = sum(|batch| batch.jobs);
        let (wait, run) = (sum(|batch| batch.wait) / jobs, sum(|batch| batch.run) / jobs);
        // Batches hold different numbers of jobs, so each counts by its whole excess over the mean.
        let excesses = self.batches.map(|batch| batch.wait - wait * batch.jobs);
        let squares: f64 = excesses.iter().map(|excess| excess * excess).sum();
        let correlation = excesses.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares;
        let half_width = T * (squares * BATCHES as f64 / (BATCHES - 1) as f64).sqrt() / jobs;
        let has_settled = self.batches.iter().all(|batch| batch.jobs >= LEAST_IN_BATCH)
            && self.max_wait <= LONGEST_WAIT * (self.last - self.first)
            && half_width <= if correlation > DRIFT { PRECISE } else { SETTLED } * (wait + run);
        let excess = self.backlog as f64 / self.critical_backlog;
        let (verdict, is_conclusive) = match (excess > SATURATED, has_settled) {
            (true, _) => (StreamVerdict::Saturated, excess > SURELY_SATURATED),
            (_, true) => {
                (StreamVerdict::Stable, half_width <= PRECISE * wait.max(SHORT_WAIT * run))
            }
            _ => (StreamVerdict::Undecided, false),
        };
        let mean_bounded_slowdown = sum(|batch| batch.slowdown) / jobs;
        Steady {
            verdict,
            is_conclusive,
            mean_wait: wait,
            max_wait: self.max_wait,
            mean_bounded_slowdown,
        }
    }
}
