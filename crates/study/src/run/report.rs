//! What a run tells the person who started it.

use std::collections::HashSet;

use cubenet_config::{InputError, is_part};
use cubenet_table::{Cell, with_unit};

use super::RunLimits;
use super::record::Record;
use super::row::Status;
use crate::summary::{describe, place, short_labels};
use crate::{Bytes, Content, Meaning, Outline, Study};

/// The most points in [`Report::table`].
const MAX_ROWS: usize = 200;
/// The most distinct reasons in [`Report::problems`]; the tables have them all.
const MAX_PROBLEMS: usize = 100;

/// The most reasons in [`Report::remarks`] for each status.
const MAX_REMARKS: usize = 5;

/// The outcome of a run, in brief.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The number of points.
    pub points: u64,
    /// Those of them that an earlier run had finished.
    pub reused: u64,
    /// In a dry run, the estimated memory of the largest point.
    pub memory: Bytes,
    /// The swept parameters, the status and the headline measures.
    pub header: Vec<String>,
    /// A row of means for each of the first 200 points.
    pub table: Vec<Vec<Cell>>,
    /// Rows that have no result or carry a note, grouped by reason.
    pub problems: Vec<Problem>,
    /// Rows whose answer is no, such as deadlocked runs.
    pub answers_no: u64,
    /// The figures drawn, by name.
    pub figures: Vec<String>,
    /// What a figure leaves out, and default figures that could not be drawn.
    pub figure_notes: Vec<String>,
    /// Figures that were asked for and could not be drawn.
    pub figure_errors: Vec<String>,
    /// The place in `summary.csv` of each column of the table.
    places: Vec<Option<usize>>,
    /// What each column of the table means.
    meanings: Vec<Meaning>,
    counts: [u64; 4],
    first_skip: Option<(u64, Option<String>, String)>,
}

/// Rows that share a reason or a note.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// How they ended; `Ok` for a note.
    pub status: Status,
    /// The reason or the note.
    pub message: String,
    /// How many rows.
    pub rows: u64,
    /// The swept settings of the first.
    pub first: String,
}

