//! Computing one replication of one point.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};

use crate::point::PointFile;
use crate::{Cell, Experiment, Outcome, PointError};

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
pub(crate) struct Row {
    pub(crate) status: Status,
    pub(super) reason: String,
    /// The setting that a skip blames.
    pub(super) key: Option<String>,
    /// A cell for each measure.
    pub(super) cells: Vec<Cell>,
    /// Parameter columns that the kind filled in.
    pub(super) resolved: Vec<(String, String)>,
    pub(super) notes: Vec<String>,
    pub(super) answer_is_no: bool,
    /// Rows by the place of their detail table.
    pub(super) details: Vec<(usize, Vec<Cell>)>,
    /// Whether it asked for a seed, so that the next replication may differ.
    pub(crate) random: bool,
    pub(crate) files: Vec<PointFile>,
}

/// A plugin that panics fails its own point, not the run.
pub(super) fn guarded<T>(run: impl FnOnce() -> Result<T, PointError>) -> Result<T, PointError> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(PointError::Failed(format!("panicked: {}", message.unwrap_or("no message"))))
    })
}

impl Row {
    pub(super) fn new(
        experiment: &Experiment,
        run: impl FnOnce() -> Result<Outcome, PointError>,
    ) -> Self {
        let blank = || Self {
            status: Status::Ok,
            reason: String::new(),
            key: None,
            cells: vec![Cell::Empty; experiment.tables.measures.len()],
            resolved: Vec::new(),
            notes: Vec::new(),
            answer_is_no: false,
            details: Vec::new(),
            random: false,
            files: Vec::new(),
        };
        guarded(run).and_then(|outcome| blank().fill(experiment, outcome)).unwrap_or_else(|error| {
            let status = match error {
                PointError::Skipped { .. } => Status::Skipped,
                PointError::Refused(_) => Status::Refused,
                PointError::Failed(_) => Status::Failed,
            };
            Self {
                status,
                reason: error.to_string(),
                key: error.key().map(str::to_owned),
                ..blank()
            }
        })
    }

    fn fill(mut self, experiment: &Experiment, outcome: Outcome) -> Result<Self, PointError> {
        let tables = &experiment.tables;
        let undeclared = |what: &str| {
            PointError::Failed(format!("the experiment kind did not declare `{what}` in that form"))
        };
        for (name, cell) in outcome.cells {
            match tables.measures.iter().position(|column| column.name == name) {
                Some(place) => self.cells[place] = cell,
                None if tables.parameters.iter().any(|column| column == name) => {
                    self.resolved.push((name.to_owned(), cell.to_string()));
                }
                None => return Err(undeclared(name)),
            }
        }
        for (name, row) in outcome.details {
            let place = tables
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
