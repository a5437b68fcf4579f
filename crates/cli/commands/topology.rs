//! `cubenet topology`: prints the size, degree and distances of a network.

use std::io::{self, Write};

use crate::experiment::{Observer, Registry};
use serde_json::{Value, json};

use super::{TopologyArgument, print_json};
use crate::failure::{Failure, diagnose};
use crate::progress::Bar;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        let cluster_size =
            network.layout().cluster_mask(Default::default()).map(|mask| 1u64 << mask.count_ones());
        let counts = [
            ("name", json!(name)),
            ("nodes", json!(network.nodes())),
            ("processors", json!(network.processors())),
            ("links", json!(network.topology().links())),
            ("faulty_nodes", json!(network.faults().map(|faults| faults.nodes().len()))),
            ("max_degree", json!(network.degree())),
            ("cluster_size", json!(cluster_size)),
            ("cayley", json!(network.topology().cayley().is_some())),
        ];
        // The distances can take a while.
        if !self.json {
            print(&counts, out)?;
        }
        let bar = Bar::new(1, "");
        let profile = network.distance_profile_with(&|done, all| bar.point_progress(0, done, all));
        drop(bar);
        let profile = profile
            .inspect_err(|error| diagnose(format!("note: distances are left out: {error}")))
            .ok();
        let profile = profile.as_ref();
        let distances = [
            (
                "connected",
                json!(network.faults().and(profile).map(|profile| profile.is_connected())),
            ),
            ("diameter", json!(profile.and_then(|profile| profile.diameter()))),
            ("mean_distance", json!(profile.and_then(|profile| profile.mean_distance()))),
        ];
        let printed = match self.json {
            true => print_json(out, &counts.into_iter().chain(distances).collect()),
            false => print(&distances, out),
        };
        Ok(printed?)
    }
}

fn print(facts: &[(&str, Value)], out: &mut dyn Write) -> io::Result<()> {
    for (key, value) in facts.iter().filter(|(_, value)| !value.is_null()) {
        let value = value.as_str().map_or(cubenet_report::rounded(&value.to_string(), 6), |text| {
            text.replace(char::is_control, " ")
        });
        writeln!(out, "{:15}{value}", key.replace('_', " "))?;
    }
    out.flush()
}
