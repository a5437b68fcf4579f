//! Why a figure could not be drawn.

/// Why a figure could not be drawn. Each message says what to change.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PlotError {
    /// A row does not have one cell for each column.
    #[error(transparent)]
    RowLength(#[from] cubenet_table::RowLength),
    /// The plot names a column that the table lacks.
    #[error("there is no column `{column}`; the columns are: {}", available.join(", "))]
    UnknownColumn {
        /// The name that was asked for.
        column: String,
        /// The table's columns.
        available: Vec<String>,
    },
    /// A setting is out of range or does not suit the plot.
    #[error("`{setting}` {reason}")]
    InvalidSetting {
        /// The field of [`PlotSpec`](crate::PlotSpec) or [`Style`](crate::Style).
        setting: &'static str,
        /// What is wrong with it.
        reason: String,
    },
    /// A column of measures holds text.
    #[error("column `{column}` must hold numbers, but row {row} has {cell:?}")]
    NotANumber {
        /// The column.
        column: String,
        /// The row, counted from 1.
        row: usize,
        /// The cell's text.
        cell: String,
    },
    /// No row is left to draw.
    #[error("there is nothing to draw: {reason}")]
    NoData {
        /// Where the rows went.
        reason: String,
    },
    /// Two rows land on the same place, and no key tells them apart.
    #[error("rows {} and {} would both be drawn at {place}; {}", rows.0, rows.1, separate(differing))]
    Coinciding {
        /// The two rows, counted from 1.
        rows: (usize, usize),
        /// The cells that decide where they are drawn.
        place: String,
        /// The columns, other than those drawn, in which the rows differ.
        differing: Vec<String>,
    },
    /// A logarithmic axis was given a zero.
    #[error(
        "`{column}` has a zero, which a logarithmic axis cannot show; \
         use the log-with-zero scale, which keeps it, or the linear one"
    )]
    ZeroOnLogAxis {
        /// The column.
        column: String,
    },
    /// A logarithmic axis was given a negative number.
    #[error(
        "`{column}` has the value {value}, which a logarithmic axis cannot show; use the linear scale"
    )]
    NegativeOnLogAxis {
        /// The column.
        column: String,
        /// The first negative value.
        value: f64,
    },
    /// There is more than a reader could tell apart.
    #[error("{count} {what} would not be legible (at most {limit}); {advice}")]
    TooMany {
        /// What there is too much of, such as `series` or `panels`.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// How many fit.
        limit: usize,
        /// What to do about it.
        advice: &'static str,
    },
    /// The labels and the legend leave no room for the data.
    #[error(
        "the figure's {dimension} leaves no room for the data; \
         enlarge the figure, shorten the labels, or draw fewer panels or series"
    )]
    NoRoom {
        /// `width` or `height`.
        dimension: &'static str,
    },
    /// Writing SVG, PDF or PNG failed.
    #[error("could not write the figure as {format}: {reason}")]
    Render {
        /// The format being written.
        format: &'static str,
        /// The renderer's message.
        reason: String,
    },
}

fn separate(differing: &[String]) -> String {
    if differing.is_empty() {
        return "no other column tells them apart, so remove one of them".to_owned();
    }
    format!(
        "filter on, or add to the series or panels, a column in which they differ: {}",
        differing.join(", ")
    )
}

impl PlotError {
    pub(crate) fn setting(setting: &'static str, reason: impl Into<String>) -> Self {
        Self::InvalidSetting { setting, reason: reason.into() }
    }

    pub(crate) fn no_data(reason: impl Into<String>) -> Self {
        Self::NoData { reason: reason.into() }
    }

    pub(crate) fn render(format: &'static str, reason: impl ToString) -> Self {
        Self::Render { format, reason: reason.to_string() }
    }

    /// Fails with [`PlotError::TooMany`] if `count` is over `limit`.
    pub(crate) fn limit(
        what: &'static str,
        count: usize,
        limit: usize,
        advice: &'static str,
    ) -> Result<(), Self> {
        if count > limit {
            return Err(Self::TooMany { what, count, limit, advice });
        }
        Ok(())
    }
}
