//! The figures that a kind of experiment draws when none is asked for, fitted to what was swept.

use cubenet_config::is_part;
use cubenet_plot::PlotKind;
use cubenet_report::Show;

use super::scene::SCENE_COLUMN;
use crate::{FigureSpec, Summary};

/// The most curves in one panel of a default figure.
const MAX_CURVES: usize = 8;
const MAX_PICTURES: usize = 4;

/// A picture of each of the first few points that ask for one.
pub(super) fn pictures(summary: &Summary, show: Show) -> Option<FigureSpec> {
    let (asked, files) = (summary.flags("picture"), summary.column(SCENE_COLUMN));
    let points = (0..summary.points()).filter(|&at| asked[at] && !files[at].is_empty());
    let points: Vec<String> = points.take(MAX_PICTURES).map(|point| point.to_string()).collect();
    let mut figure = FigureSpec::picture("network", show);
    figure.plot.filter = vec![("point".to_owned(), points.clone())];
    (!points.is_empty()).then_some(figure)
}

/// Means against the best swept parameter: lines over numbers, bars over names.
pub(super) fn figure_of_means(
    summary: &Summary,
    name: &str,
    preferred_x: &[&str],
    y: &[&str],
    y_label: &str,
) -> FigureSpec {
    let x = summary.x_axis(preferred_x);
    let kind = if summary.is_numeric(x) && !summary.swept().is_empty() {
        PlotKind::Line
    } else {
        PlotKind::Bars
    };
    let mut figure = FigureSpec::new(name, "summary", kind, x, y);
    figure.plot.y_axis.label = Some(y_label.to_owned());
    // What would crowd the legend goes into panels.
    let mut series = Vec::new();
    for key in summary.swept().iter().map(String::as_str).filter(|&key| key != x && !is_part(key)) {
        let so_far: Vec<&str> = [x]
            .into_iter()
            .chain(series.iter().copied())
            .chain(figure.plot.panel.iter().map(String::as_str))
            .collect();
        if summary.distinct(&[&so_far[..], &[key]].concat()) == summary.distinct(&so_far) {
            continue;
        }
        if series.is_empty()
            || summary.distinct(&[&series[..], &[key]].concat()) * y.len() <= MAX_CURVES
        {
            series.push(key);
        } else {
            figure.plot.panel.push(key.to_owned());
        }
    }
    if !figure.plot.panel.is_empty() {
        figure.plot.style.width_pt *= 2.0;
    }
    figure
}
