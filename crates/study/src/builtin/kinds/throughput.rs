//! The throughput of a network under all-to-all traffic, with the weights that prove its bound.

use cubenet_config::{Quantity, Type, keys};
use cubenet_formats::trace::Timing;
use cubenet_topology::{Capacities, Network, Throughput};

use crate::{Column, DetailTable, Outcome, Point, PointError};

keys! {
    pub(super) struct ThroughputKeys {
        /// the unit of throughput, and that of a link with no speed of its own; by default 25 GB/s
        link_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
        /// of the links between clusters; by default link_bandwidth
        external_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
    }
}

pub(super) const WEIGHTS: DetailTable =
    DetailTable::new("weights", &["from", "to", "capacity", "weight"]);
/// The most links whose weights are written.
const MAX_WRITTEN: u64 = 1 << 16;
/// A rate that lies further below its bound would mislead.
const WIDE_GAP: f64 = 0.03;

pub(super) fn columns() -> Vec<Column> {
    let rate =
        |name, summary| Column::amount(name, summary).in_unit("link bandwidths").more_is_better();
    vec![
        rate(
            "throughput",
            "a rate at which all processors can send at once, evenly to all others, on any paths",
        )
        .headline(),
        rate("throughput_bound", "no routing reaches a higher one"),
    ]
}

/// Gives the flow if all its links have a capacity of 1, since it then bounds the bisection too.
pub(super) fn record(
    point: &Point,
    network: &Network,
    outcome: &mut Outcome,
) -> Result<Option<Throughput>, PointError> {
    let mut timing = Timing::default();
    ThroughputKeys {
        link_bandwidth: timing.link_bandwidth,
        external_bandwidth: timing.external_bandwidth,
    } = point.settings().read()?;
    let hardware = timing.hardware()?;
    let unit = hardware.speed(false).bandwidth();
    let capacity = |from, to| hardware.link(network, (from, to)).bandwidth() / unit;
    let capacities = Capacities { of: &capacity, work: Throughput::FULL_WORK };
    let found =
        network.check_speeds().and_then(|()| Throughput::of(network, capacities, point.progress()));
    let found = found.inspect_err(|error| outcome.note(format!("throughput is left out: {error}")));
    let Ok(Some(flow)) = found else { return Ok(None) };
    outcome.set("throughput_bound", flow.bound);
    if flow.rate * (1.0 + WIDE_GAP) < flow.bound {
        outcome.note(format!(
            "throughput is left out, since the search ended at {}, well below its bound",
            flow.rate
        ));
    } else {
        outcome.set("throughput", flow.rate);
    }
    if point.replication() == 0 && network.topology().links() <= MAX_WRITTEN {
        for (from, to, weight) in flow.weights(network) {
            outcome.detail(
                WEIGHTS.name,
                [from.0.into(), to.0.into(), capacity(from, to).into(), weight.into()],
            );
        }
    }
    Ok(Some(flow)
        .filter(|_| hardware.speeds(network).iter().all(|speed| speed.bandwidth() == unit)))
}
