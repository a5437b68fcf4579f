//! What a replay can find wrong.

use std::fmt;

/// A kind of fault in a collective's schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FlowFault {
    /// A transfer names a task, chunk or part that the goal does not have.
    UnknownChunk,
    /// A transfer uses a link that is absent or dead.
    NoLink,
    /// A node sends a chunk that it does not hold yet.
    SentTooEarly,
    /// A link carries two chunks at once, in a schedule that is not routed.
    Collision,
    /// A copy and another value reach a node together, so the result depends on their order.
    Race,
    /// A final sum holds a term more than once.
    CountedTwice,
    /// A rank ends without a chunk, or without a term of a sum.
    Lost,
}

impl FlowFault {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnknownChunk => "unknown_chunk",
            Self::NoLink => "no_link",
            Self::SentTooEarly => "sent_too_early",
            Self::Collision => "collision",
            Self::Race => "race",
            Self::CountedTwice => "counted_twice",
            Self::Lost => "lost",
        }
    }
}

/// The first fault of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowFinding {
    /// The kind.
    pub fault: FlowFault,
    /// How often it occurs.
    pub count: u64,
    /// The index of the task.
    pub task: u32,
    /// The chunk.
    pub chunk: u32,
    /// The step of the transfer at fault, if there is one.
    pub step: Option<u32>,
    /// That transfer's line in its file, or 0.
    pub line: u32,
    /// What happened, in words.
    pub detail: String,
}

impl fmt::Display for FlowFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}, ", self.line)?;
        }
        write!(f, "task {}", self.task)?;
        if let Some(step) = self.step {
            write!(f, ", step {step}")?;
        }
        write!(f, ": {}", self.detail)
    }
}

/// Where a fault shows.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) task: u32,
    pub(super) chunk: u32,
    pub(super) step: Option<u32>,
    pub(super) line: u32,
}

/// Counts a fault, and describes it if it is the earliest of its kind so far.
pub(super) fn record(
    findings: &mut Vec<FlowFinding>,
    fault: FlowFault,
    Place { task, chunk, step, line }: Place,
    detail: impl FnOnce() -> String,
) {
    let finding = |count| FlowFinding { fault, count, task, chunk, step, line, detail: detail() };
    match findings.iter_mut().find(|found| found.fault == fault) {
        None => findings.push(finding(1)),
        Some(first) if (step, line) < (first.step, first.line) => *first = finding(first.count + 1),
        Some(first) => first.count += 1,
    }
}
