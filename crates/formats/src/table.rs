//! Tables as people and spreadsheets save them, read a row at a time.

use std::io::{BufRead, BufReader, Read};
use std::ops::Range;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::FormatError;

const MAX_ROW_BYTES: usize = 16 << 20;
const MAX_TITLE_ROWS: u64 = 1000;
/// These begin like comments, and mean that a row has lost its first cell.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// A stream of rows, without the comments and the empty ones.
pub(crate) struct Table<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    bytes: Vec<u8>,
    after_return: bool,
    lines_read: u64,
    /// The current row: its first line, its text, and where its cells are in that.
    line: u64,
    text: String,
    cells: Vec<Range<usize>>,
    delimiter: char,
    header: Vec<String>,
    has_others: bool,
    notes: Vec<String>,
    /// The first line and the number of the comments that could be rows.
    row_comments: Option<(u64, u64)>,
}

impl<R: Read> Table<R> {
    pub(crate) fn new(input: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: BufReader::with_capacity(1 << 16, text),
            bytes: Vec::new(),
            after_return: false,
            lines_read: 0,
            line: 0,
            text: String::new(),
            cells: Vec::new(),
            delimiter: ',',
            header: Vec::new(),
            has_others: false,
            notes: Vec::new(),
            row_comments: None,
        }
    }

    /// Reads up to the first row that has all the `required` names, and tells where `names` are.
    pub(crate) fn find_header<const N: usize>(
        &mut self,
        names: [&str; N],
        required: &[&str],
    ) -> Result<[Option<usize>; N], FormatError> {
        let places = self.find_columns(&names, required)?;
        Ok(std::array::from_fn(|name| places[name]))
    }

    /// As [`find_header`](Self::find_header), for any number of names.
    pub(crate) fn find_columns(
        &mut self,
        names: &[&str],
        required: &[&str],
    ) -> Result<Vec<Option<usize>>, FormatError> {
        let advice = format!(
            "start with the header `{}`, separated by commas, semicolons or tabs",
            names.join(",")
        );
        let mut nearest: Option<(Vec<&str>, FormatError)> = None;
        let mut titles = 0;
        while titles <= MAX_TITLE_ROWS && self.next_content()? {
            for delimiter in DELIMITERS {
                self.delimiter = delimiter;
                // A title may hold stray quotes.
                let _ = self.split();
                let found: Vec<String> =
                    (0..self.cells.len()).map(|column| folded(self.cell(column))).collect();
                let mut absent = required.to_vec();
                absent.retain(|name| !found.contains(&folded(name)));
                if absent.is_empty() {
                    if titles > 0 {
                        let line = self.line;
                        self.notes
                            .push(format!("skipped the titles above the header on line {line}"));
                    }
                    self.header = found;
                    return self.place(names);
                }
                if nearest.as_ref().is_none_or(|(fewest, _)| absent.len() < fewest.len()) {
                    let (row, columns) = (excerpt(&self.text), absent.join("`, `"));
                    let problem = format!("`{row}` names no column `{columns}`: {advice}");
                    nearest = Some((absent, self.error(problem)));
                }
            }
            titles += 1;
        }
        Err(match nearest {
            Some((_, error)) => error,
            None => FormatError::Invalid(format!("it is empty, or all comments: {advice}")),
        })
    }

    fn place(&mut self, names: &[&str]) -> Result<Vec<Option<usize>>, FormatError> {
        let (mut places, mut others) = (vec![None; names.len()], Vec::new());
        for (column, found) in self.header.iter().enumerate() {
            match names.iter().position(|name| folded(name) == *found) {
                Some(name) if places[name].replace(column).is_some() => {
                    return Err(self.error(format!("two columns are named `{found}`: rename one")));
                }
                Some(_) => {}
                None if found.is_empty() => {}
                None => others.push(self.cell(column)),
            }
        }
        let has_others = !others.is_empty();
        if has_others {
            self.notes.push(format!("skipped the columns `{}`", excerpt(&others.join("`, `"))));
        }
        self.has_others = has_others;
        Ok(places)
    }

    /// The next line that is neither empty nor a comment, for a format without a header.
    pub(crate) fn next_line(&mut self) -> Result<Option<&str>, FormatError> {
        Ok(self.next_content()?.then_some(self.text.as_str()))
    }

    /// Moves to the next row below the header, if there is one.
    pub(crate) fn next_row(&mut self) -> Result<bool, FormatError> {
        if !self.next_content()? {
            return Ok(false);
        }
        while !self.split() {
            // An open quote takes in lines up to the one that closes it.
            let mut open = true;
            while open {
                self.text.push('\n');
                let from = self.text.len();
                if !self.append_line()? {
                    return Err(self.error("a quote is never closed: end the cell with `\"`"));
                }
                open = self.text[from..].matches('"').count().is_multiple_of(2);
            }
            if self.lines_read - self.line > 100 {
                return Err(self.error("a quote runs over 100 lines: end the cell with `\"`"));
            }
        }
        let width = self.header.len();
        match (width..self.cells.len()).map(|column| self.cell(column)).find(|c| !c.is_empty()) {
            None => Ok(true),
            Some(cell) => Err(self.error(format!(
                "`{}` lies past the {width} columns of the header: name its column, or quote the \
                 cell that holds {:?}",
                excerpt(cell),
                self.delimiter
            ))),
        }
    }

    /// A cell without its quotes and spaces; empty if the row is too short.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |range| self.text[range.clone()].trim())
    }

    /// Reads a cell. A problem is reported with its line and the column's name.
    pub(crate) fn parse<T>(
        &self,
        column: usize,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, FormatError> {
        let name = self.header.get(column).map_or("", String::as_str);
        parse(self.cell(column)).map_err(|problem| self.error(format!("{name}: {problem}")))
    }

    /// Whether the header names a column that was not asked for.
    pub(crate) fn has_other_columns(&self) -> bool {
        self.has_others
    }

    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    pub(crate) fn error(&self, problem: impl ToString) -> FormatError {
        FormatError::Line { line: self.line, problem: problem.to_string() }
    }

    /// What was skipped although it might have been meant as data.
    pub(crate) fn into_notes(mut self) -> Vec<String> {
        self.notes.extend(self.row_comments.map(|(line, count)| {
            format!("skipped comments that look like rows: {count}, the first on line {line}")
        }));
        self.notes
    }

    fn next_content(&mut self) -> Result<bool, FormatError> {
        loop {
            self.text.clear();
            self.line = self.lines_read + 1;
            if !self.append_line()? {
                return Ok(false);
            }
            let blank = |c: char| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c);
            if self.text.chars().all(blank) {
                continue;
            }
            // A spreadsheet quotes a comment that holds a delimiter, and pads it with empty cells.
            let quoted = self.text.strip_prefix("\"#").is_some_and(|rest| {
                rest.split_once('"').is_some_and(|(_, after)| after.chars().all(blank))
            });
            let failed_cell = SPREADSHEET_ERRORS.iter().any(|error| self.text.starts_with(error));
            if failed_cell || !quoted && !self.text.trim_start_matches(' ').starts_with('#') {
                return Ok(true);
            }
            let cells = self.text.split(self.delimiter).filter(|cell| !cell.is_empty()).count();
            if !self.header.is_empty() && cells > self.header.len() / 2 {
                self.row_comments.get_or_insert((self.line, 0)).1 += 1;
            }
        }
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
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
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
        let Some(line) = str::from_utf8(&self.bytes).ok().filter(|line| !line.contains('\0'))
        else {
            return Err(self.error(
                "this is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8",
            ));
        };
        self.text.push_str(line);
        Ok(true)
    }

    /// Finds the cells of the text. False if a quote is still open at its end.
    fn split(&mut self) -> bool {
        self.cells.clear();
        let bytes = self.text.as_bytes();
        let (mut from, mut quoted, mut end) = (0, false, bytes.len());
        let mut may_quote = true;
        for (at, &byte) in bytes.iter().enumerate() {
            if byte == b'"' && may_quote {
                quoted = !quoted;
            } else if quoted {
            } else if byte == self.delimiter as u8 {
                self.cells.push(unquoted(&self.text, from..at));
                (from, may_quote) = (at + 1, true);
            } else if byte == b'#'
                && self.cells.len() + 1 >= self.header.len()
                && bytes[..at].last().is_some_and(u8::is_ascii_whitespace)
                && bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace)
            {
                end = at;
                break;
            } else if byte != b' ' {
                may_quote = false;
            }
        }
        self.cells.push(unquoted(&self.text, from..end));
        !quoted
    }
}

fn unquoted(text: &str, cell: Range<usize>) -> Range<usize> {
    let trimmed = text[cell.clone()].trim_start();
    let from = cell.end - trimmed.len() + 1;
    let inner = trimmed.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.map_or(cell, |inner| from..from + inner.len())
}

fn folded(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_lowercase()
}

/// Enough of a user's text to recognise it in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(80).collect();
    if chars.next().is_some() { shown + "..." } else { shown }
}
