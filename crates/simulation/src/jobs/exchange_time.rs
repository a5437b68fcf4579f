//! Run times that depend on how fast a job's group can exchange.

use cubenet_allocation::{Aligned, Group, Machine};
use cubenet_routing::Router;
use cubenet_topology::{Network, Node};
use rustc_hash::FxHashMap;

use super::{JobsError, LinkLoads};
use crate::exchange::{Exchange, Schedule, Task};

/// A measure of how long a group's all-to-all exchange takes when it is alone.
pub struct ExchangeCost<'a> {
    network: &'a Network,
    method: Method<'a>,
}

enum Method<'a> {
    /// The clocks are kept by processors, moved by symmetry so that the first is as low as possible.
    Clocks(&'a dyn Router, &'a dyn Schedule, FxHashMap<Vec<Node>, f64>),
    BusiestLink(&'a LinkLoads<'a>),
}

impl<'a> ExchangeCost<'a> {
    /// The `clocks_queued` under a schedule.
    pub fn clocks(
        network: &'a Network,
        router: &'a dyn Router,
        schedule: &'a dyn Schedule,
    ) -> Self {
        Self { network, method: Method::Clocks(router, schedule, FxHashMap::default()) }
    }

    /// The messages on the busiest link, which needs no plan.
    pub fn busiest_link(loads: &'a LinkLoads<'a>) -> Self {
        Self { network: loads.network, method: Method::BusiestLink(loads) }
    }

    fn of(&mut self, group: &Group, size: u64) -> Result<f64, JobsError> {
        let (router, schedule, known) = match &mut self.method {
            Method::BusiestLink(loads) => return loads.busiest(group, size),
            Method::Clocks(router, schedule, known) => (*router, *schedule, known),
        };
        let symmetries = self.network.topology().xor_symmetries() & router.xor_symmetries();
        let offset = group.nodes().next().map_or(0, |first| first.0 & symmetries);
        let nodes: Vec<Node> =
            group.nodes().take(size as usize).map(|node| node ^ offset).collect();
        if let Some(&known) = known.get(&nodes) {
            return Ok(known);
        }
        let tasks = [Task::among(nodes.clone())?];
        let exchange = Exchange::new(self.network, router, &tasks)?;
        let measures = exchange.measure(&schedule.timetable(&exchange)?)?;
        if measures.undeliverable > 0 {
            return Err(JobsError::Unreachable);
        }
        Ok(*known.entry(nodes).or_insert(measures.clocks_queued.unwrap_or(measures.clocks) as f64))
    }
}

/// A job spends a share of its time in all-to-all exchange. That share is scaled by its group's
/// [cost](ExchangeCost) over that of an aligned group of the same size: a GCS on a perfect HHC, a block
/// elsewhere.
///
/// Each exchange is measured **alone**. [`Interference`](super::Interference) adds what jobs do to each other.
pub struct ExchangeTime<'a> {
    cost: ExchangeCost<'a>,
    intact: Option<ExchangeCost<'a>>,
    share: f64,
    aligned: Machine,
}

impl<'a> ExchangeTime<'a> {
    /// `share` is the part of its time that a job on an aligned group spends exchanging.
    /// On a network with faults, the aligned group is measured by `intact`, which is the
    /// same cost on the network without them.
    pub fn by_cost(cost: ExchangeCost<'a>, intact: Option<ExchangeCost<'a>>, share: f64) -> Self {
        let network = cost.network.intact();
        let aligned = Aligned::gcs(network).unwrap_or_else(|_| Aligned::block(network));
        Self { cost, intact, share, aligned: Machine::new(network, Box::new(aligned)) }
    }

    /// The factor on the run time of a job that uses the lowest `size` ranks of `group`.
    pub fn stretch(&mut self, group: &Group, size: u64) -> Result<f64, JobsError> {
        if self.intact.as_ref().unwrap_or(&self.cost).network.faults().is_some() {
            let problem =
                "on a network with faults, run times need the cost of an exchange without them";
            return Err(JobsError::Invalid(problem.to_owned()));
        }
        let Some(aligned) = self.aligned.find(size)?.filter(|_| size > 1) else { return Ok(1.0) };
        let own = self.cost.of(group, size)?;
        let reference = self.intact.as_mut().unwrap_or(&mut self.cost).of(&aligned, size)?;
        Ok(1.0 + self.share * (own / reference - 1.0))
    }
}
