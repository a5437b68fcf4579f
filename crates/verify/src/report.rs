//! What the check of a trace finds: faulty paths, missing messages and collisions.

use cubenet_topology::Node;

/// The result of [`check`](crate::check).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TraceReport {
    /// The rows, less those in which a node keeps its own message.
    pub messages: u64,
    /// The hops of all paths, as written.
    pub hops: u64,
    /// The sum over all resources of their claims less one.
    pub collisions: u64,
    /// When the last message arrives, counted from clock 0.
    pub clocks: u64,
    /// The rounds that hold a message. Only [`check_one_port`](crate::check_one_port) counts them.
    pub rounds: Option<u64>,
    /// Whether every path is a shortest one, or `None` without exact distances.
    pub all_shortest: Option<bool>,
    /// The collision at the earliest clock; among those, the one whose messages come first.
    pub first_collision: Option<Collision>,
    /// Everything else, with one entry for each kind that occurs.
    pub findings: Vec<Finding>,
}

impl TraceReport {
    /// Whether nothing collides and no finding [fails](Fault::fails) the trace.
    pub fn passes(&self) -> bool {
        self.collisions == 0 && !self.findings.iter().any(|finding| finding.fault.fails())
    }

    /// Adds `count` cases, and keeps the example on the earliest line.
    pub(crate) fn record(
        &mut self,
        fault: Fault,
        count: u64,
        message: Message,
        detail: impl FnOnce() -> String,
    ) {
        match self.findings.iter_mut().find(|finding| finding.fault == fault) {
            None => self.findings.push(Finding { fault, count, message, detail: detail() }),
            Some(finding) => {
                finding.count += count;
                if message.line < finding.message.line {
                    (finding.message, finding.detail) = (message, detail());
                }
            }
        }
    }
}

/// A row of a trace, without its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Its line in the file.
    pub line: u64,
    /// Its task.
    pub task: u64,
    /// Its round.
    pub round: u64,
    /// The sender.
    pub source: Node,
    /// The receiver.
    pub destination: Node,
    /// The clock of its first hop.
    pub start: i64,
}

/// Two claims on one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Collision {
    /// The clock of the later claim.
    pub clock: i64,
    /// The hop, from and to, with which the second message makes its claim.
    pub link: (Node, Node),
    /// The messages, by the clock of their claims and then in file order.
    pub messages: [Message; 2],
}

/// All the cases of one [`Fault`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind.
    pub fault: Fault,
    /// The number of rows or, if they are missing, pairs.
    pub count: u64,
    /// The first such row. For a missing pair, the first row of its source in its task.
    pub message: Message,
    /// What is wrong there, in words.
    pub detail: String,
}

/// Something other than a collision that is worth reporting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fault {
    /// An address is past the last node, or a hop follows no link.
    OffGraph,
    /// A path does not run from its source to its destination, or one of those is a switch.
    WrongEnds,
    /// A message leaves before clock 0.
    NegativeStart,
    /// A task sends between the same two nodes again.
    RepeatedPair,
    /// A source of a task sends nothing to one of its destinations.
    MissingPair,
    /// A path is longer than the distance.
    LongerPath,
    /// A node keeps its own message, and the row is not counted.
    SelfRow,
    /// One port: a message leaves before the last one of an earlier round has arrived.
    RoundsOverlap,
    /// One port: a node sends more than once in a round.
    SendsTwice,
    /// One port: a node receives more than once in a round.
    ReceivesTwice,
}

impl Fault {
    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::OffGraph => "off_graph",
            Self::WrongEnds => "wrong_ends",
            Self::NegativeStart => "negative_start",
            Self::RepeatedPair => "repeated_pair",
            Self::MissingPair => "missing_pair",
            Self::LongerPath => "longer_path",
            Self::SelfRow => "self_row",
            Self::RoundsOverlap => "rounds_overlap",
            Self::SendsTwice => "sends_twice",
            Self::ReceivesTwice => "receives_twice",
        }
    }

    /// Whether it fails a trace.
    pub fn fails(self) -> bool {
        !matches!(self, Self::LongerPath | Self::SelfRow)
    }
}
