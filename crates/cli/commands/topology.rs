//! `cubenet topology`.

use std::io::Write;

use cubenet_experiment::Registry;
use serde_json::{Value, json};

use super::{TopologyArgument, print_json};
use crate::failure::{Failure, diagnose};
use crate::table;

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
        let profile = network
            .distance_profile()
            .inspect_err(|error| diagnose(format!("note: distances are left out: {error}")))
            .ok();
        let cluster_size =
            network.layout().cluster_mask(Default::default()).map(|mask| 1u64 << mask.count_ones());
        let facts = json!({
            "name": name,
            "nodes": network.nodes(),
            "links": network.topology().links(),
            "faulty_nodes": network.faults().map(|faults| faults.nodes().len()),
            "connected": network.faults().and(profile.as_ref()).map(|profile| profile.connects(network.living_nodes())),
            "max_degree": network.ports(),
            "cluster_size": cluster_size,
            "cayley": network.topology().cayley().is_some(),
            "diameter": profile.as_ref().map(|profile| profile.diameter()),
            "mean_distance": profile.as_ref().and_then(|profile| profile.mean_distance()),
        });
        if self.json {
            return Ok(print_json(out, &facts)?);
        }
        let row = |(key, value): (&String, &Value)| {
            vec![key.replace('_', " "), value.as_str().map_or(value.to_string(), str::to_owned)]
        };
        let known = facts.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        Ok(table::print(out, "", &known.map(row).collect::<Vec<_>>())?)
    }
}
