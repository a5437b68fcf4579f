//! Workloads drawn at random.

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Job, JobsError, Stream, Ticks, Workload};

/// A distribution of job sizes.
#[derive(Clone, Debug, PartialEq)]
pub struct Sizes {
    /// For each dimension d from 0, the chance of a size up to 2^d.
    cumulative: Vec<f64>,
    exact: bool,
}

impl Sizes {
    /// Size 2^d in proportion to `weights[d]`.
    pub fn weighted(weights: &[f64]) -> Result<Self, JobsError> {
        let total: f64 = weights.iter().sum();
        if weights.len() > 49
            || !(total > 0.0 && total.is_finite())
            || weights.iter().any(|weight| *weight < 0.0)
        {
            return Err(JobsError::Invalid(
                "the sizes need weights of at most 49 dimensions, none negative and not all zero"
                    .to_owned(),
            ));
        }
        let running = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum / total)
        });
        Ok(Self { cumulative: running.collect(), exact: true })
    }

    /// Every dimension of a range, each `ratio` times as likely as the one before.
    pub fn geometric(dimensions: RangeInclusive<u32>, ratio: f64) -> Result<Self, JobsError> {
        let weight = |d: u32| if dimensions.contains(&d) { ratio.powi(d as i32) } else { 0.0 };
        Self::weighted(&(0..=*dimensions.end().min(&64)).map(weight).collect::<Vec<_>>())
    }

    /// Chuang and Tzeng's "normal" distribution, which they give for n = 5 and 10.
    pub fn normal(n: u32) -> Result<Self, JobsError> {
        Self::published(
            n,
            &[0.064, 0.152, 0.284, 0.284, 0.152, 0.064],
            &[0.025, 0.04, 0.052, 0.089, 0.142, 0.304, 0.142, 0.089, 0.052, 0.04, 0.025],
        )
    }

    /// Their "decreasing" distribution, likewise.
    pub fn decreasing(n: u32) -> Result<Self, JobsError> {
        Self::published(
            n,
            &[0.488, 0.202, 0.132, 0.092, 0.054, 0.032],
            &[0.367, 0.153, 0.12, 0.099, 0.08, 0.061, 0.045, 0.031, 0.02, 0.014, 0.01],
        )
    }

    fn published(n: u32, five: &[f64], ten: &[f64]) -> Result<Self, JobsError> {
        match n {
            5 => Self::weighted(five),
            10 => Self::weighted(ten),
            _ => Err(JobsError::Invalid(format!(
                "these sizes are published for dimensions up to 5 and up to 10, not up to {n}: give `weights`"
            ))),
        }
    }

    /// In place of 2^d, any size that rounds up to it, uniformly.
    pub fn or_between(self) -> Self {
        Self { exact: false, ..self }
    }

    fn range(&self, d: usize) -> RangeInclusive<u64> {
        (if self.exact { 1 << d } else { (1 << d) / 2 + 1 })..=1 << d
    }

    fn mean(&self) -> f64 {
        let chance = |d: usize| {
            self.cumulative[d] - d.checked_sub(1).map_or(0.0, |before| self.cumulative[before])
        };
        (0..self.cumulative.len())
            .map(|d| chance(d) * (self.range(d).start() + self.range(d).end()) as f64 / 2.0)
            .sum()
    }

    fn draw(&self, stream: &mut ChaCha8Rng) -> u64 {
        let chance: f64 = stream.random();
        let d =
            self.cumulative.partition_point(|&sum| sum <= chance).min(self.cumulative.len() - 1);
        stream.random_range(self.range(d))
    }
}

/// The shape of a distribution of run times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RunTimes {
    /// Always the mean.
    Constant,
    /// From 0 to twice the mean.
    Uniform,
    /// Exponential.
    Exponential,
    /// One job in ten is exponential with 7.75 times the mean, and the others with a quarter of it.
    Hyperexponential,
}

