//! What the trace of a collective must achieve, from the command line and the file beside the trace.

use std::io::Write;
use std::path::Path;

use cubenet_formats::trace::TraceSetup;
use cubenet_simulation::collective::{Collective, Goal, Transfers};
use cubenet_simulation::verify::collective::{FlowFinding, replay};
use cubenet_topology::Network;
use serde_json::json;

use super::{named, node_list, open, print_json};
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

/// A collective's trace, replayed as data flow.
pub(super) struct Replayed<'a> {
    goal: &'a Goal,
    transfers: &'a Transfers,
    findings: Vec<FlowFinding>,
}

impl<'a> Replayed<'a> {
    pub(super) fn new(network: &Network, goal: &'a Goal, transfers: &'a Transfers) -> Self {
        Self { goal, transfers, findings: replay(network, goal, transfers) }
    }

    pub(super) fn verdict(&self, trace: &Path) -> Result<(), Failure> {
        let failure = |first| {
            Failure::No(format!(
                "{} fails as {} ({first})",
                trace.display(),
                self.goal.collective()
            ))
        };
        self.findings.first().map(failure).map_or(Ok(()), Err)
    }

    pub(super) fn print_json(&self, out: &mut dyn Write) -> std::io::Result<()> {
        let finding = |finding: &FlowFinding| {
            let FlowFinding { fault, count, task, chunk, step, line, detail, .. } = finding;
            let line = Some(line).filter(|&&line| line > 0);
            json!({ "kind": fault.name(), "count": count, "task": task, "chunk": chunk, "step": step, "line": line, "detail": detail })
        };
        let report = json!({
            "ok": self.findings.is_empty(),
            "collective": self.goal.collective().to_string(),
            "ranks": Vec::from_iter(self.goal.tasks().iter().map(Vec::len)),
            "parts": self.goal.parts(),
            "transfers": self.transfers.iter().len(),
            "steps": self.transfers.steps(),
            "routed": self.transfers.is_routed(),
            "findings": Vec::from_iter(self.findings.iter().map(finding)),
        });
        print_json(out, &report)
    }

    pub(super) fn print(&self, out: &mut dyn Write, title: &str) -> std::io::Result<()> {
        let (tasks, transfers) = (self.goal.tasks(), self.transfers);
        let links = if transfers.is_routed() {
            "routed, and may share links"
        } else {
            "each over one link of its own"
        };
        writeln!(out, "{title}: {}", if self.findings.is_empty() { "passes" } else { "fails" })?;
        writeln!(out, "collective    {}", self.goal.collective())?;
        writeln!(out, "tasks         {}", tasks.len())?;
        writeln!(out, "ranks         {}", tasks.iter().map(Vec::len).sum::<usize>())?;
        writeln!(out, "transfers     {} ({links})", transfers.iter().len())?;
        writeln!(out, "steps         {}", transfers.steps())?;
        for finding in &self.findings {
            writeln!(
                out,
                "\n{}: {}\n  first at {finding}",
                finding.fault.name().replace('_', " "),
                finding.count
            )?;
        }
        Ok(())
    }
}
