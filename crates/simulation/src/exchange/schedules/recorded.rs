//! A schedule that was made elsewhere: the rows of a trace, matched with the tasks.

use std::collections::{BTreeMap, BTreeSet};

use cubenet_routing::{Pair, RouteError, Words};
use cubenet_topology::{Network, Node, Port};
use rustc_hash::FxHashMap;

use super::ledger::Ledger;
use crate::exchange::{
    Exchange, ExchangeError, Flight, Plan, Rounds, Schedule, Sender, Task, Timetable,
};
use cubenet_verify::Trace;

/// Sends each message at the clock and along the path that a trace gives it.
///
/// If the trace keeps barrier rounds, it is run as such. So a trace of `xor` gives every number that
/// `xor` gives, in every collision model.
#[derive(Clone, Debug)]
pub struct Recorded {
    plan: Plan,
    /// The line of each message in its file.
    lines: Vec<u64>,
    /// What the file calls each task.
    names: Vec<String>,
}

impl Recorded {
    /// `names` has a name for each task of the trace. Tasks that are named by numbers run in the
    /// order of those, which matters under a stagger.
    ///
    /// Fails if a row starts before clock 0, or its path does not follow links between its ends.
    pub fn new(network: &Network, trace: &Trace, names: &[String]) -> Result<Self, ExchangeError> {
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_key(|&task| names[task].parse().unwrap_or(i64::MAX));
        let numbers: FxHashMap<u64, u32> = order.iter().map(|&task| task as u64).zip(0..).collect();
        let (mut plan, mut lines) = (Plan::default(), Vec::new());
        for (row, path) in trace.messages() {
            let pair = Pair { source: row.source, destination: row.destination };
            let wrong = |problem: &str| {
                ExchangeError::Other(format!(
                    "line {}: the message from {} to {} {problem}",
                    row.line, row.source, row.destination
                ))
            };
            let port = |hop: &[Node]| network.port_to(network.node(hop[0].0).ok()?, hop[1]);
            let word: Option<Vec<Port>> = path.windows(2).map(port).collect();
            let word = word.ok_or_else(|| wrong("takes a hop that is no working link"))?;
            if (path.first(), path.last()) != (Some(&pair.source), Some(&pair.destination)) {
                return Err(wrong("has a path between other nodes"));
            }
            let start = row.start.try_into().map_err(|_| wrong("starts before clock 0"))?;
            let round = row.round.try_into().map_err(|_| wrong("has a round above 2^32"))?;
            let task = *numbers.get(&row.task).ok_or_else(|| wrong("has a task without a name"))?;
            // A row in which a node keeps its own message says nothing.
            if !word.is_empty() {
                plan.push(Flight { task, round, pair, start }, &word);
                lines.push(row.line);
            }
        }
        if lines.is_empty() {
            return Err(ExchangeError::Other("the trace has no messages".to_owned()));
        }
        Ok(Self { plan, lines, names: order.iter().map(|&task| names[task].clone()).collect() })
    }

    /// The source that sends each row's message.
    fn senders(&self, exchange: &Exchange) -> Result<Vec<Sender>, ExchangeError> {
        let mut sending: FxHashMap<Node, Vec<Sender>> = FxHashMap::default();
        let mut ranks: FxHashMap<(usize, Node), usize> = FxHashMap::default();
        for sender in Sender::all(exchange.tasks) {
            sending.entry(sender.node).or_default().push(sender);
            let destination = exchange.tasks[sender.task].destinations()[sender.rank];
            ranks.insert((sender.task, destination), sender.rank);
        }
        let mut ledger = Ledger::new(exchange.tasks);
        let book = |(flight, line): (&Flight, &u64)| {
            let Pair { source, destination } = flight.pair;
            let with_rank =
                |&sender: &Sender| Some((sender, *ranks.get(&(sender.task, destination))?));
            let owners = sending.get(&source).into_iter().flatten().filter_map(with_rank);
            // Where tasks share a pair, the trace's own numbering of its tasks decides.
            let owner = owners.filter(|_| source != destination).min_by_key(|&(sender, rank)| {
                (ledger.is_sent(sender, rank), sender.task != flight.task as usize)
            });
            let (sender, rank) = owner.ok_or_else(|| {
                ExchangeError::Other(format!(
                    "line {line}: no task has a message from {source} to {destination}"
                ))
            })?;
            ledger.send(sender, rank, || format!("on line {line}")).map(|()| sender)
        };
        let senders = self
            .plan
            .flights
            .iter()
            .zip(&self.lines)
            .map(book)
            .collect::<Result<_, ExchangeError>>()?;
        // A message that faults cut off cannot be asked for.
        let metric = exchange.network.faults().and_then(|_| exchange.network.metric().ok());
        let complete = ledger.check_complete(|pair| {
            metric.is_none_or(|metric| metric.distance(pair.source, pair.destination).is_some())
        });
        complete.map_err(|error| match metric {
            None => error,
            Some(_) => ExchangeError::Other(format!(
                "{error}: a trace may leave out only the pairs that faults leave without any path"
            )),
        })?;
        Ok(senders)
    }
}

