//! The verdict on the trace of an exchange: whether it passes, and all that was found.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::{CollisionModel, Message, TraceReport};

fn words(name: &str) -> String {
    name.replace('_', " ")
}

/// A checked trace.
pub struct Verdict<'a> {
    /// What the check found.
    pub report: TraceReport,
    /// The names of the trace's tasks.
    pub tasks: &'a [String],
    /// The model that it was checked in.
    pub model: CollisionModel,
    /// The lower bound that a certificate proves for its messages.
    pub clocks_proved: Option<u64>,
}

impl Verdict<'_> {
    /// Why the trace fails, if it does.
    pub fn failure(&self) -> Option<String> {
        let TraceReport { collisions, findings, .. } = &self.report;
        let failed = findings.iter().filter(|finding| finding.fault.fails());
        let failed = failed.map(|found| format!("{}: {}", words(found.fault.name()), found.count));
        let collided = (*collisions > 0).then(|| format!("collisions: {collisions}"));
        (!self.report.passes())
            .then(|| Vec::from_iter(collided.into_iter().chain(failed)).join(", "))
    }

    /// Whether a sound trace beats its certificate. Circuits of different rounds never collide, even if the
    /// rounds run at the same time, and then no certificate applies.
    pub fn beats_certificate(&self) -> bool {
        self.report.passes() && self.clocks_proved.is_some_and(|proved| self.report.clocks < proved)
    }

    /// All that was found, for a script.
    pub fn json(&self) -> Value {
        let report = &self.report;
        let message = |message: Message| {
            json!({
                "line": message.line,
                "task": self.tasks[message.task as usize],
                "source": message.source.0,
                "destination": message.destination.0,
            })
        };
        let first_collision = report.first_collision.map(|first| {
            json!({
                "clock": first.clock,
                "link": [first.link.0.0, first.link.1.0],
                "messages": first.messages.map(message),
            })
        });
        let findings = report.findings.iter().map(|finding| {
            json!({
                "kind": finding.fault.name(),
                "fails": finding.fault.fails(),
                "count": finding.count,
                "message": message(finding.message),
                "detail": finding.detail,
            })
        });
        json!({
            "ok": report.passes(),
            "collision_model": self.model.name(),
            "messages": report.messages,
            "hops": report.hops,
            "collisions": report.collisions,
            "clocks": report.clocks,
            "clocks_proved": self.clocks_proved,
            "rounds": report.rounds,
            "all_shortest": report.all_shortest,
            "first_collision": first_collision,
            "findings": findings.collect::<Vec<_>>(),
        })
    }

    /// The same for a person.
    pub fn print(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let report = &self.report;
        writeln!(out, "{title}: {}", if report.passes() { "passes" } else { "fails" })?;
        writeln!(out, "messages      {}", report.messages)?;
        writeln!(out, "hops          {}", report.hops)?;
        writeln!(out, "collisions    {} ({} model)", report.collisions, self.model.name())?;
        writeln!(out, "clocks        {}", report.clocks)?;
        if let Some(proved) = self.clocks_proved {
            writeln!(out, "clocks proved {proved} (no schedule without collisions takes fewer)")?;
        }
        if let Some(rounds) = report.rounds {
            writeln!(out, "rounds        {rounds}")?;
        }
        let shortest = match report.all_shortest {
            Some(true) => "yes",
            Some(false) => "no",
            None => "not known on a network this large",
        };
        writeln!(out, "all shortest  {shortest}")?;
        if let Some(first) = report.first_collision {
            let (from, to) = first.link;
            let place = match self.model {
                CollisionModel::Node => format!("entering node {to}"),
                CollisionModel::HalfDuplex => format!("on the link between {from} and {to}"),
                CollisionModel::Circuit => {
                    format!("on link {from} -> {to} in round {}", first.messages[1].round)
                }
                CollisionModel::Link => format!("on link {from} -> {to}"),
            };
            writeln!(out, "\nfirst collision: at clock {}, {place}", first.clock)?;
            for message in first.messages {
                writeln!(out, "  {}", self.describe(message))?;
            }
        }
        for finding in &report.findings {
            let effect = if finding.fault.fails() { "" } else { " (allowed)" };
            writeln!(out, "\n{}: {}{effect}", words(finding.fault.name()), finding.count)?;
            writeln!(out, "  first at {}: {}", self.describe(finding.message), finding.detail)?;
        }
        Ok(())
    }

    fn describe(&self, message: Message) -> String {
        let Message { line, source, destination, .. } = message;
        let task = self.tasks[message.task as usize].replace(char::is_control, " ");
        format!("line {line}, task {task}, from {source} to {destination}")
    }
}
