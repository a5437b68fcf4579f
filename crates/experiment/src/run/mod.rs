//! Running every point, and writing what comes out.

mod describe;
mod record;
mod report;
mod statistics;
mod tables;

use std::path::Path;
use std::time::Instant;

use rayon::prelude::*;

use self::record::Record;
pub use self::record::Status;
pub use self::report::{Problem, Report};
pub(crate) use self::tables::Tables;
use crate::folder::{Folder, TableWriter, Timings};
use crate::{Error, Experiment, Results, figures};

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
        let mut manifest = self.manifest();
        self.plots
            .iter()
            .try_for_each(|figure| figures::store_references(figure, folder.staging()))?;
        let mut writer = TableWriter::new(folder.staging(), &manifest.tables)?;
        let mut report = Report::new(self);
        let batch = ROWS_PER_BATCH.div_ceil(self.replications);
        for first in (0..self.points()).step_by(batch as usize) {
            let indices = first..self.points().min(first + batch);
            let compute = |index| Record::compute(self, index, folder.staging(), observer);
            for record in indices.into_par_iter().map(compute).collect::<Vec<_>>() {
                let summary = self.tables.summarize(&record);
                self.tables.write(&record, &summary, &mut writer)?;
                report.add(self, &record, &summary);
            }
        }
        writer.finish()?;
        report.reject_if_all_skipped(self)?;
        let simulation_seconds = started.elapsed().as_secs_f64();
        manifest.points_computed = report.points;
        let mut results = Results::read(folder.staging(), manifest)?;
        figures::draw_all(
            &mut results,
            self.plots.clone(),
            &self.registry,
            &[],
            folder.staging(),
            &mut report,
        )?;
        results.manifest.timings =
            Timings { simulation_seconds, total_seconds: started.elapsed().as_secs_f64() };
        folder.commit(results.manifest)?;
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
