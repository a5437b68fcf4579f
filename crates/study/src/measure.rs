//! How a kind of experiment declares what it measures: its columns, and its tables of details.

/// What a [qualifier](Column::qualifier) holds where the number needs no caveat.
pub const EXACT: &str = "exact";

/// The significant digits of a [rough](Column::is_rough) measure.
pub const ROUGH_DIGITS: u8 = 3;

/// A measure: a column of `results.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Column {
    /// The heading.
    pub name: &'static str,
    /// One line for `cubenet list`.
    pub summary: &'static str,
    /// What its numbers count, where the name does not say; empty otherwise.
    pub unit: &'static str,
    /// Whether it holds numbers, and so has a mean and an interval.
    pub numeric: bool,
    /// Whether the table on the terminal shows it.
    pub headline: bool,
    /// The least and the greatest value that it can take. Its interval stays within them.
    pub range: (f64, f64),
    /// Whether each value is 1 for yes or 0 for no. The mean is then a share, with Wilson's interval.
    pub yes_or_no: bool,
    /// A text column that says where this one is not [`EXACT`]. Tables and figures then say so too.
    pub qualifier: Option<&'static str>,
    /// Whether its model supports only [`ROUGH_DIGITS`], so that tables print no more unasked.
    pub is_rough: bool,
}

impl Column {
    /// A column of numbers.
    pub fn number(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            unit: "",
            numeric: true,
            headline: false,
            range: (f64::NEG_INFINITY, f64::INFINITY),
            yes_or_no: false,
            qualifier: None,
            is_rough: false,
        }
    }

    /// A column of counts, times or other numbers that cannot be negative.
    pub fn amount(name: &'static str, summary: &'static str) -> Self {
        Self::number(name, summary).within(0.0, f64::INFINITY)
    }

    /// A column of 1 for yes and 0 for no.
    pub fn yes_or_no(name: &'static str, summary: &'static str) -> Self {
        Self { yes_or_no: true, ..Self::number(name, summary).within(0.0, 1.0) }
    }

    /// Sets the [`range`](Self::range).
    pub fn within(self, least: f64, greatest: f64) -> Self {
        Self { range: (least, greatest), ..self }
    }

    /// A column of text.
    pub fn text(name: &'static str, summary: &'static str) -> Self {
        Self { numeric: false, ..Self::number(name, summary) }
    }

    /// Sets the [`unit`](Self::unit), or the name of the text column that holds it.
    pub fn in_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Sets the [`qualifier`](Self::qualifier).
    pub fn qualified_by(self, column: &'static str) -> Self {
        Self { qualifier: Some(column), ..self }
    }

    /// Sets [`is_rough`](Self::is_rough).
    pub fn rough(self) -> Self {
        Self { is_rough: true, ..self }
    }

    /// Shows the column on the terminal.
    pub fn headline(self) -> Self {
        Self { headline: true, ..self }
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
