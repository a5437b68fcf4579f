//! Computing the replications of one point.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::Observer;
use crate::{Cell, Experiment, Outcome, Point, PointError, Settings};

/// How one row ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// One replication.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(super) status: Status,
    pub(super) reason: String,
    /// The setting that a skip blames.
    pub(super) key: Option<String>,
    /// A cell for each measure.
    pub(super) cells: Vec<Cell>,
    /// Parameter columns that the kind filled in, by their place.
    pub(super) resolved: Vec<(usize, String)>,
    pub(super) notes: Vec<String>,
    pub(super) answer_is_no: bool,
    /// Rows by the place of their detail table.
    pub(super) details: Vec<(usize, Vec<Cell>)>,
}

/// One point with all its replications.
pub(crate) struct Record {
    pub(super) index: u64,
    /// A cell for each parameter column.
    pub(super) parameters: Vec<String>,
    pub(super) rows: Vec<Row>,
}

impl Record {
    pub(super) fn compute(
        experiment: &Experiment,
        index: u64,
        folder: &Path,
        observer: &dyn Observer,
    ) -> Self {
        let (settings, parameters) = experiment.sweep.point(index);
        let progress = |done, total| observer.point_progress(index, done, total);
        let replicate = |replication| {
            let point = Point {
                folder: Some(folder),
                progress: &progress,
                replication,
                ..point(experiment, &settings, index)
            };
            let row = Row::new(experiment, || experiment.kind.run(&point));
            observer.rows_done(1);
            (row, point.random.into_inner())
        };
        let (mut first, random) = replicate(0);
        let rest: Vec<Row> = if random {
            (1..experiment.replications)
                .into_par_iter()
                .map(|replication| replicate(replication).0)
                .collect()
        } else {
            observer.rows_done(experiment.replications - 1);
            let details = std::mem::take(&mut first.details);
            let copies = vec![first.clone(); experiment.replications as usize - 1];
            first.details = details;
            copies
        };
        Self::new(index, parameters, [first].into_iter().chain(rest).collect())
    }

    pub(super) fn check(experiment: &Experiment, index: u64) -> Self {
        let (settings, parameters) = experiment.sweep.point(index);
        let row = Row::new(experiment, || {
            experiment.kind.check(&point(experiment, &settings, index)).map(|()| Outcome::default())
        });
        Self::new(index, parameters, vec![row])
    }

    fn new(index: u64, mut parameters: Vec<String>, rows: Vec<Row>) -> Self {
        for (place, text) in rows.iter().flat_map(|row| &row.resolved) {
            if parameters[*place].is_empty() {
                parameters[*place].clone_from(text);
            }
        }
        Self { index, parameters, rows }
    }
}

fn point<'a>(experiment: &'a Experiment, settings: &'a Settings, index: u64) -> Point<'a> {
    Point {
        experiment,
        settings,
        index,
        replication: 0,
        folder: None,
        progress: &|_, _| {},
        random: AtomicBool::new(false),
        network: Default::default(),
    }
}

impl Row {
    /// A plugin that panics fails its own point, not the run.
    fn new(experiment: &Experiment, run: impl FnOnce() -> Result<Outcome, PointError>) -> Self {
        let result = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(PointError::Failed(format!("panicked: {}", message.unwrap_or("no message"))))
        });
        let blank = || Self {
            status: Status::Ok,
            reason: String::new(),
            key: None,
            cells: vec![Cell::Empty; experiment.tables.measures.len()],
            resolved: Vec::new(),
            notes: Vec::new(),
            answer_is_no: false,
            details: Vec::new(),
        };
        result.and_then(|outcome| blank().fill(experiment, outcome)).unwrap_or_else(|error| {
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
                None => {
                    let place = tables
                        .parameters
                        .iter()
                        .position(|column| column == name)
                        .ok_or_else(|| undeclared(name))?;
                    self.resolved.push((place, cell.to_string()));
                }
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
