//! `cubenet rankfile`: prints the mapping of a point as a file for Open MPI or Slurm.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;

use cubenet_results::Results;

use super::open;
use crate::failure::Failure;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For `mpirun --rankfile FILE`
    OpenMpi,
    /// For `SLURM_HOSTFILE=FILE srun --distribution=arbitrary`
    Slurm,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The result folder of a program or a collective
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The launcher that is to read it
    #[arg(long, value_enum, ignore_case = true, default_value = "open-mpi")]
    format: Format,
    /// The row, by its column `point`; needed if there are several
    #[arg(long, value_name = "N")]
    point: Option<u64>,
    /// A file with the host of each processor, from processor 0 on. Without it, Open MPI counts the job's hosts
    #[arg(long, value_name = "FILE", required_if_eq("format", "slurm"))]
    hosts: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<(), Failure> {
        let processors = Results::open(&self.folder)?.mapping(self.point)?;
        let hosts = self
            .hosts
            .as_ref()
            .map(|path| open(path, cubenet_formats::mapping::read_hosts))
            .transpose()?;
        let mut slots = HashMap::<String, u64>::new();
        let mut text = String::new();
        for (rank, processor) in processors.into_iter().enumerate() {
            let host = match &hosts {
                None => format!("+n{processor}"),
                Some(hosts) => hosts.get(processor as usize).cloned().ok_or_else(|| {
                    Failure::Bad(format!("--hosts lists {} hosts, and rank {rank} is on processor {processor}: list one for each from 0", hosts.len()))
                })?,
            };
            let slot = slots.entry(host.clone()).and_modify(|slot| *slot += 1).or_default();
            text += &match self.format {
                Format::OpenMpi => format!("rank {rank}={host} slot={slot}\n"),
                Format::Slurm => format!("{host}\n"),
            };
        }
        Ok(out.write_all(text.as_bytes())?)
    }
}
