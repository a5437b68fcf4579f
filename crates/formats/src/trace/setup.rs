//! What a trace cannot say of itself: the goal of its collective, and the speeds that it was timed with.
//! A run writes this as JSON, beside the trace.

use std::io::{Read, Write};

use cubenet_simulation::collective::{Action, Collective, Goal, Transfers};
use cubenet_simulation::timing::{Hardware, LinkSpeed, Stage};
use cubenet_topology::{MAX_TABLE_NODES, Network, Node, OwnSpeed};
use serde::{Deserialize, Serialize};

use crate::FormatError;

fn invalid(problem: impl ToString) -> FormatError {
    FormatError::Invalid(problem.to_string())
}

/// The size of the data and the speed of the links, as far as they were given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timing {
    /// By default a million.
    pub bytes: Option<u64>,
    /// In bytes a second; by default 25e9.
    pub link_bandwidth: Option<f64>,
    /// In seconds; by default 1e-6.
    pub link_latency: Option<f64>,
    /// By default that of the other links.
    pub external_bandwidth: Option<f64>,
    /// By default that of the other links.
    pub external_latency: Option<f64>,
    /// In seconds; by default 0.
    pub overhead: Option<f64>,
    /// In bytes a second; by default there is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub injection_bandwidth: Option<f64>,
}

impl Timing {
    /// The size of a chunk, or of a vector that is cut into chunks.
    pub fn size(&self) -> u64 {
        self.bytes.unwrap_or(1_000_000).max(1)
    }

    /// The speed of the links.
    pub fn hardware(&self) -> Result<Hardware, FormatError> {
        let (bandwidth, latency) = (
            self.link_bandwidth.unwrap_or(OwnSpeed::USUAL_BANDWIDTH),
            self.link_latency.unwrap_or(1e-6),
        );
        let internal = LinkSpeed::new(bandwidth, latency).map_err(invalid)?;
        let external = LinkSpeed::new(
            self.external_bandwidth.unwrap_or(bandwidth),
            self.external_latency.unwrap_or(latency),
        );
        Hardware::new(internal, external.map_err(invalid)?, self.overhead.unwrap_or(0.0))
            .and_then(|it| {
                self.injection_bandwidth.map_or(Ok(it), |limit| it.with_injection(limit))
            })
            .map_err(invalid)
    }
}

/// The stages of a program, and how often they run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProgramSetup {
    /// At least 1.
    pub repeat: u64,
    /// Each one's first step, and the addresses that compute with their seconds.
    stages: Vec<(u32, Vec<(u64, f64)>)>,
}

impl ProgramSetup {
    /// Of a program that was run.
    pub fn new(stages: &[Stage], repeat: u64) -> Self {
        let plain = |it: &Stage| {
            (it.step, it.computing.iter().map(|&(node, seconds)| (node.0, seconds)).collect())
        };
        Self { repeat, stages: stages.iter().map(plain).collect() }
    }

    /// Fails unless they, the `sizes` and the transfers fit the network and each other.
    pub fn stages(
        &self,
        network: &Network,
        transfers: &Transfers,
        sizes: &[f64],
    ) -> Result<Vec<Stage>, FormatError> {
        let mut links = (0..transfers.iter().len()).flat_map(|index| transfers.links(index));
        if let Some((from, to)) = links
            .find(|&(from, to)| from.0 >= network.nodes() || network.port_to(from, to).is_none())
        {
            return Err(invalid(format!("the network has no working link from {from} to {to}")));
        }
        let next_stage =
            |step: u32| self.stages.get(self.stages.partition_point(|stage| stage.0 <= step));
        let is_sound = self.repeat > 0
            && self.stages.is_sorted_by_key(|stage| stage.0)
            && self
                .stages
                .iter()
                .flat_map(|stage| &stage.1)
                .all(|it| it.0 < network.nodes() && (0.0..=1e9).contains(&it.1))
            && sizes.iter().all(|&size| size > 0.0)
            && transfers.iter().all(|it| {
                (it.task as usize) < sizes.len()
                    && next_stage(it.step).is_none_or(|next| it.due() <= next.0.into())
            });
        let stage = |(step, computing): &(u32, Vec<(u64, f64)>)| Stage {
            step: *step,
            computing: computing.iter().map(|&(node, seconds)| (Node(node), seconds)).collect(),
        };
        is_sound
            .then(|| self.stages.iter().map(stage).collect())
            .ok_or_else(|| invalid("the program beside the trace does not fit it"))
    }
}

