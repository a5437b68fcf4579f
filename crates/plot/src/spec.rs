//! What to draw, and the checks that need no rows.

use cubenet_table::Table;

use crate::{LegendPlace, PlotError, Style, number};

/// The kind of figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PlotKind {
    /// Marked points joined by lines.
    #[default]
    Line,
    /// A group of bars at each x value.
    Bars,
    /// A grid of cells coloured by [`PlotSpec::value`].
    HeatMap,
    /// The share of the rows at each x value. A y column, if there is one, weighs the rows.
    Distribution,
}

/// How values are spread along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
pub struct Axis {
    /// The label; by default the column's name with spaces for underscores.
    pub label: Option<String>,
    /// The scale.
    pub scale: Scale,
    /// The lowest value shown; by default taken from the data.
    pub min: Option<f64>,
    /// The highest value shown; by default taken from the data.
    pub max: Option<f64>,
    /// Whether its values are bytes, so that ticks read `1 KiB`.
    pub in_bytes: bool,
}

impl Axis {
    pub(crate) fn label_or(&self, column: &str) -> String {
        self.label.clone().unwrap_or_else(|| spaced(column))
    }

    /// Whether `value` is within the limits that were given.
    pub(crate) fn admits(&self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    pub(crate) fn check(&self, name: &'static str) -> Result<(), PlotError> {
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

/// Which columns of a [`Table`] to draw, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct PlotSpec {
    /// The kind of figure.
    pub kind: PlotKind,
    /// The column along the horizontal axis. Text gives a category axis.
    pub x: String,
    /// The columns of measures, each a curve or a bar for every series; for a heat map, the one
    /// column along the vertical axis. Columns `<y>_low` and `<y>_high` are drawn as an interval.
    /// Where `<y>_count` is below `replications`, the value is marked with both, as in `1/5`.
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
    /// The swept parameters. One that would otherwise change within a series joins the series (in a
    /// heat map, the panels). One that only follows an axis or the given series is noted. A key
    /// `a.b` counts as a part of the key `a`.
    pub keys: Vec<String>,
    /// For some columns, the order of their values in the legend and among the panels. Others follow the rows.
    pub order: Vec<(String, Vec<String>)>,
    /// Further columns that join the series only if rows would otherwise share a place.
    pub spare_keys: Vec<String>,
    /// A key whose cells are titles for combinations of the later keys, which then need no mention.
    pub title_key: Option<String>,
    /// A column and some of its values, such as `saturated`. A row that has one, alone or joined to
    /// others by `+`, is marked in a lane of that name above the y axis.
    pub mark: Option<(String, Vec<String>)>,
    /// Whether only those of them are marked that have no value.
    pub marks_only_gaps: bool,
    /// Series from elsewhere. In a line plot they are filled markers without a line.
    pub references: Vec<Reference>,
    /// Whether a distribution is a cumulative curve instead of a histogram.
    pub cumulative: bool,
    /// The width of a histogram's bins; by default a round number that suits the data.
    pub bin_width: Option<f64>,
    /// Other words for names of columns and for cells, in legends, captions and category ticks.
    pub rename: Vec<(String, String)>,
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
            order: Vec::new(),
            spare_keys: Vec::new(),
            title_key: None,
            rename: Vec::new(),
            mark: None,
            marks_only_gaps: false,
            references: Vec::new(),
            cumulative: false,
            bin_width: None,
            title: None,
            x_axis: Axis::default(),
            y_axis: Axis::default(),
            value_axis: Axis::default(),
            style: Style::default(),
        }
    }

    /// The columns that it names. Intervals are drawn from further ones, if they are there.
    pub fn columns(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.y, &self.series, &self.panel, &self.keys, &self.spare_keys]
            .into_iter()
            .flatten();
        let tested = self.filter.iter().chain(&self.mark).map(|(column, _)| column);
        [&self.x].into_iter().chain(lists).chain(&self.value).chain(tested)
    }

    /// Checks all that can be checked before a table with these columns has any rows.
    ///
    /// # Errors
    /// [`PlotError::UnknownColumn`], [`PlotError::InvalidSetting`], or [`PlotError::TooMany`] for
    /// more y columns than can be told apart.
    pub fn check(&self, columns: &[String]) -> Result<(), PlotError> {
        for name in self.columns() {
            crate::columns::find(columns, name)?;
        }
        self.check_kind()?;
        self.references.iter().try_for_each(|reference| reference.check(self))?;
        self.check_measures()?;
        if let Some((column, _)) = self.filter.iter().find(|(_, values)| values.is_empty()) {
            return Err(PlotError::setting("filter", format!("lists no value for `{column}`")));
        }
        self.x_axis.check("x_axis")?;
        self.y_axis.check("y_axis")?;
        self.value_axis.check("value_axis")?;
        self.style.check()
    }

    /// Refuses the settings that this kind of plot would have to ignore.
    fn check_kind(&self) -> Result<(), PlotError> {
        let (kind, curves) = (self.kind, matches!(self.kind, PlotKind::Line | PlotKind::Bars));
        let histogram = kind == PlotKind::Distribution && !self.cumulative;
        let bad_width = |width: f64| width <= 0.0 || !number::drawable(width);
        let (setting, reason) = if !curves && self.mark.is_some() {
            ("mark", "is only for line plots and bars")
        } else if !curves && !self.references.is_empty() {
            ("reference", "is only for line plots and bars")
        } else if kind != PlotKind::Distribution && self.cumulative {
            ("cumulative", "is only for distributions")
        } else if !histogram && self.bin_width.is_some() {
            ("bin_width", "is only for distributions that are not cumulative")
        } else if self.bin_width.is_some_and(bad_width) {
            ("bin_width", "must be above zero")
        } else if histogram && !matches!(self.x_axis.scale, Scale::Auto | Scale::Linear) {
            ("x_scale", "must be linear in a histogram; a cumulative distribution takes any")
        } else if kind == PlotKind::HeatMap && self.style.legend != LegendPlace::Top {
            ("legend", "cannot move a heat map's colour bar")
        } else {
            return Ok(());
        };
        Err(PlotError::setting(setting, reason))
    }

    fn check_measures(&self) -> Result<(), PlotError> {
        let heat_map = self.kind == PlotKind::HeatMap;
        let distribution = self.kind == PlotKind::Distribution;
        let (setting, reason) = if self.y.is_empty() && !distribution {
            ("y", "must name at least one column")
        } else if distribution && self.y.len() > 1 {
            ("y", "may name only one column in a distribution, which weighs the rows")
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

/// Rows from elsewhere, under the names of the columns that the plot uses.
///
/// It needs the x column and a y column. Without a panel's column it appears in every panel, and
/// without a filter's it passes the filter.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// The legend's text.
    pub name: String,
    /// The rows.
    pub table: Table,
}

impl Reference {
    /// Rows that the legend calls `name`.
    pub fn new(name: impl Into<String>, table: Table) -> Reference {
        Reference { name: name.into(), table }
    }

    pub(crate) fn check(&self, spec: &PlotSpec) -> Result<(), PlotError> {
        let (name, columns) = (&self.name, self.table.columns());
        let absent = if !columns.contains(&spec.x) {
            spec.x.clone()
        } else if !spec.y.iter().any(|y| columns.contains(y)) {
            spec.y.join("` or `")
        } else {
            return Ok(());
        };
        let reason = format!("`{name}` has no column `{absent}`, only: {}", columns.join(", "));
        Err(PlotError::setting("reference", reason))
    }
}
