//! The columns and rows of the CSV files.

use std::collections::BTreeSet;

use super::Status;
use super::record::Record;
use super::row::Row;
use super::statistics::mean_and_interval;
use crate::folder::TableWriter;
use crate::sweep::Sweep;
use crate::{Cell, Column, DetailTable, Error, ExperimentKind};

/// The layout of one experiment's tables.
#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub(crate) parameters: Vec<String>,
    pub(crate) keys: Vec<String>,
    pub(crate) measures: Vec<Column>,
    pub(crate) details: Vec<DetailTable>,
}

fn names<'a>(names: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    names.iter().map(|&name| name.to_owned())
}

impl Tables {
    pub(crate) fn new(sweep: &Sweep, kind: &dyn ExperimentKind) -> Self {
        Self {
            parameters: sweep.columns.clone(),
            keys: sweep.keys.clone(),
            measures: kind.columns(),
            details: kind.details(),
        }
    }

    pub(crate) fn results_header(&self) -> Vec<String> {
        let measures = self.measures.iter().map(|column| column.name.to_owned());
        let before = names(&["point", "replication"]).chain(self.parameters.clone());
        before.chain(names(&["status", "reason"])).chain(measures).chain(names(&["note"])).collect()
    }

    fn result(&self, record: &Record, replication: usize, row: &Row) -> Vec<String> {
        let before = [record.index.to_string(), replication.to_string()]
            .into_iter()
            .chain(record.parameters.iter().cloned());
        let measures = row.cells.iter().map(Cell::to_string);
        before
            .chain([row.status.to_string(), row.reason.clone()])
            .chain(measures)
            .chain([row.notes.join("; ")])
            .collect()
    }

    pub(crate) fn summary_header(&self) -> Vec<String> {
        let measures = self.measures.iter().flat_map(|column| {
            let suffixes: &[&str] =
                if column.numeric { &["_count", "_mean", "_low", "_high"] } else { &[""] };
            suffixes.iter().map(|suffix| format!("{}{suffix}", column.name))
        });
        names(&["point"])
            .chain(self.parameters.clone())
            .chain(names(&["status", "replications", "served"]))
            .chain(measures)
            .collect()
    }

    pub(super) fn summarize(&self, record: &Record) -> Vec<String> {
        let count = |status| record.rows.iter().filter(|row| row.status == status).count() as f64;
        let served = Cell::from(count(Status::Ok) / (count(Status::Ok) + count(Status::Refused)));
        let statuses: BTreeSet<Status> = record.rows.iter().map(|row| row.status).collect();
        let mut cells = vec![record.index.to_string()];
        cells.extend(record.parameters.iter().cloned());
        cells.push(statuses.iter().map(Status::to_string).collect::<Vec<_>>().join("+"));
        cells.extend([record.rows.len().to_string(), served.to_string()]);
        for (place, column) in self.measures.iter().enumerate() {
            let values = record.rows.iter().map(|row| &row.cells[place]);
            if column.numeric {
                let sample: Vec<f64> = values.filter_map(Cell::number).collect();
                let is_random = record.rows.iter().any(|row| row.random);
                let (mean, interval) = mean_and_interval(column, &sample, is_random).unzip();
                let (low, high) = interval.flatten().unzip();
                cells.push(sample.len().to_string());
                cells.extend([mean, low, high].map(|number| Cell::from(number).to_string()));
            } else {
                // A row's own cell may be a list joined by `+` already.
                let texts: Vec<String> = values.map(Cell::to_string).collect();
                let words = texts.iter().flat_map(|text| text.split('+'));
                let distinct: BTreeSet<&str> = match texts.iter().all(|text| *text == texts[0]) {
                    true => texts.first().map(String::as_str).into_iter().collect(),
                    false => words.filter(|word| !word.is_empty()).collect(),
                };
                cells.push(distinct.into_iter().collect::<Vec<_>>().join("+"));
            }
        }
        cells
    }

    pub(crate) fn detail_header(&self, table: &DetailTable) -> Vec<String> {
        names(&["point", "replication"])
            .chain(self.keys.clone())
            .chain(names(table.columns))
            .collect()
    }

    /// Adds a point to the summary and the results.
    pub(super) fn write(
        &self,
        record: &Record,
        summary: &[String],
        writer: &mut TableWriter,
    ) -> Result<(), Error> {
        writer.write("summary", summary)?;
        let mut rows = record.rows.iter().enumerate();
        rows.try_for_each(|(replication, row)| {
            writer.write("results", self.result(record, replication, row))
        })
    }

    pub(super) fn write_details(
        &self,
        record: &Record,
        replication: u64,
        details: &[(usize, Vec<Cell>)],
        writer: &mut TableWriter,
    ) -> Result<(), Error> {
        let point = [record.index.to_string(), replication.to_string()];
        let point: Vec<String> = point.into_iter().chain(self.key_cells(record).cloned()).collect();
        details.iter().try_for_each(|(table, cells)| {
            let cells = point.iter().cloned().chain(cells.iter().map(Cell::to_string));
            writer.write(self.details[*table].name, cells)
        })
    }

    /// The cells of the swept parameters.
    pub(super) fn key_cells<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = &'a String> {
        let place = |key: &String| self.parameters.iter().position(|column| column == key);
        self.keys.iter().filter_map(place).map(|place| &record.parameters[place])
    }
}
