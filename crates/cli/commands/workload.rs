//! `cubenet workload`: writes a stream of jobs as a log in the Standard Workload Format.

use std::io::Write;

use crate::experiment::{Registry, Role};
use cubenet_formats::swf;
use cubenet_simulation::jobs::Workload;

use super::TopologyArgument;
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// A workload from `cubenet list`, such as poisson:jobs=500,load=0.6
    workload: String,
    /// Keys the draws
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, _) = self.network.load(registry)?;
        let workload: Box<dyn Workload> =
            registry
                .build(&registry.parse(Role::Workload, &self.workload)?, &network, &|| self.seed)?;
        let stream = workload.stream().map_err(Failure::bad)?;
        let ticks = stream
            .ticks
            .map(|_| "a log has no ticks: it will replay in continuous time".to_owned());
        stream.notes.iter().chain(&ticks).for_each(|note| diagnose(format!("note: {note}")));
        let comment = format!(
            "Version: 2.2\nMaxProcs: {}\nNote: written by cubenet workload {} {} --seed {}",
            network.processors(),
            self.network.topology,
            self.workload,
            self.seed
        );
        Ok(swf::write(&stream.jobs, &comment, out)?)
    }
}