impl Report {
    /// The report of a run without rows.
    pub fn new(outline: &Outline) -> Self {
        let columns = outline.header("summary");
        let keys = outline.swept.iter().filter(|key| !is_part(key)).cloned();
        let header: Vec<String> =
            keys.chain(["status".to_owned()]).chain(outline.headline.clone()).collect();
        Self {
            places: header.iter().map(|name| place(columns, name)).collect(),
            meanings: header.iter().map(|name| outline.meaning(name).clone()).collect(),
            header,
            ..Self::default()
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The number of rows that ended in this way.
    pub fn count(&self, status: Status) -> u64 {
        self.counts[status as usize]
    }

    /// The table for a person: with units, and without the columns that are empty, only say that all is well, or
    /// follow from the name of a case. Measures that are the same in all rows come separately, each with its name.
    pub fn short_table(&self) -> (Vec<Vec<String>>, Vec<String>) {
        let cells = |at: usize| self.table.iter().map(move |row| row[at].to_string());
        let has_named_cases = self.header.first().is_some_and(|key| key == "case")
            && cells(0).any(|name| name.parse::<u64>().is_err());
        let (mut rows, mut constants) = (vec![Vec::new(); self.table.len() + 1], Vec::new());
        for (at, (name, meaning)) in self.header.iter().zip(&self.meanings).enumerate() {
            let texts = match meaning.content {
                Content::Tables => {
                    short_labels(name, Vec::from_iter(cells(at)).iter().map(String::as_str))
                }
                _ => self.table.iter().map(|row| readable(&row[at], meaning)).collect(),
            };
            let cases = || cells(0).collect::<HashSet<_>>().len();
            let follows_case = has_named_cases
                && at > 0
                && matches!(meaning.content, Content::Tables | Content::SettingOfCase)
                && cells(0).zip(&texts).collect::<HashSet<_>>().len() == cases();
            if meaning.is_minor || follows_case || !meaning.is_worth_showing(cells(at)) {
                continue;
            }
            let is_constant = self.points > 1
                && self.points == self.table.len() as u64
                && cells(at).all(|cell| Some(cell) == cells(at).next());
            if is_constant && meaning.content == Content::Number && !meaning.is_main {
                constants.push(format!("{name} = {}", cubenet_report::rounded(&texts[0], 6)));
            } else {
                rows.iter_mut()
                    .zip([name.clone()].into_iter().chain(texts))
                    .for_each(|(row, text)| row.push(text));
            }
        }
        (rows, constants)
    }

    /// A line for each note and each reason why rows have no result, as far as a person will read them.
    pub fn remarks(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for &status in Status::ALL {
            let mut problems = self.problems.iter().filter(|problem| problem.status == status);
            let word = if status == Status::Ok { "note".to_owned() } else { status.to_string() };
            for problem in
                problems.by_ref().take(if status == Status::Refused { 1 } else { MAX_REMARKS })
            {
                let place = match (problem.rows, problem.first.as_str()) {
                    (1, "") => String::new(),
                    (rows, "") => format!(" ({rows} rows)"),
                    (1, first) => format!(" ({first})"),
                    (rows, first) => format!(" ({rows} rows, the first at {first})"),
                };
                lines.push(format!("{word}{place}: {}", problem.message));
            }
            if problems.next().is_some() {
                let count =
                    (status != Status::Ok).then(|| format!("{} rows in all; ", self.count(status)));
                lines.push(format!(
                    "{word}: {}results.csv has every reason",
                    count.unwrap_or_default()
                ));
            }
        }
        lines.extend(self.figure_notes.iter().map(|note| format!("note: {note}")));
        lines
    }

    /// What went wrong, if a row failed or a figure that was asked for is missing.
    pub fn failure(&self) -> Option<String> {
        match self.count(Status::Failed) {
            0 if self.figure_errors.is_empty() => None,
            0 => Some(format!("{}; the results are saved", self.figure_errors.join("; "))),
            failed => Some(format!(
                "{failed} of {} rows failed; the rest are saved, and the next run tries these again",
                self.rows()
            )),
        }
    }

    pub(super) fn add(&mut self, record: &Record, summary: &[Cell]) {
        self.add_point(summary);
        let settings = || {
            let swept: Vec<_> = record.swept().map(|(key, cell)| (key, cell.to_string())).collect();
            describe(swept.iter().map(|(key, text)| (*key, text.as_str())))
        };
        for row in &record.rows {
            self.answers_no += u64::from(row.answer_is_no);
            if row.status == Status::Skipped && self.first_skip.is_none() {
                self.first_skip = Some((record.index, row.key.clone(), row.reason.clone()));
            }
            self.add_row(row.status, &row.reason, row.notes.iter().map(String::as_str), settings);
        }
    }

    /// Counts a point, given its row of the summary.
    pub fn add_point(&mut self, summary: &[Cell]) {
        self.points += 1;
        if self.table.len() < MAX_ROWS {
            let cell = |place: &Option<usize>| summary.get((*place)?).cloned();
            self.table.push(self.places.iter().map(|at| cell(at).unwrap_or_default()).collect());
        }
    }

    /// Counts a row. `settings` describes its point.
    pub fn add_row<'a>(
        &mut self,
        status: Status,
        reason: &'a str,
        notes: impl IntoIterator<Item = &'a str>,
        settings: impl Fn() -> String,
    ) {
        self.counts[status as usize] += 1;
        let reason = (status != Status::Ok).then_some((status, reason));
        for (status, message) in notes.into_iter().map(|note| (Status::Ok, note)).chain(reason) {
            let alike = |known: &&mut Problem| known.status == status && known.message == message;
            if let Some(known) = self.problems.iter_mut().find(alike) {
                known.rows += 1;
            } else if self.problems.iter().filter(|known| known.status == status).count()
                < MAX_PROBLEMS
            {
                self.problems.push(Problem {
                    status,
                    message: message.to_owned(),
                    rows: 1,
                    first: settings(),
                });
            }
        }
    }

    /// Rows without any result must not take the place of earlier ones.
    pub fn reject_if_all_failed(&self) -> Result<(), InputError> {
        let first = self.problems.iter().find(|problem| problem.status == Status::Failed);
        match first.filter(|_| self.count(Status::Ok) + self.count(Status::Refused) == 0) {
            None => Ok(()),
            Some(first) => Err(InputError::new(format!(
                "every row failed, so the folder keeps its earlier results; the first because {}",
                first.message
            ))),
        }
    }

    /// An experiment of which nothing can run is bad input. A shard cannot tell.
    pub(super) fn unless_all_skipped(
        self,
        study: &Study,
        limits: RunLimits,
    ) -> Result<Self, InputError> {
        let all = self.count(Status::Skipped) == self.rows() && limits.shard.is_none();
        let Some((index, key, reason)) = self.first_skip.as_ref().filter(|_| all) else {
            return Ok(self);
        };
        let settings = study.design.sweep.settings(*index);
        let origin =
            key.as_deref().and_then(|key| settings.origin(key)).or(settings.origin("topology"));
        let error = InputError::new(match self.points {
            1 => reason.clone(),
            points => format!("all {points} points are skipped; the first because {reason}"),
        });
        Err(origin.into_iter().fold(error, InputError::or_at))
    }
}

fn readable(cell: &Cell, meaning: &Meaning) -> String {
    let text = match meaning.is_rough {
        true => cubenet_report::rounded(&cell.to_string(), crate::ROUGH_DIGITS),
        false => cell.to_string(),
    };
    text.parse()
        .ok()
        .and_then(|value| with_unit(value, &meaning.unit, meaning.content != Content::Number))
        .unwrap_or(text)
}
