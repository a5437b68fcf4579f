//! The allocators against known groups and brute force.

mod extra_gcs;
mod groups;
mod least_load;
mod parallel;
mod placement;
mod strategies;

use cubenet_allocation::Group;
use cubenet_topology::{Hhc, Network};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

fn hhc(m: u32) -> Network {
    Network::new(Hhc::perfect(m).unwrap())
}

fn addresses(group: &Group) -> Vec<u64> {
    group.nodes().map(|node| node.0).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases,
        ..ProptestConfig::default()
    }
}
