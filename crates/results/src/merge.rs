//! Joining shards into the folder that one run would have written.

use std::path::{Path, PathBuf};
use std::time::Instant;

use cubenet_config::{InputError, MAX_POINTS};
use cubenet_study::{Error, Registry, Report, Shard, Status, describe};

use crate::folder::{Folder, Manifest, TableReader, TableWriter, Timings, copy_file, file_of};
use crate::shards::Shards;
use crate::store::FolderStore;
use crate::{Experiment, Redraw, Results};

/// The most shards whose files are open at once; systems allow 256 or 1,024 open files.
const MAX_OPEN: usize = 128;

impl Results {
    /// Joins the folders of all shards of an experiment in `out`, and draws its figures.
    ///
    /// The error names every shard that is missing, repeated or foreign. With an `experiment`, a
    /// shard of any other experiment or executable is foreign; without, the majority decides.
    pub fn merge(
        paths: &[PathBuf],
        out: &Path,
        experiment: Option<&Experiment>,
        registry: &Registry,
    ) -> Result<Report, Error> {
        let started = Instant::now();
        let Shards { mut manifest, folders } =
            Shards::open(paths, out, experiment.map(Experiment::manifest).transpose()?.as_ref())?;
        let folder = Folder::open(out)?;
        let tables: Vec<String> =
            manifest.outline.tables.keys().map(|table| file_of(table)).collect();
        for (path, files) in &folders {
            for name in files.iter().filter(|name| !tables.contains(name)) {
                copy_file(&path.join(name), &folder.staging().join(name))?;
            }
        }
        let mut report = interleave(&folders, &mut manifest, folder.staging())?;
        if report.count(Status::Skipped) == report.rows() {
            let first = report.problems.first().map_or("", |problem| &problem.message);
            return Err(InputError::new(format!(
                "every point is skipped; the first because {first}"
            ))
            .into());
        }
        if Manifest::read(out)?.is_some() {
            report.reject_if_all_failed()?;
        }
        let store = FolderStore::open(&folder, &manifest.executable_sha256, false)?;
        folders.iter().try_for_each(|(path, _)| store.absorb(path, |_| true))?;

        let Timings { total_seconds, .. } = &mut manifest.timings;
        *total_seconds += started.elapsed().as_secs_f64();
        report.answers_no = manifest.negative_verdicts;
        let (results, redraw) = (Self::read(folder.staging(), manifest)?, Redraw::default());
        results.draw_and_commit(registry, &redraw, folder, report)
    }
}

/// Writes every table in order of `point`.
fn interleave(
    folders: &[(PathBuf, Vec<String>)],
    manifest: &mut Manifest,
    out: &Path,
) -> Result<Report, Error> {
    let mut report = Report::new(&manifest.outline);
    let mut writer = TableWriter::new(out, &manifest.outline.tables)?;
    for table in manifest.outline.tables.keys() {
        let mut shards = Vec::new();
        for (path, _) in folders {
            let mut rows = TableReader::open(path, manifest, table)?;
            let point = rows.next()?;
            if folders.len() > MAX_OPEN {
                rows.rest();
            }
            shards.push((point, rows));
        }
        for point in 0..manifest.points.min(MAX_POINTS) {
            let (next, rows) = &mut shards[Shard::owner(point, folders.len() as u64) as usize];
            while *next == Some(point) {
                writer.write(table, &rows.cells())?;
                count(&mut report, table, rows, &manifest.outline.swept);
                *next = rows.next()?;
            }
            if folders.len() > MAX_OPEN {
                rows.rest();
            }
        }
        if let Some((_, rows)) = shards.iter().find(|(next, _)| next.is_some()) {
            return Err(rows.damaged("it has a point of another shard"));
        }
    }
    manifest.types = writer.finish()?;
    Ok(report)
}

/// Adds the current row of a shard's table to the report.
fn count(report: &mut Report, table: &str, row: &TableReader, swept: &[String]) {
    if table == "summary" {
        report.add_point(&row.cells());
    } else if table == "results" {
        let status = Status::ALL.iter().find(|status| status.to_string() == row.named("status"));
        let notes = Some(row.named("note")).filter(|note| !note.is_empty());
        let settings = || describe(swept.iter().map(|key| (key.as_str(), row.named(key))));
        report.add_row(*status.unwrap_or(&Status::Failed), row.named("reason"), notes, settings);
    }
}
