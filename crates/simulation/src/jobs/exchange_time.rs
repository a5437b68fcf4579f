//! Run times that depend on how fast a job's group can exchange.

use cubenet_allocation::{Aligned, Group, Machine};
use cubenet_routing::Router;
use cubenet_topology::{Network, Node};
use rustc_hash::FxHashMap;

use super::JobsError;
use crate::exchange::{Exchange, Schedule, Task};

/// A job spends a share of its time in all-to-all exchange. That share is scaled by its group's
/// `clocks_queued` over that of an aligned group of the same size: a GCS on a perfect HHC, a block
/// elsewhere.
///
/// Each exchange is measured **alone**. Jobs start at different times, so they are not in lock step,
/// and what their traffic does to each other is left out.
pub struct ExchangeTime<'a> {
    network: &'a Network,
    router: &'a dyn Router,
    schedule: &'a dyn Schedule,
    share: f64,
    aligned: Machine,
    /// By processors, moved by symmetry so that the first is as low as possible.
    clocks: FxHashMap<Vec<Node>, u64>,
}

impl<'a> ExchangeTime<'a> {
    /// `share` is the part of its time that a job on an aligned group spends exchanging.
    pub fn new(
        network: &'a Network,
        router: &'a dyn Router,
        schedule: &'a dyn Schedule,
        share: f64,
    ) -> Self {
        let aligned = Machine::new(
            network,
            Box::new(Aligned::gcs(network).unwrap_or_else(|_| Aligned::block(network))),
        );
        Self { network, router, schedule, share, aligned, clocks: FxHashMap::default() }
    }

    /// The factor on the run time of a job that uses the lowest `size` ranks of `group`.
    pub fn stretch(&mut self, group: &Group, size: u64) -> Result<f64, JobsError> {
        if self.network.faults().is_some() {
            let problem = "run times cannot follow exchanges on a network with faults, where no aligned group is a fair reference";
            return Err(JobsError::Invalid(problem.to_owned()));
        }
        let Some(aligned) = self.aligned.find(size)?.filter(|_| size > 1) else { return Ok(1.0) };
        let (own, reference) = (self.clocks(group, size)?, self.clocks(&aligned, size)?);
        Ok(1.0 + self.share * (own as f64 / reference as f64 - 1.0))
    }

    fn clocks(&mut self, group: &Group, size: u64) -> Result<u64, JobsError> {
        let symmetries = self.network.topology().xor_symmetries() & self.router.xor_symmetries();
        let offset = group.nodes().next().map_or(0, |first| first.0 & symmetries);
        let nodes: Vec<Node> =
            group.nodes().take(size as usize).map(|node| node ^ offset).collect();
        if let Some(&known) = self.clocks.get(&nodes) {
            return Ok(known);
        }
        let tasks = [Task::among(nodes.clone())?];
        let exchange = Exchange::new(self.network, self.router, &tasks)?;
        let measures = exchange.measure(&self.schedule.timetable(&exchange)?)?;
        Ok(*self.clocks.entry(nodes).or_insert(measures.clocks_queued.unwrap_or(measures.clocks)))
    }
}
