//! The data that a figure is drawn from.

use crate::PlotError;

/// Rows of text cells under named columns, as in a CSV file. An empty cell is a missing value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    columns: Vec<String>,
    // All cells end to end: a heat map has millions, too many to allocate one by one.
    text: String,
    ends: Vec<usize>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: Vec<String>) -> Table {
        Table { columns, ..Table::default() }
    }

    /// Appends a row. Spaces around a cell are dropped.
    ///
    /// # Errors
    /// [`PlotError::RowLength`] unless there is one cell for each column.
    pub fn push(&mut self, row: &[&str]) -> Result<(), PlotError> {
        if row.len() != self.columns.len() {
            return Err(PlotError::RowLength {
                row: self.rows() + 1,
                expected: self.columns.len(),
                found: row.len(),
            });
        }
        for cell in row {
            self.text.push_str(cell.trim());
            self.ends.push(self.text.len());
        }
        Ok(())
    }

    /// The column names, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ends.len().checked_div(self.columns.len()).unwrap_or(0)
    }

    /// The cells of a row, counted from 0; none if there is no such row.
    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.columns.len()).map_while(move |column| self.get(row, column))
    }

    /// A cell, if there is one.
    pub fn get(&self, row: usize, column: usize) -> Option<&str> {
        (row < self.rows() && column < self.columns.len()).then(|| self.cell(row, column))
    }

    pub(crate) fn cell(&self, row: usize, column: usize) -> &str {
        let index = row * self.columns.len() + column;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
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
