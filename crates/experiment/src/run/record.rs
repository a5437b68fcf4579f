//! One point with all its replications, as the tables take it.

use std::path::Path;

use super::row::Row;
use crate::folder::{TableWriter, copy_file};
use crate::store::{PointKey, Store};
use crate::{Cell, Error, Experiment, Outcome, Point};

pub(crate) struct Record {
    pub(super) index: u64,
    /// A cell for each parameter column.
    pub(super) parameters: Vec<String>,
    pub(super) rows: Vec<Row>,
}

impl Record {
    /// Takes a finished point from the store, and copies its files into `folder`. Its details go
    /// straight to `writer`, since those of all replications may not fit in memory.
    pub(super) fn load(
        experiment: &Experiment,
        index: u64,
        store: &Store,
        folder: &Path,
        writer: &mut TableWriter,
    ) -> Result<Self, Error> {
        let settings = experiment.sweep.settings(index);
        let key = PointKey::new(experiment.kind_name, &settings);
        let mut record =
            Self { index, parameters: experiment.sweep.cells(index, &settings), rows: Vec::new() };
        for replication in 0..experiment.replications {
            if let Some(first) = record.rows.first().filter(|first| !first.random) {
                record.rows.push(first.clone());
                continue;
            }
            let mut row = store.get(key, replication)?;
            // The point may have had another number when it was computed.
            for file in &row.files {
                let name = file.name_for(index, replication);
                copy_file(&store.file(&file.sha256), &folder.join(&name))?;
                let cells =
                    row.cells.iter_mut().chain(row.details.iter_mut().flat_map(|(_, cells)| cells));
                for cell in
                    cells.filter(|cell| matches!(cell, Cell::Text(text) if *text == file.name))
                {
                    *cell = Cell::Text(name.clone());
                }
            }
            let details = std::mem::take(&mut row.details);
            record.push(experiment, row);
            experiment.tables.write_details(&record, replication, &details, writer)?;
        }
        Ok(record)
    }

    pub(super) fn check(experiment: &Experiment, point: &Point) -> Self {
        let mut row =
            Row::new(experiment, || experiment.kind.check(point).map(|()| Outcome::default()));
        row.notes.extend(point.all_notes());
        let parameters = experiment.sweep.cells(point.index, point.settings);
        let mut record = Self { index: point.index, parameters, rows: Vec::new() };
        record.push(experiment, row);
        record
    }

    fn push(&mut self, experiment: &Experiment, row: Row) {
        for (name, text) in &row.resolved {
            let place = experiment.tables.parameters.iter().position(|column| column == name);
            if let Some(place) = place.filter(|&place| self.parameters[place].is_empty()) {
                self.parameters[place].clone_from(text);
            }
        }
        self.rows.push(row);
    }
}
