//! Messages that are given pair by pair, by a traffic pattern or in a file. Each is a task of its own.

use std::collections::HashSet;

use cubenet_allocation::{Aligned, Machine, random_words};
use cubenet_config::InputFile;
use cubenet_formats::demand;
use cubenet_packets::traffic::ToLiving;
use cubenet_routing::Pair;
use cubenet_simulation::exchange::Task;
use cubenet_topology::{Network, Node};

use super::super::busy::Busy;
use super::keys::DemandKeys;
use super::tasks::MAX_SOURCES;
use crate::{Outcome, Point, PointError};

/// The key that gives this point's messages, if one does.
pub(super) fn key(point: &Point) -> Option<&'static str> {
    ["demand", "traffic"].into_iter().find(|key| point.settings().is_given(key))
}

pub(super) fn tasks(
    point: &Point,
    given: &str,
    outcome: &mut Outcome,
) -> Result<Vec<Task>, PointError> {
    let others = ["k", "tasks", "task", "grouping", "destinations", "traffic"];
    if let Some(key) =
        others.into_iter().find(|&key| key != given && point.settings().is_given(key))
    {
        return Err(PointError::skipped(format!(
            "`{given}` takes the place of `{key}`: remove one of them"
        ))
        .about(key));
    }
    let network = point.network()?;
    let pairs = match point.settings().read::<DemandKeys>()?.demand {
        Some(file) => {
            of_file(point, &file, &network, outcome).map_err(|error| error.about("demand"))?
        }
        None => of_pattern(point, &network)?,
    };
    Ok(Task::each(pairs))
}

fn of_file(
    point: &Point,
    file: &InputFile,
    network: &Network,
    outcome: &mut Outcome,
) -> Result<Vec<(Pair, u64)>, PointError> {
    let read = file.read(|input| demand::read(network, input))?;
    read.notes.iter().for_each(|note| outcome.note(format!("{}: {note}", file.name())));
    let busy: HashSet<Node> = Busy::of(point)?.all().into_iter().collect();
    let mut ends = read.pairs.iter().flat_map(|(pair, _)| [pair.source, pair.destination]);
    match ends.find(|node| busy.contains(node)) {
        Some(node) => {
            Err(PointError::Refused(format!("node {node} is busy, but the demand lists it")))
        }
        None => Ok(read.pairs),
    }
}

/// One message from each free node.
fn of_pattern(point: &Point, network: &Network) -> Result<Vec<(Pair, u64)>, PointError> {
    if network.processors() > MAX_SOURCES {
        return Err(PointError::skipped(format!(
            "every node would send, and the limit is {MAX_SOURCES} sources: use a smaller network"
        ))
        .about("traffic"));
    }
    let traffic = ToLiving::wrap(network, point.build("traffic", network)?);
    let mut machine = Machine::new(network, Box::new(Aligned::block(network)));
    machine.occupy(Busy::of(point)?.all())?;
    // A draw for every address, so that a node's destination does not depend on what is busy.
    let draws: Vec<u64> = match traffic.is_random() {
        true => random_words(point.seed("traffic")).take(network.processors() as usize).collect(),
        false => Vec::new(),
    };
    let message = |source: Node| {
        let destination = traffic
            .destination(source, draws.get(source.index()).copied().unwrap_or(0))
            .map_err(|error| PointError::Failed(error.to_string()))?;
        Ok((Pair { source, destination }, 1))
    };
    machine.occupancy().free_nodes().map(message).collect()
}
