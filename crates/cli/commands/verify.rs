//! `cubenet verify`: checks a trace from any program, and prints what is wrong with it.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::experiment::Registry;
use cubenet_formats::certificate;
use cubenet_formats::trace::{self, AnyTrace, TraceFile};
use cubenet_simulation::collective::Transfers;
use cubenet_simulation::exchange::CollisionModel;
use cubenet_topology::Network;
use cubenet_verify::collective::Replayed;
use cubenet_verify::{Trace, Verdict, check, check_one_port};

use super::goal::{GoalArguments, answer, setup_beside};
use super::{TopologyArgument, open, print_json};
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// A table with the columns source, destination, start and path, or step, from, to, chunk and action
    trace: PathBuf,
    /// What two messages cannot share: link, half-duplex, node or circuit
    #[arg(long, value_name = "NAME", default_value = "link", value_parser = model)]
    collision_model: CollisionModel,
    /// Also check that rounds do not overlap, and that a node sends and receives at most once in each
    #[arg(long)]
    one_port: bool,
    /// Also check a lower bound on the clocks: a table with the columns from, to and weight
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    goal: GoalArguments,
}

/// Reads a trace as messages in lock step.
pub(super) fn read(
    network: &Network,
    model: CollisionModel,
    path: &Path,
) -> Result<TraceFile, Failure> {
    read_any(network, model, path)?.into_messages().ok_or_else(|| {
        Failure::Bad(format!(
            "{}: a routed collective has no clocks, so it cannot be drawn",
            path.display()
        ))
    })
}

/// Reads the trace of an exchange or of a collective, and says what was skipped in it.
pub(super) fn read_any(
    network: &Network,
    model: CollisionModel,
    path: &Path,
) -> Result<AnyTrace, Failure> {
    let file = open(path, |input| trace::read_any(network, model, input))?;
    let (AnyTrace::Exchange(TraceFile { notes, .. }) | AnyTrace::Collective(_, notes)) = &file;
    show_notes(path, notes);
    Ok(file)
}

fn show_notes(path: &Path, notes: &[String]) {
    notes.iter().for_each(|note| diagnose(format_args!("note: {}: {note}", path.display())));
}

/// The lower bound that the certificate in a file proves for the messages of a trace.
fn clocks_proved(
    network: &Network,
    model: CollisionModel,
    trace: &Trace,
    path: &Path,
) -> Result<u64, Failure> {
    let (certificate, notes) = open(path, |input| certificate::read(network, input))?;
    show_notes(path, &notes);
    let proved = certificate.clocks_proved(network, trace, model);
    proved.map_err(|error| Failure::Bad(format!("{}: {error}", path.display())))
}

pub(super) fn model(name: &str) -> Result<CollisionModel, String> {
    CollisionModel::named(&name.trim().to_lowercase().replace('_', "-")).ok_or_else(|| {
        let names: Vec<&str> = CollisionModel::ALL.iter().map(|model| model.name()).collect();
        format!("the choices are {}", names.join(", "))
    })
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        let title = format!("{} on {name}", self.trace.display());
        match read_any(&network, self.collision_model, &self.trace)? {
            AnyTrace::Exchange(file) => self.check_exchange(&network, &file, &title, out),
            AnyTrace::Collective(transfers, _) => {
                self.check_collective(&network, &transfers, &title, out)
            }
        }
    }

    fn check_collective(
        &self,
        network: &Network,
        transfers: &Transfers,
        title: &str,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        if self.one_port
            || self.certificate.is_some()
            || self.collision_model != CollisionModel::Link
        {
            return Err(Failure::Bad(format!(
                "{} is the trace of a collective: remove --one-port, --certificate and --collision-model",
                self.trace.display()
            )));
        }
        let goal = self.goal.goal(network, setup_beside(&self.trace)?, transfers)?;
        let replayed = Replayed::new(network, &goal, transfers);
        let printed =
            if self.json { print_json(out, &replayed.json()) } else { replayed.print(out, title) };
        answer(&self.trace, replayed.failure())?;
        Ok(printed?)
    }

    fn check_exchange(
        &self,
        network: &Network,
        file: &TraceFile,
        title: &str,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let (path, model) = (self.trace.display(), self.collision_model);
        self.goal.refuse_for_exchange(&self.trace)?;
        if self.one_port && !file.has_rounds {
            return Err(Failure::Bad(format!(
                "{path}: --one-port checks rounds: give one for every row, in a column `round`"
            )));
        }
        let prove = |path| clocks_proved(network, model, &file.trace, path);
        let clocks_proved = self.certificate.as_deref().map(prove).transpose()?;
        let check = if self.one_port { check_one_port } else { check };
        let report = check(network, &file.trace, model);
        let verdict = Verdict { report, tasks: &file.tasks, model, clocks_proved };
        if verdict.beats_certificate() {
            return Err(Failure::Bad(format!(
                "{path}: its rounds overlap in time, so no certificate applies: check it in the link model"
            )));
        }
        let printed =
            if self.json { print_json(out, &verdict.json()) } else { verdict.print(out, title) };
        // A closed pipe must not turn a failed check into success.
        answer(&self.trace, verdict.failure().map(|why| format!("({why})")))?;
        Ok(printed?)
    }
}
