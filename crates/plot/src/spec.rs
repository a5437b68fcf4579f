//! What to draw, and the checks that need no rows.

use std::ops::RangeInclusive;

use crate::{PlotError, number, table};

/// Journals refuse text under 7 pt.
const FONT_PT: RangeInclusive<f64> = 7.0..=36.0;
/// One to twenty inches; the upper end bounds the memory of a PNG.
pub(crate) const SIDE_PT: RangeInclusive<f64> = 72.0..=1440.0;

/// The kind of figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PlotKind {
    /// Marked points joined by lines.
    #[default]
    Line,
    /// A group of bars at each x value.
    Bars,
    /// A grid of cells coloured by [`PlotSpec::value`].
    HeatMap,
}

/// How values are spread along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scale {
    /// `PowersOfTwo` for x values that are all powers of two; `Log` or `LogWithZero` for measures
    /// that span three decades or more; otherwise `Linear`. The height of bars stays linear, so
    /// that their lengths can be compared.
    #[default]
    Auto,
    /// Equal differences take equal lengths.
    Linear,
    /// Equal ratios take equal lengths. A zero in the data is an error.
    Log,
    /// Logarithmic, with ticks at the powers of two.
    PowersOfTwo,
    /// Logarithmic, with a separate, broken-off position for zero.
    LogWithZero,
}

/// The settings of one axis, or of a heat map's colour bar.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Axis {
    /// The label; by default the column's name with spaces for underscores.
    pub label: Option<String>,
    /// The scale.
    pub scale: Scale,
    /// The lowest value shown; by default taken from the data.
    pub min: Option<f64>,
    /// The highest value shown; by default taken from the data.
    pub max: Option<f64>,
}

impl Axis {
    pub(crate) fn label_or(&self, column: &str) -> String {
        self.label.clone().unwrap_or_else(|| spaced(column))
    }

    /// Whether `value` is within the limits that were given.
    pub(crate) fn admits(&self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    fn check(&self, name: &'static str) -> Result<(), PlotError> {
        let fail = |reason: &str| Err(PlotError::setting(name, reason));
        let mut limits = self.min.into_iter().chain(self.max);
        if !limits.clone().all(number::drawable) {
            return fail("needs limits that are zero or between 1e-290 and 1e290 in size");
        }
        if let (Some(min), Some(max)) = (self.min, self.max)
            && !number::apart(min, max)
        {
            return fail("needs a minimum that is clearly below its maximum");
        }
        match self.scale {
            Scale::Log | Scale::PowersOfTwo if limits.any(|limit| limit <= 0.0) => fail(
                "is logarithmic, so its limits must be above zero; the log-with-zero scale keeps zero",
            ),
            Scale::LogWithZero if !self.suits_logarithms() => fail(
                "is logarithmic, so its minimum cannot be negative and its maximum must be above zero",
            ),
            _ => Ok(()),
        }
    }

    /// Whether the limits allow [`Scale::LogWithZero`].
    pub(crate) fn suits_logarithms(&self) -> bool {
        self.min.is_none_or(|min| min >= 0.0) && self.max.is_none_or(|max| max > 0.0)
    }
}

/// Size and colour. The default is a journal column: 3.5 inches wide with 8 pt text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The width in points (1/72 inch), from 72 to 1440.
    pub width_pt: f64,
    /// The height in points, from 72 to 1440; `None` fits it to the panels and the legend.
    pub height_pt: Option<f64>,
    /// The size of the text in points, from 7 to 36.
    pub font_pt: f64,
    /// Whether to use black and greys only.
    pub greyscale: bool,
}

impl Default for Style {
    fn default() -> Self {
        Style { width_pt: 252.0, height_pt: None, font_pt: 8.0, greyscale: false }
    }
}

impl Style {
    fn check(&self) -> Result<(), PlotError> {
        let sizes = [
            ("width_pt", Some(self.width_pt), SIDE_PT),
            ("height_pt", self.height_pt, SIDE_PT),
            ("font_pt", Some(self.font_pt), FONT_PT),
        ];
        for (name, size, range) in sizes {
            if let Some(size) = size.filter(|size| !range.contains(size)) {
                let (low, high) = range.into_inner();
                return Err(PlotError::setting(
                    name,
                    format!("must be from {low} to {high} points, not {size}"),
                ));
            }
        }
        Ok(())
    }
}

