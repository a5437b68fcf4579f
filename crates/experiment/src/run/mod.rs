//! Running every point, and writing what comes out.
//!
//! A run first fills the folder's store with the rows that it lacks, and then writes the tables from
//! the store alone. So it makes no difference to them which run computed a row.

mod describe;
mod memory;
mod record;
mod report;
mod row;
mod shard;
mod statistics;
mod tables;
mod workers;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub use self::memory::Bytes;
use self::record::Record;
pub use self::report::{Problem, Report};
pub(crate) use self::row::Row;
pub use self::row::Status;
pub use self::shard::Shard;
pub(crate) use self::tables::Tables;
use self::workers::Workers;
use crate::folder::{Folder, Manifest, TableWriter, Timings};
use crate::store::{self, PointKey, Store};
use crate::{Error, Experiment, Point, Results, figures};

/// Hears how a run is going, from any thread.
pub trait Observer: Sync {
    /// This many more rows are finished.
    fn rows_done(&self, _rows: u64) {}

    /// A long point has done `done` of `total` units of its work.
    fn point_progress(&self, _point: u64, _done: u64, _total: u64) {}
}

/// Hears nothing.
impl Observer for () {}

/// How an experiment is run. None of it changes a result.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Runs only this share of the points, and draws no figures.
    pub shard: Option<Shard>,
    /// The most memory to use; by default what the machine has.
    pub memory: Option<Bytes>,
    /// Other result folders whose finished rows may be taken.
    pub reuse: Vec<PathBuf>,
    /// Whether to forget first what the folder has finished.
    pub fresh: bool,
    /// Whether to leave the figures to a later [`Results::plot`].
    pub no_plots: bool,
}

impl Experiment {
    /// The points that this run is to do: all, or those of its shard.
    pub fn own_points(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let shard = self.options.shard;
        (0..self.points()).filter(move |&point| {
            shard.is_none_or(|own| Shard::owner(point, own.count) == own.index)
        })
    }

    /// Runs the points on the current rayon pool, and writes tables and figures to `folder`.
    ///
    /// Each row is kept as it finishes, and is not computed again by a later run in the same folder.
    /// The bytes depend neither on that nor on the number of threads. Files appear whole or not at
    /// all, and a folder that holds anything other than earlier results is refused.
    pub fn run(&self, folder: &Path, observer: &dyn Observer) -> Result<Report, Error> {
        let started = Instant::now();
        let manifest =
            Manifest { executable_sha256: store::executable()?.to_owned(), ..self.manifest() };
        let locked = Folder::open(folder)?;
        let earlier = Manifest::read(folder)?;
        if self.options.shard.is_some()
            && earlier.as_ref().is_some_and(|earlier| earlier.shard.is_none())
        {
            return Err(Error::folder(
                folder,
                "holds a whole run; give the shard its own folder with --out",
            ));
        }
        if let Some(absent) = self.options.reuse.iter().find(|other| !Folder::is_ours(other)) {
            return Err(Error::folder(
                absent,
                "is not a folder of cubenet's results, so nothing can be reused",
            ));
        }
        if let Some(input) = self.files.iter().find(|file| locked.would_replace(&file.path)) {
            let problem = "is an input, and this run would replace it; copy it elsewhere, or choose another folder with --out";
            return Err(Error::folder(&input.path, problem));
        }
        let store = Store::open(folder, &manifest.executable_sha256, self.options.fresh)?;
        locked.begin_run()?;
        match self.write_results(&locked, &store, manifest, observer, started) {
            Ok((mut report, manifest)) => {
                if report.count(Status::Failed) == 0 {
                    store.drop_others();
                }
                if earlier.is_some_and(|earlier| !earlier.later_plots.is_empty()) {
                    let note = "the figures of `plot --plots` gave way to the experiment's own";
                    report.figure_notes.push(note.to_owned());
                }
                locked.commit(manifest).map_err(Error::resumable)?;
                Ok(report)
            }
            Err(error @ Error::Input(_)) => {
                store.abandon();
                locked.abandon();
                Err(error)
            }
            Err(error) => Err(error.resumable()),
        }
    }

    fn write_results(
        &self,
        folder: &Folder,
        store: &Store,
        mut manifest: Manifest,
        observer: &dyn Observer,
        started: Instant,
    ) -> Result<(Report, Manifest), Error> {
        let staging = folder.staging();
        self.plots.iter().try_for_each(|figure| figures::store_references(figure, staging))?;
        if !self.options.reuse.is_empty() {
            let key = |index| PointKey::new(self.kind_name, &self.sweep.settings(index));
            let own: HashSet<PointKey> = self.own_points().map(key).collect();
            self.options
                .reuse
                .iter()
                .try_for_each(|other| store.absorb(other, |point| own.contains(&point)))?;
        }
        let computed = Workers::run(self, store, staging, observer)?;
        store.sync()?;

        let mut report = Report::new(&manifest);
        let mut writer = TableWriter::new(staging, &manifest.tables)?;
        for index in self.own_points() {
            let record = Record::load(self, index, store, staging, &mut writer)?;
            let summary = self.tables.summarize(&record);
            self.tables.write(&record, &summary, &mut writer)?;
            report.add(self, &record, &summary);
        }
        writer.finish()?;
        report.reject_if_all_skipped(self)?;
        if folder.has_results() {
            report.reject_if_all_failed()?;
        }
        report.reused = report.points - computed;
        (manifest.points_computed, manifest.points_reused) = (computed, report.reused);
        manifest.negative_verdicts = report.answers_no;
        let simulation_seconds = started.elapsed().as_secs_f64();

        if self.options.shard.is_some() {
            manifest.sha256 = folder.hashes()?;
        } else if !self.options.no_plots {
            let mut results = Results::read(staging, manifest)?;
            figures::draw_all(
                &mut results,
                self.plots.clone(),
                &self.registry,
                &[],
                staging,
                &mut report,
            )?;
            manifest = results.manifest;
        }
        manifest.timings =
            Timings { simulation_seconds, total_seconds: started.elapsed().as_secs_f64() };
        Ok((report, manifest))
    }

    /// Lists the points and those that would be skipped, without simulating or writing anything.
    pub fn dry_run(&self) -> Result<Report, Error> {
        let mut report = Report::new(&self.outline());
        for index in self.own_points() {
            let settings = self.sweep.settings(index);
            let point = Point::new(self, &settings, index);
            let record = Record::check(self, &point);
            if record.rows[0].status != Status::Skipped {
                report.memory = report.memory.max(Bytes(workers::estimate(self, &point)));
            }
            report.add(self, &record, &self.tables.summarize(&record));
        }
        report.reject_if_all_skipped(self)?;
        Ok(report)
    }
}
