//! A trace that is known to stay on a scene's links.

use std::collections::BTreeMap;

use cubenet_topology::{Network, Node};
use cubenet_verify::CollisionModel;
use cubenet_verify::{self as verify, Collision, Trace};

use crate::{ReportError, Scene};

/// The messages of an exchange on a scene.
#[derive(Clone, Debug)]
pub struct TracedExchange {
    network: Network,
    pub(crate) trace: Trace,
    /// The name of each task.
    pub(crate) tasks: Vec<String>,
    pub(crate) model: CollisionModel,
}

impl TracedExchange {
    /// Checks that every path keeps to the working links. `tasks` names the trace's tasks.
    pub fn new(
        scene: &Scene,
        trace: Trace,
        tasks: Vec<String>,
        model: CollisionModel,
    ) -> Result<Self, ReportError> {
        for (message, path) in trace.messages() {
            let stray = path.windows(2).find(|hop| !scene.has_link(hop[0], hop[1]));
            let problem = match stray {
                Some(hop) => format!("there is no link from {} to {}", hop[0], hop[1]),
                None if path[0].0 >= scene.nodes => format!("there is no node {}", path[0]),
                None if message.task >= tasks.len() as u64 => "its task has no name".to_owned(),
                None => continue,
            };
            let line = message.line;
            return Err(ReportError::Invalid(format!("line {line} of the trace: {problem}")));
        }
        Ok(Self { network: scene.network()?, trace, tasks, model })
    }

    /// The messages that cross each directed link.
    pub(crate) fn loads(&self) -> BTreeMap<(u64, u64), f64> {
        let mut loads = BTreeMap::new();
        for (_, path) in self.trace.messages() {
            for hop in path.windows(2) {
                *loads.entry((hop[0].0, hop[1].0)).or_default() += 1.0;
            }
        }
        loads
    }

    pub(crate) fn each_collision(&self, visit: impl FnMut(Collision)) {
        verify::each_collision(&self.network, &self.trace, self.model, visit);
    }

    /// The first clock of each round, by round.
    pub(crate) fn round_starts(&self) -> BTreeMap<u64, i64> {
        let mut starts = BTreeMap::new();
        for (message, _) in self.trace.messages() {
            let start = starts.entry(message.round).or_insert(message.start);
            *start = message.start.min(*start);
        }
        starts
    }

    /// The path of the first message between two nodes.
    pub fn path(&self, source: Node, destination: Node) -> Option<Vec<Node>> {
        let mut messages = self.trace.messages();
        let found =
            messages.find(|(sent, _)| (sent.source, sent.destination) == (source, destination));
        found.map(|(_, path)| path)
    }
}
