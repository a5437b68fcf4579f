//! The default figures of a job stream, and what every figure of one must say.

use cubenet_plot::{PlotKind, Scale};

use super::super::default_figures::figure_of_means;
use super::details::CHART;
use crate::{FigureSpec, Summary};

/// The columns that hold times.
const TIMES: [&str; 13] = [
    "completion",
    "mean_wait",
    "max_wait",
    "mean_run",
    "mean_response",
    "mean_delay",
    "submit",
    "start",
    "finish",
    "wait",
    "delay_suffered",
    "delay_caused",
    "time",
];

pub(super) fn defaults(summary: &Summary) -> Vec<FigureSpec> {
    let x: &[&str] = match summary.swept() {
        [] => &["allocator"],
        _ => &["workload.load", "speedup", "random_faulty_nodes", "allocator"],
    };
    let mut figures = vec![
        figure_of_means(summary, "wait", x, &["mean_wait"], "mean wait"),
        figure_of_means(summary, "utilization", x, &["utilization"], "utilisation"),
    ];
    figures[0].plot.y_axis.label = None;
    if summary.flags("chart").contains(&true) {
        let mut chart =
            FigureSpec::new("chart", CHART.name, PlotKind::HeatMap, "time", &["processor"]);
        chart.plot.value = Some("job_size".to_owned());
        chart.plot.value_axis.scale = Scale::LogWithZero;
        chart.plot.style.width_pt *= 2.0;
        figures.push(chart);
    }
    figures
}

/// Gives times their unit, where the user has not labelled them, and counts the jobs that did not run.
pub(super) fn annotate(summary: &Summary, figure: &mut FigureSpec) {
    let mut units = summary.column("time_unit");
    units.retain(|unit| !unit.is_empty());
    units.dedup();
    let plot = &mut figure.plot;
    if plot.x == "workload.load" {
        plot.x_axis.label.get_or_insert_with(|| "offered load".to_owned());
    }
    for (axis, columns) in
        [(&mut plot.x_axis, std::slice::from_ref(&plot.x)), (&mut plot.y_axis, &plot.y[..])]
    {
        let unit = if let [unit] = units[..] { unit } else { "units of each workload" };
        if !units.is_empty()
            && !columns.is_empty()
            && columns.iter().all(|name| TIMES.contains(&name.as_str()))
        {
            let baseline = figure.derived.baseline.iter();
            let minus: String = baseline.map(|(_, value)| format!(" minus {value}")).collect();
            axis.label.get_or_insert_with(|| {
                format!("{}{minus} ({unit})", columns.join(", ").replace('_', " "))
            });
        }
    }

    let [ran, unknown, oversized] =
        ["jobs", "jobs_unknown", "jobs_oversized"].map(|name| summary.numbers(name));
    let counts = |point: usize| Some((unknown[point]? + oversized[point]?, ran[point]?));
    let counts: Vec<(f64, f64)> = (0..summary.points()).filter_map(counts).collect();
    let (left_out, ran) = counts
        .iter()
        .copied()
        .fold((0.0, 0.0), |most, other| if other.0 > most.0 { other } else { most });
    if left_out > 0.0 {
        let up_to = if counts.iter().all(|count| count.0 == left_out) { "" } else { "up to " };
        let remark =
            format!("{up_to}{:.0} of {:.0} jobs left out", left_out.ceil(), left_out + ran);
        plot.title =
            Some(plot.title.as_ref().map_or(remark.clone(), |title| format!("{title} ({remark})")));
    }
}
