//! Going through the rows of a table, whether it is in memory or in a folder.

use cubenet_config::InputError;
use cubenet_study::Error;
use cubenet_table::{Cell, ColumnType, Table};

use crate::folder::TableReader;

/// A cursor, which begins before the first row.
pub(crate) enum Rows<'a> {
    Held { table: &'a Table, passed: usize },
    Stored(Box<TableReader>),
}

impl Rows<'_> {
    pub(crate) fn header(&self) -> &[String] {
        match self {
            Self::Held { table, .. } => table.columns(),
            Self::Stored(file) => &file.header,
        }
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.header().iter().position(|column| column == name)
    }

    /// The type of a column, unless an early folder does not tell.
    pub(crate) fn column_type(&self, place: usize) -> Option<ColumnType> {
        match self {
            Self::Held { table, .. } => Some(table.column_type(place)),
            Self::Stored(file) => *file.types.get(place)?,
        }
    }

    /// Moves to the next row, and gives its point.
    pub(crate) fn next(&mut self) -> Result<Option<usize>, Error> {
        match self {
            Self::Held { table, passed } => {
                *passed += 1;
                Ok(table.text(*passed - 1, 0).parse().ok())
            }
            Self::Stored(file) => Ok(file.next()?.map(|point| point as usize)),
        }
    }

    pub(crate) fn text(&self, place: usize) -> &str {
        match self {
            Self::Held { table, passed } => table.text(passed.wrapping_sub(1), place),
            Self::Stored(file) => file.text(place),
        }
    }

    pub(crate) fn cell(&self, place: usize) -> Cell {
        match self {
            Self::Held { table, passed } => table.cell(passed.wrapping_sub(1), place),
            Self::Stored(file) => file.cell(place),
        }
    }

    /// A cell by the name of its column; empty if there is none.
    pub(crate) fn named(&self, name: &str) -> Cell {
        self.place(name).map_or(Cell::Empty, |place| self.cell(place))
    }

    /// The rest of the rows.
    pub(crate) fn collect(mut self) -> Result<Table, Error> {
        let places = 0..self.header().len();
        let types: Option<Vec<_>> = places.clone().map(|at| self.column_type(at)).collect();
        let mut table =
            Table::new(self.header().to_vec()).with_types(types.iter().flatten().copied());
        while self.next()?.is_some() {
            let pushed = match types {
                Some(_) => table.push_text(&Vec::from_iter(places.clone().map(|at| self.text(at)))),
                None => table.push(&Vec::from_iter(places.clone().map(|at| self.cell(at)))),
            };
            pushed.map_err(InputError::new)?;
        }
        Ok(table)
    }
}
