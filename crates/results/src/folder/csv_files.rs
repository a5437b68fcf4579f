//! The CSV files of a folder, written and read as streams so that memory does not grow with them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::path::{Path, PathBuf};

use csv::StringRecord;
use cubenet_study::Error;
use cubenet_table::{Cell, ColumnType, CsvWriter, unguarded};

use super::files::{file_of, make_parent};
use super::manifest::{Manifest, Types};
use super::migration::infer;

/// Writes rows to tables. A detail table gets its file with its first row.
pub(crate) struct TableWriter<'a> {
    folder: &'a Path,
    headers: &'a BTreeMap<String, Vec<String>>,
    files: BTreeMap<&'a str, (PathBuf, CsvWriter<File>)>,
}

impl<'a> TableWriter<'a> {
    pub(crate) fn new(
        folder: &'a Path,
        headers: &'a BTreeMap<String, Vec<String>>,
    ) -> Result<Self, Error> {
        let mut writer = Self { folder, headers, files: BTreeMap::new() };
        writer.open("summary")?;
        writer.open("results")?;
        Ok(writer)
    }

    fn open(&mut self, table: &str) -> Result<&mut (PathBuf, CsvWriter<File>), Error> {
        let unknown = || Error::folder(self.folder, format!("has no table `{table}`"));
        let (table, header) = self.headers.get_key_value(table).ok_or_else(unknown)?;
        Ok(match self.files.entry(table) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => {
                let path = self.folder.join(file_of(table));
                make_parent(&path)?;

                let file = File::create(&path)
                    .and_then(|file| CsvWriter::new(file, header))
                    .map_err(Error::at(&path))?;
                slot.insert((path, file))
            }
        })
    }

    pub(crate) fn write(&mut self, table: &str, cells: &[Cell]) -> Result<(), Error> {
        let (path, file) = self.open(table)?;
        file.write(cells).map_err(Error::at(path))
    }

    /// Gives the types of the tables that have a file.
    pub(crate) fn finish(self) -> Result<Types, Error> {
        let close = |(table, (path, file)): (&str, (PathBuf, CsvWriter<File>))| {
            let (file, types) = file.finish().map_err(Error::at(&path))?;
            file.sync_data().map_err(Error::at(&path))?;
            Ok((table.to_owned(), types))
        };
        self.files.into_iter().map(close).collect()
    }
}

/// Reads one table a row at a time.
pub(crate) struct TableReader {
    pub(crate) path: PathBuf,
    pub(crate) header: Vec<String>,
    /// As the manifest has them for the columns of the file.
    pub(crate) types: Vec<Option<ColumnType>>,
    /// `None` for a detail table that has no rows, and so no file.
    file: Option<csv::Reader<File>>,
    /// Where to go on, while the file is closed.
    resting: Option<csv::Position>,
    row: StringRecord,
}

impl TableReader {
    pub(crate) fn open(folder: &Path, manifest: &Manifest, table: &str) -> Result<Self, Error> {
        let path = folder.join(file_of(table));
        let mut reader = Self {
            path,
            header: Vec::new(),
            types: Vec::new(),
            file: None,
            resting: None,
            row: StringRecord::new(),
        };
        if reader.path.exists() || matches!(table, "summary" | "results") {
            let mut file = csv::Reader::from_path(&reader.path).map_err(Error::at(&reader.path))?;
            let header = file.headers().map_err(Error::at(&reader.path))?;
            reader.header = header.iter().map(str::to_owned).collect();
            if reader.header.first().is_none_or(|name| name != "point") {
                return Err(reader.damaged("its first column is not `point`"));
            }
            let declared = |name: &String| {
                let place = manifest.outline.header(table).iter().position(|it| it == name)?;
                manifest.types.get(table)?.get(place).copied()
            };
            reader.types = reader.header.iter().map(declared).collect();
            reader.file = Some(file);
        }
        Ok(reader)
    }

    /// Moves to the next row, and gives its point.
    pub(crate) fn next(&mut self) -> Result<Option<u64>, Error> {
        if let Some(position) = self.resting.take() {
            let file = self
                .file
                .insert(csv::Reader::from_path(&self.path).map_err(Error::at(&self.path))?);
            file.seek(position).map_err(Error::at(&self.path))?;
        }
        let Some(file) = &mut self.file else { return Ok(None) };
        if !file.read_record(&mut self.row).map_err(Error::at(&self.path))? {
            return Ok(None);
        }
        let point = self.text(0).parse();
        point.map(Some).map_err(|_| self.damaged(&format!("`{}` is not a point", self.text(0))))
    }

    /// Closes the file until the next row is wanted.
    pub(crate) fn rest(&mut self) {
        if let Some(file) = self.file.take() {
            self.resting = Some(file.position().clone());
        }
    }

    /// A cell of the current row; empty if the table has no such column.
    pub(crate) fn named(&self, name: &str) -> &str {
        self.header.iter().position(|column| column == name).map_or("", |place| self.text(place))
    }

    pub(crate) fn text(&self, place: usize) -> &str {
        unguarded(self.row.get(place).unwrap_or(""))
    }

    pub(crate) fn cell(&self, place: usize) -> Cell {
        let (holds, text) = (self.types.get(place).copied().flatten(), self.text(place));
        holds.map_or_else(|| infer(text), |holds| holds.read(text))
    }

    pub(crate) fn cells(&self) -> Vec<Cell> {
        (0..self.header.len()).map(|place| self.cell(place)).collect()
    }

    pub(crate) fn damaged(&self, problem: &str) -> Error {
        let advice = "run the experiment again to restore it";
        Error::folder(&self.path, format!("is not as cubenet wrote it: {problem}; {advice}"))
    }
}
