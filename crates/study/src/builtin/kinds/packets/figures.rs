//! The default figures of a packet experiment.

use cubenet_plot::PlotKind;
use cubenet_report::Show;

use super::super::default_figures::{figure_of_means, pictures};
use super::measures::LINKS;
use crate::{FigureSpec, Summary};

/// The most points whose link loads are drawn.
const CURVES: usize = 4;

pub(super) fn defaults(summary: &Summary) -> Vec<FigureSpec> {
    let has = |column: &str| summary.column(column).iter().any(|cell| !cell.is_empty());
    let x: &[&str] =
        if summary.swept().is_empty() { &["topology"] } else { &["load", "k", "topology"] };
    let wanted = [
        ("latency", "latency", "latency (cycles)"),
        ("throughput", "accepted_load", "accepted flits / node / cycle"),
        ("saturation", "saturation_load", "highest stable load"),
        ("completion", "completion", "completion (cycles)"),
    ];
    let means =
        wanted.into_iter().filter(|(_, column, _)| has(column)).map(|(name, column, label)| {
            let mut figure = figure_of_means(summary, name, x, &[column], label);
            figure.plot.x_axis.label =
                (figure.plot.x == "load").then(|| "offered load (flits / node / cycle)".to_owned());
            figure
        });
    means.chain(link_loads(summary)).chain(pictures(summary, Show::Load)).collect()
}

/// At the highest load, if there are few enough such points to tell apart.
fn link_loads(summary: &Summary) -> Option<FigureSpec> {
    let [loads, busiest] = ["load", "max_link_load"].map(|name| summary.numbers(name));
    let details = summary.flags("details");
    let load = |point: usize| loads[point].unwrap_or(0.0);
    let points = (0..loads.len()).filter(|&point| details[point] && busiest[point].is_some());
    let highest = points.clone().map(load).reduce(f64::max)?;
    let shown: Vec<usize> = points.filter(|&point| load(point) == highest).collect();
    let mut figure =
        FigureSpec::new("link-load", LINKS.name, PlotKind::Line, "share_busier", &["link_load"]);
    figure.plot.filter = vec![("point".to_owned(), shown.iter().map(usize::to_string).collect())];
    figure.plot.title = (highest > 0.0).then(|| format!("load = {highest}, first replication"));
    figure.plot.x_axis.label = Some("share of the used links that are busier".to_owned());
    figure.plot.y_axis.label = Some("link load (flits / cycle)".to_owned());
    (shown.len() <= CURVES).then_some(figure)
}
