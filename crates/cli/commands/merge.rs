//! `cubenet merge`.

use std::io::Write;
use std::path::PathBuf;

use cubenet_experiment::{Registry, Results};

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
    /// Refuse shards unless their manifests have this fingerprint, and this program ran them
    #[arg(long, value_name = "FINGERPRINT")]
    expect: Option<String>,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let report = Results::merge(&self.shards, &self.out, self.expect.as_deref(), registry)?;
        let printed = outcome::print_results(&report, &self.out, out);
        outcome::conclude(&report, printed, out)
    }
}
