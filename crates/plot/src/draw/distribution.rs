//! Turns rows into the shares that a histogram or a cumulative curve shows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::draw::data::Data;
use crate::draw::notes::Notes;
use crate::draw::scale::Step;
use cubenet_table::Table;

use crate::{Axis, PlotError, PlotKind, PlotSpec, Scale, number};

/// Without `bin_width`, about this many bars stand in a panel at most.
const BARS: usize = 64;
const MAX_BINS: usize = 1000;

/// The rows of one series in one panel.
#[derive(Default)]
struct Sample {
    /// Each with its weight.
    values: Vec<(f64, f64)>,
    /// The weight of all rows, those without a value included.
    total: f64,
}

type Samples = BTreeMap<(usize, usize), Sample>;

/// A table of shares, and the bar chart or the stepped line that draws it.
pub(crate) fn shares(
    table: &Table,
    spec: &PlotSpec,
    notes: &mut Notes,
) -> Result<(Table, PlotSpec), PlotError> {
    let data = Data::select(table, spec, notes)?;
    let samples = samples(&data, spec, notes)?;
    let names = [spec.x.as_str(), " share", " series", " panel"].map(str::to_owned);
    let mut shares = Table::new(names.to_vec());
    let mut drawn = PlotSpec::new(PlotKind::Line, &spec.x, vec![names[1].clone()]);
    let several = |labels: &[String], name: &String| {
        labels.iter().any(|label| !label.is_empty()).then(|| name.clone()).into_iter().collect()
    };
    drawn.series = several(&data.series.labels, &names[2]);
    drawn.panel = several(&data.panels.labels, &names[3]);
    (drawn.x_axis, drawn.y_axis) = (spec.x_axis.clone(), spec.y_axis.clone());
    (drawn.cumulative, drawn.style) = (spec.cumulative, spec.style.clone());
    let what = spec.y.first().map_or(String::new(), |_| format!(" of {}", spec.y_name(0)));
    let label = format!("{}share{what}", if spec.cumulative { "cumulative " } else { "" });
    drawn.y_axis.label.get_or_insert(label);

    let bins = (!spec.cumulative).then(|| Bins::fit(&samples, data.series.labels.len(), spec));
    let bins = bins.transpose()?;
    if let Some(bins) = &bins {
        (drawn.kind, drawn.bin_width) = (PlotKind::Bars, (!bins.exact).then_some(bins.width));
        drawn.x_axis =
            Axis { label: spec.x_axis.label.clone(), scale: Scale::Linear, ..Axis::default() };
        let values = samples.values().flat_map(|sample| &sample.values);
        let outside = values.filter(|(value, _)| !bins.shown.contains(&bins.of(*value))).count();
        notes.count("outside the range of the x axis, so left out", outside, "value");
    } else if drawn.y_axis.scale == Scale::Auto {
        drawn.y_axis.scale = Scale::Linear;
        drawn.y_axis.min.get_or_insert(0.0);
    }
    for ((panel, series), Sample { mut values, total }) in samples {
        if values.is_empty() {
            let name = [&data.series.labels[series][..], &data.panels.labels[panel]].join(" ");
            notes.add(format!("`{}` has no values, so it is not in the figure", name.trim()));
            continue;
        }
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (x, sum) in bins.as_ref().map_or_else(|| accumulate(&values), |bins| bins.fill(&values))
        {
            let [x, share] = [x, sum / total].map(|number| number.to_string());
            shares.push_text(&[
                &x,
                &share,
                &data.series.labels[series],
                &data.panels.labels[panel],
            ])?;
        }
    }
    Ok((shares, drawn))
}

fn samples(data: &Data, spec: &PlotSpec, notes: &mut Notes) -> Result<Samples, PlotError> {
    let values = data.rows.measures(&spec.x, notes)?;
    let weights = match spec.y.first() {
        Some(column) => {
            let what = format!("not counted because `{column}` is missing");
            notes.count(&what, data.rows.missing(column)?, "row");
            data.rows.measures(column, notes)?
        }
        None => vec![Some(1.0); values.len()],
    };
    if weights.iter().flatten().any(|&weight| weight < 0.0) {
        return Err(PlotError::setting("y", "weighs the rows, so it cannot be negative"));
    }
    let what = format!("counted in the total although `{}` is missing", spec.x);
    notes.count(&what, data.rows.missing(&spec.x)?, "row");
    let mut samples = Samples::new();
    for (row, (value, weight)) in values.into_iter().zip(weights).enumerate() {
        if let Some(weight) = weight.filter(|&weight| weight > 0.0) {
            let sample =
                samples.entry((data.panels.of_row[row], data.series.of_row[row])).or_default();
            sample.values.extend(value.map(|value| (value + 0.0, weight)));
            sample.total += weight;
        }
    }
    if samples.values().all(|sample| sample.values.is_empty()) {
        return Err(PlotError::no_data(format!("no row has a usable `{}` and a weight", spec.x)));
    }
    Ok(samples)
}

/// The weight up to and including each of the sorted values.
fn accumulate(values: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let mut sum = 0.0;
    let step = |equal: &[(f64, f64)]| {
        sum = equal.iter().fold(sum, |sum, (_, weight)| sum + weight);
        (equal[0].0, sum)
    };
    values.chunk_by(|a, b| a.0 == b.0).map(step).collect()
}

/// Bins that start at the multiples of their width.
struct Bins {
    width: f64,
    /// Whether each holds one whole number.
    exact: bool,
    /// By their multiple.
    shown: RangeInclusive<i64>,
}

impl Bins {
    fn fit(samples: &Samples, series: usize, spec: &PlotSpec) -> Result<Bins, PlotError> {
        let values = || samples.values().flat_map(|sample| &sample.values).map(|&(value, _)| value);
        let whole = values().all(|value| value.fract() == 0.0);
        let (low, high) = number::extent(values().filter(|&value| spec.x_axis.admits(value)))
            .ok_or_else(|| PlotError::no_data("every value is outside the limits of the x axis"))?;
        let (low, highest) = (spec.x_axis.min.unwrap_or(low), high);
        let high = spec.x_axis.max.unwrap_or(high);
        let span = if number::apart(low, high) { high - low } else { high.abs().max(1.0) / 100.0 };
        let most = (BARS / series).clamp(5, 32) as f64;
        let width = spec.bin_width.unwrap_or_else(|| Step::at_least(span / most, whole).size());
        if low.abs().max(high.abs()) / width > 1e12 {
            return Err(PlotError::setting("bin_width", "is too small beside the values"));
        }
        let bins = Bins { width, exact: whole && width == 1.0, shown: 0..=0 };
        // A limit on an edge opens no further bin, unless a value lies on it.
        let below = if bins.exact { high } else { high - 1e-6 * width };
        let (first, last) = (bins.of(low), bins.of(below).max(bins.of(highest)));
        PlotError::limit("bins", (last - first + 1) as usize, MAX_BINS, "raise `bin_width`")?;
        Ok(Bins { shown: first..=last, ..bins })
    }

    /// A value on an edge belongs to the bin above, whatever binary rounding says.
    fn of(&self, value: f64) -> i64 {
        (value / self.width + 1e-9).floor() as i64
    }

    /// The start and the weight of every bin that is shown, the empty ones too.
    fn fill(&self, values: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let mut sums: BTreeMap<i64, f64> = self.shown.clone().map(|bin| (bin, 0.0)).collect();
        for &(value, weight) in values {
            sums.entry(self.of(value)).and_modify(|sum| *sum += weight);
        }
        sums.into_iter().map(|(bin, sum)| (bin as f64 * self.width, sum)).collect()
    }
}
