//! Messages that are given pair by pair, by a traffic pattern or in a file. Each is a task of its own.

use std::collections::HashSet;
use std::sync::Arc;

use cubenet_allocation::{Aligned, Machine, random_words};
use cubenet_formats::demand::{self, DemandFile, Unit};
use cubenet_packets::traffic::ToLiving;
use cubenet_routing::Pair;
use cubenet_simulation::exchange::Task;
use cubenet_topology::{Network, Node};

use super::super::busy::Busy;
use super::keys::{DemandKeys, DemandUnit};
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
    let pairs = match file(point)? {
        Some(file) => of_file(point, &file, outcome)?,
        None => of_pattern(point, &network)?,
    };
    Ok(Task::each(pairs))
}

fn file(point: &Point) -> Result<Option<Arc<DemandFile>>, PointError> {
    let DemandKeys { demand, demand_unit, .. } = point.settings().read()?;
    let Some(file) = demand else { return Ok(None) };
    let unit = demand_unit
        .map(|unit| if unit == DemandUnit::Bytes { Unit::Bytes } else { Unit::Messages });
    let read = || {
        let network = point.topology()?;
        let mut read = file.read(|input| demand::read(network, input, unit))?;
        read.notes.iter_mut().for_each(|note| *note = format!("{}: {note}", file.name()));
        Ok(read)
    };
    point
        .share(&["demand", "demand_unit"], "demand", read)
        .map(Some)
        .map_err(|error| error.about("demand"))
}

/// The number of messages, if a demand or a pattern gives them.
pub(super) fn messages(point: &Point) -> Result<Option<f64>, PointError> {
    if !point.settings().is_given("demand") {
        let processors = point.topology()?.processors().min(MAX_SOURCES);
        return Ok(point.settings().is_given("traffic").then_some(processors as f64));
    }
    Ok(file(point)?.map(|file| file.entries.iter().map(|entry| entry.count as f64).sum()))
}

/// The bytes of each task, if a demand gives them.
pub(super) fn sizes(point: &Point) -> Result<Vec<f64>, PointError> {
    let Some(file) = file(point)? else { return Ok(Vec::new()) };
    let sizes = file
        .entries
        .iter()
        .filter_map(|entry| Some(std::iter::repeat_n(entry.bytes? as f64, entry.count as usize)));
    Ok(sizes.flatten().collect())
}

fn of_file(
    point: &Point,
    file: &DemandFile,
    outcome: &mut Outcome,
) -> Result<Vec<(Pair, u64)>, PointError> {
    file.notes.iter().for_each(|note| outcome.note(note));
    if file.entries[0].bytes.is_some() && point.settings().is_given("bytes") {
        return Err(PointError::skipped(
            "the demand gives the size of each message: remove `bytes`",
        )
        .about("bytes"));
    }
    let busy: HashSet<Node> = Busy::of(point)?.all().into_iter().collect();
    let mut ends =
        file.entries.iter().flat_map(|entry| [entry.pair.source, entry.pair.destination]);
    match ends.find(|node| busy.contains(node)) {
        Some(node) => {
            Err(PointError::Refused(format!("node {node} is busy, but the demand lists it")))
        }
        None => Ok(file.entries.iter().map(|entry| (entry.pair, entry.count)).collect()),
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
