//! The progress bar with the time left, which indicatif draws only on a terminal.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use crate::experiment::Observer;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The steps of the bar for one row, so that a single long point moves it too.
const STEPS: u64 = 1000;

pub(crate) struct Bar {
    bar: ProgressBar,
    rows: u64,
    done: AtomicU64,
    /// What the rows are called, or nothing if they are not worth counting.
    unit: &'static str,
}

impl Bar {
    pub(crate) fn new(rows: u64, unit: &'static str) -> Self {
        let style = ProgressStyle::with_template(
            "{elapsed_precise} [{bar:30}] {percent}%, about {eta} left {msg}",
        );
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar =
            ProgressBar::new(rows * STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self { bar, rows, done: AtomicU64::new(0), unit }
    }

    fn show(&self, done: u64, part: u64) {
        if !self.bar.is_hidden() {
            // Going back would make indicatif forget its estimate.
            self.bar.set_position((done * STEPS + part).max(self.bar.position()));
        }
    }
}

impl Observer for Bar {
    fn rows_done(&self, rows: u64) {
        let done = self.done.fetch_add(rows, Ordering::Relaxed) + rows;
        self.show(done, 0);
        if !self.bar.is_hidden() {
            self.bar.set_message(format!("({done} of {} {})", self.rows, self.unit));
        }
    }

    fn point_progress(&self, point: u64, done: u64, total: u64) {
        let part = (done as f64 / total as f64 * STEPS as f64) as u64;
        self.show(self.done.load(Ordering::Relaxed), part.min(STEPS - 1));
        if !self.bar.is_hidden() && !self.unit.is_empty() && done < total {
            self.bar.set_message(format!("(point {point}: {}%)", part * 100 / STEPS));
        }
    }
}
