//! `cubenet run`: runs an experiment file into a result folder, and prints its table.

use std::io::Write;
use std::path::PathBuf;

use crate::experiment::{Bytes, Experiment, Registry, Shard};

use super::print_json;
use crate::failure::{Failure, diagnose};
use crate::progress::Bar;
use crate::{interruption, outcome};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment, in TOML
    file: PathBuf,
    /// The folder for results [default: results/NAME, or results/NAME-shard-I-of-N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The number of threads, which changes no result [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Override a key of the file, as in --set k=[4,8] or --set topology.m=2
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Run share I of N, counting from 0; `cubenet merge` joins the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The most memory to use, as in 8G [default: what the machine has]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
    /// Also take finished points from this result folder
    #[arg(long, value_name = "DIR")]
    reuse: Vec<PathBuf>,
    /// Forget what the folder has finished, and compute every point again
    #[arg(long, conflicts_with = "reuse")]
    fresh: bool,
    /// Check the file and list its points, without simulating or writing
    #[arg(long)]
    dry_run: bool,
    /// Draw no figures; `cubenet plot` can draw them later
    #[arg(long)]
    no_plots: bool,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, usize::from))
            .build()
            .map_err(Failure::bad)?;
        let mut experiment =
            threads.install(|| Experiment::load(registry, &self.file, &self.set))?;
        let options = &mut experiment.options;
        (options.shard, options.memory, options.fresh) = (self.shard, self.memory, self.fresh);
        (options.reuse, options.no_plots) = (self.reuse, self.no_plots);
        let folder = self.out.unwrap_or_else(|| experiment.default_folder());
        let rows = experiment.own_points().count() as u64 * experiment.replications();

        if self.dry_run {
            let report = threads.install(|| experiment.dry_run())?;
            if self.json {
                return outcome::conclude(
                    &report,
                    print_json(out, &outcome::json(&report, &folder)),
                    out,
                );
            }
            let printed = outcome::print_table(&report, out).and_then(|()| {
                let (points, folder) = (report.points, folder.display());
                writeln!(out, "\n{points} points, {rows} rows; they would go to {folder}")
            });
            if report.memory > self.memory.unwrap_or(Bytes(u64::MAX)).min(Bytes(100 << 20)) {
                diagnose(format!(
                    "note: the largest point needs about {} of memory",
                    report.memory
                ));
            }
            return outcome::conclude(&report, printed, out);
        }

        interruption::handle();
        let report = threads
            .install(|| experiment.run(&folder, &Bar::new(rows, experiment.points() == 1)))?;
        let printed = match self.json {
            true => print_json(out, &outcome::json(&report, &folder)),
            false => outcome::print_results(&report, &folder, out),
        };
        outcome::conclude(&report, printed, out)
    }
}
