//! Two tests for an overload of only a few sources, which hardly shows in the flits of the whole network.

use cubenet_routing::Pair;
use cubenet_topology::Node;

use super::shared::Shared;
use super::source::Source;
use super::{PacketsError, Routing};
use crate::traffic::Traffic;

/// Whether the queue of a source is longer than chance explains. Even at exactly the load that its path
/// can take, a queue grows only as the square root of the packets that have passed through it. The
/// limit is three such standard deviations, and a few packets for short runs.
pub(super) fn is_backed_up(shared: &Shared, source: &Source, now: u32) -> bool {
    let created = source.created_before(shared, now);
    created.saturating_sub(source.begun()) as f64 > 3.0 * (created as f64).sqrt() + 8.0
}

/// At load 1, the flits a cycle that the [known flows](Traffic::flows) bring to the busiest sink or, where
/// paths are fixed, the busiest link. Either takes one flit a cycle, so no run is stable past the inverse.
pub(super) fn busiest(routing: &Routing, traffic: &dyn Traffic) -> Result<f64, PacketsError> {
    let (paths, network) = (routing.paths, routing.paths.network);
    let has_fixed_paths = paths.fixed().is_some() && !routing.valiant;
    // Each node has an entry for each port, and then one for its sink.
    let width = usize::from(network.ports()) + 1;
    let (mut loads, mut word) = (Vec::new(), Vec::new());
    for source in (0..network.processors()).map(Node).filter(|&node| network.is_alive(node)) {
        for (destination, share) in traffic.flows(source)? {
            loads.resize(network.nodes() as usize * width, 0.0);
            network.processor(destination.0).map_err(cubenet_routing::RouteError::from)?;
            loads[(destination.index() + 1) * width - 1] += share;
            if has_fixed_paths && paths.word(Pair { source, destination }, 0, &mut word, true)? {
                for (router, port) in paths.links(source, &word) {
                    loads[router.index() * width + port.index()] += share;
                }
            }
        }
    }
    Ok(loads.into_iter().fold(0.0, f64::max))
}
