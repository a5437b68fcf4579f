//! One point with all its replications, and the rows that it adds to each table.

use std::collections::BTreeSet;

use cubenet_table::Cell;

use super::relay::Relay;
use super::row::{Row, Status};
use super::statistics::{Observation, is_excused, statistics};
use super::traits::{RowId, Store};
use crate::{Error, Study};

pub(super) struct Record<'a> {
    pub(super) study: &'a Study,
    pub(super) index: u64,
    /// A cell for each parameter column.
    parameters: Vec<Cell>,
    pub(super) rows: Vec<Row>,
}

impl<'a> Record<'a> {
    pub(super) fn new(study: &'a Study, index: u64) -> Self {
        Self { study, index, parameters: study.design.sweep.cells(index), rows: Vec::new() }
    }

    /// Takes a finished point from the store. Its details go straight out, since those of all
    /// replications may not fit in memory.
    pub(super) fn load(
        study: &'a Study,
        point: u64,
        store: &dyn Store,
        out: &mut Relay,
    ) -> Result<Self, Error> {
        let settings = study.design.sweep.settings(point);
        let (mut record, key) = (Self::new(study, point), study.row_key(&settings));
        for replication in 0..study.design.replications {
            if let Some(first) = record.rows.first().filter(|first| !first.random) {
                record.rows.push(first.clone());
                continue;
            }
            let mut row = store.get(RowId { point, replication, key })?;
            row.renumber(point, replication);
            for mut file in std::mem::take(&mut row.files) {
                match file.content.take() {
                    Some(bytes) => out.keep_file(file.name, bytes),
                    None => store.restore(&file)?,
                }
            }
            let details = std::mem::take(&mut row.details);
            record.push(row);

            let mut cells = vec![point.into(), replication.into()];
            cells.extend(record.swept().map(|(_, cell)| cell.clone()));
            for (table, own) in details {
                out.write(study.details[table].name, cells.iter().cloned().chain(own))?;
            }
        }
        Ok(record)
    }

    /// Adds a replication. It fills in the parameters that were left to the kind of experiment.
    pub(super) fn push(&mut self, row: Row) {
        for (name, cell) in &row.resolved {
            if let Some(place) = self.place(name).filter(|&place| self.parameters[place].is_empty())
            {
                self.parameters[place].clone_from(cell);
            }
        }
        self.rows.push(row);
    }

    fn place(&self, parameter: &str) -> Option<usize> {
        self.study.outline.parameters.iter().position(|column| column == parameter)
    }

    /// The swept parameters with their cells.
    pub(super) fn swept(&self) -> impl Iterator<Item = (&str, &Cell)> {
        let keys = self.study.outline.swept.iter();
        keys.filter_map(|key| Some((key.as_str(), &self.parameters[self.place(key)?])))
    }

    /// Its rows of the table `results`.
    pub(super) fn results(&self) -> impl Iterator<Item = Vec<Cell>> {
        let header = self.study.outline.header("results");
        self.rows.iter().enumerate().map(move |(replication, row)| {
            let mut cells = Vec::with_capacity(header.len());
            cells.extend([self.index.into(), replication.into()]);
            for (key, cell) in self.study.outline.parameters.iter().zip(&self.parameters) {
                cells.extend((header[cells.len()] == *key).then(|| cell.clone()));
            }
            cells.extend([row.status.to_string().into(), text(row.reason.clone())]);
            cells.extend_from_slice(&row.cells);
            cells.push(text(row.notes.join("; ")));
            cells
        })
    }

    /// Its row of the table `summary`.
    pub(super) fn summary(&self) -> Vec<Cell> {
        let count = |status| self.rows.iter().filter(|row| row.status == status).count() as f64;
        let served = count(Status::Ok) / (count(Status::Ok) + count(Status::Refused));
        let statuses: BTreeSet<Status> = self.rows.iter().map(|row| row.status).collect();
        let statuses = statuses.iter().map(Status::to_string).collect::<Vec<_>>().join("+");
        let is_random = self.rows.iter().any(|row| row.random);
        let setting = |key: &str| self.parameters[self.place(key)?].number();
        let excused = |row: &Row| is_excused(&row.status.to_string(), setting);
        let excused: Vec<bool> = self.rows.iter().map(excused).collect();

        let mut cells = Vec::with_capacity(self.study.outline.header("summary").len());
        cells.push(self.index.into());
        cells.extend_from_slice(&self.parameters);
        cells.extend([statuses.into(), self.rows.len().into(), served.into()]);
        let mut sample = Vec::new();
        for (place, column) in self.study.measures.iter().enumerate() {
            let values = self.rows.iter().map(|row| &row.cells[place]);
            if column.is_numeric() {
                let observe = |(cell, &is_excused): (&Cell, _)| Observation {
                    value: cell.number(),
                    is_excused,
                };
                sample.clear();
                sample.extend(values.zip(&excused).map(observe));
                cells.extend(statistics(column, &sample, is_random));
            } else {
                cells.push(distinct_words(&values.collect::<Vec<_>>()));
            }
        }
        cells
    }
}

fn text(text: String) -> Cell {
    if text.is_empty() { Cell::Empty } else { Cell::Text(text) }
}

/// The cell that all replications agree on, or else their words joined by `+`.
fn distinct_words(cells: &[&Cell]) -> Cell {
    if let Some(&first) = cells.first().filter(|first| cells.iter().all(|cell| cell == *first)) {
        return first.clone();
    }
    // A row's own cell may be a list joined by `+` already.
    let texts: Vec<String> = cells.iter().map(|cell| cell.to_string()).collect();
    let words: BTreeSet<&str> =
        texts.iter().flat_map(|text| text.split('+')).filter(|word| !word.is_empty()).collect();
    text(words.into_iter().collect::<Vec<_>>().join("+"))
}
