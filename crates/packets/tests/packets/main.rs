//! The packet engine against known figures and against its plain form.

mod baselines;
mod engines;
mod labels;
mod runs;

use cubenet_routing::{Direction, Dsp};
use cubenet_topology::{Hhc, Network};
use proptest::prelude::ProptestConfig;
use proptest::test_runner::RngSeed;

fn hhc(m: u32) -> Network {
    Network::new(Hhc::perfect(m).unwrap())
}

fn dsp(network: &Network) -> Dsp {
    Dsp::new(network, Direction::BySource).unwrap()
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { rng_seed, failure_persistence: None, cases, ..ProptestConfig::default() }
}
