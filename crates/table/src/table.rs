//! Typed columns in memory.
//!
//! A large sweep has tens of millions of cells, and most repeat the one above. So a column keeps the text of its
//! values end to end, and for each row the number of its value.

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{Cell, ColumnType};

/// A row that has not one cell for each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("row {row} has {found} cells, and the table has {expected} columns")]
pub struct RowLength {
    row: usize,
    expected: usize,
    found: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Values {
    holds: ColumnType,
    text: String,
    /// Where each value ends in `text`.
    ends: Vec<usize>,
    /// The value of each row, up to the first row of the last value. The rows after that repeat it.
    rows: Vec<u32>,
    /// The last value, if it came as a cell. It spares printing that again.
    #[serde(skip)]
    last: Option<Cell>,
}

impl Values {
    fn value(&self, number: usize) -> Option<&str> {
        let start = number.checked_sub(1).map_or(Some(&0), |before| self.ends.get(before))?;
        self.text.get(*start..*self.ends.get(number)?)
    }

    /// Makes the text since the last value a new one, which begins at `row`.
    fn end_value(&mut self, row: usize) {
        self.rows.resize(row, self.rows.last().copied().unwrap_or(0));
        self.rows.push(self.ends.len() as u32);
        self.ends.push(self.text.len());
    }

    fn push(&mut self, row: usize, cell: &Cell) {
        if self.last.as_ref() != Some(cell) {
            cell.print(&mut self.text);
            self.end_value(row);
            self.holds = self.holds.with(ColumnType::of(cell));
            self.last = Some(cell.clone());
        }
    }

    fn push_text(&mut self, row: usize, text: &str) {
        if self.ends.len().checked_sub(1).and_then(|last| self.value(last)) != Some(text) {
            self.text.push_str(text);
            self.end_value(row);
            self.last = None;
            if self.holds == ColumnType::Empty && !text.is_empty() {
                self.holds = ColumnType::Text;
            }
        }
    }
}

/// Rows of [`Cell`]s under named columns, each of one [`ColumnType`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    columns: Vec<String>,
    values: Vec<Values>,
    rows: usize,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: Vec<String>) -> Self {
        Self { values: vec![Values::default(); columns.len()], columns, rows: 0 }
    }

    /// Declares the types of the first columns, for rows that come as text.
    pub fn with_types(mut self, types: impl IntoIterator<Item = ColumnType>) -> Self {
        self.values.iter_mut().zip(types).for_each(|(values, holds)| values.holds = holds);
        self
    }

    /// Gives each column the name that `rename` makes of its own.
    pub fn renamed(self, rename: impl Fn(&String) -> String) -> Self {
        Self { columns: self.columns.iter().map(rename).collect(), ..self }
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The type of a column.
    pub fn column_type(&self, column: usize) -> ColumnType {
        self.values.get(column).map_or(ColumnType::Empty, |values| values.holds)
    }

    /// The place of a column.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Appends a row, and widens the types of the columns to hold it.
    pub fn push(&mut self, row: &[Cell]) -> Result<(), RowLength> {
        let index = self.add_row(row.len())?;
        self.values.iter_mut().zip(row).for_each(|(values, cell)| values.push(index, cell));
        Ok(())
    }

    /// Appends a row as it prints. A column without a [declared type](Self::with_types) holds text.
    pub fn push_text(&mut self, row: &[impl AsRef<str>]) -> Result<(), RowLength> {
        let index = self.add_row(row.len())?;
        let cells = self.values.iter_mut().zip(row);
        cells.for_each(|(values, text)| values.push_text(index, text.as_ref()));
        Ok(())
    }

    fn add_row(&mut self, found: usize) -> Result<usize, RowLength> {
        let expected = self.columns.len();
        if found != expected {
            return Err(RowLength { row: self.rows + 1, expected, found });
        }
        self.rows += 1;
        Ok(self.rows - 1)
    }

    /// A cell as it prints; empty if there is none. Rows and columns count from 0.
    #[inline]
    pub fn text(&self, row: usize, column: usize) -> &str {
        let values = self.values.get(column).filter(|_| row < self.rows);
        let text =
            |values| Values::value(values, *values.rows.get(row).or(values.rows.last())? as usize);
        values.and_then(text).unwrap_or("")
    }

    /// The cells of a row as they print.
    pub fn row(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.columns.len()).map(move |column| self.text(row, column))
    }

    /// A cell, in the type of its column; empty if there is none.
    pub fn cell(&self, row: usize, column: usize) -> Cell {
        self.column_type(column).read(self.text(row, column))
    }

    /// The cells of the column with this name, if there is one.
    pub fn column(&self, name: &str) -> Option<Vec<Cell>> {
        let place = self.place(name)?;
        Some((0..self.rows).map(|row| self.cell(row, place)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_comes_back_in_the_type_of_its_column() {
        let rows: [[Cell; 4]; 4] = [
            ["007".into(), 1u32.into(), 4u32.into(), Cell::Empty],
            ["007".into(), 1u32.into(), 4u32.into(), true.into()],
            ["1e3".into(), 0.5.into(), "all".into(), true.into()],
            ["1e3".into(), 0.5.into(), 4u32.into(), Cell::Empty],
        ];
        let mut table = Table::new(["a", "b", "c", "d"].map(String::from).to_vec());
        rows.iter().for_each(|row| table.push(row).unwrap());
        assert_eq!((table.push(&[]).is_err(), table.text(4, 0)), (true, ""));
        let column = |name| table.column(name).unwrap();
        assert_eq!(column("a"), ["007", "007", "1e3", "1e3"].map(Cell::from));
        assert_eq!(column("b"), [1.0, 1.0, 0.5, 0.5].map(Cell::from));
        assert_eq!(column("c"), ["4", "4", "all", "4"].map(Cell::from));
        assert_eq!(column("d"), [None, Some(true), Some(true), None].map(Cell::from));
    }
}
