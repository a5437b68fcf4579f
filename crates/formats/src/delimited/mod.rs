//! Delimited text as people and spreadsheets save it.
//!
//! Every reader takes its [`Lines`] and splits each into a [`Row`]. A [`HeadedRows`] does both for a
//! file whose header names the columns.

mod lines;
mod row;

use std::io::Read;

pub(crate) use self::lines::Lines;
pub use self::row::Delimiter;
pub(crate) use self::row::{Row, before_comment};
use crate::FormatError;
use cubenet_text::NOT_TEXT;
pub(crate) use cubenet_text::excerpt;

const MAX_TITLE_ROWS: u64 = 1000;

/// What a header may call the two ends of a link or a message, the surest first.
pub(crate) const END_HEADINGS: [&[&str]; 2] = [
    &["source", "src", "sender", "node1", "from", "u", "start"],
    &["destination", "target", "dst", "dest", "receiver", "node2", "to", "v", "end"],
];

/// A stream of rows below a header.
pub(crate) struct HeadedRows<R> {
    lines: Lines<R>,
    row: Row,
    delimiter: Delimiter,
    header: Vec<String>,
    /// Where each column that was asked for is.
    places: Vec<Option<usize>>,
    notes: Vec<String>,
    /// The first line and the number of the comments that could be rows.
    row_comments: Option<(u64, u64)>,
}

impl<R: Read> HeadedRows<R> {
    /// Reads up to the first row that has all the `required` ones of the `names`.
    pub(crate) fn new(input: R, names: &[&str], required: &[&str]) -> Result<Self, FormatError> {
        Self::with_any_header(input, &[(names, required)]).map(|(rows, _)| rows)
    }

    /// As [`new`](Self::new), for a file that may have any of some headers. It tells which it found.
    pub(crate) fn with_any_header(
        input: R,
        headers: &[(&[&str], &[&str])],
    ) -> Result<(Self, usize), FormatError> {
        Self::find_header(input, headers, &[])
    }

    /// As [`new`](Self::new), where each column has several names and spaces may separate the cells. The first
    /// `required` columns must be there.
    pub(crate) fn with_synonyms(
        input: R,
        columns: &[&[&str]],
        required: usize,
    ) -> Result<Self, FormatError> {
        let names = Vec::from_iter(columns.iter().map(|names| names[0]));
        Self::find_header(input, &[(&names, &names[..required])], columns).map(|(rows, _)| rows)
    }

    fn find_header(
        input: R,
        headers: &[(&[&str], &[&str])],
        synonyms: &[&[&str]],
    ) -> Result<(Self, usize), FormatError> {
        let (mut lines, mut row) = (Lines::new(input)?, Row::default());
        let advice = |names: &[&str]| {
            format!(
                "start with the header `{}`, separated by commas, semicolons or tabs",
                names.join(",")
            )
        };
        let mut nearest: Option<(usize, FormatError)> = None;
        for titles in 0..=MAX_TITLE_ROWS {
            if !lines.advance()? {
                break;
            }
            let spaces = (!synonyms.is_empty()).then_some(Delimiter::Spaces);
            for delimiter in
                [Delimiter::Comma, Delimiter::Semicolon, Delimiter::Tab].into_iter().chain(spaces)
            {
                row.split(
                    before_comment(lines.text(), |_, after| {
                        after.is_empty() || after.starts_with(' ')
                    }),
                    delimiter,
                );
                let mut header: Vec<String> = row.cells().map(folded).collect();
                for names in synonyms {
                    let found =
                        names.iter().find_map(|name| header.iter().position(|it| it == name));
                    found.into_iter().for_each(|column| header[column] = names[0].to_owned());
                }
                for (which, &(names, required)) in headers.iter().enumerate() {
                    let mut absent = required.to_vec();
                    absent.retain(|name| !header.contains(&folded(name)));
                    if absent.is_empty() {
                        let note = format!(
                            "skipped the titles above the header on line {}",
                            lines.number()
                        );
                        let notes = Vec::from_iter((titles > 0).then_some(note));
                        let places = vec![None; names.len()];
                        let rows = Self {
                            lines,
                            row,
                            delimiter,
                            header,
                            places,
                            notes,
                            row_comments: None,
                        };
                        return Ok((rows.place(names)?, which));
                    }
                    let present = required.len() - absent.len();
                    if nearest.as_ref().is_none_or(|(most, _)| present > *most) {
                        let (text, columns) = (excerpt(lines.text()), absent.join("`, `"));
                        let problem =
                            format!("`{text}` names no column `{columns}`: {}", advice(names));
                        nearest = Some((present, lines.error(problem)));
                    }
                }
            }
        }
        Err(match nearest {
            Some((_, error)) => error,
            None => FormatError::Invalid(format!(
                "it is empty, or all comments: {}",
                advice(headers[0].0)
            )),
        })
    }

