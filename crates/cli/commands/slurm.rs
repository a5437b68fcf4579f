//! `cubenet slurm`: writes the scripts that run an experiment as a job array.

use std::io::Write;
use std::path::{self, PathBuf};
use std::process::Command;

use crate::experiment::{Bytes, Experiment, Registry, Results};

use super::write_whole;
use crate::failure::{Failure, diagnose};
use crate::job_scripts::{Job, quote};

/// Slurm's default `MaxArraySize` allows about this many.
const USUAL_MAX_SHARDS: u64 = 1000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment, in TOML
    file: PathBuf,
    /// The number of jobs that share the points
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    shards: u64,
    /// The folder for scripts, logs, shards and results [default: results/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Override a key of the file
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The cores of each job
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    cpus: u16,
    /// The memory of each job, as in 8G [default: the cluster's]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Bytes>,
    /// The time limit of each job, as in 2:00:00
    #[arg(long, value_name = "TIME", value_parser = time)]
    time: Option<String>,
    /// The partition
    #[arg(long, value_name = "NAME", value_parser = word)]
    partition: Option<String>,
    /// The account to charge
    #[arg(long, value_name = "NAME", value_parser = word)]
    account: Option<String>,
    /// Any other option of sbatch, as in --sbatch=--qos=long
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Submit the jobs, and do not only write their scripts
    #[arg(long)]
    submit: bool,
}

/// These go into `#SBATCH` lines, which have no reliable quoting.
fn word(text: &str) -> Result<String, &'static str> {
    let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:+@".contains(c));
    (plain && !text.is_empty())
        .then(|| text.to_owned())
        .ok_or("use letters, digits and - _ . , : + @")
}

fn time(text: &str) -> Result<String, &'static str> {
    let is_time = text.split(['-', ':']).all(|part| part.parse::<u32>().is_ok());
    is_time.then(|| text.to_owned()).ok_or("write minutes, HOURS:MM:SS or DAYS-HOURS")
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let experiment = Experiment::load(registry, &self.file, &self.set)?;
        let (check, shards) = (experiment.dry_run()?, self.shards);
        if shards > check.points {
            return Err(Failure::Bad(format!(
                "{shards} shards are more than the {} points: lower --shards",
                check.points
            )));
        }
        match self.memory {
            Some(given) if given < check.memory => {
                return Err(Failure::Bad(format!(
                    "the largest point needs about {}: raise --memory",
                    check.memory
                )));
            }
            None if check.memory > Bytes(1 << 30) => {
                diagnose(format!(
                    "note: the largest point needs about {}; --memory asks Slurm for it",
                    check.memory
                ));
            }
            _ => {}
        }
        if shards > USUAL_MAX_SHARDS {
            diagnose(format!(
                "note: most clusters refuse an array of over {USUAL_MAX_SHARDS} jobs"
            ));
        }

        let folder = self.out.unwrap_or_else(|| experiment.default_folder());
        let named = [("time", self.time), ("partition", self.partition), ("account", self.account)];
        let job = Job {
            name: experiment.name(),
            program: cubenet_results::Program::command().map_err(Failure::bad)?,
            directory: std::env::current_dir().map_err(Failure::bad)?,
            file: self.file,
            changes: self.set,
            folder: path::absolute(&folder).map_err(Failure::bad)?,
            shards,
            cpus: self.cpus,
            memory: self.memory,
            directives: named
                .into_iter()
                .filter_map(|(name, value)| Some(format!("--{name}={}", value?)))
                .collect(),
            sbatch: self.sbatch,
        };
        let scripts = job.scripts()?;
        Results::reserve(&folder)?;
        for (name, text) in &scripts {
            let path = folder.join("slurm").join(name);
            // The user may have edited it.
            if let Some(earlier) =
                std::fs::read(&path).ok().filter(|earlier| earlier != text.as_bytes())
            {
                write_whole(&path.with_added_extension("old"), &earlier)?;
                diagnose(format!(
                    "note: the earlier {name} was different, and is kept as {name}.old"
                ));
            }
            write_whole(&path, text.as_bytes())?;
        }
        let submit = folder.join("slurm/submit.sh");
        if !self.submit {
            return Ok(writeln!(
                out,
                "Wrote the scripts of {shards} shards. To submit them: bash {}",
                quote(&submit)?
            )?);
        }
        let status =
            Command::new("bash").arg(path::absolute(&submit).map_err(Failure::bad)?).status();
        match status.map_err(|error| Failure::Bad(format!("cannot start bash: {error}")))?.success()
        {
            true => Ok(writeln!(
                out,
                "Results will be in {0}, and logs in {0}/slurm/logs",
                folder.display()
            )?),
            false => Err(Failure::Bad(format!(
                "the jobs were not submitted; the script is {}",
                submit.display()
            ))),
        }
    }
}