impl Schedule for Recorded {
    fn timetable<'a>(&self, exchange: &Exchange<'a>) -> Result<Timetable<'a>, ExchangeError> {
        exchange.check_kept(exchange.messages())?;
        let (senders, mut plan) = (self.senders(exchange)?, self.plan.clone());
        for (flight, sender) in plan.flights.iter_mut().zip(&senders) {
            flight.task = sender.task as u32;
        }
        Ok(match Barriers::find(exchange, &plan, &senders) {
            Some(rounds) => Timetable::Rounds(Box::new(rounds)),
            None => Timetable::Plan(in_order(&plan)),
        })
    }

    fn uses_router(&self) -> bool {
        false
    }

    /// A task of the trace has the sources and destinations that occur in its rows. If they differ
    /// in number, each of its messages becomes a task.
    fn tasks(&self) -> Result<Option<Vec<Task>>, ExchangeError> {
        let mut rows: BTreeMap<u32, BTreeSet<Pair>> = BTreeMap::new();
        for flight in &self.plan.flights {
            rows.entry(flight.task).or_default().insert(flight.pair);
        }
        let mut tasks = Vec::new();
        for (task, pairs) in rows {
            let side =
                |end: fn(&Pair) -> Node| Vec::from_iter(BTreeSet::from_iter(pairs.iter().map(end)));
            let (sources, destinations) = (side(|pair| pair.source), side(|pair| pair.destination));
            if sources.len() == destinations.len() {
                tasks.push(Task::new(sources, destinations)?);
                continue;
            }
            for &source in &sources {
                for &destination in destinations.iter().filter(|&&node| node != source) {
                    if !pairs.contains(&Pair { source, destination }) {
                        return Err(ExchangeError::Other(format!(
                            "the message from {source} to {destination} is never sent in the task `{}`",
                            self.names[task as usize]
                        )));
                    }
                    tasks.push(Task::new(vec![source], vec![destination])?);
                }
            }
        }
        Ok(Some(tasks))
    }
}

/// The plan in an order that does not depend on the file's. Queued messages wait at the end of each
/// round, so rounds that overlap within a task, and are no barriers, are dropped.
fn in_order(plan: &Plan) -> Plan {
    let mut rows: Vec<(&Flight, &[Port])> = plan.iter().collect();
    rows.sort_by_key(|&(flight, word)| {
        (flight.task, flight.round, flight.start, flight.pair, word)
    });
    let (mut overlap, mut arrived) = (false, (0, 0));
    for round in rows.chunk_by(|(a, _), (b, _)| (a.task, a.round) == (b.task, b.round)) {
        let (first, ends) =
            (round[0].0, round.iter().map(|(at, word)| at.start + word.len() as u64));
        overlap |= (first.task, first.start) < arrived;
        arrived = (first.task, ends.max().unwrap_or(0));
    }
    let mut ordered = Plan::default();
    for (flight, word) in rows {
        ordered.push(Flight { round: if overlap { 0 } else { flight.round }, ..*flight }, word);
    }
    ordered
}

/// Rounds that each start when the one before has arrived, with a word for each message.
struct Barriers {
    rounds: u64,
    /// The destination and the number of the word, by round, task and source rank.
    messages: FxHashMap<(u32, u32, u32), (Node, u32)>,
    words: Words,
}

impl Barriers {
    fn find(exchange: &Exchange, plan: &Plan, senders: &[Sender]) -> Option<Self> {
        let mut spans: BTreeMap<u32, (u64, u64)> = BTreeMap::new();
        for (flight, word) in plan.iter() {
            let (start, longest) = spans.entry(flight.round).or_insert((flight.start, 0));
            (*start == flight.start).then_some(())?;
            *longest = (*longest).max(word.len() as u64);
        }
        spans
            .values()
            .try_fold(0, |due, &(start, longest)| (start == due).then_some(due + longest))?;
        // Rounds keep their numbers unless that leaves so many empty that counting would crawl.
        let numbers: Vec<u32> = spans.into_keys().collect();
        let keep = numbers.last().is_none_or(|&last| (last as usize) < 2 * numbers.len());
        let number =
            |round: u32| if keep { round } else { numbers.partition_point(|&n| n < round) as u32 };
        let mut messages = FxHashMap::default();
        for ((flight, sender), word) in plan.flights.iter().zip(senders).zip(0..) {
            let key = (number(flight.round), sender.task as u32, sender.rank as u32);
            messages.insert(key, (flight.pair.destination, word)).is_none().then_some(())?;
        }
        let rounds = numbers.last().map_or(0, |&last| u64::from(number(last)) + 1);
        let sources = Sender::all(exchange.tasks).count() as u64;
        exchange.check_routed(rounds.saturating_mul(sources)).ok()?;
        Some(Self { rounds, messages, words: plan.words.clone() })
    }

    fn get(&self, round: u64, sender: Sender) -> Option<(Node, u32)> {
        self.messages.get(&(round as u32, sender.task as u32, sender.rank as u32)).copied()
    }
}

impl Rounds for Barriers {
    fn count(&self) -> u64 {
        self.rounds
    }

    fn destination(&self, round: u64, sender: Sender) -> Option<Node> {
        self.get(round, sender).map(|(destination, _)| destination)
    }

    fn chooses_paths(&self) -> bool {
        true
    }

    fn route(&self, round: u64, sender: Sender, word: &mut Vec<Port>) -> Result<(), RouteError> {
        word.extend(
            self.get(round, sender).map_or(&[][..], |(_, at)| self.words.word(at as usize)),
        );
        Ok(())
    }
}
