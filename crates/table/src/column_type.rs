//! The type of a column, which is stored with it so that its text reads back as it was written.

use serde::{Deserialize, Serialize};

use crate::Cell;

/// The narrowest type that holds every cell of a column. Any cell may also be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    /// No cell holds anything.
    #[default]
    Empty,
    /// `true` or `false`.
    Bool,
    /// Exact counts.
    Count,
    /// Any numbers.
    Real,
    /// Text, or a mixture.
    Text,
}

impl ColumnType {
    /// The type of a column that has this cell alone.
    pub fn of(cell: &Cell) -> Self {
        match cell {
            _ if cell.is_empty() => Self::Empty,
            Cell::Bool(_) => Self::Bool,
            Cell::Count(_) => Self::Count,
            Cell::Real(_) => Self::Real,
            _ => Self::Text,
        }
    }

    /// The narrowest type that holds both.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Empty, only) | (only, Self::Empty) => only,
            _ if self == other => self,
            (Self::Count | Self::Real, Self::Count | Self::Real) => Self::Real,
            _ => Self::Text,
        }
    }

    /// Whether it holds nothing but numbers.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Empty | Self::Count | Self::Real)
    }

    /// The cell that printed as this text. What does not fit the type, as in an edited file, stays text.
    pub fn read(self, text: &str) -> Cell {
        let cell = match self {
            _ if text.is_empty() => Some(Cell::Empty),
            Self::Bool => text.parse().ok().map(Cell::Bool),
            Self::Count => text.parse().ok().map(Cell::Count),
            Self::Real => text.parse().ok().map(Cell::Real),
            Self::Empty | Self::Text => None,
        };
        cell.unwrap_or_else(|| text.into())
    }
}
