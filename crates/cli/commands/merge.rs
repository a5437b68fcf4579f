//! `cubenet merge`: joins the folders of an experiment's shards into one.

use std::io::Write;
use std::path::PathBuf;

use crate::experiment::{Experiment, Registry, Results};

use crate::failure::Failure;
use crate::outcome;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folders of all shards, in any order
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Refuse shards unless this program ran them on this experiment, as it is now
    #[arg(long, value_name = "FILE")]
    of: Option<PathBuf>,
    /// A key that the shards overrode
    #[arg(long, value_name = "KEY=VALUE", requires = "of")]
    set: Vec<String>,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let experiment =
            self.of.map(|file| Experiment::load(registry, &file, &self.set)).transpose()?;
        crate::interruption::handle();
        let report = Results::merge(&self.shards, &self.out, experiment.as_ref(), registry)?;
        let printed = outcome::print_results(&report, &self.out, out);
        outcome::conclude(&report, printed, out)
    }
}
