//! `cubenet run`.

use std::io::Write;
use std::path::PathBuf;

use cubenet_experiment::{Experiment, Registry};

use crate::failure::Failure;
use crate::outcome;
use crate::progress::Bar;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment, in TOML
    file: PathBuf,
    /// The folder for results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The number of threads, which changes no result [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Override a key of the file, as in --set k=[4,8] or --set topology.m=2
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Check the file and list its points, without simulating or writing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build()
            .map_err(Failure::bad)?;
        let experiment = threads.install(|| Experiment::load(registry, &self.file, &self.set))?;
        let folder = self.out.unwrap_or_else(|| experiment.default_folder());
        let rows = experiment.points() * experiment.replications();
        let report = threads.install(|| {
            if self.dry_run {
                experiment.dry_run()
            } else {
                experiment.run(&folder, &Bar::new(rows))
            }
        })?;

        if self.dry_run {
            outcome::print_table(&report, out)?;
            let (points, folder) = (report.points, folder.display());
            writeln!(out, "\n{points} points, {rows} rows; they would go to {folder}")?;
        } else {
            outcome::print_results(&report, &folder, out)?;
        }
        outcome::conclude(&report, out)
    }
}
