//! The lines of a graph file as lists of labels.

use std::collections::VecDeque;
use std::io::Read;

use super::labels::number;
use crate::delimited::{Lines, Row, before_comment, excerpt};
use crate::{Delimiter, FormatError};

/// How many lines are looked at before the first is read as data.
const SAMPLE: usize = 200;

/// The cells of a line, without the blank ones at its end.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub(super) cells: Vec<String>,
    pub(super) line: u64,
}

impl Record {
    /// The cells, if all are whole numbers.
    pub(super) fn numbers(&self) -> Option<Vec<u64>> {
        self.cells.iter().map(|cell| number(cell)).collect()
    }

    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn excerpt(&self) -> String {
        excerpt(&self.cells.join(" "))
    }
}

pub(super) struct Records<R> {
    lines: Lines<R>,
    row: Row,
    /// Without one, each line has its likeliest.
    delimiter: Option<Delimiter>,
    /// The next lines, which a reader may look at and remove.
    pub(super) sample: VecDeque<Record>,
}

impl<R: Read> Records<R> {
    pub(super) fn new(lines: Lines<R>, delimiter: Option<Delimiter>) -> Result<Self, FormatError> {
        let mut records = Self { lines, row: Row::default(), delimiter, sample: VecDeque::new() };
        let mut texts = Vec::new();
        while texts.len() < SAMPLE
            && let Some(text) = records.next_text()?
        {
            texts.push((text, records.lines.number()));
        }
        if delimiter.is_none() {
            records.delimiter = records.spaces_between_labels(&texts)?;
        }
        records.sample = texts
            .iter()
            .map(|(text, line)| records.split(text, *line, records.delimiter))
            .collect();
        Ok(records)
    }

    pub(super) fn next(&mut self) -> Result<Option<Record>, FormatError> {
        if let Some(record) = self.sample.pop_front() {
            return Ok(Some(record));
        }
        Ok(self.next_text()?.map(|text| self.split(&text, self.lines.number(), self.delimiter)))
    }

    fn next_text(&mut self) -> Result<Option<String>, FormatError> {
        while self.lines.advance()? {
            let text = before_comment(self.lines.text(), |_, _| true);
            // No number holds a `#`, so after numbers it needs no space.
            let numbers = text.split_once('#').map(|(before, _)| before).filter(|before| {
                before.split([' ', '\t', ',', ';']).filter(|cell| number(cell).is_some()).count()
                    > 1
                    && !before.contains(char::is_alphabetic)
            });
            if !text.trim_start().starts_with('%') && !text.trim().is_empty() {
                return Ok(Some(numbers.unwrap_or(text).to_owned()));
            }
        }
        Ok(None)
    }

    /// `0,0 1,0` is two labels with a space between them. `a,x b,y` could also be three.
    fn spaces_between_labels(
        &mut self,
        texts: &[(String, u64)],
    ) -> Result<Option<Delimiter>, FormatError> {
        let (mut doubtful, mut in_words) = (0, None);
        for (text, line) in texts {
            let mark = Delimiter::of(text).char();
            let [marked, spaced] =
                [None, Some(Delimiter::Spaces)].map(|delimiter| self.split(text, *line, delimiter));
            let [a, b] = [spaced.cell(0), spaced.cell(1)];
            if mark != ' '
                && !text.contains('"')
                && marked.cells.iter().take(2).any(|cell| cell.contains(' '))
                && a.matches(mark).count() == b.matches(mark).count()
                && !text.contains(&format!("{mark} "))
            {
                doubtful += 1;
                let words = [a, b].concat().contains(char::is_alphabetic);
                in_words = in_words.or(words.then_some((*line, marked, spaced)));
            }
        }
        // A title or two may stand among them.
        if doubtful == 0 || 4 * doubtful < 3 * texts.len() {
            return Ok(None);
        }
        let Some((line, marked, spaced)) = in_words else { return Ok(Some(Delimiter::Spaces)) };
        let [marked, spaced] = [marked, spaced]
            .map(|it| format!("`{}` and `{}`", excerpt(it.cell(0)), excerpt(it.cell(1))));
        Err(FormatError::at(
            line,
            format!(
                "the nodes could be {marked}, or {spaced}: set `delimiter` to comma, semicolon, tab or space"
            ),
        ))
    }

    fn split(&mut self, text: &str, line: u64, given: Option<Delimiter>) -> Record {
        let delimiter = given.unwrap_or_else(|| Delimiter::of(text));
        // A spreadsheet pads a line that it did not split.
        let is_padding =
            |c: char| given.is_none() && delimiter == Delimiter::Spaces && ",;".contains(c);
        self.row.split(text.trim_end().trim_end_matches(is_padding), delimiter);
        let has_quotes = text.trim_start().starts_with('"');
        let (mut cells, mut depth) = (Vec::<String>::new(), 0);
        for cell in self.row.cells() {
            // networkx names nodes `(0, 1)` and writes attributes in braces, without quotes.
            match cells.last_mut().filter(|_| depth > 0) {
                Some(open) => {
                    *open +=
                        &format!("{}{cell}", if delimiter == Delimiter::Comma { ", " } else { " " })
                }
                None => cells.push(cell.to_owned()),
            }
            if depth > 0 || !has_quotes {
                depth = (depth + cell.matches(['(', '[', '{']).count())
                    .saturating_sub(cell.matches([')', ']', '}']).count());
            }
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Record { cells, line }
    }
}
