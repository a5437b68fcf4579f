//! One file for each command: its arguments, and what it prints.

pub(crate) mod allocate;
pub(crate) mod completions;
pub(crate) mod export;
pub(crate) mod list;
pub(crate) mod new;
pub(crate) mod route;
pub(crate) mod run;
pub(crate) mod topology;
pub(crate) mod verify;
pub(crate) mod workload;

use std::io::{self, Write};

use cubenet_experiment::{Registry, Role};
use cubenet_topology::Network;

use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
struct TopologyArgument {
    /// A TOML file, or a shorthand such as hc:n=10, hhc:m=3, hhc:n=8 or dual-cube:m=4
    topology: String,
}

impl TopologyArgument {
    /// The network and its label.
    fn load(&self, registry: &Registry) -> Result<(Network, String), Failure> {
        let plugin = registry.parse(Role::Topology, &self.topology)?;
        let network = registry.network(&plugin)?;
        network.notes().iter().for_each(|note| diagnose(format!("note: {note}")));
        Ok((network, plugin.label))
    }
}

fn print_json(out: &mut dyn Write, value: &serde_json::Value) -> io::Result<()> {
    writeln!(out, "{value}")
}
