//! Runs a schedule step by step, with no barrier: each node waits only for its own transfers.

use cubenet_topology::{Network, Node};
use cubenet_verify::collective::Transfers;
use rustc_hash::FxHashMap;

use super::Hardware;
use super::flows::Flows;
use crate::Progress;

/// By the index of a task, the bytes of each chunk in its transfers.
pub type ChunkBytes<'a> = &'a dyn Fn(u32) -> f64;

/// A part of a program. A node enters it when all its own earlier transfers are done, and then first computes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// The step of its first transfers. Those of earlier stages are due by then.
    pub step: u32,
    /// The nodes that compute, each with its seconds.
    pub computing: Vec<(Node, f64)>,
}

/// Transfers with the computing between them, run so many times over.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    /// Those of one run.
    pub transfers: &'a Transfers,
    /// Their sizes.
    pub bytes: ChunkBytes<'a>,
    /// In the order of their steps. A single collective needs none.
    pub stages: &'a [Stage],
    /// At least 1.
    pub repeat: u64,
}

/// What one node does in one run of a course.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agenda {
    /// The node.
    pub node: Node,
    /// The indices of the transfers that it sends or receives, in the order of their steps.
    pub transfers: Vec<u32>,
    /// By stage, the seconds that it computes.
    pub computing: Vec<f64>,
}

impl<'a> Course<'a> {
    /// Transfers alone, run once.
    pub fn of(transfers: &'a Transfers, bytes: ChunkBytes<'a>) -> Self {
        Self { transfers, bytes, stages: &[], repeat: 1 }
    }

    /// One for each node that sends, receives or computes, by address.
    pub fn agendas(&self) -> Vec<Agenda> {
        let new = |&node: &Node| Agenda {
            node,
            transfers: Vec::new(),
            computing: vec![0.0; self.stages.len()],
        };
        let mut by_node: FxHashMap<Node, Agenda> = FxHashMap::default();
        for (index, transfer) in (0..).zip(self.transfers.iter()) {
            for node in [transfer.from, transfer.to] {
                by_node.entry(node).or_insert_with_key(new).transfers.push(index);
            }
        }
        for (number, stage) in self.stages.iter().enumerate() {
            for &(node, seconds) in &stage.computing {
                by_node.entry(node).or_insert_with_key(new).computing[number] += seconds;
            }
        }
        let mut all = Vec::from_iter(by_node.into_values());
        all.sort_unstable_by_key(|agenda| agenda.node);
        all
    }
}

/// The time of one node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Elapsed {
    /// The node.
    pub node: Node,
    /// When it is done.
    pub seconds: f64,
    /// The seconds that it spends in each stage, waiting included, over all runs.
    pub by_stage: Vec<f64>,
}

/// How far a node has come. Its times are in the units of [`Flows`].
struct Runner {
    agenda: Agenda,
    /// The runs that it has ended, and in this one the stages that it has entered and the transfers that it has posted.
    runs: u64,
    stages: usize,
    posted: usize,
    /// For each step, the number of its unfinished transfers that are due by then.
    open: Vec<(u64, u32)>,
    /// When it has done all its computing, and paid the overheads of all its sends so far.
    idle_from: f64,
    in_stage_since: f64,
    by_stage: Vec<f64>,
}

impl Runner {
    fn new(agenda: Agenda) -> Self {
        let by_stage = vec![0.0; agenda.computing.len()];
        Self {
            agenda,
            runs: 0,
            stages: 0,
            posted: 0,
            open: Vec::new(),
            idle_from: 0.0,
            in_stage_since: 0.0,
            by_stage,
        }
    }