    fn place(mut self, names: &[&str]) -> Result<Self, FormatError> {
        let mut others = Vec::new();
        for (column, found) in self.header.iter().enumerate() {
            match names.iter().position(|name| folded(name) == *found) {
                Some(name) if self.places[name].replace(column).is_some() => {
                    return Err(self.error(format!("two columns are named `{found}`: rename one")));
                }
                None if !found.is_empty() => others.push(self.row.cell(column)),
                _ => {}
            }
        }
        if !others.is_empty() {
            self.notes.push(format!("skipped the columns `{}`", excerpt(&others.join("`, `"))));
        }
        Ok(self)
    }

    /// The column of the name at this index, if the header has it.
    pub(crate) fn column(&self, name: usize) -> Option<usize> {
        self.places[name]
    }

    /// Whether the header names a column that was not asked for.
    pub(crate) fn has_other_columns(&self) -> bool {
        self.header.iter().filter(|name| !name.is_empty()).count()
            > self.places.iter().flatten().count()
    }

    /// Moves to the next row, if there is one.
    pub(crate) fn next_row(&mut self) -> Result<bool, FormatError> {
        let (width, separator) = (self.header.len(), self.delimiter.char());
        loop {
            if !self.lines.advance_with_comments()? {
                return Ok(false);
            }
            if !self.lines.is_comment() {
                break;
            }
            if self.lines.text().split(separator).filter(|cell| !cell.is_empty()).count()
                > width / 2
            {
                self.row_comments.get_or_insert((self.line(), 0)).1 += 1;
            }
        }
        // A name such as `task #3` is no comment, so a comment follows the last cell and has a space.
        let is_comment = |before: &str, after: &str| {
            before.matches(separator).count() + 1 >= width
                && after.chars().next().is_none_or(char::is_whitespace)
        };
        while !self.row.split(before_comment(self.lines.text(), is_comment), self.delimiter) {
            self.lines.close_quote()?;
        }
        if self
            .places
            .iter()
            .flatten()
            .any(|&column| self.cell(column).contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(self.error(NOT_TEXT));
        }
        match self.row.cells().skip(width).find(|cell| !cell.is_empty()) {
            None => Ok(true),
            Some(cell) => Err(self.error(format!(
                "`{}` lies past the {width} columns of the header: name its column, or quote the \
                 cell that holds {separator:?}",
                excerpt(cell),
            ))),
        }
    }

    pub(crate) fn cell(&self, column: usize) -> &str {
        self.row.cell(column)
    }

    /// Reads the cell of a required name. A problem is reported with its line and column.
    pub(crate) fn parse<T>(
        &self,
        name: usize,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, FormatError> {
        let column = self.places[name].unwrap_or_default();
        parse(self.cell(column))
            .map_err(|problem| self.error(format!("{}: {problem}", self.header[column])))
    }

    pub(crate) fn line(&self) -> u64 {
        self.lines.number()
    }

    pub(crate) fn error(&self, problem: impl ToString) -> FormatError {
        self.lines.error(problem)
    }

    /// What was skipped although it might have been meant as data.
    pub(crate) fn into_notes(mut self) -> Vec<String> {
        self.notes.extend(self.row_comments.map(|(line, count)| {
            format!("skipped comments that look like rows: {count}, the first on line {line}")
        }));
        self.notes
    }
}

/// A heading without the differences that people do not mean.
pub(crate) fn folded(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_lowercase()
}
