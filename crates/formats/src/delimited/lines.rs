//! The lines of a text file that are neither empty nor comments.

use std::io::{BufRead, BufReader, Read};

use crate::FormatError;
use cubenet_text::{self as text, Decoded, NOT_TEXT};

const MAX_ROW_BYTES: usize = 16 << 20;
/// These begin like comments, and mean that a row has lost its first cell.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];

pub(crate) struct Lines<R> {
    input: BufReader<Decoded<R>>,
    bytes: Vec<u8>,
    after_return: bool,
    lines_read: u64,
    /// The current row, and the line on which it starts.
    text: String,
    number: u64,
}

fn is_filler(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | ',' | ';')
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(input: R) -> Result<Self, FormatError> {
        Ok(Self {
            input: BufReader::with_capacity(1 << 16, text::stream(input)?),
            bytes: Vec::new(),
            after_return: false,
            lines_read: 0,
            text: String::new(),
            number: 0,
        })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    pub(crate) fn error(&self, problem: impl ToString) -> FormatError {
        FormatError::at(self.number, problem)
    }

    /// Moves to the next line that is not empty and not a comment. False at the end of the input.
    pub(crate) fn advance(&mut self) -> Result<bool, FormatError> {
        while self.advance_with_comments()? {
            if !self.is_comment() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn advance_with_comments(&mut self) -> Result<bool, FormatError> {
        loop {
            self.text.clear();
            self.number = self.lines_read + 1;
            let found = self.append_line()?;
            if !found || !self.text.chars().all(is_filler) {
                return Ok(found);
            }
        }
    }

    pub(crate) fn is_comment(&self) -> bool {
        // A spreadsheet quotes a comment that holds a delimiter, and pads it with empty cells.
        let quoted = self.text.strip_prefix("\"#").and_then(|rest| rest.split_once('"'));
        quoted.is_some_and(|(_, after)| after.chars().all(is_filler))
            || self.text.trim_start_matches(' ').starts_with('#')
                && !SPREADSHEET_ERRORS.iter().any(|error| self.text.starts_with(error))
    }

    /// Takes in lines up to the one that closes an open quote.
    pub(crate) fn close_quote(&mut self) -> Result<(), FormatError> {
        while self.lines_read - self.number < 100 {
            self.text.push('\n');
            let from = self.text.len();
            if !self.append_line()? {
                break;
            }
            if !self.text[from..].matches('"').count().is_multiple_of(2) {
                return Ok(());
            }
        }
        Err(self.error("a quote is never closed, or not within 100 lines: end the cell with `\"`"))
    }

    /// Adds a line that ends in LF, CRLF or CR to the text. False at the end of the input.
    fn append_line(&mut self) -> Result<bool, FormatError> {
        self.bytes.clear();
        loop {
            let buffer = self.input.fill_buf()?;
            match buffer.first() {
                None if self.bytes.is_empty() => return Ok(false),
                None => break,
                Some(&byte) if std::mem::take(&mut self.after_return) && byte == b'\n' => {
                    self.input.consume(1);
                    continue;
                }
                Some(_) => {}
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..taken]);
            self.after_return = buffer.get(taken) == Some(&b'\r');
            self.input.consume(taken + usize::from(end.is_some()));
            if self.text.len() + self.bytes.len() > MAX_ROW_BYTES {
                return Err(self.error(format!(
                    "a row may hold at most {} MB: check its line ends and quotes",
                    MAX_ROW_BYTES >> 20
                )));
            }
            if end.is_some() {
                break;
            }
        }
        self.lines_read += 1;
        let line = str::from_utf8(&self.bytes).ok().filter(|line| !line.contains('\0'));
        self.text.push_str(line.ok_or_else(|| FormatError::at(self.number, NOT_TEXT))?);
        Ok(true)
    }
}
