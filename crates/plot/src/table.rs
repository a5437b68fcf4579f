//! The data that a figure is drawn from.

use cubenet_table::RowLength;

use crate::PlotError;

/// A [`cubenet_table::Table`] as a figure reads it: by the text of its cells, of which an empty one
/// is a missing value. So a figure looks the same whether or not its rows went through a CSV file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table(cubenet_table::Table);

impl From<cubenet_table::Table> for Table {
    fn from(table: cubenet_table::Table) -> Self {
        Self(table)
    }
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: Vec<String>) -> Table {
        Self(cubenet_table::Table::new(columns))
    }

    /// Appends a row. Spaces around a cell are dropped.
    ///
    /// # Errors
    /// [`PlotError::RowLength`] unless there is one cell for each column.
    pub fn push(&mut self, row: &[&str]) -> Result<(), PlotError> {
        let pushed = self.0.push_text(row.iter().map(|cell| cell.trim()));
        pushed.map_err(|RowLength { row, expected, found }| PlotError::RowLength {
            row,
            expected,
            found,
        })
    }

    /// The column names, in order.
    pub fn columns(&self) -> &[String] {
        self.0.columns()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.rows()
    }

    /// The cells of a row, counted from 0; none if there is no such row.
    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.columns().len()).map_while(move |column| self.get(row, column))
    }

    /// A cell, if there is one.
    pub fn get(&self, row: usize, column: usize) -> Option<&str> {
        self.0.text(row, column)
    }

    pub(crate) fn text(&self, row: usize, column: usize) -> &str {
        self.get(row, column).unwrap_or_default()
    }
}

/// The position of the column called `name`.
pub(crate) fn find(columns: &[String], name: &str) -> Result<usize, PlotError> {
    columns.iter().position(|column| column == name).ok_or_else(|| PlotError::UnknownColumn {
        column: name.to_owned(),
        available: columns.to_vec(),
    })
}

/// Whether a filter that wants one cell takes the other: numbers are compared by value.
#[doc(hidden)]
pub fn same_cell(a: &str, b: &str) -> bool {
    // Seeds are too long for a float to tell apart.
    if let (Ok(a), Ok(b)) = (a.parse::<i128>(), b.parse::<i128>()) {
        return a == b;
    }
    a == b || matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if a == b)
}

/// The two columns that hold the interval of a column of measures.
pub fn interval_columns(column: &str) -> [String; 2] {
    [format!("{column}_low"), format!("{column}_high")]
}
