//! One typed value, and its text. A number prints with the fewest digits that read back exactly.

use std::fmt::{self, Write};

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
    /// Whether it prints as nothing.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty) || matches!(self, Self::Text(text) if text.is_empty())
    }

    /// Appends it as it prints. Most cells are whole numbers, which need none of the work of `Display`.
    pub(crate) fn print(&self, out: &mut String) {
        let mut digits = itoa::Buffer::new();
        match *self {
            Self::Empty => {}
            Self::Count(count) if count <= u64::MAX.into() => {
                out.push_str(digits.format(count as u64))
            }
            Self::Real(number)
                if (1.0..1e15).contains(&number) && number as u64 as f64 == number =>
            {
                out.push_str(digits.format(number as u64));
            }
            // Writing to a string cannot fail.
            _ => _ = write!(out, "{self}"),
        }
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
