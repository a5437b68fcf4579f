//! One point with all its replications, as the tables take it.

use std::path::Path;

use super::row::Row;
use crate::folder::copy_file;
use crate::store::{PointKey, Store};
use crate::{Cell, Error, Experiment, Outcome, Point};

pub(crate) struct Record {
    pub(super) index: u64,
    /// A cell for each parameter column.
    pub(super) parameters: Vec<String>,
    pub(super) rows: Vec<Row>,
}

impl Record {
    /// Takes a finished point from the store, and copies its files into `folder`.
    pub(super) fn load(
        experiment: &Experiment,
        index: u64,
        store: &Store,
        folder: &Path,
    ) -> Result<Self, Error> {
        let settings = experiment.sweep.settings(index);
        let key = PointKey::new(experiment.kind_name, &settings);
        let load = |replication| {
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
            Ok::<_, Error>(row)
        };
        let mut rows = vec![load(0)?];
        if rows[0].random {
            (1..experiment.replications)
                .try_for_each(|replication| load(replication).map(|row| rows.push(row)))?;
        } else {
            let details = std::mem::take(&mut rows[0].details);
            rows.resize(experiment.replications as usize, rows[0].clone());
            rows[0].details = details;
        }
        Ok(Self::new(experiment, index, experiment.sweep.cells(index, &settings), rows))
    }

    pub(super) fn check(experiment: &Experiment, point: &Point) -> Self {
        let row =
            Row::new(experiment, || experiment.kind.check(point).map(|()| Outcome::default()));
        Self::new(
            experiment,
            point.index,
            experiment.sweep.cells(point.index, point.settings),
            vec![row],
        )
    }

    fn new(
        experiment: &Experiment,
        index: u64,
        mut parameters: Vec<String>,
        rows: Vec<Row>,
    ) -> Self {
        for (name, text) in rows.iter().flat_map(|row| &row.resolved) {
            let place = experiment.tables.parameters.iter().position(|column| column == name);
            if let Some(place) = place.filter(|&place| parameters[place].is_empty()) {
                parameters[place].clone_from(text);
            }
        }
        Self { index, parameters, rows }
    }
}
