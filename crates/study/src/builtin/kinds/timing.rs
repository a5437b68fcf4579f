//! The keys of physical time, which exchanges and collectives share.

use cubenet_config::{Quantity, Type, keys};
use cubenet_formats::trace::{Timing, TraceSetup};
use cubenet_topology::Network;

use crate::{Outcome, Point, PointError};

keys! {
    pub(super) struct TimingKeys {
        /// the size of a message or a chunk, or of the whole vector of a broadcast, reduce or all-reduce; by default 1 MB
        bytes: Option<u64> => Type::Quantity(Quantity::Bytes);
        /// of each direction of a link that has no speed of its own; by default 25 GB/s
        link_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
        /// of each link; by default 1 us
        link_latency: Option<f64> => Type::Quantity(Quantity::Time);
        /// of the links between clusters; by default link_bandwidth
        external_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
        /// of the links between clusters; by default link_latency
        external_latency: Option<f64> => Type::Quantity(Quantity::Time);
        /// what a processor can send, and receive, over all its links; by default no limit
        injection_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
        /// what a sender spends on each message; by default 0
        overhead: Option<f64> => Type::Quantity(Quantity::Time);
    }
}

/// Shows the defaults in the row, and notes what has no effect on its network.
pub(super) fn record(
    point: &Point,
    timing: &Timing,
    outcome: &mut Outcome,
) -> Result<(), PointError> {
    let (network, hardware) = (point.topology()?, timing.hardware()?);
    network.check_speeds().map_err(|error| PointError::from(error).about("topology"))?;
    let own = Vec::from_iter(network.link_kinds().into_iter().map(|kind| kind.speed));
    let usual = hardware.speed(false);
    for (key, is_used, value) in [
        ("link_bandwidth", own.iter().any(|speed| speed.lanes > 0), usual.bandwidth()),
        ("link_latency", own.iter().any(|speed| speed.latency.is_none()), usual.latency()),
    ] {
        if is_used {
            outcome.set(key, value);
        } else if point.settings().is_given(key) {
            outcome.note(format!("`{key}` changes nothing, since every link has its own"));
        }
    }
    outcome.set("bytes", timing.size()).set("overhead", hardware.overhead());
    if hardware.speed(true) != hardware.speed(false) && !network.has_external_links() {
        outcome.note("the network has no external links, so external_bandwidth and external_latency change nothing");
    }
    if !network.latencies().is_empty() {
        outcome
            .note("the latencies in the topology's file count cycles, and are left out of seconds");
    }
    Ok(())
}

/// Says that a measure does not see the links' own speeds.
pub(super) fn note_even_links(network: &Network, measure: &str, outcome: &mut Outcome) {
    if network.has_speeds() {
        outcome.note(format!("{measure} treat all links alike, whatever their own speeds"));
    }
}

/// Writes what `verify` and `convert` need to know beside the trace.
pub(super) fn write_setup(point: &Point, setup: &TraceSetup) -> Result<(), PointError> {
    let (_, file) = point.create_file("traces", TraceSetup::EXTENSION)?;
    Ok(setup.write(file)?)
}
