//! `cubenet export`: writes a network in the format of another program.

use std::io::Write;

use crate::experiment::Registry;
use clap::builder::PossibleValuesParser;
use cubenet_formats::FormatError;
use cubenet_formats::graph::{self, GraphFormat};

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
        graph::left_out(&network, format).iter().for_each(|note| diagnose(format!("note: {note}")));
        graph::write(&network, &name, format, out).map_err(|error| match error {
            FormatError::Io(error) => Failure::Output(error),
            other => other.into(),
        })
    }
}
