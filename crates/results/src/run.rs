//! Running an experiment into a folder. Its files are written aside, and moved into place together.

use std::collections::HashSet;
use std::path::Path;
use std::time::Instant;

use cubenet_config::{InputError, sha256};
use cubenet_study::{Cell, Error, Observer, Report, Sink, Status};
use cubenet_table::Table;

use crate::folder::{Folder, Manifest, TableWriter, Timings, write_file};
use crate::redraw::store_references;
use crate::store::{FolderStore, PointKey};
use crate::{Experiment, Results};

/// Writes every table to its file, and keeps the summary for the figures.
struct Files<'a> {
    writer: TableWriter<'a>,
    summary: Option<Table>,
}

impl Sink for Files<'_> {
    fn write(&mut self, table: &str, row: &[Cell]) -> Result<(), Error> {
        if let Some(summary) = self.summary.as_mut().filter(|_| table == "summary") {
            summary.push(row).map_err(InputError::new)?;
        }
        self.writer.write(table, row)
    }
}

impl Experiment {
    /// Runs the points on the current rayon pool, and writes tables and figures to `folder`.
    ///
    /// Each row is kept as it finishes, and is not computed again by a later run in the same folder.
    /// The bytes depend neither on that nor on the number of threads. Files appear whole or not at
    /// all, and a folder that holds anything other than earlier results is refused.
    pub fn run(&self, folder: &Path, observer: &dyn Observer) -> Result<Report, Error> {
        let started = Instant::now();
        let manifest = self.manifest()?;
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
        if let Some(input) =
            self.study.design().files.iter().find(|file| locked.would_replace(&file.path))
        {
            let problem = "is an input, and this run would replace it; copy it elsewhere, or choose another folder with --out";
            return Err(Error::folder(&input.path, problem));
        }
        let build = manifest.executable_sha256.clone();
        let context = self.options.context.as_ref();
        let name = context.map_or(build.clone(), |it| sha256(format!("{build} {it}").as_bytes()));
        let store = FolderStore::open(&locked, &name, self.options.fresh)?;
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
        store: &FolderStore,
        mut manifest: Manifest,
        observer: &dyn Observer,
        started: Instant,
    ) -> Result<(Report, Manifest), Error> {
        let staging = folder.staging();
        store_references(self.figures(), staging)?;
        if !self.options.reuse.is_empty() {
            let design = self.study.design();
            let key = |index| PointKey::of(design.point_key(&design.sweep.settings(index)));
            let own: HashSet<PointKey> = self.own_points().map(key).collect();
            self.options
                .reuse
                .iter()
                .try_for_each(|other| store.absorb(other, |point| own.contains(&point)))?;
        }

        let (outline, draws) =
            (self.study.outline(), self.options.shard.is_none() && !self.options.no_plots);
        let mut files = Files {
            writer: TableWriter::new(staging, &outline.tables)?,
            summary: draws.then(|| Table::new(outline.header("summary").to_vec())),
        };
        let mut report = self.study.run(self.limits(), store, &mut files, observer)?;
        manifest.types = files.writer.finish()?;
        if folder.has_results() {
            report.reject_if_all_failed()?;
        }
        (manifest.points_computed, manifest.points_reused) =
            (report.points - report.reused, report.reused);
        manifest.negative_verdicts = report.answers_no;
        let simulation_seconds = started.elapsed().as_secs_f64();

        if self.options.shard.is_some() {
            manifest.sha256 = folder.hashes()?;
        }
        if let Some(summary) = files.summary {
            let mut results = Results::new(staging, manifest, summary);
            results.draw(
                self.figures().to_vec(),
                self.study.registry(),
                &[],
                &|name, bytes| write_file(&staging.join(name), &bytes),
                &mut report,
            )?;
            manifest = results.manifest;
        }
        manifest.timings =
            Timings { simulation_seconds, total_seconds: started.elapsed().as_secs_f64() };
        Ok((report, manifest))
    }
}
