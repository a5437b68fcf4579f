//! Tables as CSV that is safe to open in a spreadsheet.

use std::io::{self, Write};

use crate::{Cell, ColumnType};

/// Writes rows as CSV one at a time, so that memory does not grow with them.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe, which [`unguarded`] removes.
pub struct CsvWriter<W: Write> {
    file: csv::Writer<W>,
    /// The last row, and its text. Most cells repeat the one above, and printing numbers is slow.
    cells: Vec<Cell>,
    texts: Vec<String>,
    types: Vec<ColumnType>,
    record: csv::ByteRecord,
}

impl<W: Write> CsvWriter<W> {
    /// Starts with the header.
    pub fn new(out: W, columns: &[String]) -> io::Result<Self> {
        let mut file = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(out);
        file.write_record(columns)?;
        let count = columns.len();
        let (cells, texts) = (vec![Cell::Empty; count], vec![String::new(); count]);
        Ok(Self {
            file,
            cells,
            texts,
            types: vec![ColumnType::Empty; count],
            record: csv::ByteRecord::new(),
        })
    }

    /// Adds a row.
    pub fn write(&mut self, row: &[Cell]) -> io::Result<()> {
        if row.len() != self.cells.len() {
            return Err(io::Error::other("a row has not one cell for each column"));
        }
        for (place, cell) in row.iter().enumerate() {
            if self.cells[place] == *cell {
                continue;
            }
            let text = &mut self.texts[place];
            text.clear();
            cell.print(text);
            if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\''])
                && text.parse::<f64>().is_err()
            {
                text.insert(0, '\'');
            }
            self.types[place] = self.types[place].with(ColumnType::of(cell));
            self.cells[place].clone_from(cell);
        }
        self.record.clear();
        self.texts.iter().for_each(|text| self.record.push_field(text.as_bytes()));
        Ok(self.file.write_byte_record(&self.record)?)
    }

    /// Writes what is buffered. Gives the output back, with the type of each column.
    pub fn finish(self) -> io::Result<(W, Vec<ColumnType>)> {
        Ok((self.file.into_inner().map_err(|error| error.into_error())?, self.types))
    }
}

/// The text of a cell that a [`CsvWriter`] wrote.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}
