//! Running every point, and writing what comes out.

mod folder;
mod manifest;
mod record;
mod report;
mod statistics;
mod tables;
mod writer;

use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;

use self::folder::Folder;
use self::record::Record;
pub use self::record::Status;
pub use self::report::{Problem, Report};
pub(crate) use self::tables::{Tables, unguard};
use self::writer::Writer;
use crate::{Error, Experiment, figures};

/// Rows held in memory between writes.
const ROWS_PER_BATCH: u64 = 512;

/// Hears how a run is going, from any thread.
pub trait Observer: Sync {
    /// This many more rows are finished.
    fn rows_done(&self, _rows: u64) {}

    /// A long point has done `done` of `total` units of its work.
    fn point_progress(&self, _point: u64, _done: u64, _total: u64) {}
}

/// Hears nothing.
impl Observer for () {}

impl Experiment {
    /// Runs all points on the current rayon pool, and writes tables and figures to `folder`.
    ///
    /// The bytes do not depend on the number of threads. Files appear whole or not at all, and a
    /// folder that holds anything other than earlier results is refused.
    pub fn run(&self, folder: &Path, observer: &dyn Observer) -> Result<Report, Error> {
        let started = Instant::now();
        let folder = Folder::open(folder)?;
        let mut writer = Writer::new(&self.tables, folder.staging());
        let mut report = Report::new(self);
        let batch = ROWS_PER_BATCH.div_ceil(self.replications);
        for first in (0..self.points()).step_by(batch as usize) {
            let indices = first..self.points().min(first + batch);
            let compute = |index| Record::compute(self, index, folder.staging(), observer);
            for record in indices.into_par_iter().map(compute).collect::<Vec<_>>() {
                let summary = self.tables.summarize(&record);
                writer.write(&record, &summary)?;
                report.add(self, &record, &summary);
            }
        }
        writer.finish()?;
        report.reject_if_all_skipped(self)?;
        let simulated = started.elapsed();
        figures::draw_all(self, folder.staging(), &mut report)?;
        folder.commit(manifest::describe(self, &report, simulated, started.elapsed()))?;
        Ok(report)
    }

    /// Lists the points and those that would be skipped, without simulating or writing anything.
    pub fn dry_run(&self) -> Result<Report, Error> {
        let mut report = Report::new(self);
        for record in (0..self.points()).map(|index| Record::check(self, index)) {
            report.add(self, &record, &self.tables.summarize(&record));
        }
        report.reject_if_all_skipped(self)?;
        Ok(report)
    }
}
