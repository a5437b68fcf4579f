//! `cubenet export`: writes a network in the format of another program.

use std::io::Write;

use crate::experiment::Registry;
use clap::builder::PossibleValuesParser;
use cubenet_formats::FormatError;
use cubenet_formats::graph::{self, GraphFormat};
use cubenet_topology::Node;

use super::TopologyArgument;
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// The format to write
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(GraphFormat::ALL.iter().map(|format| format.0)))]
    format: String,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        let format =
            GraphFormat::ALL.iter().find(|format| format.0.eq_ignore_ascii_case(&self.format));
        let format = format.map_or(GraphFormat::Edges, |format| format.1);
        if network.name_of(Node(0)).is_some()
            && matches!(format, GraphFormat::Anynet | GraphFormat::MatrixMarket)
        {
            diagnose("note: this format has only numbers, so the names of the nodes are left out");
        }
        if network.has_switches()
            && matches!(
                format,
                GraphFormat::Edges | GraphFormat::Adjacency | GraphFormat::MatrixMarket
            )
        {
            diagnose(format!(
                "note: this format cannot mark switches, as graphml can. Read back with `processors = {}`, each processor whose only link leads to a switch is a terminal",
                network.living_processors()
            ));
        }
        let terminals = |switch| {
            network.neighbors(switch).filter(|&(_, next)| network.switch_of(next).is_some()).count()
        };
        if format == GraphFormat::Anynet
            && (network.processors()..network.nodes()).any(|switch| terminals(Node(switch)) == 1)
        {
            diagnose(
                "note: in anynet, a switch with one terminal becomes that processor's own router",
            );
        }
        if !network.latencies().is_empty() && format != GraphFormat::Anynet {
            diagnose("note: only anynet holds the latencies of links, so they are left out");
        }
        graph::write(&network, &name, format, out).map_err(|error| match error {
            FormatError::Io(error) => Failure::Output(error),
            other => other.into(),
        })
    }
}
