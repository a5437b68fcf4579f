//! Joining the tables of different runs, so that one figure can compare them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use cubenet_study::Error;

use crate::folder::{FOLDER, Manifest, TableReader, TableWriter, copy_file, file_of};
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
        manifest.parameters = union(self.manifests().flat_map(|one| &one.parameters).chain(&own));
        manifest.headline = union(self.manifests().flat_map(|one| &one.headline));
        manifest.rough = union(self.manifests().flat_map(|one| &one.rough));
        manifest.help = self.manifests().flat_map(|one| one.help.clone()).collect();
        manifest.qualifiers = self.manifests().flat_map(|one| one.qualifiers.clone()).collect();
        manifest.units = self.manifests().flat_map(|one| one.units.clone()).collect();
        manifest.inputs = union(self.manifests().flat_map(|one| &one.inputs));
        // `folder` is last, so that a legend prefers the settings themselves.
        let differs = |name: &&String| {
            let columns = self.each().map(|results| results.summary.column(name));
            *name != FOLDER && columns.flatten().collect::<HashSet<_>>().len() > 1
        };
        let swept = self
            .manifests()
            .flat_map(|one| &one.swept)
            .filter(|name| self.0.len() == 1 || *name != FOLDER);
        let differing =
            manifest.parameters.iter().filter(differs).chain(&own).filter(|_| self.0.len() > 1);
        manifest.swept = union(swept.chain(differing));

        for table in self.manifests().flat_map(|one| one.tables.keys()) {
            let settings = if matches!(&**table, "summary" | "results") {
                &manifest.parameters
            } else {
                &manifest.swept
            };
            let headers = || self.manifests().filter_map(|one| one.tables.get(table)).flatten();
            let first = headers().filter(|name| matches!(name.as_str(), "point" | "replication"));
            manifest.tables.insert(table.clone(), union(first.chain(settings).chain(headers())));
        }
        manifest
    }

    /// Writes the joined tables and the files that they name, and gives their manifest and notes. The rows of one kind
    /// follow each other, and those of different kinds go side by side.
    pub(crate) fn write(&self, out: &Path) -> Result<(Manifest, Vec<String>), Error> {
        if self.manifests().any(|one| one.experiment.kind != self.0[0].1.manifest.experiment.kind) {
            return Join::new(&self.0).write(out);
        }
        let manifest = self.manifest();
        let mut writer = TableWriter::new(out, &manifest.tables)?;
        let mut offset = 0;
        for (index, (label, results)) in self.0.iter().enumerate() {
            let renamed = copy_files(results, index, out)?;
            for (table, header) in &manifest.tables {
                let mut rows = TableReader::open(&results.path, table)?;
                let find =
                    |header: &[String], name| header.iter().position(|column| column == name);
                let places: Vec<_> = header.iter().map(|name| find(&rows.header, name)).collect();
                while let Some(point) = rows.next()? {
                    let cells = header.iter().zip(&places).map(|(name, place)| {
                        let shared = || {
                            let setting = manifest.parameters.contains(name);
                            if setting { results.summary.text(point as usize, name) } else { "" }
                        };
                        match (name.as_str(), place.map_or_else(shared, |place| rows.cell(place))) {
                            ("point", _) => point.saturating_add(offset).to_string(),
                            (FOLDER, "") => label.clone(),
                            (_, cell) => {
                                let parts = cell
                                    .split('+')
                                    .map(|part| renamed.get(part).map_or(part, String::as_str));
                                parts.collect::<Vec<_>>().join("+")
                            }
                        }
                    });
                    writer.write(table, cells)?;
                }
            }
            offset += results.summary.points() as u64;
        }
        writer.finish()?;
        Ok((manifest, Vec::new()))
    }
}

/// Copies the files of single points and the reference series. Gives the new names of the former.
fn copy_files(
    results: &Results,
    index: usize,
    out: &Path,
) -> Result<BTreeMap<String, String>, Error> {
    let tables: Vec<String> = results.manifest.tables.keys().map(|table| file_of(table)).collect();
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
