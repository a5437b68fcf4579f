//! The messages of an exchange as transfers, which can be timed and handed to other programs.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_topology::Node;
use cubenet_verify::Trace;
use cubenet_verify::collective::{Transfer, TransferList, Transfers};

use crate::exchange::{Exchange, ExchangeError, Timetable};

/// The two sides of a task, each by address. The message from the s-th source to the d-th
/// destination is chunk `d * sources.len() + s`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sides {
    /// The nodes that send.
    pub sources: Vec<Node>,
    /// The nodes that receive.
    pub destinations: Vec<Node>,
}

/// An exchange as transfers.
///
/// Each message is one transfer along its path. A round is a step, and a plan is a single step, since its
/// clocks have no length in seconds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExchangeTransfers {
    /// The transfers.
    pub transfers: Transfers,
    /// The tasks that send anything.
    pub tasks: Vec<Sides>,
    /// Whether its steps are rounds.
    pub in_rounds: bool,
}

fn unsupported(problem: impl ToString) -> ExchangeError {
    ExchangeError::Unsupported(problem.to_string())
}

impl ExchangeTransfers {
    /// Of the messages that a timetable sends.
    pub fn of_timetable(exchange: &Exchange, timetable: &Timetable) -> Result<Self, ExchangeError> {
        let mut trace = Trace::default();
        exchange.trace(timetable, |flight, word| {
            let (from, to) = (flight.pair.source, flight.pair.destination);
            let path = cubenet_routing::check_word(exchange.network, flight.pair, word)?;
            let start = i64::try_from(flight.start).map_err(unsupported)?;
            trace
                .push(0, flight.task.into(), flight.round.into(), from, to, start, &path)
                .map_err(unsupported)
        })?;
        Self::of_trace(&trace, matches!(timetable, Timetable::Rounds(_)))
    }

    /// Of a trace whose paths are sound. It is in rounds if the messages of each round start together,
    /// and if it is `known_in_rounds` or names a round other than 0, which a plan never does.
    pub fn of_trace(trace: &Trace, known_in_rounds: bool) -> Result<Self, ExchangeError> {
        let messages = || trace.messages().filter(|(_, path)| path.len() > 1);
        let mut sides: BTreeMap<u64, [BTreeSet<Node>; 2]> = BTreeMap::new();
        let (mut starts, mut has_rounds) = (BTreeMap::new(), true);
        for (message, _) in messages() {
            let [sources, destinations] = sides.entry(message.task).or_default();
            sources.insert(message.source);
            destinations.insert(message.destination);
            has_rounds &= *starts.entry(message.round).or_insert(message.start) == message.start;
        }
        let in_rounds = has_rounds && (known_in_rounds || starts.keys().any(|&round| round > 0));
        let numbers: Vec<u64> = sides.keys().copied().collect();
        let listed = |[sources, destinations]: [BTreeSet<Node>; 2]| Sides {
            sources: Vec::from_iter(sources),
            destinations: Vec::from_iter(destinations),
        };
        let tasks: Vec<Sides> = sides.into_values().map(listed).collect();
        // Rounds run in the order of their starts, whatever their numbers.
        let starts = Vec::from_iter(BTreeSet::from_iter(starts.into_values()));

        let mut list = TransferList::routed();
        for (message, path) in messages() {
            let task = numbers.partition_point(|&number| number < message.task);
            let Sides { sources, destinations } = &tasks[task];
            let place = |nodes: &[Node], node: Node| nodes.partition_point(|&other| other < node);
            let chunk = place(destinations, message.destination) * sources.len()
                + place(sources, message.source);
            let chunk = u32::try_from(chunk)
                .map_err(|_| unsupported("a task is too large to number in 32 bits"))?;
            let round = || starts.partition_point(|&start| start < message.start) as u32;
            let mut transfer = Transfer::new(
                if in_rounds { round() } else { 0 },
                message.source,
                message.destination,
            );
            transfer.task = task as u32;
            list.push(transfer, &path[1..path.len() - 1], [chunk]).map_err(unsupported)?;
        }
        Ok(Self { transfers: list.finish(), tasks, in_rounds })
    }
}
