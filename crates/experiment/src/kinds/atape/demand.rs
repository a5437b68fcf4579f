//! A traffic pattern as an exchange: one task of one message for each free node.

use cubenet_allocation::{Aligned, Machine, random_words};
use cubenet_simulation::exchange::Task;
use cubenet_simulation::traffic::Traffic;
use cubenet_topology::Network;

use super::tasks::MAX_SOURCES;
use crate::kinds::busy::Busy;
use crate::{Point, PointError};

pub(super) fn tasks(point: &Point, network: &Network) -> Result<Vec<Task>, PointError> {
    if let Some(key) = ["k", "tasks", "task", "grouping", "destinations"]
        .into_iter()
        .find(|key| point.settings().is_given(key))
    {
        return Err(PointError::skipped(format!(
            "`traffic` takes the place of `{key}`: remove one of them"
        ))
        .about(key));
    }
    if network.nodes() > MAX_SOURCES {
        return Err(PointError::skipped(format!(
            "every node would send, and the limit is {MAX_SOURCES} sources: use a smaller network"
        ))
        .about("traffic"));
    }
    let traffic: Box<dyn Traffic> = point.build("traffic", network)?;
    let mut machine = Machine::new(network, Box::new(Aligned::block(network)));
    machine.occupy(Busy::of(point)?.all())?;
    // A draw for every address, so that a node's destination does not depend on what is busy.
    let draws: Vec<u64> = match traffic.is_random() {
        true => random_words(point.seed("traffic")).take(network.nodes() as usize).collect(),
        false => Vec::new(),
    };
    let task = |source: cubenet_topology::Node| {
        let destination =
            traffic.destination(source, draws.get(source.index()).copied().unwrap_or(0));
        Ok(Task::new(
            vec![source],
            vec![destination.map_err(|error| PointError::Failed(error.to_string()))?],
        )?)
    };
    machine.occupancy().free_nodes().map(task).collect()
}
