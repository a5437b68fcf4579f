//! The measures of each series, as line plots and bar charts share them.

use crate::draw::canvas::{Align, Canvas, Pen, Point};
use crate::draw::data::Data;
use crate::draw::data::reference;
use crate::draw::frame::Panel;
use crate::draw::notes::Notes;
use crate::draw::scale::{self, Numeric, Role};
use crate::{PlotError, PlotSpec, interval_columns};

/// One value of a y column.
pub(crate) struct Sample {
    /// The index among the chosen rows.
    pub row: usize,
    pub y: f64,
    pub interval: Option<(f64, f64)>,
    /// Such as `1/5`, for a mean that leaves replications out.
    pub share: Option<String>,
}

impl Sample {
    /// Writes its share, if it has one, above a point.
    pub fn write_share(&self, canvas: &mut Canvas, (x, y): Point) {
        let Some(share) = &self.share else { return };
        let block = canvas.font.wrap(share, f64::INFINITY);
        canvas.begin("share");
        canvas.text(&block, (x, y - block.height - 2.0), Align::Middle);
    }
}

/// A row that [`PlotSpec::mark`] picks out.
pub(crate) struct Mark {
    pub row: usize,
    pub panel: usize,
    pub lane: usize,
    /// Whether the row has no value, so that a line must not pass over it.
    pub is_gap: bool,
}

/// One y column of one series.
pub(crate) struct Curve {
    pub series: usize,
    pub measure: usize,
    pub label: String,
    /// The samples in each panel.
    pub panels: Vec<Vec<Sample>>,
    pub marks: Vec<Mark>,
    /// Whether it comes from one of [`PlotSpec::references`].
    pub is_reference: bool,
}

impl Curve {
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.panels.iter().flatten()
    }
}

/// Every curve that has a value or a mark, series by series, and the names of the marks' lanes.
pub(crate) fn collect(
    data: &Data,
    spec: &PlotSpec,
    notes: &mut Notes,
) -> Result<(Vec<Curve>, Vec<String>), PlotError> {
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
            let marks = Vec::new();
            curves.push(Curve { series, measure, label, panels, marks, is_reference: false });
        }
    }
    let marked = spec.mark.as_ref().map(|(column, _)| data.rows.texts(column)).transpose()?;
    let mut marked = marked.unwrap_or_default();
    if spec.marks_only_gaps {
        let values = data.rows.texts(&spec.y[0])?;
        marked
            .iter_mut()
            .zip(values)
            .filter(|(_, value)| !value.is_empty())
            .for_each(|(cell, _)| *cell = "");
    }
    let has = |cell: &str, name: &str| cell.split('+').any(|part| part.eq_ignore_ascii_case(name));
    let mut lanes = spec.mark.as_ref().map(|(_, names)| names.clone()).unwrap_or_default();
    lanes.retain(|name| marked.iter().any(|cell| has(cell, name)));
    let sources = data.rows.texts(reference::SOURCE).unwrap_or_default();
    for (measure, column) in spec.y.iter().enumerate() {
        let values = data.rows.measures(column, notes)?;
        scale::check(&spec.y_axis, column, values.iter().flatten().copied())?;
        let (intervals, cells) = (intervals(data, column, notes)?, data.rows.texts(column)?);
        let [counts, all] = [&format!("{column}_count"), "replications"]
            .map(|name| data.rows.texts(name).unwrap_or_default());
        let share = |row: usize| {
            let (count, all) = (counts.get(row)?, all.get(row)?);
            (!count.is_empty() && count != all).then(|| format!("{count}/{all}"))
        };
        let mut missing = 0;
        for (row, y) in values.into_iter().enumerate() {
            let curve = &mut curves[data.series.of_row[row] * measures + measure];
            let (panel, before) = (data.panels.of_row[row], curve.marks.len());
            curve.is_reference = sources.get(row).is_some_and(|&name| name != reference::OWN);
            let own = (0..lanes.len()).filter(|&lane| has(marked[row], &lanes[lane]));
            curve.marks.extend(own.map(|lane| Mark { row, panel, lane, is_gap: y.is_none() }));
            let excused = curve.marks.len() > before || curve.is_reference;
            missing += usize::from(cells[row].is_empty() && !excused);
            let interval = intervals.get(row).copied().flatten();
            curve.panels[panel].extend(y.map(|y| Sample { row, y, interval, share: share(row) }));
        }
        notes.count(&format!("left out because `{column}` is missing"), missing, "row");
    }
    let is_drawn = |curve: &Curve| curve.samples().next().is_some() || !curve.marks.is_empty();
    let (curves, empty): (Vec<_>, Vec<_>) = curves.into_iter().partition(is_drawn);
    if curves.is_empty() {
        return Err(PlotError::no_data(format!("no row has a usable `{}`", spec.y.join("` or `"))));
    }
    for curve in empty {
        notes.add(format!("`{}` has no values, so it is not in the figure", curve.label));
    }
    Ok((curves, lanes))
}

/// The interval of each row, or nothing if the table has none for `column`.
fn intervals(
    data: &Data,
    column: &str,
    notes: &mut Notes,
) -> Result<Vec<Option<(f64, f64)>>, PlotError> {
    let [low, high] = interval_columns(column);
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
        &format!("left out because `{low}` and `{high}` are reversed or one is missing"),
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
    let marked = curves.iter().flat_map(|curve| &curve.marks).any(|mark| shown(mark.row));
    if beyond == values.len() && !marked {
        return Err(PlotError::no_data("every value is outside the limits of the axes"));
    }
    let cut = (inside.iter().filter_map(|sample| sample.interval))
        .filter(|&(low, high)| !axis.contains(low) || !axis.contains(high))
        .count();
    notes.count("outside the range of the x axis, so left out", outside.len(), "value");
    let fate = if role == Role::BarLength { "cut off at its end" } else { "left out" };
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
