//! The built-in kinds of experiment.

mod atape;
mod busy;
mod jobs;
mod memory;
mod packets;
mod properties;
mod recognition;
mod scene;
mod search;
mod stretch;

use cubenet_plot::PlotKind;
use cubenet_report::Show;
use cubenet_topology::Network;

use crate::results::SCENE_COLUMN;
use crate::sweep::is_part;
use crate::{FigureSpec, Parameter, PointError, Registry, Role, Summary, Type};

/// The most curves in one panel of a default figure.
const MAX_CURVES: usize = 8;
const MAX_PICTURES: usize = 4;

pub(crate) fn register(registry: &mut Registry) {
    registry.add_experiment(atape::about(), atape::Atape);
    registry.add_experiment(stretch::about(), stretch::PathStretch);
    registry.add_experiment(recognition::about(), recognition::Recognition);
    registry.add_experiment(search::about(), search::SearchCosts);
    registry.add_experiment(jobs::about(), jobs::Jobs);
    registry.add_experiment(properties::about(), properties::Properties);
    registry.add_experiment(packets::about(), packets::Packets);
}

fn topology_parameter() -> Parameter {
    Parameter::required("topology", Type::Plugin(Role::Topology), "the network")
}

fn allocator_parameter() -> Parameter {
    Parameter::required("allocator", Type::Plugin(Role::Allocator), "the strategy")
}

fn refuse_faults(network: &Network) -> Result<(), PointError> {
    network.faults().map_or(Ok(()), |_| {
        Err(PointError::skipped("this kind of experiment needs a network without faults"))
    })
}

fn router_parameter() -> Parameter {
    Parameter::optional(
        "router",
        Type::Plugin(Role::Router),
        "by default dsp on an HHC, shortest elsewhere",
    )
}

/// A picture of each of the first few points that ask for one.
fn pictures(summary: &Summary, show: Show) -> Option<FigureSpec> {
    let [asked, files] = ["picture", SCENE_COLUMN].map(|name| summary.column(name));
    let points = (0..summary.points()).filter(|&at| asked[at] == "true" && !files[at].is_empty());
    let points: Vec<String> = points.take(MAX_PICTURES).map(|point| point.to_string()).collect();
    let mut figure = FigureSpec::picture("network", show);
    figure.plot.filter = vec![("point".to_owned(), points.clone())];
    (!points.is_empty()).then_some(figure)
}

/// Means against the best swept parameter: lines over numbers, bars over names.
fn figure_of_means(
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
