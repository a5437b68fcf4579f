//! The results of a run. Its manifest and its summary are in memory. Its other tables and its files are there
//! too, or are read from its folder when they are needed.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use cubenet_study::{Content, Error, Outline, Summary};
use cubenet_table::Table;

use crate::folder::{Folder, Manifest, TableReader, file_of, infer, is_inside};
use crate::rows::Rows;

/// The tables of a finished run.
#[derive(Debug)]
pub struct Results {
    /// Its folder; empty if it has none.
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) summary: Summary,
    /// The other tables and the files that are in memory.
    pub(crate) tables: BTreeMap<String, Table>,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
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

    pub(crate) fn new(path: &Path, manifest: Manifest, summary: Table) -> Self {
        let summary = Summary::new(summary, &manifest.outline);
        Self {
            path: path.to_owned(),
            manifest,
            summary,
            tables: BTreeMap::new(),
            files: BTreeMap::new(),
        }
    }

    /// The tables in `path`, which need not be in their final place yet.
    pub(crate) fn read(path: &Path, manifest: Manifest) -> Result<Self, Error> {
        let summary =
            Rows::Stored(TableReader::open(path, &manifest, "summary")?.into()).collect()?;
        let (found, expected) = (summary.rows(), manifest.points);
        let problem = match (0..found).find(|&row| summary.text(row, 0).parse() != Ok(row)) {
            Some(point) => {
                format!("is not as cubenet wrote it: point {point} is missing or out of order")
            }
            None if found as u64 != expected => format!("has {found} of its {expected} points"),
            None => return Ok(Self::new(path, manifest, summary)),
        };
        Err(Error::folder(&path.join(file_of("summary")), problem + "; run the experiment again"))
    }

    /// Its tables and columns, with what they mean.
    pub fn outline(&self) -> &Outline {
        &self.manifest.outline
    }

    /// A row for each point.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    pub(crate) fn rows(&self, table: &str) -> Result<Rows<'_>, Error> {
        let held =
            if table == "summary" { Some(self.summary.table()) } else { self.tables.get(table) };
        Ok(match held {
            Some(table) => Rows::Held { table, passed: 0 },
            None => Rows::Stored(TableReader::open(&self.path, &self.manifest, table)?.into()),
        })
    }

    /// Opens a file that a cell names, such as a trace.
    pub fn file(&self, name: &str) -> Result<Box<dyn Read + '_>, Error> {
        let path = self.path.join(name);
        match self.files.get(name) {
            Some(bytes) => Ok(Box::new(&bytes[..])),
            None if !is_inside(name) || self.path.as_os_str().is_empty() => {
                Err(Error::folder(&path, "is no file of these results"))
            }
            None => Ok(Box::new(File::open(&path).map_err(Error::at(&path))?)),
        }
    }

    /// A whole table by its name, or a CSV file that a cell names.
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        if let Some(header) = self.outline().tables.get(name) {
            let table = self.rows(name)?.collect()?;
            // A table of details has no file until it has a row.
            return Ok(if table.rows() == 0 { Table::new(header.clone()) } else { table });
        }
        // A trace may come from any program, so nothing declares its types.
        let (path, mut file) = (self.path.join(name), csv::Reader::from_reader(self.file(name)?));
        let header = file.headers().map_err(Error::at(&path))?;
        let mut table = Table::new(header.iter().map(str::to_owned).collect());
        for row in file.records() {
            let row = Vec::from_iter(row.map_err(Error::at(&path))?.iter().map(infer));
            table.push(&row).map_err(InputError::new)?;
        }
        Ok(table)
    }

    /// The unit of some columns, if they all have the same one in every point.
    pub(crate) fn shared_unit(&self, names: &[String]) -> Option<&str> {
        let unit_of = |name: &String| &self.outline().meaning(name).unit;
        let unit = unit_of(names.first()?);
        let is_column = self.outline().meaning(unit).content == Content::Words;
        let mut units = if is_column { self.summary.column(unit) } else { Vec::new() };
        units.retain(|unit| !unit.is_empty());
        units.dedup();
        let is_shared = names.iter().all(|name| unit_of(name) == unit) && units.len() <= 1;
        (is_shared && !unit.is_empty()).then(|| units.first().copied().unwrap_or(unit))
    }

    /// A warning if these are not the results of the latest run.
    pub(crate) fn outdated(&self) -> Option<String> {
        let note = format!(
            "a later run in {} is unfinished; these are the earlier results",
            self.path.display()
        );
        (!self.path.as_os_str().is_empty() && Folder::is_outdated(&self.path)).then_some(note)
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