/// Which columns of a [`Table`](crate::Table) to draw, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlotSpec {
    /// The kind of figure.
    pub kind: PlotKind,
    /// The column along the horizontal axis. Text gives a category axis.
    pub x: String,
    /// The columns of measures, each a curve or a bar for every series; for a heat map, the one
    /// column along the vertical axis. Columns `<y>_low` and `<y>_high` are drawn as an interval.
    pub y: Vec<String>,
    /// The legend's text for each of `y`, or empty for the columns' names.
    pub y_names: Vec<String>,
    /// The column that colours a heat map.
    pub value: Option<String>,
    /// The columns whose values tell series apart. In a heat map they make panels.
    pub series: Vec<String>,
    /// The columns whose values tell panels apart. Panels share their axes.
    pub panel: Vec<String>,
    /// Keeps the rows in which each of these columns equals one of its values, numerically if
    /// both are numbers.
    pub filter: Vec<(String, Vec<String>)>,
    /// The swept parameters. Those needed to separate rows that would be drawn in the same place
    /// join the series (in a heat map, the panels). Of two that would do, the earlier is used.
    pub keys: Vec<String>,
    /// A title above the figure.
    pub title: Option<String>,
    /// The horizontal axis.
    pub x_axis: Axis,
    /// The vertical axis.
    pub y_axis: Axis,
    /// A heat map's colour bar.
    pub value_axis: Axis,
    /// Size and colour.
    pub style: Style,
}

impl PlotSpec {
    /// A plot of the columns `y` against the column `x`, with everything else at its default.
    pub fn new(kind: PlotKind, x: impl Into<String>, y: Vec<String>) -> PlotSpec {
        PlotSpec {
            kind,
            x: x.into(),
            y,
            y_names: Vec::new(),
            value: None,
            series: Vec::new(),
            panel: Vec::new(),
            filter: Vec::new(),
            keys: Vec::new(),
            title: None,
            x_axis: Axis::default(),
            y_axis: Axis::default(),
            value_axis: Axis::default(),
            style: Style::default(),
        }
    }

    /// Checks all that can be checked before a table with these columns has any rows.
    ///
    /// # Errors
    /// [`PlotError::UnknownColumn`], [`PlotError::InvalidSetting`], or [`PlotError::TooMany`] for
    /// more y columns than can be told apart.
    pub fn check(&self, columns: &[String]) -> Result<(), PlotError> {
        let lists = [&self.y, &self.series, &self.panel, &self.keys];
        let filtered = self.filter.iter().map(|(column, _)| column);
        for name in [&self.x]
            .into_iter()
            .chain(lists.into_iter().flatten())
            .chain(&self.value)
            .chain(filtered)
        {
            table::find(columns, name)?;
        }
        self.check_measures()?;
        if let Some((column, _)) = self.filter.iter().find(|(_, values)| values.is_empty()) {
            return Err(PlotError::setting("filter", format!("lists no value for `{column}`")));
        }
        self.x_axis.check("x_axis")?;
        self.y_axis.check("y_axis")?;
        self.value_axis.check("value_axis")?;
        self.style.check()
    }

    fn check_measures(&self) -> Result<(), PlotError> {
        let heat_map = self.kind == PlotKind::HeatMap;
        let (setting, reason) = if self.y.is_empty() {
            ("y", "must name at least one column")
        } else if heat_map && self.y.len() > 1 {
            ("y", "must name exactly one column in a heat map")
        } else if !self.y_names.is_empty() && self.y_names.len() != self.y.len() {
            ("y_names", "must have one name for each y column")
        } else if heat_map && self.value.is_none() {
            ("value", "must name the column that colours the heat map")
        } else if !heat_map && self.value.is_some() {
            ("value", "is only for heat maps; name the column in `y`")
        } else {
            let limit = if self.kind == PlotKind::Line { 6 } else { 12 };
            return PlotError::limit(
                "y columns",
                self.y.len(),
                limit,
                "split them among several plots",
            );
        };
        Err(PlotError::setting(setting, reason))
    }

    /// What the reader is told that y column number `index` is.
    pub(crate) fn y_name(&self, index: usize) -> String {
        self.y_names.get(index).cloned().unwrap_or_else(|| spaced(&self.y[index]))
    }

    pub(crate) fn y_label(&self) -> String {
        self.y_axis.label.clone().unwrap_or_else(|| {
            let names: Vec<_> = (0..self.y.len()).map(|index| self.y_name(index)).collect();
            names.join(", ")
        })
    }
}

/// A column's name as words.
pub(crate) fn spaced(column: &str) -> String {
    column.replace('_', " ")
}
