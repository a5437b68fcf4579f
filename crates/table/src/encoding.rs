//! Tables as CSV that is safe to open in a spreadsheet.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use crate::Table;

/// Writes rows as CSV one at a time, so that memory does not grow with them.
///
/// Text that a spreadsheet would run as a formula gets an apostrophe, which [`unguarded`] removes.
pub struct CsvWriter<W: Write> {
    file: csv::Writer<W>,
    text: String,
}

impl<W: Write> CsvWriter<W> {
    /// Starts with the header.
    pub fn new(out: W, columns: &[String]) -> io::Result<Self> {
        let mut file = csv::Writer::from_writer(out);
        file.write_record(columns)?;
        Ok(Self { file, text: String::new() })
    }

    /// Adds a row of cells, or of their text.
    pub fn write(&mut self, row: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
        for cell in row {
            self.text.clear();
            write!(self.text, "{cell}").map_err(io::Error::other)?;
            if self.text.starts_with(['=', '+', '-', '@', '\t', '\r', '\''])
                && self.text.parse::<f64>().is_err()
            {
                self.text.insert(0, '\'');
            }
            self.file.write_field(&self.text)?;
        }
        Ok(self.file.write_record(None::<&[u8]>)?)
    }

    /// Writes what is buffered, and gives the output back.
    pub fn finish(self) -> io::Result<W> {
        self.file.into_inner().map_err(|error| error.into_error())
    }
}

/// The text of a cell that a [`CsvWriter`] wrote.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

impl Table {
    /// Writes the table as CSV.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(out, self.columns())?;
        for row in 0..self.rows() {
            writer.write((0..self.columns().len()).filter_map(|column| self.text(row, column)))?;
        }
        writer.finish().map(drop)
    }
}
