//! Joining the tables of different runs, so that one figure can compare them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use cubenet_study::{Cell, Error};

use crate::folder::{FOLDER, Manifest, TableWriter, copy_file, file_of};
use crate::join::Join;
use crate::results::{Results, refuse_as_output};

/// The folders to join, each with its label.
pub(crate) struct Sources(Vec<(String, Results)>);

impl Sources {
    pub(crate) fn open(paths: &[PathBuf], out: &Path) -> Result<Self, Error> {
        let (mut sources, mut seen): (Vec<(String, Results)>, _) = (Vec::new(), HashSet::new());
        for path in paths {
            let results = Results::open(path)?;
            let real = path.canonicalize().map_err(Error::at(path))?;
            let label = real.file_name().unwrap_or_default().display().to_string();
            refuse_as_output(path, out)?;
            if !seen.insert(real) {
                return Err(Error::folder(path, "is named twice"));
            }
            sources.push((label, results));
        }
        if Manifest::read(out)?.is_some_and(|earlier| earlier.combined_from.is_empty()) {
            return Err(Error::folder(
                out,
                "holds the results of a run; choose another folder with --out",
            ));
        }
        if sources.is_empty() {
            return Err(InputError::new("there is no folder to draw from").into());
        }
        if sources.iter().map(|(label, _)| label).collect::<HashSet<_>>().len() < sources.len() {
            sources
                .iter_mut()
                .for_each(|(label, results)| *label = results.path.display().to_string());
        }
        Ok(Self(sources))
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = &Results> {
        self.0.iter().map(|(_, results)| results)
    }

    fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.each().map(|results| &results.manifest)
    }

    fn manifest(&self) -> Manifest {
        let mut manifest = Manifest::new();
        manifest.experiment = self.0[0].1.manifest.experiment.clone();
        manifest.later_plots.clone_from(&self.0[0].1.manifest.later_plots);
        manifest.combined_from =
            self.each().map(|results| results.path.display().to_string()).collect();
        if self.0.len() > 1 {
            let labels: Vec<&str> = self.0.iter().map(|(label, _)| label.as_str()).collect();
            let experiment = &mut manifest.experiment;
            (experiment.name, experiment.source) = (labels.join(" + "), String::new());
            (experiment.cases, experiment.overrides) = (Vec::new(), Vec::new());
        }
        manifest.points = self.each().map(|results| results.summary.points() as u64).sum();
        let own = [FOLDER.to_owned()];
        manifest.outline.parameters =
            union(self.manifests().flat_map(|one| &one.outline.parameters).chain(&own));
        manifest.outline.headline = union(self.manifests().flat_map(|one| &one.outline.headline));
        manifest.outline.columns =
            self.manifests().flat_map(|one| one.outline.columns.clone()).collect();
        manifest.outline.kind.clone_from(&manifest.experiment.kind);
        manifest.inputs = union(self.manifests().flat_map(|one| &one.inputs));
        // `folder` is last, so that a legend prefers the settings themselves.
        let differs = |name: &&String| {
            let columns = self.each().map(|results| results.summary.column(name));
            *name != FOLDER && columns.flatten().collect::<HashSet<_>>().len() > 1
        };
        let swept = self
            .manifests()
            .flat_map(|one| &one.outline.swept)
            .filter(|name| self.0.len() == 1 || *name != FOLDER);
        let differing = manifest
            .outline
            .parameters
            .iter()
            .filter(differs)
            .chain(&own)
            .filter(|_| self.0.len() > 1);
        manifest.outline.swept = union(swept.chain(differing));

        for table in self.manifests().flat_map(|one| one.outline.tables.keys()) {
            let settings = if matches!(&**table, "summary" | "results") {
                &manifest.outline.parameters
            } else {
                &manifest.outline.swept
            };
            let headers =
                || self.manifests().filter_map(|one| one.outline.tables.get(table)).flatten();
            let first = headers().filter(|name| matches!(name.as_str(), "point" | "replication"));
            manifest
                .outline
                .tables
                .insert(table.clone(), union(first.chain(settings).chain(headers())));
        }
        manifest
    }

    /// Writes the joined tables and the files that they name, and gives their manifest and notes. The rows of one kind
    /// follow each other, and those of different kinds go side by side.
    pub(crate) fn write(&self, out: &Path) -> Result<(Manifest, Vec<String>), Error> {
        if self.manifests().any(|one| one.experiment.kind != self.0[0].1.manifest.experiment.kind) {
            return Join::new(&self.0).write(out);
        }
        let mut manifest = self.manifest();
        let mut writer = TableWriter::new(out, &manifest.outline.tables)?;
        let mut offset = 0;
        for (index, (label, results)) in self.0.iter().enumerate() {
            let renamed = copy_files(results, index, out)?;
            for (table, header) in &manifest.outline.tables {
                let (mut rows, summary) = (results.rows(table)?, results.summary.table());
                let places: Vec<_> = header.iter().map(|name| rows.place(name)).collect();
                let setting = |name| {
                    summary
                        .place(name)
                        .filter(|_| manifest.outline.parameters.iter().any(|it| it == name))
                };
                let settings: Vec<_> = header.iter().map(|name| setting(name)).collect();
                while let Some(point) = rows.next()? {
                    let cell = |(at, name): (usize, &String)| {
                        let shared =
                            || settings[at].map_or(Cell::Empty, |at| summary.cell(point, at));
                        match (name.as_str(), places[at].map_or_else(shared, |at| rows.cell(at))) {
                            ("point", _) => point.saturating_add(offset).into(),
                            (FOLDER, Cell::Empty) => label.as_str().into(),
                            (_, Cell::Text(text)) if manifest.outline.meaning(name).is_file() => {
                                let files = text
                                    .split('+')
                                    .map(|it| renamed.get(it).map_or(it, String::as_str));
                                files.collect::<Vec<_>>().join("+").into()
                            }
                            (_, cell) => cell,
                        }
                    };
                    writer.write(table, &Vec::from_iter(header.iter().enumerate().map(cell)))?;
                }
            }
            offset += results.summary.points();
        }
        manifest.types = writer.finish()?;
        Ok((manifest, Vec::new()))
    }
}

/// Copies the files of single points and the reference series. Gives the new names of the former.
fn copy_files(
    results: &Results,
    index: usize,
    out: &Path,
) -> Result<BTreeMap<String, String>, Error> {
    let tables: Vec<String> =
        results.manifest.outline.tables.keys().map(|table| file_of(table)).collect();
    let mut renamed = BTreeMap::new();
    for name in results.manifest.files.iter().filter(|name| !tables.contains(name)) {
        let new = match name.split_once('/') {
            None | Some(("plots", _)) => continue,
            Some(("references", _)) => name.clone(),
            Some((subfolder, file)) => format!("{subfolder}/{index}-{file}"),
        };
        copy_file(&results.path.join(name), &out.join(&new))?;
        renamed.insert(name.clone(), new);
    }
    Ok(renamed)
}

/// Each item once, in order of first appearance.
fn union<'a, T: Clone + PartialEq + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    items.fold(Vec::new(), |mut all, item| {
        all.extend((!all.contains(item)).then(|| item.clone()));
        all
    })
}
