//! Keeping decimal times exact, so that 0.1 + 0.7 is the time 0.8.

use super::Job;

/// The steps on which all times of a stream lie, if they have few decimals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    steps_per_unit: Option<f64>,
}

/// The least power of ten, up to `10^most`, that makes all the numbers whole.
fn denominator(numbers: impl Iterator<Item = f64> + Clone, most: i32) -> Option<f64> {
    let is_whole =
        |scale: &f64| numbers.clone().all(|number| (number * scale).round() / scale == number);
    (0..=most).map(|decimals| 10f64.powi(decimals)).find(is_whole)
}

impl Grid {
    /// A speedup of p / q puts the submissions on steps that are p times finer.
    pub(super) fn of(jobs: &[Job], speedup: f64) -> Self {
        let times = jobs.iter().flat_map(|job| [job.submit, job.run, job.requested]);
        let finer = denominator([speedup].into_iter(), 3).map(|scale| (speedup * scale).round());
        Self {
            steps_per_unit: denominator(times, 9).zip(finer).map(|(steps, finer)| steps * finer),
        }
    }

    /// Removes the rounding error of one sum or quotient. A time that is off the grid stays.
    pub(super) fn exact(self, time: f64) -> f64 {
        let nearest = self.steps_per_unit.map(|steps| (time * steps).round() / steps);
        nearest
            .filter(|nearest| (nearest - time).abs() <= 4.0 * f64::EPSILON * time)
            .unwrap_or(time)
    }
}
