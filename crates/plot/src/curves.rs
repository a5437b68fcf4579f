//! The measures of each series, as line plots and bar charts share them.

use crate::canvas::{Canvas, Pen};
use crate::data::Data;
use crate::frame::Panel;
use crate::notes::Notes;
use crate::scale::{self, Numeric, Role};
use crate::{PlotError, PlotSpec};

/// One value of a y column.
pub(crate) struct Sample {
    /// The index among the chosen rows.
    pub row: usize,
    pub y: f64,
    pub interval: Option<(f64, f64)>,
}

/// One y column of one series.
pub(crate) struct Curve {
    pub series: usize,
    pub measure: usize,
    pub label: String,
    /// The samples in each panel.
    pub panels: Vec<Vec<Sample>>,
}

impl Curve {
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.panels.iter().flatten()
    }
}

/// Every curve that has a value, series by series.
pub(crate) fn collect(
    data: &Data,
    spec: &PlotSpec,
    notes: &mut Notes,
) -> Result<Vec<Curve>, PlotError> {
    let measures = spec.y.len();
    let mut curves = Vec::new();
    for (series, name) in data.series.labels.iter().enumerate() {
        for measure in 0..measures {
            let label = match (name.is_empty(), measures) {
                (_, 1) => name.clone(),
                (true, _) => spec.y_name(measure),
                (false, _) => format!("{name}, {}", spec.y_name(measure)),
            };
            let panels = data.panels.labels.iter().map(|_| Vec::new()).collect();
            curves.push(Curve { series, measure, label, panels });
        }
    }
    for (measure, column) in spec.y.iter().enumerate() {
        let values = data.rows.measures(column, notes)?;
        scale::check(&spec.y_axis, column, values.iter().flatten().copied())?;
        notes.count(
            &format!("not drawn because `{column}` is missing"),
            data.rows.missing(column)?,
            "row",
        );
        let intervals = intervals(data, column, notes)?;
        for (row, y) in values.into_iter().enumerate() {
            let Some(y) = y else { continue };
            let curve = &mut curves[data.series.of_row[row] * measures + measure];
            let interval = intervals.get(row).copied().flatten();
            curve.panels[data.panels.of_row[row]].push(Sample { row, y, interval });
        }
    }
    let (curves, empty): (Vec<_>, Vec<_>) =
        curves.into_iter().partition(|curve| curve.samples().next().is_some());
    if curves.is_empty() {
        return Err(PlotError::no_data(format!("no row has a usable `{}`", spec.y.join("` or `"))));
    }
    for curve in empty {
        notes.add(format!("`{}` has no values, so it is not in the figure", curve.label));
    }
    Ok(curves)
}

/// The interval of each row, or nothing if the table has none for `column`.
fn intervals(
    data: &Data,
    column: &str,
    notes: &mut Notes,
) -> Result<Vec<Option<(f64, f64)>>, PlotError> {
    let (low, high) = (format!("{column}_low"), format!("{column}_high"));
    if !data.rows.has(&low) || !data.rows.has(&high) {
        return Ok(Vec::new());
    }
    let mut malformed = 0;
    let ends = data.rows.measures(&low, notes)?.into_iter().zip(data.rows.measures(&high, notes)?);
    let intervals = ends
        .map(|ends| match ends {
            (Some(low), Some(high)) if low < high => Some((low, high)),
            (low, high) => {
                malformed += usize::from(low != high);
                None
            }
        })
        .collect();
    notes.count(
        &format!("not drawn because `{low}` and `{high}` are reversed or one is missing"),
        malformed,
        "interval",
    );
    Ok(intervals)
}

/// The y axis for the rows that are `shown` on the x axis. Notes what falls outside either.
pub(crate) fn y_axis(
    curves: &[Curve],
    spec: &PlotSpec,
    role: Role,
    shown: impl Fn(usize) -> bool,
    notes: &mut Notes,
) -> Result<Numeric, PlotError> {
    let (inside, outside): (Vec<&Sample>, Vec<_>) =
        curves.iter().flat_map(Curve::samples).partition(|sample| shown(sample.row));
    let values: Vec<f64> = inside.iter().map(|sample| sample.y).collect();
    let ends: Vec<f64> =
        inside.iter().filter_map(|sample| sample.interval).flat_map(<[f64; 2]>::from).collect();
    let axis = Numeric::fit(&spec.y_axis, role, &values, &ends);

    let beyond = values.iter().filter(|&&y| !axis.contains(y)).count();
    if beyond == values.len() {
        return Err(PlotError::no_data("every value is outside the limits of the axes"));
    }
    let cut = (inside.iter().filter_map(|sample| sample.interval))
        .filter(|&(low, high)| !axis.contains(low) || !axis.contains(high))
        .count();
    notes.count("outside the range of the x axis, so not drawn", outside.len(), "value");
    let fate = if role == Role::BarLength { "cut off at its end" } else { "not drawn" };
    notes.count(&format!("outside the range of the y axis, so {fate}"), beyond, "value");
    notes.count("cut off at the end of the y axis", cut, "interval");
    Ok(axis)
}

/// An error bar at the share `x` of the x axis. An end that is cut off has no cap.
pub(crate) fn whisker(
    canvas: &mut Canvas,
    panel: &Panel,
    axis: &Numeric,
    x: f64,
    (low, high): (f64, f64),
    pen: Pen,
    cap: f64,
) {
    let at = |value: f64| panel.at((x, axis.unit(value).clamp(0.0, 1.0)));
    canvas.path(&[at(low), at(high)], pen);
    for (x, y) in [low, high].into_iter().filter(|&end| axis.contains(end)).map(at) {
        canvas.path(&[(x - cap, y), (x + cap, y)], pen);
    }
}
