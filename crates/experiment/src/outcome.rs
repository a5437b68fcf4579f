//! What one replication of one point gives.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One value in a table of results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cell {
    /// Not known, or not defined. Never the same as zero.
    #[default]
    Empty,
    /// An exact count.
    Count(u128),
    /// Any other number, written at full precision.
    Real(f64),
    /// Text.
    Text(String),
}

impl Cell {
    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Self::Count(count) => Some(count as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Count(count) => count.fmt(f),
            Self::Real(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! cell_from {
    ($($type:ty => $convert:expr;)*) => {$(
        impl From<$type> for Cell {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

cell_from! {
    u128 => Cell::Count;
    u64 => |count: u64| Cell::Count(count.into());
    u32 => |count: u32| Cell::Count(count.into());
    usize => |count| Cell::Count(count as u128);
    f64 => |number: f64| if number.is_finite() { Cell::Real(number) } else { Cell::Empty };
    String => Cell::Text;
    &str => |text: &str| Cell::Text(text.to_owned());
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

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
}
