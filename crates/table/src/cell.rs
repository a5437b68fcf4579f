//! One typed value, and its text. A number prints with the fewest digits that read back exactly.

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
    /// `true` or `false`.
    Bool(bool),
}

impl Cell {
    /// The cell that prints as this text, for text that has lost its type, as in a CSV file.
    pub fn read(text: &str) -> Self {
        let exact = |cell: &Self| cell.to_string() == text;
        let number = || {
            text.parse().map(Self::Count).ok().or_else(|| text.parse::<f64>().ok().map(Self::from))
        };
        match text {
            "" => Self::Empty,
            "true" | "false" => Self::Bool(text == "true"),
            _ => number().filter(exact).unwrap_or_else(|| text.into()),
        }
    }

    /// Whether it prints as nothing.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty) || matches!(self, Self::Text(text) if text.is_empty())
    }

    /// Its value, if it is a number.
    pub fn number(&self) -> Option<f64> {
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
            Self::Bool(flag) => flag.fmt(f),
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
    bool => Cell::Bool;
    String => Cell::Text;
    &str => |text: &str| Cell::Text(text.to_owned());
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}
