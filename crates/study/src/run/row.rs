//! One replication of one point once it has run: its status, and its cells in the order of the columns.

use std::fmt;

use cubenet_table::Cell;
use serde::{Deserialize, Serialize};

use crate::point::guarded;
use crate::{Outcome, PointError, PointFile, Study};

/// How one row ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It has measures.
    Ok,
    /// The allocator found nothing.
    Refused,
    /// Its settings make no sense together, or are past a limit.
    Skipped,
    /// A plugin or the machine went wrong.
    Failed,
}

impl Status {
    /// Every status.
    pub const ALL: &[Self] = &[Self::Ok, Self::Refused, Self::Skipped, Self::Failed];
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ok => "ok",
            Self::Refused => "refused",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        })
    }
}

/// One replication. Nothing in it but the names of its files depends on the rest of the sweep.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// How it ended.
    pub status: Status,
    pub(super) reason: String,
    /// The setting that a skip blames.
    pub(super) key: Option<String>,
    /// A cell for each measure.
    pub(super) cells: Vec<Cell>,
    /// Parameter columns that the kind filled in.
    pub(super) resolved: Vec<(String, Cell)>,
    pub(super) notes: Vec<String>,
    pub(super) answer_is_no: bool,
    /// Rows by the place of their detail table.
    pub(super) details: Vec<(usize, Vec<Cell>)>,
    /// Whether it asked for a seed, so that the next replication may differ.
    pub random: bool,
    /// The files that it wrote.
    pub files: Vec<PointFile>,
}

impl Row {
    pub(super) fn new(study: &Study, run: impl FnOnce() -> Result<Outcome, PointError>) -> Self {
        let blank = || Self {
            status: Status::Ok,
            reason: String::new(),
            key: None,
            cells: vec![Cell::Empty; study.measures.len()],
            resolved: Vec::new(),
            notes: Vec::new(),
            answer_is_no: false,
            details: Vec::new(),
            random: false,
            files: Vec::new(),
        };
        guarded(run).and_then(|outcome| blank().fill(study, outcome)).unwrap_or_else(|error| {
            let status = match error {
                PointError::Skipped { .. } => Status::Skipped,
                PointError::Refused(_) => Status::Refused,
                _ => Status::Failed,
            };
            Self {
                status,
                reason: error.to_string(),
                key: error.key().map(str::to_owned),
                ..blank()
            }
        })
    }

    /// Gives its files the names of another point, since a later sweep may number the points anew.
    /// Cells that name a file follow it.
    pub(super) fn renumber(&mut self, point: u64, replication: u64) {
        for file in &mut self.files {
            let name = file.name_for(point, replication);
            let cells =
                self.cells.iter_mut().chain(self.details.iter_mut().flat_map(|(_, cells)| cells));
            for cell in cells.filter(|cell| matches!(cell, Cell::Text(text) if *text == file.name))
            {
                *cell = Cell::Text(name.clone());
            }
            file.name = name;
        }
    }

    fn fill(mut self, study: &Study, outcome: Outcome) -> Result<Self, PointError> {
        let undeclared = |what: &str| {
            PointError::Failed(format!("the experiment kind did not declare `{what}` in that form"))
        };
        for (name, cell) in outcome.cells {
            match study.measures.iter().position(|column| column.name == name) {
                Some(place) => self.cells[place] = cell,
                None if study.outline.parameters.iter().any(|column| column == name) => {
                    self.resolved.push((name.to_owned(), cell));
                }
                None => return Err(undeclared(name)),
            }
        }
        for (name, row) in outcome.details {
            let place = study
                .details
                .iter()
                .position(|table| table.name == name && table.columns.len() == row.len());
            self.details.push((place.ok_or_else(|| undeclared(name))?, row));
        }
        if let Some(reason) = outcome.refusal {
            (self.status, self.reason) = (Status::Refused, reason);
        }
        Ok(Self { notes: outcome.notes, answer_is_no: outcome.answer_is_no, ..self })
    }
}