    /// Goes on through its steps until it must wait for one of its transfers. A transfer is *due* at the step
    /// after its last. In a step, the node is ready at once to receive, and for each send when it has paid
    /// that one's overhead.
    fn proceed(&mut self, course: &Course, flows: &mut Flows) {
        let mut entered = None;
        while self.runs < course.repeat {
            let next = self
                .agenda
                .transfers
                .get(self.posted)
                .map(|&index| (index, course.transfers.get(index as usize)));
            let next_stage = course.stages.get(self.stages);
            let Some((index, transfer)) =
                next.filter(|(_, it)| next_stage.is_none_or(|stage| it.step < stage.step))
            else {
                if !self.open.is_empty() {
                    return;
                }
                self.end_stage(flows);
                entered = None;
                continue;
            };
            if self.open.iter().any(|&(due, _)| due <= transfer.step.into()) {
                return;
            }
            match self.open.iter_mut().find(|open| open.0 == transfer.due()) {
                Some(open) => open.1 += 1,
                None => self.open.push((transfer.due(), 1)),
            }
            self.posted += 1;
            self.idle_from = self.idle_from.max(flows.now);
            entered.take_if(|(step, _)| *step != transfer.step);
            let (_, mut ready) = *entered.get_or_insert((transfer.step, self.idle_from));
            if transfer.from == self.agenda.node {
                self.idle_from += flows.overhead;
                ready = self.idle_from;
            }
            flows.post(index, ready);
        }
    }

    /// Enters the next stage and computes, or ends the run.
    fn end_stage(&mut self, flows: &Flows) {
        self.idle_from = self.idle_from.max(flows.now);
        let since = std::mem::replace(&mut self.in_stage_since, self.idle_from);
        if let Some(last) = self.stages.checked_sub(1) {
            self.by_stage[last] += self.idle_from - since;
        }
        match self.agenda.computing.get(self.stages) {
            Some(seconds) => {
                (self.idle_from, self.stages) =
                    (self.idle_from + seconds / flows.unit, self.stages + 1)
            }
            None => (self.runs, self.stages, self.posted) = (self.runs + 1, 0, 0),
        }
    }

    fn finish(&mut self, due: u64) {
        self.open.retain_mut(|open| {
            open.1 -= u32::from(open.0 == due);
            open.1 > 0
        });
    }
}

/// Keeps twelve digits of a time, since rounding has made the others meaningless.
pub fn rounded(seconds: f64) -> f64 {
    format!("{seconds:.11e}").parse().unwrap_or(seconds)
}

impl Hardware {
    /// The time until the last transfer has arrived.
    ///
    /// A node enters a step when those of its own sends and receives that are due by then are done. It then
    /// pays the overhead of each send in turn. When both ends of a transfer are ready, it waits for its
    /// links' latencies, and then flows over its whole path at once.
    pub fn seconds(
        &self,
        network: &Network,
        transfers: &Transfers,
        bytes: ChunkBytes,
        progress: Progress,
    ) -> f64 {
        let all = self.run(network, &Course::of(transfers, bytes), progress);
        all.iter().map(|elapsed| elapsed.seconds).fold(0.0, f64::max)
    }

    /// Times a course by the same rules, node by node. Its memory does not grow with the runs.
    pub fn run(&self, network: &Network, course: &Course, progress: Progress) -> Vec<Elapsed> {
        let mut flows = Flows::new(network, self, course.transfers, course.bytes);
        let mut runners = Vec::from_iter(course.agendas().into_iter().map(Runner::new));
        runners.iter_mut().for_each(|runner| runner.proceed(course, &mut flows));
        let places: FxHashMap<Node, usize> =
            runners.iter().map(|it| it.agenda.node).zip(0..).collect();
        let (count, mut ended, mut done) =
            (course.transfers.iter().len() as u64 * course.repeat, Vec::new(), 0);
        while flows.advance(&mut ended) {
            for index in ended.drain(..) {
                let transfer = course.transfers.get(index as usize);
                for node in [transfer.from, transfer.to] {
                    let runner = &mut runners[places[&node]];
                    runner.finish(transfer.due());
                    runner.proceed(course, &mut flows);
                }
                done += 1;
                if done % 4096 == 0 {
                    progress(done, count);
                }
            }
        }
        debug_assert_eq!(done, count, "a transfer waits only for those of earlier steps");
        let elapsed = |runner: Runner| Elapsed {
            node: runner.agenda.node,
            seconds: rounded(runner.idle_from * flows.unit),
            by_stage: runner.by_stage.iter().map(|time| time * flows.unit).collect(),
        };
        runners.into_iter().map(elapsed).collect()
    }
}
