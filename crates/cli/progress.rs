//! The progress bar, which indicatif draws only on a terminal.
//!
//! The points of a sweep can differ in cost by any factor, and so can the steps of one point. So a time left is shown only
//! for work that comes in like pieces: the replications of one point, or the step that a lone row is in.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::experiment::Observer;

/// The positions of the bar for one row, so that a single long point moves it too.
const POSITIONS: u64 = 1000;

/// The pace of work in like pieces.
#[derive(Default)]
struct Pace {
    total: u64,
    /// The seconds and the pieces done: at the start, each time that the pieces since then have doubled, and now.
    marks: Vec<(f64, u64)>,
    now: (f64, u64),
}

impl Pace {
    fn record(&mut self, seconds: f64, done: u64, total: u64) {
        // Threads report a little out of order, but a fall to half is a new step.
        if self.marks.is_empty() || total != self.total || done < self.now.1 / 2 {
            *self = Self { total, marks: vec![(seconds, done)], now: (seconds, done) };
        }
        self.now = (seconds, done.max(self.now.1));
        let (first, last) = (self.marks[0].1, self.marks[self.marks.len() - 1].1);
        if done > last && done - first >= 2 * (last - first) {
            self.marks.push(self.now);
        }
    }

    /// `None` before a tenth is done, and unless the latest pieces took about as long as the earlier ones.
    fn seconds_left(&self) -> Option<f64> {
        let [first, .., middle, _] = self.marks[..] else { return None };
        let each = |from: (f64, u64), to: (f64, u64)| (to.0 - from.0) / (to.1 - from.1) as f64;
        let (early, late) = (each(first, middle), each(middle, self.now));
        let is_steady = late < 1.5 * early && early < 1.5 * late && self.now.0 - first.0 >= 1.0;
        let left = self.total.checked_sub(self.now.1).filter(|&left| left > 0)?;
        (is_steady && 10 * self.now.1 >= self.total).then_some(late * left as f64)
    }
}

pub(crate) struct Bar {
    bar: ProgressBar,
    rows: u64,
    are_alike: bool,
    /// The rows that are done.
    state: Mutex<(u64, Pace)>,
}

impl Bar {
    /// The rows `are_alike` if they are replications of one point.
    pub(crate) fn new(rows: u64, are_alike: bool) -> Self {
        let style = ProgressStyle::with_template("{elapsed_precise} [{bar:30}] {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(rows * POSITIONS)
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self { bar, rows, are_alike, state: Mutex::default() }
    }

    /// `None` if the bar is not drawn.
    fn state(&self) -> Option<MutexGuard<'_, (u64, Pace)>> {
        (!self.bar.is_hidden()).then(|| self.state.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn show(&self, position: u64, text: String, pace: &Pace) {
        let left = pace
            .seconds_left()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds.max(1.0)).ok());
        self.bar.set_position(position);
        self.bar.set_message(
            left.map_or(text.clone(), |left| format!("{text}, about {} left", HumanDuration(left))),
        );
    }
}

impl Observer for Bar {
    fn rows_done(&self, rows: u64) {
        let Some(mut state) = self.state() else { return };
        let (done, pace) = &mut *state;
        *done += rows;
        if self.are_alike {
            pace.record(self.bar.elapsed().as_secs_f64(), *done, self.rows);
        }
        self.show(*done * POSITIONS, format!("{done} of {} rows", self.rows), pace);
    }

    fn point_progress(&self, point: u64, done: u64, total: u64) {
        let Some(mut state) = self.state() else { return };
        let (rows, pace) = &mut *state;
        let part = ((done as f64 / total as f64 * POSITIONS as f64) as u64).min(POSITIONS - 1);
        let step = format!("{}% of a step", part * 100 / POSITIONS);
        if self.rows == 1 {
            pace.record(self.bar.elapsed().as_secs_f64(), done, total);
            self.show(part, step, pace);
        } else if pace.seconds_left().is_none() {
            self.show(
                *rows * POSITIONS,
                format!("{rows} of {} rows; point {point} has done {step}", self.rows),
                pace,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The estimates over the true times left, where piece i of 1,000 takes `cost(i)` seconds.
    fn ratios(cost: impl Fn(f64) -> f64) -> Vec<f64> {
        let costs = Vec::from_iter((1..=1000).map(|piece| cost(f64::from(piece))));
        let (all, mut pace, mut seconds) = (costs.iter().sum::<f64>(), Pace::default(), 0.0);
        let ratio = |(done, cost): (u64, f64)| {
            seconds += cost;
            pace.record(seconds, done, 1000);
            Some(pace.seconds_left()? / (all - seconds))
        };
        (1..).zip(costs).filter_map(ratio).collect()
    }

    #[test]
    fn the_time_left_is_within_a_factor_of_three_or_not_shown() {
        assert_eq!(ratios(|_| 1.0).len(), 900);
        for cost in
            [|at| at, |at| at * at, |at| 1.0 / at, f64::sqrt, f64::ln_1p, |at| 2.0 + at.sin()]
                as [fn(f64) -> f64; 6]
        {
            assert!(ratios(cost).iter().all(|ratio| (1.0 / 3.0..3.0).contains(ratio)));
        }
    }
}