fn exponential(stream: &mut ChaCha8Rng) -> f64 {
    -(1.0 - stream.random::<f64>()).ln()
}

fn check(valid: bool, problem: &str) -> Result<(), JobsError> {
    valid.then_some(()).ok_or_else(|| JobsError::Invalid(problem.to_owned()))
}

/// Jobs that arrive independently, at the rate that offers a given load.
#[derive(Clone, Debug)]
pub struct Poisson {
    /// The number of jobs.
    pub jobs: u64,
    /// That number doubles, up to this one, until the waits have settled.
    pub most_jobs: u64,
    /// The processors that they ask for, on average, at any time: the load times the machine's size.
    pub offered_processors: f64,
    /// Their sizes.
    pub sizes: Sizes,
    /// The shape of their run times.
    pub run_times: RunTimes,
    /// Their mean run time.
    pub mean_run: f64,
    /// Keys the draws. The load only scales the gaps, so every load has the same jobs.
    pub seed: u64,
}

impl Workload for Poisson {
    fn stream(&self) -> Result<Stream, JobsError> {
        let gap = self.sizes.mean() * self.mean_run / self.offered_processors;
        check(self.jobs <= Stream::MAX_JOBS, "there are too many jobs")?;
        check(
            gap.is_finite() && gap > 0.0 && self.mean_run > 0.0,
            "the load and the mean run time must be above zero",
        )?;
        let (mut stream, mut now) = (ChaCha8Rng::seed_from_u64(self.seed), 0.0);
        let job = |number: i64| {
            let scale = match self.run_times {
                RunTimes::Constant => 1.0,
                RunTimes::Uniform => 2.0 * stream.random::<f64>(),
                RunTimes::Exponential => exponential(&mut stream),
                RunTimes::Hyperexponential => {
                    exponential(&mut stream)
                        * if stream.random::<f64>() < 0.1 { 7.75 } else { 0.25 }
                }
            };
            let job = Job::new(number, now, self.mean_run * scale, self.sizes.draw(&mut stream));
            now += gap * exponential(&mut stream);
            job
        };
        Ok(Stream { is_open: true, ..Stream::new((1..=self.jobs as i64).map(job).collect()) })
    }

    fn longer(&self) -> Option<Box<dyn Workload>> {
        let jobs = self.jobs.saturating_mul(2);
        (jobs <= self.most_jobs).then(|| Box::new(Self { jobs, ..self.clone() }) as _)
    }
}

/// Chuang and Tzeng's workload: all jobs wait at time 0, and time passes in ticks.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The number of jobs.
    pub jobs: u64,
    /// Their sizes.
    pub sizes: Sizes,
    /// Their run times are uniform in this range.
    pub residence: RangeInclusive<u32>,
    /// Whether run times are whole numbers.
    pub whole_residence: bool,
    /// What may happen in one tick.
    pub ticks: Ticks,
    /// Keys the draws.
    pub seed: u64,
}

impl Workload for Batch {
    fn stream(&self) -> Result<Stream, JobsError> {
        let (shortest, longest) = (*self.residence.start(), *self.residence.end());
        check(shortest <= longest, "the least residence is above the greatest")?;
        check(
            self.jobs.saturating_mul(u64::from(longest) + 1) <= Stream::MAX_JOBS,
            "jobs times the greatest residence is past the limit of 20,000,000 ticks",
        )?;
        let mut stream = ChaCha8Rng::seed_from_u64(self.seed);
        let job = |number: i64| {
            let (share, spread): (f64, f64) = (stream.random(), (longest - shortest).into());
            let extra = if self.whole_residence {
                (share * (spread + 1.0)).floor()
            } else {
                share * spread
            };
            Job::new(number, 0.0, f64::from(shortest) + extra, self.sizes.draw(&mut stream))
        };
        Ok(Stream {
            time_unit: "ticks",
            ticks: Some(self.ticks),
            ..Stream::new((1..=self.jobs as i64).map(job).collect())
        })
    }
}
