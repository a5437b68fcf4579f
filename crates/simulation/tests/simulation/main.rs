//! The simulations against known figures and against their plain forms.

mod batch;
mod collectives;
mod collision_free;
mod counter;
mod interference;
mod jobs;
mod known_counts;
mod matched;
mod optimized;
mod plugins;
mod timing;

use cubenet_allocation::{Aligned, Allocator, Machine};
use cubenet_routing::{Direction, Dsp};
use cubenet_simulation::exchange::*;
use cubenet_topology::{Hhc, Network};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

fn hhc(m: u32) -> Network {
    Network::new(Hhc::perfect(m).unwrap())
}

fn dsp(network: &Network) -> Dsp {
    Dsp::new(network, Direction::BySource).unwrap()
}

/// The first `count` groups, or as many as fit.
fn groups(
    network: &Network,
    allocator: impl Allocator + 'static,
    k: u64,
    count: usize,
) -> Vec<Task> {
    let mut machine = Machine::new(network, Box::new(allocator));
    let groups = std::iter::from_fn(|| machine.allocate(k).unwrap());
    groups.take(count).map(|group| Task::among(group.nodes().collect()).unwrap()).collect()
}

fn gcs(network: &Network, k: u64, count: usize) -> Vec<Task> {
    groups(network, Aligned::gcs(network).unwrap(), k, count)
}

fn measure(exchange: &Exchange, schedule: &dyn Schedule) -> Measures {
    exchange.measure(&schedule.timetable(exchange).unwrap()).unwrap()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases,
        ..ProptestConfig::default()
    }
}
