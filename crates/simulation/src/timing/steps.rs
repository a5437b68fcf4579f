//! Runs a schedule step by step, with no barrier: each node waits only for its own transfers.

use cubenet_topology::{Network, Node};
use cubenet_verify::collective::Transfers;
use rustc_hash::FxHashMap;

use super::Hardware;
use super::flows::Flows;
use crate::Progress;

/// The transfers that one node sends or receives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agenda {
    /// The node.
    pub node: Node,
    /// Their indices, in the order of their steps.
    pub transfers: Vec<u32>,
}

impl Agenda {
    /// One for each node that sends or receives, by address.
    pub fn all(transfers: &Transfers) -> Vec<Self> {
        let mut by_node: FxHashMap<Node, Vec<u32>> = FxHashMap::default();
        for (index, transfer) in (0..).zip(transfers.iter()) {
            by_node.entry(transfer.from).or_default().push(index);
            by_node.entry(transfer.to).or_default().push(index);
        }
        let mut all: Vec<Self> =
            by_node.into_iter().map(|(node, transfers)| Self { node, transfers }).collect();
        all.sort_unstable_by_key(|agenda| agenda.node);
        all
    }
}

/// By the index of a task, the bytes of each chunk in its transfers.
pub type ChunkBytes<'a> = &'a dyn Fn(u32) -> f64;

/// How far a node has come.
struct Runner {
    node: Node,
    ahead: std::vec::IntoIter<u32>,
    /// For each step, the number of its unfinished transfers that are due by then.
    open: Vec<(u64, u32)>,
    /// When it has paid the overheads of all its sends so far.
    idle_from: f64,
}

impl Runner {
    /// Goes on through its steps until it must wait for one of its transfers. A transfer is *due* at the step
    /// after its last. In a step, the node is ready at once to receive, and for each send when it has paid
    /// that one's overhead.
    fn proceed(&mut self, transfers: &Transfers, flows: &mut Flows) {
        let mut entered = None;
        while let Some(&index) = self.ahead.as_slice().first() {
            let transfer = transfers.get(index as usize);
            if self.open.iter().any(|&(due, _)| due <= transfer.step.into()) {
                return;
            }
            match self.open.iter_mut().find(|open| open.0 == transfer.due()) {
                Some(open) => open.1 += 1,
                None => self.open.push((transfer.due(), 1)),
            }
            self.ahead.next();
            self.idle_from = self.idle_from.max(flows.now);
            entered.take_if(|(step, _)| *step != transfer.step);
            let (_, mut ready) = *entered.get_or_insert((transfer.step, self.idle_from));
            if transfer.from == self.node {
                self.idle_from += flows.overhead;
                ready = self.idle_from;
            }
            flows.post(index, ready);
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
        let mut flows = Flows::new(network, self, transfers, bytes);
        let (count, mut runners) = (transfers.iter().len(), FxHashMap::default());
        for Agenda { node, transfers: own } in Agenda::all(transfers) {
            let mut runner =
                Runner { node, ahead: own.into_iter(), open: Vec::new(), idle_from: 0.0 };
            runner.proceed(transfers, &mut flows);
            runners.insert(node, runner);
        }
        let (mut ended, mut done) = (Vec::new(), 0);
        while flows.advance(&mut ended) {
            for index in ended.drain(..) {
                let transfer = transfers.get(index as usize);
                for node in [transfer.from, transfer.to] {
                    runners.entry(node).and_modify(|runner| {
                        runner.finish(transfer.due());
                        runner.proceed(transfers, &mut flows);
                    });
                }
                done += 1;
                if done % 4096 == 0 {
                    progress(done, count as u64);
                }
            }
        }
        debug_assert_eq!(done, count as u64, "a transfer waits only for those of earlier steps");
        rounded(flows.now * flows.unit)
    }
}
