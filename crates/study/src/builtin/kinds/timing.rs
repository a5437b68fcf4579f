//! The keys of physical time, which exchanges and collectives share.

use cubenet_config::{Quantity, Type, keys};
use cubenet_formats::trace::{Timing, TraceSetup};

use crate::{Outcome, Point, PointError};

keys! {
    pub(super) struct TimingKeys {
        /// the size of a message or a chunk, or of the whole vector of a broadcast, reduce or all-reduce; by default 1 MB
        bytes: Option<u64> => Type::Quantity(Quantity::Bytes);
        /// of each direction of a link; by default 25 GB/s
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
    outcome
        .set("bytes", timing.size())
        .set("link_bandwidth", hardware.speed(false).bandwidth())
        .set("link_latency", hardware.speed(false).latency())
        .set("overhead", hardware.overhead());
    if hardware.speed(true) != hardware.speed(false) && !network.has_external_links() {
        outcome.note("the network has no external links, so external_bandwidth and external_latency change nothing");
    }
    if !network.latencies().is_empty() {
        outcome
            .note("the latencies in the topology's file count cycles, and are left out of seconds");
    }
    Ok(())
}

/// Writes what `verify` and `convert` need to know beside the trace.
pub(super) fn write_setup(point: &Point, setup: &TraceSetup) -> Result<(), PointError> {
    let (_, file) = point.create_file("traces", TraceSetup::EXTENSION)?;
    Ok(setup.write(file)?)
}
