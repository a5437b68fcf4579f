//! `cubenet topology`: prints the size, degree and distances of a network.

use std::io::{self, Write};

use crate::experiment::{Observer, Registry};
use cubenet_topology::Node;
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
        let cluster_size = network.cluster_of(Node(0)).map(|home| network.cluster(home).len());
        let is_even =
            network.listed_clusters().values().all(|members| Some(members.len()) == cluster_size);
        let own = Vec::from_iter(
            network
                .link_kinds()
                .into_iter()
                .map(|kind| kind.speed.bandwidth)
                .filter(|&it| it > 0.0),
        );
        let counts = [
            ("name", json!(name)),
            ("nodes", json!(network.nodes())),
            ("processors", json!(network.processors())),
            ("links", json!(network.topology().links())),
            ("faulty_nodes", json!(network.faults().map(|faults| faults.nodes().len()))),
            ("max_degree", json!(network.degree())),
            ("cluster_size", json!(cluster_size.filter(|_| is_even))),
            ("slowest_link", json!(own.iter().copied().reduce(f64::min))),
            ("fastest_link", json!(own.iter().copied().reduce(f64::max))),
            ("cayley", json!(network.topology().cayley().is_some())),
        ];
        // The distances can take a while.
        if !self.json {
            print(&counts, out)?;
        }
        let bar = Bar::new(1, true);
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
        let speed = value.as_f64().filter(|_| key.ends_with("_link"));
        let speed = speed.and_then(|speed| cubenet_table::with_unit(speed, "bytes/s", false));
        let text = value.as_str().map(|text| text.replace(char::is_control, " "));
        let value =
            speed.or(text).unwrap_or_else(|| cubenet_report::rounded(&value.to_string(), 6));
        writeln!(out, "{:15}{value}", key.replace('_', " "))?;
    }
    out.flush()
}
