//! The default figures of an exchange.

use std::cmp::Reverse;

use cubenet_plot::PlotKind;

use super::details::BY_CLOCK;
use crate::kinds::figure_of_means;
use crate::{FigureSpec, Summary};

const X: [&str; 4] = ["k", "busy_fraction", "stagger", "tasks"];
/// The most points that the heat map shows.
const PANELS: usize = 4;

pub(super) fn defaults(summary: &Summary) -> Vec<FigureSpec> {
    let x: &[&str] = if summary.swept().is_empty() { &["grouping"] } else { &X };
    let mut clocks =
        figure_of_means(summary, "clocks", x, &["clocks", "clocks_queued"], "time (clocks)");
    clocks.plot.y_names = vec!["never waiting".to_owned(), "queueing at collisions".to_owned()];
    let mut figures =
        vec![figure_of_means(summary, "collisions", x, &["collisions"], "collisions"), clocks];
    if summary.column("status").iter().any(|status| status.contains("refused")) {
        figures.push(figure_of_means(
            summary,
            "served",
            &["busy_fraction", "k"],
            &["served"],
            "share of requests served",
        ));
    }
    figures.extend(heat_map(summary));
    figures
}

/// The largest exchanges that have details.
fn heat_map(summary: &Summary) -> Option<FigureSpec> {
    let sizes = summary.column("messages").into_iter().zip(summary.column("details")).enumerate();
    let size = |(point, (messages, details)): (usize, (&str, &str))| {
        Some((Reverse(messages.parse::<f64>().ok()? as u64), point)).filter(|_| details == "true")
    };
    let mut points: Vec<_> = sizes.filter_map(size).collect();
    points.sort_unstable();
    let largest = points.first()?.0;
    let shown = points
        .iter()
        .take(PANELS)
        .filter(|(size, _)| *size == largest)
        .map(|(_, point)| point.to_string());
    let mut figure = FigureSpec::new(
        "collisions-by-clock",
        BY_CLOCK.name,
        PlotKind::HeatMap,
        "round",
        &["clock"],
    );
    figure.plot.value = Some("collisions".to_owned());
    figure.plot.filter = vec![("point".to_owned(), shown.collect())];
    figure.plot.y_axis.label = Some("clock within the round".to_owned());
    Some(figure)
}
