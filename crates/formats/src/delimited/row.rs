//! Splitting one row into cells, with the parser of the `csv` crate.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder, Terminator};

/// What separates the cells of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// One tab.
    Tab,
    /// One semicolon.
    Semicolon,
    /// One comma.
    Comma,
    /// Any run of spaces and tabs. No cell is blank then.
    Spaces,
}

impl Delimiter {
    /// Every delimiter with its name. Where a row has several, the first is the likeliest: a comma
    /// beside semicolons is a decimal one.
    pub const ALL: &[(&str, Self)] = &[
        ("tab", Self::Tab),
        ("semicolon", Self::Semicolon),
        ("comma", Self::Comma),
        ("space", Self::Spaces),
    ];

    pub(crate) fn char(self) -> char {
        ['\t', ';', ',', ' '][self as usize]
    }

    /// The likeliest one that stands between two values, outside quotes and brackets.
    pub(crate) fn of(text: &str) -> Self {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == ',' || c == ';');
        let (mut depth, mut quoted, mut found) = (0u32, false, Self::Spaces as usize);
        for byte in text.bytes() {
            match byte {
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b'\t' if depth == 0 => found = Self::Tab as usize,
                b';' if depth == 0 => found = found.min(Self::Semicolon as usize),
                b',' if depth == 0 => found = found.min(Self::Comma as usize),
                _ => {}
            }
        }
        Self::ALL[found].1
    }
}

/// The text before a `#` that follows a space, is outside quotes, and that `is_comment` accepts.
pub(crate) fn before_comment(text: &str, is_comment: impl Fn(&str, &str) -> bool) -> &str {
    let (mut counted, mut quotes) = (0, 0);
    for (at, _) in text.match_indices('#').take(16) {
        quotes += text[std::mem::replace(&mut counted, at)..at].matches('"').count();
        let (before, after) = (&text[..at], &text[at + 1..]);
        if quotes % 2 == 0 && before.ends_with([' ', '\t']) && is_comment(before, after) {
            return before.trim_end_matches(' ');
        }
    }
    text
}

/// The cells of one row, without their quotes and surrounding spaces.
pub(crate) struct Row {
    /// One for each delimiter.
    parsers: Vec<Reader>,
    ends: Vec<usize>,
    text: String,
    cells: Vec<Range<usize>>,
}

impl Default for Row {
    fn default() -> Self {
        // A row comes without its line end, so NUL, which no text holds, can end it.
        let parser = |(_, delimiter): &(&str, Delimiter)| {
            ReaderBuilder::new()
                .delimiter(delimiter.char() as u8)
                .terminator(Terminator::Any(0))
                .build()
        };
        let parsers = Delimiter::ALL.iter().map(parser).collect();
        Self { parsers, ends: Vec::new(), text: String::new(), cells: Vec::new() }
    }
}

impl Row {
    /// Splits a row. False if a quote is still open at its end.
    pub(crate) fn split(&mut self, text: &str, delimiter: Delimiter) -> bool {
        let text = tidied(text, delimiter);
        let (parser, mut bytes) =
            (&mut self.parsers[delimiter as usize], std::mem::take(&mut self.text).into_bytes());
        bytes.resize(text.len() + 1, 0);
        self.ends.resize(self.ends.len().max(text.len() + 2), 0);
        parser.reset();
        let (_, _, written, count) =
            parser.read_record(text.as_bytes(), &mut bytes, &mut self.ends);
        let (end, ..) = parser.read_record(b"\0", &mut bytes[written..], &mut self.ends[count..]);
        self.ends[count] = written;
        bytes.truncate(written);
        // Only quotes and delimiters were taken out, so it is still UTF-8.
        self.text = String::from_utf8(bytes).unwrap_or_default();
        self.cells.clear();
        let mut start = 0;
        for &end in &self.ends[..=count] {
            if start < end || delimiter != Delimiter::Spaces {
                self.cells.push(start..end);
            }
            start = end;
        }
        end == ReadRecordResult::Record || text.is_empty()
    }

    /// Splits a row of numbers by the delimiter that gives one of the `widths`, or else by the likeliest.
    pub(crate) fn split_numbers(&mut self, text: &str, widths: &[usize]) {
        // Blank cells count here, so a delimiter need not stand between two values.
        let likeliest = match Delimiter::of(text) {
            Delimiter::Spaces => Delimiter::of(&format!("0{text}0")),
            found => found,
        };
        self.split(text, likeliest);
        // Tabs may only align the columns, and a comment may follow a semicolon.
        let is_mixed = likeliest != Delimiter::Spaces
            && self.cells().take(widths[0]).any(|cell| cell.contains([' ', '\t']));
        let filled = self.cells().filter(|cell| !cell.is_empty()).count();
        let is_aligned = likeliest == Delimiter::Tab
            && !widths.contains(&self.len())
            && widths.contains(&filled);
        if is_mixed || is_aligned {
            self.split(text, Delimiter::Spaces);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Empty if the row is too short.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |range| self.text[range.clone()].trim())
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|column| self.cell(column))
    }
}

/// People put a space before a quote, which would make the parser keep the quote.
fn tidied(text: &str, delimiter: Delimiter) -> Cow<'_, str> {
    if delimiter == Delimiter::Spaces {
        let is_plain = text.is_ascii() && !text.contains('\t');
        return if is_plain { text.into() } else { text.replace(char::is_whitespace, " ").into() };
    }
    if !text.contains(" \"") {
        return text.into();
    }
    let mut parts: Vec<&str> = text.split('"').collect();
    for outside in parts.iter_mut().step_by(2) {
        let trimmed = outside.trim_end_matches(' ');
        if trimmed.is_empty() || trimmed.ends_with(delimiter.char()) {
            *outside = trimmed;
        }
    }
    parts.join("\"").into()
}
