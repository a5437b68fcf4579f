//! Finding the columns and cells that a figure names.

use crate::PlotError;

/// The position of the column called `name`.
pub(crate) fn find(columns: &[String], name: &str) -> Result<usize, PlotError> {
    columns.iter().position(|column| column == name).ok_or_else(|| PlotError::UnknownColumn {
        column: name.to_owned(),
        available: columns.to_vec(),
    })
}

/// Whether a filter that wants one cell takes the other: numbers are compared by value.
pub fn same_cell(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    // Seeds are too long for a float to tell apart.
    if let (Ok(a), Ok(b)) = (a.parse::<i128>(), b.parse::<i128>()) {
        return a == b;
    }
    matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if a == b)
}

/// The two columns that hold the interval of a column of measures.
pub fn interval_columns(column: &str) -> [String; 2] {
    [format!("{column}_low"), format!("{column}_high")]
}
