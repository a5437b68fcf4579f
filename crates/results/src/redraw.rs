//! Drawing the figures of a folder, or of several joined folders, without simulating.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cubenet_config::{Document, PlotTables};
use cubenet_plot::Preset;
use cubenet_study::{Error, FigureSpec, Registry, Report};

use crate::folder::{Drawn, Folder, Manifest, NAME, copy_file, write_file};
use crate::{Results, combine, page};

/// Takes a file of a figure, by its path within the results.
pub(crate) type Output<'a> = &'a (dyn Fn(String, Vec<u8>) -> Result<(), Error> + Sync);

/// The name of a figure, and its notes if it was drawn.
pub(crate) type Attempted = (String, Option<Vec<String>>);

/// How [`Results::plot`] departs from the figures that the experiment asked for.
#[derive(Clone, Debug, Default)]
pub struct Redraw {
    /// A TOML file whose `[[plot]]` tables are drawn instead, until the experiment is run again.
    pub plots: Option<PathBuf>,
    /// The same, if they are in no file.
    pub document: Option<Document>,
    /// Applied to every figure, in order.
    pub presets: Vec<Preset>,
}

impl Results {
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
        let (manifest, notes) = sources.write(folder.staging())?;
        let (results, mut report) = (Self::read(folder.staging(), manifest)?, Report::default());
        report.figure_notes = notes;
        report.figure_notes.extend(sources.each().filter_map(Self::outdated));
        results.draw_and_commit(registry, redraw, folder, report)
    }

    /// Draws figures in memory. Gives their files, by paths such as `plots/clocks.svg`.
    pub fn render(
        &self,
        registry: &Registry,
        redraw: &Redraw,
    ) -> Result<(BTreeMap<String, Vec<u8>>, Report), Error> {
        let (files, mut report) = (Mutex::new(BTreeMap::new()), Report::default());
        let out = |name, bytes| {
            files.lock().unwrap_or_else(PoisonError::into_inner).insert(name, bytes);
            Ok(())
        };
        report.figure_notes.extend(self.outdated());
        self.draw_all(self.figures(redraw)?, registry, &redraw.presets, &out, &mut report)?;
        Ok((files.into_inner().unwrap_or_else(PoisonError::into_inner), report))
    }

    /// The `[[plot]]` tables to draw; none for the default figures.
    fn figures(&self, redraw: &Redraw) -> Result<Vec<FigureSpec>, Error> {
        let (own, later) = (&self.manifest.experiment.plots, &self.manifest.later_plots);
        let stored = if later.is_empty() { own } else { later };
        let document = match (&redraw.plots, &redraw.document) {
            (Some(file), _) => Document::read(file)?,
            (None, Some(document)) => document.clone(),
            (None, None) => Document::stored(&self.path.join(NAME), "plot", &stored.clone().into()),
        };
        let plots = PlotTables::of(document, FigureSpec::parameters())?;
        Ok(FigureSpec::read_all(&plots, self.outline())?)
    }

    pub(crate) fn draw_and_commit(
        mut self,
        registry: &Registry,
        redraw: &Redraw,
        folder: Folder,
        mut report: Report,
    ) -> Result<Report, Error> {
        let figures = self.figures(redraw)?;
        report.figure_notes.extend(self.outdated());
        if redraw.plots.is_some() || redraw.document.is_some() {
            store_references(&figures, folder.staging())?;
            self.manifest.later_plots = figures.iter().map(FigureSpec::to_json).collect();
        }
        if self.manifest.files.iter().any(|name| name == page::NAME) {
            report.figure_notes.push(format!(
                "{} has the earlier figures until `cubenet report` writes it again",
                page::NAME
            ));
        }
        let out = |name, bytes: Vec<u8>| write_file(&folder.staging().join(name), &bytes);
        self.draw(figures, registry, &redraw.presets, &out, &mut report)?;
        folder.commit(self.manifest)?;
        Ok(report)
    }

    /// Draws `figures`, or with none the default ones, and lists them in the manifest.
    pub(crate) fn draw(
        &mut self,
        figures: Vec<FigureSpec>,
        registry: &Registry,
        presets: &[Preset],
        out: Output,
        report: &mut Report,
    ) -> Result<(), Error> {
        for (name, notes) in self.draw_all(figures, registry, presets, out, report)? {
            let Manifest { files, figures, .. } = &mut self.manifest;
            match (notes, figures.iter_mut().find(|known| known.name == name)) {
                (Some(notes), Some(known)) => known.notes = notes,
                (Some(notes), None) => figures.push(Drawn { name, notes }),
                // An earlier figure of this name must not pass for it.
                (None, _) => {
                    let own = format!("plots/{name}");
                    files.retain(|file| file.rsplit_once('.').is_none_or(|(stem, _)| stem != own));
                    figures.retain(|figure| figure.name != name);
                }
            }
        }
        Ok(())
    }

    #[cfg(not(feature = "draw"))]
    fn draw_all(
        &self,
        _: Vec<FigureSpec>,
        _: &Registry,
        _: &[Preset],
        _: Output,
        report: &mut Report,
    ) -> Result<Vec<Attempted>, Error> {
        let note = "no figure was drawn: this program is built without the feature `draw`";
        report.figure_notes.extend((!self.manifest.experiment.no_plots).then(|| note.to_owned()));
        Ok(Vec::new())
    }
}

/// Copies the files that figures refer to into a result folder, which can then be redrawn on its own.
pub(crate) fn store_references(figures: &[FigureSpec], folder: &Path) -> Result<(), Error> {
    let mut files = figures.iter().flat_map(FigureSpec::reference_files);
    files.try_for_each(|(file, name)| copy_file(&file.path, &folder.join(name)))
}
