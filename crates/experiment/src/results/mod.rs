//! What can be made from a result folder without simulating.

mod across;
mod columns;
mod combine;
mod merge;
mod page;
mod scenes;
mod shards;
mod sheet;
mod summary;

use std::path::{Path, PathBuf};

use cubenet_plot::Preset;

pub(crate) use self::columns::Columns;
pub(crate) use self::combine::FOLDER;
pub(crate) use self::scenes::{SCENE_COLUMN, Staged};
pub use self::sheet::Sheet;
pub(crate) use self::sheet::{is_partial, tells};
pub use self::summary::Summary;
pub(crate) use self::summary::{Filter, describe, place};
use crate::figures::{self, FigureSpec};
use crate::folder::{Folder, Manifest, file_of};
use crate::{Error, Registry, Report};

/// The tables of a finished run.
#[derive(Debug)]
pub struct Results {
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) summary: Summary,
}

/// How [`Results::plot`] departs from the figures that the experiment asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Redraw {
    /// A TOML file whose `[[plot]]` tables are drawn instead, until the experiment is run again.
    pub plots: Option<PathBuf>,
    /// Applied to every figure, in order.
    pub presets: Vec<Preset>,
}

impl Results {
    /// Opens a result folder for reading.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let manifest = Folder::finished(path)?;
        match manifest.shard {
            Some(shard) => Err(Error::folder(
                path,
                format!("holds only shard {shard}; `cubenet merge` joins them all"),
            )),
            None => Self::read(path, manifest),
        }
    }

    /// Makes sure that a later run or merge may write to a folder, whatever is added to it meanwhile.
    pub fn reserve(path: &Path) -> Result<(), Error> {
        Folder::open(path).map(Folder::reserve)
    }

    /// Whether a file is one of a result folder's own, which only cubenet's runs may replace.
    pub fn owns(file: &Path) -> bool {
        Folder::owns(file)
    }

    /// The tables in `path`, which need not be in their final place yet.
    pub(crate) fn read(path: &Path, manifest: Manifest) -> Result<Self, Error> {
        let summary = Summary::read(path, &manifest.swept)?;
        if summary.points() as u64 != manifest.points {
            let problem = format!(
                "has {} of its {} points; run the experiment again",
                summary.points(),
                manifest.points
            );
            return Err(Error::folder(&path.join(file_of("summary")), problem));
        }
        Ok(Self { path: path.to_owned(), manifest, summary })
    }

    /// A warning if these are not the results of the latest run.
    fn outdated(&self) -> Option<String> {
        let note = format!(
            "a later run in {} is unfinished; these are the earlier results",
            self.path.display()
        );
        Folder::is_outdated(&self.path).then_some(note)
    }

    /// Opens a folder to add files to it.
    fn amend(path: &Path) -> Result<(Self, Folder), Error> {
        Folder::finished(path)?;
        let folder = Folder::open(path)?;
        Ok((Self::open(path)?, folder))
    }

    /// Draws the figures of a folder again, into its `plots/`.
    pub fn plot(path: &Path, registry: &Registry, redraw: &Redraw) -> Result<Report, Error> {
        let (results, folder) = Self::amend(path)?;
        results.draw_and_commit(registry, redraw, folder, Report::default())
    }

    /// Joins the tables of several folders in a new one, with a column `folder`, and draws the
    /// figures of the first from all their rows.
    pub fn combine(
        paths: &[PathBuf],
        out: &Path,
        registry: &Registry,
        redraw: &Redraw,
    ) -> Result<Report, Error> {
        let sources = combine::Sources::open(paths, out)?;
        let folder = Folder::open(out)?;
        let results = Self::read(folder.staging(), sources.write(folder.staging())?)?;
        let mut report = Report::default();
        report.figure_notes.extend(sources.each().filter_map(Self::outdated));
        results.draw_and_commit(registry, redraw, folder, report)
    }

    /// The `[[plot]]` tables to draw; none for the default figures.
    fn figures(&self, registry: &Registry, redraw: &Redraw) -> Result<Vec<FigureSpec>, Error> {
        Ok(match &redraw.plots {
            Some(file) => FigureSpec::read_file(registry, file, &self.manifest)?,
            None => FigureSpec::read_stored(registry, &self.path, &self.manifest)?,
        })
    }

    fn draw_and_commit(
        mut self,
        registry: &Registry,
        redraw: &Redraw,
        folder: Folder,
        mut report: Report,
    ) -> Result<Report, Error> {
        let figures = self.figures(registry, redraw)?;
        report.figure_notes.extend(self.outdated());
        if redraw.plots.is_some() {
            figures
                .iter()
                .try_for_each(|figure| figures::store_references(figure, folder.staging()))?;
            self.manifest.later_plots = figures.iter().map(FigureSpec::to_json).collect();
        }
        if self.manifest.files.iter().any(|name| name == page::NAME) {
            report.figure_notes.push(format!(
                "{} has the earlier figures until `cubenet report` writes it again",
                page::NAME
            ));
        }
        figures::draw_all(
            &mut self,
            figures,
            registry,
            &redraw.presets,
            folder.staging(),
            &mut report,
        )?;
        folder.commit(self.manifest)?;
        Ok(report)
    }
}

fn refuse_as_output(source: &Path, out: &Path) -> Result<(), Error> {
    match source
        .canonicalize()
        .is_ok_and(|source| out.canonicalize().is_ok_and(|out| out == source))
    {
        true => Err(Error::folder(out, "is one of the sources; choose another with --out")),
        false => Ok(()),
    }
}
