//! Turns rows into the shares that a histogram or a cumulative curve shows.

use std::collections::BTreeMap;

use crate::data::Data;
use crate::notes::Notes;
use crate::scale::Step;
use crate::{PlotError, PlotKind, PlotSpec, Scale, Table, number};

/// Without `bin_width`, about this many bars stand in a panel at most.
const BARS: usize = 64;
const MAX_BINS: f64 = 1000.0;

/// The weighted values of each panel and series.
type Samples = BTreeMap<(usize, usize), Vec<(f64, f64)>>;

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
        (drawn.kind, drawn.x_axis.scale) = (PlotKind::Bars, Scale::Linear);
        if !bins.exact {
            let (name, width) = (spec.x_axis.label_or(&spec.x), number::label(bins.width));
            drawn.x_axis.label = Some(format!("{name}, in bins of {width}"));
        }
    } else if drawn.y_axis.scale == Scale::Auto {
        drawn.y_axis.scale = Scale::Linear;
        drawn.y_axis.min.get_or_insert(0.0);
    }
    for ((panel, series), mut values) in samples {
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(bins) = &bins {
            values.iter_mut().for_each(|(value, _)| *value = bins.centre(*value));
        }
        let total = values.iter().fold(0.0, |sum, (_, weight)| sum + weight);
        let mut sum = 0.0;
        for equal in values.chunk_by(|a, b| a.0 == b.0) {
            let before = if spec.cumulative { sum } else { 0.0 };
            sum = equal.iter().fold(before, |sum, (_, weight)| sum + weight);
            let [x, share] = [equal[0].0, sum / total].map(|number| number.to_string());
            shares.push(&[&x, &share, &data.series.labels[series], &data.panels.labels[panel]])?;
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
    let mut samples = Samples::new();
    for (row, pair) in values.into_iter().zip(weights).enumerate() {
        if let (Some(value), Some(weight)) = pair
            && weight > 0.0
        {
            let group = (data.panels.of_row[row], data.series.of_row[row]);
            samples.entry(group).or_default().push((value + 0.0, weight));
        }
    }
    if samples.is_empty() {
        return Err(PlotError::no_data("no row has any weight"));
    }
    Ok(samples)
}

/// Bins centred on the multiples of their width, so that a tick names the middle of its bar.
struct Bins {
    width: f64,
    /// Whether each holds one whole number.
    exact: bool,
}

impl Bins {
    fn fit(samples: &Samples, series: usize, spec: &PlotSpec) -> Result<Bins, PlotError> {
        let values = || samples.values().flatten().map(|&(value, _)| value);
        let whole = values().all(|value| value.fract() == 0.0);
        let shown = values().filter(|&value| spec.x_axis.admits(value));
        let (low, high) = number::extent(shown).unwrap_or_default();
        let span = if number::apart(low, high) { high - low } else { high.abs().max(1.0) / 100.0 };
        let most = (BARS / series).clamp(5, 24) as f64;
        let width = spec.bin_width.unwrap_or_else(|| Step::at_least(span / most, whole).size());
        let count = ((high - low) / width).min(1e15) as usize;
        PlotError::limit("bins", count, MAX_BINS as usize, "raise `bin_width`")?;
        Ok(Bins { width, exact: whole && width == 1.0 })
    }

    /// A value on an edge belongs to the bin above, whatever binary rounding says.
    fn centre(&self, value: f64) -> f64 {
        let centre = (value / self.width + 0.5 + 1e-9).floor() * self.width;
        format!("{centre:.13e}").parse::<f64>().unwrap_or(centre) + 0.0
    }
}
