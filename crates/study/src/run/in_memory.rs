//! A store and a sink that need no folder.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use cubenet_config::InputError;
use cubenet_table::{Cell, Table};

use super::report::Report;
use super::row::Row;
use super::traits::{RowId, Sink, Store};
use crate::{Error, Outline};

/// Keeps each row until it is written out.
#[derive(Debug, Default)]
pub struct MemoryStore(Mutex<HashMap<(u64, u64), Row>>);

impl Store for MemoryStore {
    fn put(&self, id: RowId, row: Row) -> Result<(), Error> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert((id.point, id.replication), row);
        Ok(())
    }

    fn get(&self, id: RowId) -> Result<Row, Error> {
        let row = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .remove(&(id.point, id.replication));
        Ok(row.ok_or_else(|| InputError::new(format!("point {} is not in the store", id.point)))?)
    }
}

/// The tables of a run, in memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcomes {
    /// `results`, `summary`, and each table of details.
    pub tables: BTreeMap<String, Table>,
    /// The files that rows wrote, by the names in their cells.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The run in brief.
    pub report: Report,
}

impl Outcomes {
    /// Empty tables, to be filled as a [`Sink`].
    pub fn new(outline: &Outline) -> Self {
        let tables =
            outline.tables.iter().map(|(name, header)| (name.clone(), Table::new(header.clone())));
        Self { tables: tables.collect(), files: BTreeMap::new(), report: Report::default() }
    }

    /// The cells of one column of a table, if there is one.
    pub fn column(&self, table: &str, column: &str) -> Option<Vec<Cell>> {
        self.tables.get(table)?.column(column)
    }
}

impl Sink for Outcomes {
    fn write(&mut self, table: &str, row: &[Cell]) -> Result<(), Error> {
        let missing = || InputError::new(format!("there is no table `{table}`"));
        Ok(self.tables.get_mut(table).ok_or_else(missing)?.push(row).map_err(InputError::new)?)
    }

    fn keep_file(&mut self, name: String, bytes: Vec<u8>) -> Result<(), Error> {
        self.files.insert(name, bytes);
        Ok(())
    }
}
