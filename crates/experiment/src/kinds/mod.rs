//! The built-in kinds of experiment.

mod atape;
mod stretch;

use cubenet_plot::PlotKind;

use crate::{FigureSpec, Parameter, Registry, Role, Summary, Type};

pub(crate) fn register(registry: &mut Registry) {
    registry
        .add_experiment(atape::about(), atape::Atape)
        .add_experiment(stretch::about(), stretch::PathStretch);
}

fn topology_parameter() -> Parameter {
    Parameter::required("topology", Type::Plugin(Role::Topology), "the network")
}

fn router_parameter() -> Parameter {
    Parameter::optional(
        "router",
        Type::Plugin(Role::Router),
        "by default dsp on an HHC, shortest elsewhere",
    )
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
    figure
}
