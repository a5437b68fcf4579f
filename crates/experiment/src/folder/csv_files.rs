//! Streaming rows to the CSV files, so that memory does not grow with the sweep.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::path::Path;

use super::record::Record;
use super::tables::{Tables, guard};
use crate::{Cell, Error};

pub(super) struct Writer<'a> {
    tables: &'a Tables,
    folder: &'a Path,
    /// By relative path. A file is created with its first row.
    files: BTreeMap<String, csv::Writer<File>>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(tables: &'a Tables, folder: &'a Path) -> Self {
        Self { tables, folder, files: BTreeMap::new() }
    }

    pub(super) fn write(&mut self, record: &Record, summary: &[String]) -> Result<(), Error> {
        let tables = self.tables;
        self.rows("summary.csv", || tables.summary_header(), [summary.to_vec()])?;
        for (replication, row) in record.rows.iter().enumerate() {
            self.rows(
                "results.csv",
                || tables.results_header(),
                [tables.result(record, replication, row)],
            )?;
            let point = [record.index.to_string(), replication.to_string()]
                .into_iter()
                .chain(tables.key_cells(record).cloned());
            let point: Vec<String> = point.collect();
            for run in row.details.chunk_by(|a, b| a.0 == b.0) {
                let table = &tables.details[run[0].0];
                let rows = run.iter().map(|(_, cells)| {
                    point.iter().cloned().chain(cells.iter().map(Cell::to_string)).collect()
                });
                self.rows(
                    &format!("details/{}.csv", table.name),
                    || tables.detail_header(table),
                    rows,
                )?;
            }
        }
        Ok(())
    }

    fn rows(
        &mut self,
        name: &str,
        header: impl Fn() -> Vec<String>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<(), Error> {
        let path = self.folder.join(name);
        let file = match self.files.entry(name.to_owned()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => {
                path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(&path))?;
                let file = slot.insert(csv::Writer::from_path(&path).map_err(Error::at(&path))?);
                file.write_record(header()).map_err(Error::at(&path))?;
                file
            }
        };
        for row in rows {
            row.iter()
                .try_for_each(|cell| file.write_field(&*guard(cell)))
                .map_err(Error::at(&path))?;
            file.write_record(None::<&[u8]>).map_err(Error::at(&path))?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        self.files.into_iter().try_for_each(|(name, mut file)| {
            file.flush().map_err(Error::at(&self.folder.join(name)))
        })
    }
}
