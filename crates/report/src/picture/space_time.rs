//! The space-time chart of a schedule.

use std::collections::BTreeSet;

use cubenet_plot::{Figure, Move, Timeline};
use cubenet_topology::Node;

use crate::{Picture, ReportError, TracedExchange};

/// More tasks than this are drawn alike, since their dashes would repeat.
const MAX_TASKS: usize = 6;
const MAX_HOPS: usize = 100_000;

pub(crate) fn draw(picture: &Picture, traffic: &TracedExchange) -> Result<Figure, ReportError> {
    let (min, max) = (picture.x_axis.min, picture.x_axis.max);
    let shown = |clock: i64| {
        min.is_none_or(|min| clock as f64 >= min) && max.is_none_or(|max| clock as f64 + 1.0 <= max)
    };
    let by_task = (2..=MAX_TASKS).contains(&traffic.tasks.len());
    // Whether it is a collision, its series, its clock, and its ends.
    let mut hops: BTreeSet<(bool, usize, i64, Node, Node)> = BTreeSet::new();
    for (message, path) in traffic.trace.messages() {
        let series = if by_task { message.task as usize } else { 0 };
        let timed = (message.start..).zip(path.windows(2)).filter(|&(clock, _)| shown(clock));
        hops.extend(timed.map(|(clock, hop)| (false, series, clock, hop[0], hop[1])));
        if hops.len() > MAX_HOPS {
            return Err(ReportError::Invalid(format!(
                "a space-time chart holds at most {MAX_HOPS} hops: limit it to fewer clocks"
            )));
        }
    }
    let mut collisions = 0u64;
    traffic.each_collision(|collision| {
        if shown(collision.clock) {
            collisions += 1;
            hops.insert((true, 0, collision.clock, collision.link.0, collision.link.1));
        }
    });

    let nodes: BTreeSet<Node> = hops.iter().flat_map(|&(.., from, to)| [from, to]).collect();
    let nodes: Vec<Node> = nodes.into_iter().collect();
    let row = |node: Node| nodes.partition_point(|&other| other < node);
    let mut chart = Timeline::default();
    for (flagged, series, time, from, to) in hops {
        let mut step = Move::default();
        (step.flagged, step.series, step.time) = (flagged, series, time);
        step.rows = (row(from), row(to));
        chart.moves.push(step);
    }
    chart.rows = nodes.iter().map(Node::to_string).collect();
    chart.series = match by_task {
        true => traffic.tasks.iter().map(|task| format!("task {task}")).collect(),
        false => vec!["hop".to_owned()],
    };
    chart.flag_name = format!("collision ({collisions} shown)");
    let starts = traffic.round_starts();
    if starts.len() > 1 {
        chart.dividers = (starts.into_values().collect(), "start of a round".to_owned());
    }
    (chart.x_axis, chart.y_label) = (picture.x_axis.clone(), "node visited".to_owned());
    chart.x_axis.label.get_or_insert("time (clocks)".to_owned());
    (chart.title, chart.style) = (picture.title.clone(), picture.style.clone());
    Ok(chart.draw()?)
}
