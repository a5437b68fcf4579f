//! What the trace of a collective must achieve, from the command line and the file beside the trace.

use std::path::Path;

use cubenet_formats::trace::TraceSetup;
use cubenet_simulation::collective::{Collective, Goal, Transfers};
use cubenet_topology::Network;

use super::{named, node_list, open};
use crate::failure::{Failure, diagnose};

#[derive(clap::Args)]
#[command(next_help_heading = "For a collective, in place of the .json file beside its trace")]
pub(super) struct GoalArguments {
    /// What the ranks must achieve
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = named(Collective::ALL))]
    collective: Option<Collective>,
    /// The processors of a task in rank order, such as 0-7,16; once for each task
    #[arg(long, value_name = "NODES")]
    ranks: Vec<String>,
    /// The parts of each chunk
    #[arg(long, value_name = "N")]
    parts: Option<u16>,
}

impl GoalArguments {
    pub(super) fn refuse_for_exchange(&self, trace: &Path) -> Result<(), Failure> {
        if self.collective.is_none() && self.ranks.is_empty() && self.parts.is_none() {
            return Ok(());
        }
        let trace = trace.display();
        Err(Failure::Bad(format!(
            "{trace} is the trace of an exchange: remove --collective, --ranks and --parts"
        )))
    }

    pub(super) fn goal(
        &self,
        network: &Network,
        mut setup: TraceSetup,
        transfers: &Transfers,
    ) -> Result<Goal, Failure> {
        setup.collective =
            self.collective.map(|collective| collective.to_string()).or(setup.collective);
        setup.parts = self.parts.or(setup.parts);
        if !self.ranks.is_empty() {
            let addresses = |text: &String| {
                Ok(node_list(network, "--ranks", text)?.iter().map(|node| node.0).collect())
            };
            setup.ranks = Some(self.ranks.iter().map(addresses).collect::<Result<_, Failure>>()?);
        }
        let goal = setup.goal(network, transfers)?;
        if setup.collective.is_none() {
            diagnose(format!(
                "note: the trace is taken as {}; --collective names another",
                goal.collective()
            ));
        }
        if setup.ranks.is_none() {
            diagnose(
                "note: the ranks are taken to be all working processors; --ranks names others",
            );
        }
        Ok(goal)
    }
}

/// The file beside a trace, or the defaults if there is none.
pub(super) fn setup_beside(trace: &Path) -> Result<TraceSetup, Failure> {
    let is_packed = trace.extension().is_some_and(|extension| extension == "gz");
    let unpacked = if is_packed { trace.with_extension("") } else { trace.to_owned() };
    let path = unpacked.with_extension(TraceSetup::EXTENSION);
    if path != trace && path.is_file() {
        open(&path, TraceSetup::read)
    } else {
        Ok(TraceSetup::default())
    }
}

/// The answer no, if a trace fails.
pub(super) fn answer(trace: &Path, failure: Option<String>) -> Result<(), Failure> {
    failure.map_or(Ok(()), |why| Err(Failure::No(format!("{} fails {why}", trace.display()))))
}
