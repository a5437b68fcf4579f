//! What can be told from each row alone.

use cubenet_topology::{Metric, Network};

use crate::trace::Row;
use crate::{Fault, Message, Trace, TraceReport};

pub(crate) fn check(network: &Network, trace: &Trace, report: &mut TraceReport) {
    let metric = affordable_metric(network, trace);
    let mut all_shortest = true;
    for row in &trace.rows {
        let Row { message, hops, .. } = *row;
        let Message { source, destination, start, .. } = message;
        if start < 0 {
            report.record(Fault::NegativeStart, 1, message, || {
                format!("it starts at clock {start}, before 0")
            });
        }
        let sound = follow(network, trace, row, report);
        if sound && hops == 0 {
            report.record(Fault::SelfRow, 1, message, || "it is not sent or counted".to_owned());
            continue;
        }
        report.messages += 1;
        report.hops += u64::from(hops);
        report.clocks = report.clocks.max(u64::try_from(start + i64::from(hops)).unwrap_or(0));
        if !sound {
            all_shortest = false;
        } else if let Some(distance) = metric.and_then(|exact| exact.distance(source, destination))
            && hops > distance
        {
            all_shortest = false;
            report.record(Fault::LongerPath, 1, message, || {
                format!("it takes {hops} hops for a distance of {distance}")
            });
        }
    }
    report.all_shortest = metric.map(|_| all_shortest);
}

/// Exact distances, unless they would take a search of a large network for every row.
fn affordable_metric<'a>(network: &'a Network, trace: &Trace) -> Option<&'a Metric> {
    let metric = network.metric().ok()?;
    if metric.check_destinations(trace.rows.len() as u64).is_err() {
        let mut destinations: Vec<_> =
            trace.rows.iter().map(|row| row.message.destination).collect();
        destinations.sort_unstable();
        destinations.dedup();
        metric.check_destinations(destinations.len() as u64).ok()?;
    }
    Some(metric)
}

/// Whether the path runs along links from the source to the destination.
fn follow(network: &Network, trace: &Trace, row: &Row, report: &mut TraceReport) -> bool {
    let Message { source, destination, .. } = row.message;
    let mut cursor = trace.begin(row);
    let (first, nodes) = (cursor.node, network.nodes());
    let mut outside = [source, destination, first].into_iter().find(|node| node.0 >= nodes);
    let mut gap = None;
    for hop in 1..=row.hops {
        let (from, to) = trace.advance(&mut cursor);
        outside = outside.or((to.0 >= nodes).then_some(to));
        // A topology answers only for its own addresses.
        if outside.is_none() && gap.is_none() && network.port_to(from, to).is_none() {
            gap = Some((hop, from, to));
        }
    }
    if let Some((hop, from, to)) = gap {
        report.record(Fault::OffGraph, 1, row.message, || {
            format!("hop {hop} goes from {from} to {to}, and no link joins them")
        });
    } else if let Some(Err(error)) = outside.map(|node| network.node(node.0)) {
        report.record(Fault::OffGraph, 1, row.message, || error.to_string());
    }
    let joins = (first, cursor.node) == (source, destination);
    if !joins {
        report.record(Fault::WrongEnds, 1, row.message, || {
            format!("its path runs from {first} to {}", cursor.node)
        });
    } else if let Some(Err(error)) =
        outside.is_none().then(|| network.processor(source.max(destination).0))
    {
        report.record(Fault::WrongEnds, 1, row.message, || error.to_string());
    }
    joins && outside.is_none() && gap.is_none()
}
