//! The verdict on the trace of a collective.

use std::io::Write;

use cubenet_topology::Network;
use serde_json::{Value, json};

use super::{FlowFinding, Goal, Transfers, replay};

/// A collective's trace, replayed as data flow.
pub struct Replayed<'a> {
    goal: &'a Goal,
    transfers: &'a Transfers,
    findings: Vec<FlowFinding>,
}

impl<'a> Replayed<'a> {
    /// Replays the transfers.
    pub fn new(network: &Network, goal: &'a Goal, transfers: &'a Transfers) -> Self {
        Self { goal, transfers, findings: replay(network, goal, transfers) }
    }

    /// What it fails as and why, if it does.
    pub fn failure(&self) -> Option<String> {
        self.findings.first().map(|first| format!("as {} ({first})", self.goal.collective()))
    }

    /// All that was found, for a script.
    pub fn json(&self) -> Value {
        let finding = |finding: &FlowFinding| {
            let FlowFinding { fault, count, task, chunk, step, line, detail, .. } = finding;
            let line = Some(line).filter(|&&line| line > 0);
            json!({ "kind": fault.name(), "count": count, "task": task, "chunk": chunk, "step": step, "line": line, "detail": detail })
        };
        json!({
            "ok": self.findings.is_empty(),
            "collective": self.goal.collective().to_string(),
            "ranks": Vec::from_iter(self.goal.tasks().iter().map(Vec::len)),
            "parts": self.goal.parts(),
            "transfers": self.transfers.iter().len(),
            "steps": self.transfers.steps(),
            "routed": self.transfers.is_routed(),
            "findings": Vec::from_iter(self.findings.iter().map(finding)),
        })
    }

    /// The same for a person.
    pub fn print(&self, out: &mut dyn Write, title: &str) -> std::io::Result<()> {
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
