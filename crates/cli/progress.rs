//! The progress bar, which indicatif draws only on a terminal.

use std::time::Duration;

use cubenet_experiment::Observer;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new(rows: u64) -> Self {
        let style =
            ProgressStyle::with_template("{elapsed_precise} [{bar:30}] {pos}/{len} rows {msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(rows).with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self(bar)
    }
}

impl Observer for Bar {
    fn rows_done(&self, rows: u64) {
        self.0.inc(rows);
    }

    fn point_progress(&self, point: u64, done: u64, total: u64) {
        if !self.0.is_hidden() {
            self.0.set_message(if done < total {
                format!("(point {point}: {}%)", done * 100 / total)
            } else {
                String::new()
            });
        }
    }
}
