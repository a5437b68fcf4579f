//! How a kind of experiment declares what it measures: its columns, and its tables of details.

use crate::{Content, Meaning};

/// A measure: a column of `results.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// The heading.
    pub name: &'static str,
    /// What tables and figures must know of it.
    pub meaning: Meaning,
    /// Whether the table on the terminal shows it.
    pub headline: bool,
    /// The least and the greatest value that it can take. Its interval stays within them.
    pub range: (f64, f64),
    /// Whether each value is 1 for yes or 0 for no. The mean is then a share, with Wilson's interval.
    pub yes_or_no: bool,
}

impl Column {
    /// A column of any content. `summary` is one line for `cubenet list`.
    pub fn of(content: Content, name: &'static str, summary: &'static str) -> Self {
        let (meaning, range) = (Meaning::of(content, summary), (f64::NEG_INFINITY, f64::INFINITY));
        Self { name, meaning, headline: false, range, yes_or_no: false }
    }

    /// A column of numbers.
    pub fn number(name: &'static str, summary: &'static str) -> Self {
        Self::of(Content::Number, name, summary)
    }

    /// A column of counts, times or other numbers that cannot be negative.
    pub fn amount(name: &'static str, summary: &'static str) -> Self {
        Self::number(name, summary).within(0.0, f64::INFINITY)
    }

    /// A column of 1 for yes and 0 for no.
    pub fn yes_or_no(name: &'static str, summary: &'static str) -> Self {
        Self { yes_or_no: true, ..Self::number(name, summary).within(0.0, 1.0) }.more_is_better()
    }

    /// A column of text.
    pub fn text(name: &'static str, summary: &'static str) -> Self {
        Self::of(Content::Words, name, summary)
    }

    /// Sets the [`range`](Self::range).
    pub fn within(self, least: f64, greatest: f64) -> Self {
        Self { range: (least, greatest), ..self }
    }

    /// Sets [`family_of`](Meaning::family_of).
    pub fn family_of(mut self, key: &str) -> Self {
        self.meaning.family_of = Some(key.to_owned());
        self
    }

    /// Shows the column on the terminal.
    pub fn headline(self) -> Self {
        Self { headline: true, ..self }
    }

    /// Sets the [`unit`](Meaning::unit).
    pub fn in_unit(mut self, unit: &str) -> Self {
        unit.clone_into(&mut self.meaning.unit);
        self
    }

    /// Sets the [`qualifier`](Meaning::qualifier).
    pub fn qualified_by(mut self, column: &str) -> Self {
        self.meaning.qualifier = Some(column.to_owned());
        self
    }

    /// Sets what is [`usual`](Meaning::usual).
    pub fn usually(mut self, cell: &str) -> Self {
        cell.clone_into(&mut self.meaning.usual);
        self
    }

    /// Sets the [`marks`](Meaning::marks).
    pub fn marking(mut self, words: &[&str]) -> Self {
        self.meaning.marks = words.iter().map(|&word| word.to_owned()).collect();
        self
    }

    /// Sets [`is_rough`](Meaning::is_rough).
    pub fn rough(mut self) -> Self {
        self.meaning.is_rough = true;
        self
    }

    /// Sets [`is_minor`](Meaning::is_minor).
    pub fn minor(mut self) -> Self {
        self.meaning.is_minor = true;
        self
    }

    /// Sets [`more_is_better`](Meaning::more_is_better).
    pub fn more_is_better(mut self) -> Self {
        self.meaning.more_is_better = true;
        self
    }

    /// Sets [`is_main`](Meaning::is_main).
    pub fn main(mut self) -> Self {
        self.meaning.is_main = true;
        self
    }

    pub(crate) fn is_numeric(&self) -> bool {
        self.meaning.content == Content::Number
    }
}

/// A file under `details/`, to which each point may add rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DetailTable {
    /// The file's name without `.csv`.
    pub name: &'static str,
    /// Its own columns, which follow those that name the point.
    pub columns: &'static [&'static str],
}

impl DetailTable {
    /// A table with these columns.
    pub const fn new(name: &'static str, columns: &'static [&'static str]) -> Self {
        Self { name, columns }
    }
}
