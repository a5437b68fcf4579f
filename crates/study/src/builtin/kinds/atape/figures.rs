//! The default figures of an exchange.

use std::collections::{BTreeSet, HashSet};

use cubenet_config::is_part;
use cubenet_plot::PlotKind;
use cubenet_report::Show;

use super::super::default_figures::{figure_of_means, pictures};
use super::details::BY_CLOCK;
use crate::{FigureSpec, Summary};

const X: [&str; 7] = [
    "k",
    "busy_fraction",
    "random_faulty_nodes",
    "random_faulty_links",
    "stagger",
    "tasks",
    "traffic",
];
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
        let mut served = figure_of_means(
            summary,
            "served",
            &["busy_fraction", "k"],
            &["served"],
            "share of requests served",
        );
        (served.plot.y_axis.min, served.plot.y_axis.max) = (Some(0.0), Some(1.0));
        figures.push(served);
    }
    if summary.numbers("undeliverable").into_iter().flatten().any(|count| count > 0.0) {
        figures.push(figure_of_means(
            summary,
            "undeliverable",
            x,
            &["undeliverable"],
            "messages not delivered",
        ));
    }
    figures.extend(heat_map(summary));
    figures.extend(pictures(summary, Show::Groups));
    figures
}

/// The largest exchanges that run in lock-step rounds, and differ in their collisions. The title says what was left out.
fn heat_map(summary: &Summary) -> Option<FigureSpec> {
    let [messages, stagger, rounds, replications] =
        ["messages", "stagger", "rounds", "replications"].map(|name| summary.numbers(name));
    let details = summary.flags("details");
    // Folders of the first release have no column `rounds`. The plot then leaves out what has no rows.
    let counts_rounds = summary.table().place("rounds_mean").is_some();
    let has_rounds = |point: usize| rounds[point].is_some() || !counts_rounds;
    let in_rounds =
        |&point: &usize| details[point] && stagger[point] == Some(0.0) && has_rounds(point);
    let size = |point: usize| messages[point].map_or(0, |count| count as u64);
    let points = (0..messages.len()).filter(in_rounds);
    // Points that agree in these most likely have the same map.
    let [collisions, clocks] = ["collisions", "clocks"].map(|name| summary.column(name));
    let distinct = |wanted: u64| {
        let mut seen = HashSet::new();
        let alike = points.clone().filter(|&point| size(point) == wanted);
        Vec::from_iter(
            alike.filter(|&point| seen.insert((collisions[point], clocks[point]))).take(PANELS),
        )
    };
    let sizes: BTreeSet<u64> = points.clone().map(size).filter(|&size| size > 0).collect();
    let telling =
        |shown: &Vec<usize>| shown.iter().any(|&point| collisions[point] != collisions[shown[0]]);
    let largest = sizes.iter().rev().take(64).map(|&size| distinct(size));
    let shown = largest.clone().find(telling).or_else(|| largest.clone().next())?;
    let shared = summary.swept().iter().filter(|key| !is_part(key)).filter_map(|key| {
        let cells = summary.column(key);
        shown
            .iter()
            .all(|&point| cells[point] == cells[shown[0]])
            .then(|| format!("{key} = {}", cells[shown[0]]))
    });
    let subset = (shown.len() < messages.len())
        .then(|| format!("{} of {} points", shown.len(), messages.len()));
    let repeated = (replications[0] != Some(1.0)).then(|| "first replication".to_owned());
    let title: Vec<String> = shared.chain(subset).chain(repeated).collect();

    let mut figure = FigureSpec::new(
        "collisions-by-clock",
        BY_CLOCK.name,
        PlotKind::HeatMap,
        "round",
        &["clock"],
    );
    figure.plot.value = Some("collisions".to_owned());
    figure.plot.title = (!title.is_empty()).then(|| title.join(", "));
    figure.plot.filter = vec![("point".to_owned(), shown.iter().map(usize::to_string).collect())];
    figure.plot.y_axis.label = Some("clock within the round".to_owned());
    Some(figure)
}
