//! `cubenet allocate`: serves a list of requests with one allocator, and prints the groups.

use std::io::Write;

use crate::experiment::{Registry, Role};
use cubenet_allocation::Machine;
use cubenet_formats::format_nodes;
use serde_json::json;

use super::{AddressArgument, TopologyArgument, node_list, print_json};
use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// An allocator from `cubenet list`, such as gcs or extra-gcs:up_to=flat
    #[arg(long, value_name = "NAME")]
    allocator: String,
    /// The number of processors
    #[arg(long, value_name = "K")]
    size: u64,
    /// Processors that are taken, such as 0,3,8-15
    #[arg(long, value_name = "NODES")]
    busy: Vec<String>,
    /// For an allocator that draws at random
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    addresses: AddressArgument,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        let plugin = registry.parse(Role::Allocator, &self.allocator)?;
        let mut machine = Machine::new(&network, registry.build(&plugin, &network, &|| self.seed)?);
        let busy = node_list(&network, "--busy", &self.busy.join(","))?;
        network.processor(busy.iter().max().map_or(0, |node| node.0)).map_err(Failure::bad)?;
        machine.occupy(busy).map_err(Failure::bad)?;
        let Some(group) = machine.allocate(self.size).map_err(Failure::bad)? else {
            if self.json {
                print_json(
                    out,
                    &json!({ "nodes": null, "kind": null, "free": machine.occupancy().free(), "largest": machine.largest() }),
                )?;
            }
            return Err(Failure::No(machine.refusal(self.size)));
        };
        if self.json {
            let nodes = self.addresses.json(&network, group.nodes());
            return Ok(print_json(out, &json!({ "nodes": nodes, "kind": group.kind().name() }))?);
        }
        let pattern = group
            .as_subcube()
            .map(|subcube| format!(" {}", subcube.pattern(network.processor_bits())));
        writeln!(
            out,
            "{} on {name}: {}{} of {} processors, in rank order",
            plugin.label,
            group.kind(),
            pattern.unwrap_or_default(),
            group.size()
        )?;
        let nodes = match self.addresses.in_binary {
            true => self.addresses.write_all(&network, group.nodes(), ","),
            false => format_nodes(
                group.nodes().map(|node| cubenet_topology::Node(network.number_of(node))),
            ),
        };
        Ok(writeln!(out, "{nodes}")?)
    }
}
