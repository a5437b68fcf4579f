//! Rows of typed cells under named columns.
//!
//! A large sweep has tens of millions of cells, too many to allocate one by one. So a table keeps
//! their text end to end, with a byte for the type of each.

use std::fmt::Write;

use thiserror::Error;

use crate::Cell;

/// A row that has not one cell for each column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[error("row {row} has {found} cells, and the table has {expected} columns")]
pub struct RowLength {
    /// Counted from 1.
    pub row: usize,
    /// The columns.
    pub expected: usize,
    /// The cells.
    pub found: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Type {
    /// Its text tells.
    Evident,
    /// Even if it is whole.
    Real,
    /// Even if it looks like something else.
    Text,
}

/// Rows of [`Cell`]s under named columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    columns: Vec<String>,
    text: String,
    ends: Vec<usize>,
    types: Vec<Type>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: Vec<String>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// The names of the columns, in order.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The place of a column.
    pub fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ends.len().checked_div(self.columns.len()).unwrap_or(0)
    }

    /// Appends a row.
    pub fn push(&mut self, row: &[Cell]) -> Result<(), RowLength> {
        self.check(row.len())?;
        for cell in row {
            // Writing to a string cannot fail.
            let _ = write!(self.text, "{cell}");
            self.ends.push(self.text.len());
            self.types.push(match cell {
                Cell::Real(_) => Type::Real,
                Cell::Text(_) => Type::Text,
                _ => Type::Evident,
            });
        }
        Ok(())
    }

    /// Appends a row of text, whose cells get their types as by [`Cell::read`].
    pub fn push_text<'a>(
        &mut self,
        row: impl ExactSizeIterator<Item = &'a str>,
    ) -> Result<(), RowLength> {
        self.check(row.len())?;
        for cell in row {
            self.text.push_str(cell);
            self.ends.push(self.text.len());
            self.types.push(Type::Evident);
        }
        Ok(())
    }

    fn check(&self, found: usize) -> Result<(), RowLength> {
        let expected = self.columns.len();
        if found == expected {
            Ok(())
        } else {
            Err(RowLength { row: self.rows() + 1, expected, found })
        }
    }

    /// A cell as it prints, if there is one. Rows and columns count from 0.
    #[inline]
    pub fn text(&self, row: usize, column: usize) -> Option<&str> {
        let index = row
            .checked_mul(self.columns.len())
            .filter(|_| column < self.columns.len())?
            .checked_add(column)?;
        let end = *self.ends.get(index)?;
        Some(&self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    /// A cell, if there is one.
    pub fn cell(&self, row: usize, column: usize) -> Option<Cell> {
        let text = self.text(row, column)?;
        Some(match self.types[row * self.columns.len() + column] {
            Type::Evident => Cell::read(text),
            Type::Real => text.parse::<f64>().ok().into(),
            Type::Text => text.into(),
        })
    }

    /// The cells of a column as one type: text if any is, or else real if any is. Empty ones stay empty.
    pub fn uniform_column(&self, place: usize) -> Vec<Cell> {
        let cells: Vec<Cell> = (0..self.rows()).filter_map(|row| self.cell(row, place)).collect();
        let has = |is: fn(&Cell) -> bool| cells.iter().any(is);
        let is_mixed =
            has(|cell| matches!(cell, Cell::Bool(_))) && has(|cell| cell.number().is_some());
        if is_mixed || has(|cell| matches!(cell, Cell::Text(_))) {
            cells.iter().map(|cell| (!cell.is_empty()).then(|| cell.to_string()).into()).collect()
        } else if has(|cell| matches!(cell, Cell::Real(_))) {
            cells.iter().map(|cell| cell.number().into()).collect()
        } else {
            cells
        }
    }

    /// The cells of the column with this name, if there is one.
    pub fn column(&self, name: &str) -> Option<Vec<Cell>> {
        let place = self.place(name)?;
        (0..self.rows()).map(|row| self.cell(row, place)).collect()
    }
}
