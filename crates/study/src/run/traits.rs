//! What a run talks to: a store that keeps its rows, a sink that takes its tables, and an observer.

use std::path::Path;

use cubenet_config::InputError;
use cubenet_table::Cell;

use super::row::Row;
use crate::{Error, PointFile};

/// Names one row.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RowId {
    /// The number of its point in this sweep.
    pub point: u64,
    /// The number of its replication.
    pub replication: u64,
    /// A hash of its point's settings, which is the same in any sweep. It does not cover the
    /// program, so a store that outlives a run must keep the rows of different builds apart.
    pub key: [u8; 32],
}

/// Holds rows from when they finish, in any order, until they are written out in order.
pub trait Store: Sync {
    /// Keeps a finished row.
    fn put(&self, id: RowId, row: Row) -> Result<(), Error>;

    /// Gives a row that was put or is reusable. A run asks for each row once.
    fn get(&self, id: RowId) -> Result<Row, Error>;

    /// If an earlier run has finished this row, whether the row is [`random`](Row::random).
    fn reusable(&self, _id: RowId) -> Option<bool> {
        None
    }

    /// Where rows write their files. Without a folder, they go to [`Sink::keep_file`].
    fn folder(&self) -> Option<&Path> {
        None
    }

    /// Puts a file of a row that [`get`](Self::get) gave into the folder, under its present name.
    fn restore(&self, _file: &PointFile) -> Result<(), Error> {
        Ok(())
    }

    /// Every row has been put.
    fn flush(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// Takes the rows of a study's tables, in order of their point.
pub trait Sink {
    /// Takes a row with a cell for each column that the [`Outline`](crate::Outline) gives its table.
    fn write(&mut self, table: &str, row: &[Cell]) -> Result<(), Error>;

    /// Takes a file that a row wrote, such as a trace, if the store has no folder for it.
    fn keep_file(&mut self, name: String, _bytes: Vec<u8>) -> Result<(), Error> {
        Err(InputError::new(format!("this run has no folder, so it cannot keep {name}")).into())
    }
}

/// Hears how a run is going, from any thread, and can stop it.
pub trait Observer: Sync {
    /// This many more rows are finished.
    fn rows_done(&self, _rows: u64) {}

    /// A long point has done `done` of `total` units of its work.
    fn point_progress(&self, _point: u64, _done: u64, _total: u64) {}

    /// Once this is true, no row starts, and one that runs stops when it next shows progress. The run
    /// ends with [`Error::Cancelled`], and its store keeps the rows that had finished.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Hears nothing.
impl Observer for () {}
