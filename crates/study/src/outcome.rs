//! What one replication of one point gives: a cell for each measure, rows of details, and notes.

use cubenet_table::Cell;

/// The measures and detail rows of one replication.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub(crate) cells: Vec<(&'static str, Cell)>,
    pub(crate) details: Vec<(&'static str, Vec<Cell>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) refusal: Option<String>,
    pub(crate) answer_is_no: bool,
}

impl Outcome {
    /// Sets a measure, or the column of a parameter whose value was left to the experiment kind.
    pub fn set(&mut self, column: &'static str, value: impl Into<Cell>) -> &mut Self {
        self.cells.push((column, value.into()));
        self
    }

    /// Adds a row to a [`DetailTable`](crate::DetailTable).
    pub fn detail(&mut self, table: &'static str, row: impl Into<Vec<Cell>>) {
        self.details.push((table, row.into()));
    }

    /// Adds a caveat, which goes into the `note` column and is reported.
    pub fn note(&mut self, note: impl ToString) {
        self.notes.push(note.to_string());
    }

    /// Makes the run end with status 1, as a deadlock does. The row stays `ok`.
    pub fn answer_no(&mut self) {
        self.answer_is_no = true;
    }

    /// Marks the row `refused`, and keeps the measures that are set.
    pub fn refuse(&mut self, reason: impl ToString) {
        self.refusal = Some(reason.to_string());
    }

    /// The value that was last set for a column.
    pub fn get(&self, column: &str) -> Option<&Cell> {
        self.cells.iter().rfind(|(name, _)| *name == column).map(|(_, cell)| cell)
    }

    /// The rows that were added to a detail table.
    pub fn details(&self, table: &str) -> impl Iterator<Item = &[Cell]> {
        self.details.iter().filter(move |(name, _)| *name == table).map(|(_, row)| &row[..])
    }

    /// The caveats, in the order in which they were added.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Why it was refused, if it was.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }
}
