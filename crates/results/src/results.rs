//! An open result folder: its manifest, and its summary in memory. Other tables are read when needed.

use std::path::{Path, PathBuf};

use cubenet_study::{Error, Summary};
use cubenet_table::Table;

use crate::folder::{Folder, Manifest, TableReader, file_of};

/// The tables of a finished run.
#[derive(Debug)]
pub struct Results {
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) summary: Summary,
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
        let mut rows = TableReader::open(path, "summary")?;
        let mut summary = Summary::new(rows.header.clone(), manifest.swept.clone());
        while let Some(point) = rows.next()? {
            if point != summary.points() as u64 {
                return Err(
                    rows.damaged(&format!("point {} is missing or out of order", summary.points()))
                );
            }
            summary
                .push_text(&rows.cells().collect::<Vec<_>>())
                .map_err(|error| rows.damaged(&error.to_string()))?;
        }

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

    /// A row for each point.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The names of its tables: `results`, `summary`, and those of the details.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.manifest.tables.keys().map(String::as_str)
    }

    /// A whole table by its name, or one of the folder's other CSV files, such as a trace, by its path.
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        if let Some(header) = self.manifest.tables.get(name) {
            let (mut rows, mut table) =
                (TableReader::open(&self.path, name)?, Table::new(header.clone()));
            while rows.next()?.is_some() {
                let cells: Vec<&str> = rows.cells().collect();
                table
                    .push_text(cells.into_iter())
                    .map_err(|error| rows.damaged(&error.to_string()))?;
            }
            return Ok(table);
        }
        if !self.manifest.files.iter().any(|file| file == name) {
            return Err(Error::folder(&self.path, format!("has no table `{name}`")));
        }
        let path = self.path.join(name);
        let mut file = csv::Reader::from_path(&path).map_err(Error::at(&path))?;
        let mut table = Table::new(
            file.headers().map_err(Error::at(&path))?.iter().map(str::to_owned).collect(),
        );
        for row in file.records() {
            let row = row.map_err(Error::at(&path))?;
            table
                .push_text(Vec::from_iter(&row).into_iter())
                .map_err(|error| Error::folder(&path, error))?;
        }
        Ok(table)
    }

    /// The unit of some measures, if they all have the same one in every point.
    pub(crate) fn shared_unit(&self, measures: &[String]) -> Option<&str> {
        let unit = self.manifest.units.get(measures.first()?)?;
        let mut units = self.summary.column(unit);
        units.retain(|unit| !unit.is_empty());
        units.dedup();
        let is_shared = measures.iter().all(|name| self.manifest.units.get(name) == Some(unit))
            && units.len() <= 1;
        is_shared.then(|| units.first().copied().unwrap_or(unit))
    }

    /// A warning if these are not the results of the latest run.
    pub(crate) fn outdated(&self) -> Option<String> {
        let note = format!(
            "a later run in {} is unfinished; these are the earlier results",
            self.path.display()
        );
        Folder::is_outdated(&self.path).then_some(note)
    }

    /// Opens a folder to add files to it.
    pub(crate) fn amend(path: &Path) -> Result<(Self, Folder), Error> {
        Folder::finished(path)?;
        let folder = Folder::open(path)?;
        Ok((Self::open(path)?, folder))
    }
}

pub(crate) fn refuse_as_output(source: &Path, out: &Path) -> Result<(), Error> {
    match source
        .canonicalize()
        .is_ok_and(|source| out.canonicalize().is_ok_and(|out| out == source))
    {
        true => Err(Error::folder(out, "is one of the sources; choose another with --out")),
        false => Ok(()),
    }
}