/// The file beside a trace. Whatever it leaves out has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TraceSetup {
    /// The name of the collective. By default, the one that the transfers look like.
    pub collective: Option<String>,
    /// The addresses of each task, by rank. By default, one task of all working processors.
    pub ranks: Option<Vec<Vec<u64>>>,
    /// The parts of a chunk. By default, as many as the transfers name.
    pub parts: Option<u16>,
    /// Whether the size is that of a vector, which is cut into a chunk for each rank. Without it, as in all
    /// traces of commit fc31e63 and before, the size is that of one chunk.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_cut: bool,
    /// Whether an exchange is known to run in rounds, even if its trace has only round 0.
    pub in_rounds: bool,
    /// The bits of each field of an address, for printing it in binary.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<u32>,
    /// The size of the messages of each task that sends any, where they differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<f64>,
    /// If it is the trace of a program, what lies between its transfers. Their `task` is then the index of their size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program: Option<ProgramSetup>,
    /// The speeds.
    pub timing: Timing,
}

impl TraceSetup {
    /// The extension that takes the place of the trace's.
    pub const EXTENSION: &str = "json";

    /// Of a collective or, without a goal, of an exchange.
    pub fn new(goal: Option<&Goal>, timing: Timing) -> Self {
        let addresses = |ranks: &Vec<Node>| ranks.iter().map(|node| node.0).collect();
        Self {
            collective: goal.map(|goal| goal.collective().to_string()),
            ranks: goal.map(|goal| goal.tasks().iter().map(addresses).collect()),
            parts: goal.map(Goal::parts),
            is_cut: goal.is_some_and(Goal::is_cut),
            in_rounds: false,
            fields: Vec::new(),
            sizes: Vec::new(),
            program: None,
            timing,
        }
    }

    /// Reads the JSON.
    pub fn read(input: impl Read) -> Result<Self, FormatError> {
        let text = cubenet_text::decode(&cubenet_text::unpacked(input, 1 << 28)?)?;
        serde_json::from_str(&text).map_err(invalid)
    }

    /// Writes the JSON.
    pub fn write(&self, mut out: impl Write) -> Result<(), FormatError> {
        writeln!(out, "{}", serde_json::to_string(self).map_err(invalid)?)?;
        Ok(out.flush()?)
    }

    /// What the transfers must achieve.
    pub fn goal(&self, network: &Network, transfers: &Transfers) -> Result<Goal, FormatError> {
        if self.program.is_some() {
            return Err(invalid(
                "this is the trace of a program, which only `convert --format simgrid` reads",
            ));
        }
        let tasks: Vec<Vec<Node>> = match &self.ranks {
            Some(tasks) => {
                tasks.iter().map(|ranks| ranks.iter().copied().map(Node).collect()).collect()
            }
            None => {
                if network.processors() > MAX_TABLE_NODES {
                    return Err(invalid(
                        "the network is too large for all its processors to be ranks: name the ranks",
                    ));
                }
                vec![
                    (0..network.processors())
                        .map(Node)
                        .filter(|&node| network.is_alive(node))
                        .collect(),
                ]
            }
        };
        let collective = match &self.collective {
            Some(name) => Collective::named(name)
                .ok_or_else(|| invalid(format!("`{name}` is no collective")))?,
            None => likeliest(transfers, tasks.first().map_or(&[], Vec::as_slice)),
        };
        let named_parts =
            || transfers.iter().map(|transfer| transfer.part.saturating_add(1)).max().unwrap_or(1);
        let goal = Goal::new(network, collective, tasks, self.parts.unwrap_or_else(named_parts))
            .map_err(invalid)?
            .with_cut(self.is_cut);
        Transfers::check_size(goal.least_moves()).map_err(invalid)?;
        Ok(goal)
    }
}

/// No two collectives agree both in their actions and in the chunks that they move.
fn likeliest(transfers: &Transfers, ranks: &[Node]) -> Collective {
    let has = |action| transfers.iter().any(|transfer| transfer.action == action);
    let chunks = || {
        (0..transfers.iter().len())
            .flat_map(|index| transfers.chunks(index))
            .map(|carried| carried.chunk as usize)
    };
    let (lowest, highest) = (chunks().min().unwrap_or(0), chunks().max().unwrap_or(0));
    match (has(Action::Add), has(Action::Copy)) {
        (true, true) => Collective::AllReduce,
        (true, false) if highest == 0 => Collective::Reduce,
        (true, false) => Collective::ReduceScatter,
        _ if highest == 0 => Collective::Broadcast,
        _ if highest >= ranks.len() => Collective::AllToAll,
        _ if lowest == 0 => Collective::AllGather,
        _ if transfers.iter().next().map(|first| &first.from) == ranks.first() => {
            Collective::Scatter
        }
        _ => Collective::Gather,
    }
}
