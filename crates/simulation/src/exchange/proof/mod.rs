//! Searching for the certificate that proves the highest lower bound.
//!
//! The candidates are the cuts of [`clocks_bound`](Exchange::clocks_bound), and the weights of a
//! [`Flow`]. Each is judged by the checker in [`verify`](cubenet_verify), so nothing here is trusted.
//!
//! A certificate is a solution of the dual of multicommodity flow; the allowance for clocks in which a link
//! cannot be used is ours. If three messages must cross one link, a weight of 1 on it proves at least 3
//! clocks. Judging a candidate costs O(sources) shortest-path searches.

mod cuts;

use cubenet_topology::{MAX_TABLE_NODES, Metric, Node};

use super::demand::Demand;
use super::flow::Flow;
use super::{Exchange, ExchangeError, Proof, Sender};
use cubenet_verify::Certificate;

/// How often the weights of a flow are made steeper and tried.
const STAGES: usize = 5;

impl Exchange<'_> {
    /// The best lower bound that can be found for these tasks, whatever their schedule.
    pub fn prove(&self) -> Result<Proof, ExchangeError> {
        let mut prover = Prover::new(self)?;
        if prover.can_check()
            && let Some(mut flow) = Flow::new(&mut Demand::new(self)?)
        {
            flow.spread(self.progress);
            prover.sharpen(&mut flow);
        }
        Ok(prover.finish())
    }

    fn is_surely_deliverable(&self) -> bool {
        let mut pairs = self.tasks.iter().flat_map(|task| {
            task.destinations()
                .iter()
                .flat_map(|&to| task.sources().iter().map(move |&from| (from, to)))
        });
        let mut has_paths =
            |metric: &Metric| pairs.all(|(from, to)| metric.distance(from, to).is_some());
        self.network.faults().is_none() || self.metric().is_some_and(&mut has_paths)
    }
}

/// Keeps the best certificate that it has been shown.
pub(super) struct Prover<'a, 'b> {
    exchange: &'b Exchange<'a>,
    sends: Vec<(Node, &'a [Node])>,
    /// What is known without a certificate.
    floor: u64,
    clocks: u64,
    certificate: Certificate,
}

impl<'a, 'b> Prover<'a, 'b> {
    /// Starts from the best cut.
    pub(super) fn new(exchange: &'b Exchange<'a>) -> Result<Self, ExchangeError> {
        let tasks = exchange.tasks;
        let sends = Sender::all(tasks).map(|at| (at.node, tasks[at.task].destinations())).collect();
        let (longest, spread) = exchange.distance_bounds()?;
        // `clocks_bound` counts every message, so it holds only if each has a path.
        let floor = if exchange.is_surely_deliverable() { exchange.clocks_bound()? } else { 0 };
        let mut prover =
            Self { exchange, sends, floor, clocks: longest, certificate: Certificate::default() };
        if prover.can_check() {
            cuts::try_all(&mut prover, longest, spread);
        }
        Ok(prover)
    }

    pub(super) fn can_check(&self) -> bool {
        let exchange = self.exchange;
        exchange.network.nodes() <= MAX_TABLE_NODES
            && exchange.metric().is_some()
            && exchange.check_kept(exchange.messages()).is_ok()
    }

    /// The best bound so far.
    pub(super) fn clocks(&self) -> u64 {
        self.clocks.max(self.floor)
    }

    fn consider(&mut self, weights: impl Iterator<Item = ((Node, Node), u64)>) {
        let Ok(certificate) = Certificate::new(self.exchange.network, weights) else { return };
        let clocks =
            certificate.least_clocks(self.exchange.network, &self.sends, self.exchange.model);
        if let Some(clocks) = clocks.ok().filter(|&clocks| clocks > self.clocks) {
            (self.clocks, self.certificate) = (clocks, certificate);
        }
    }

    /// Makes a spread flow's weights ever steeper, and tries them, until none could prove more.
    pub(super) fn sharpen(&mut self, flow: &mut Flow) {
        let passes = (1_000_000 / flow.work()).clamp(3, 60);
        let (mut steepness, mut toll) = (40.0, 0.01);
        for _ in 0..STAGES {
            if self.is_best_for(flow) || !self.can_check() {
                break;
            }
            for _ in 0..passes {
                steepness *= 1.0 + 0.7 / passes as f64;
                toll /= 1.0 + 3.0 / passes as f64;
                flow.pass(steepness, toll);
            }
            // Small weights cost more than they bring, and without them fewer messages pay.
            for least in [0.1, toll, 0.0] {
                if !self.is_best_for(flow) {
                    self.consider(flow.heavy_links(least));
                }
            }
        }
    }

    /// Whether the flow fits into the clocks that are proved, so that no weights prove more.
    fn is_best_for(&self, flow: &Flow) -> bool {
        flow.top() <= self.clocks() as f64 + 0.02
    }

    pub(super) fn finish(self) -> Proof {
        let is_checked = self.can_check() && self.clocks >= self.floor;
        Proof { clocks: self.clocks(), certificate: is_checked.then_some(self.certificate) }
    }
}
