//! The definitions, written as simply as possible: the oracle of the tests and the baseline of the
//! benchmarks. Slow, and without symmetry or limits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use cubenet_routing::{Pair, RouteError, check_word, path};
use cubenet_topology::Node;

use super::{CollisionModel, Exchange, ExchangeError, Resource, Rounds, Sender};

/// What [`count`] reports.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The messages sent.
    pub messages: u64,
    /// The links that they cross.
    pub hops: u64,
    /// The claims beyond the first.
    pub collisions: u64,
    /// When the last message arrives.
    pub clocks: u64,
    /// The collisions of each resource that has any.
    pub by_resource: BTreeMap<Resource, u64>,
}

struct Message {
    task: u64,
    path: Vec<Node>,
}

fn messages(
    exchange: &Exchange,
    rounds: &dyn Rounds,
    round: u64,
) -> Result<Vec<Message>, ExchangeError> {
    let mut all = Vec::new();
    for sender in Sender::all(exchange.tasks) {
        let Some(to) = rounds.destination(round, sender).filter(|&to| to != sender.node) else {
            continue;
        };
        let path = match rounds.word(round) {
            _ if rounds.chooses_paths() => {
                let mut word = Vec::new();
                rounds.route(round, sender, &mut word)?;
                check_word(exchange.network, Pair { source: sender.node, destination: to }, &word)
            }
            Some(word) => {
                check_word(exchange.network, Pair { source: sender.node, destination: to }, word)
            }
            None => path(exchange.network, exchange.router, sender.node, to),
        };
        let path = match path {
            Err(
                RouteError::NoPath { .. } | RouteError::Blocked { .. } | RouteError::Dropped { .. },
            ) => continue,
            path => path?,
        };
        all.push(Message { task: sender.task as u64, path });
    }
    Ok(all)
}

fn resource(model: CollisionModel, from: Node, to: Node) -> Resource {
    match model {
        CollisionModel::HalfDuplex => Resource::Undirected(from.min(to), from.max(to)),
        CollisionModel::Node => Resource::Node(to),
        _ => Resource::Directed(from, to),
    }
}

/// Counts claims in a hash map; of all tasks, or of one task while the others stay silent.
pub fn count(
    exchange: &Exchange,
    rounds: &dyn Rounds,
    only_task: Option<u64>,
) -> Result<Counts, ExchangeError> {
    let (mut counts, mut barrier) = (Counts::default(), 0);
    let mut claimed: HashSet<(u64, Resource)> = HashSet::new();
    for round in 0..rounds.count() {
        let messages = messages(exchange, rounds, round)?;
        for message in
            messages.iter().filter(|message| only_task.is_none_or(|task| task == message.task))
        {
            let start = barrier + message.task * u64::from(exchange.stagger);
            for (clock, link) in (start..).zip(message.path.windows(2)) {
                let when = if exchange.model == CollisionModel::Circuit { round } else { clock };
                let resource = resource(exchange.model, link[0], link[1]);
                if !claimed.insert((when, resource)) {
                    counts.collisions += 1;
                    *counts.by_resource.entry(resource).or_default() += 1;
                }
                counts.hops += 1;
                counts.clocks = counts.clocks.max(clock + 1);
            }
            counts.messages += 1;
        }
        barrier += longest(&messages);
        if !exchange.is_staggered() {
            claimed.clear();
        }
    }
    Ok(counts)
}

fn longest(messages: &[Message]) -> u64 {
    messages.iter().map(|message| message.path.len() as u64 - 1).max().unwrap_or(0)
}

/// The time that the rounds take when messages wait their turn.
pub fn clocks_queued(exchange: &Exchange, rounds: &dyn Rounds) -> Result<u64, ExchangeError> {
    // Tasks in step share one line of rounds. Staggered tasks have one each.
    let mut lines: HashMap<u64, Vec<(u64, Vec<Message>)>> = HashMap::new();
    let mut barrier = 0;
    for round in 0..rounds.count() {
        let messages = messages(exchange, rounds, round)?;
        let length = longest(&messages);
        for message in messages {
            let delay = message.task * u64::from(exchange.stagger);
            let line = lines.entry(delay).or_default();
            if line.last().is_none_or(|(start, _)| *start != barrier + delay) {
                line.push((barrier + delay, Vec::new()));
            }
            line.last_mut().expect("just pushed").1.push(message);
        }
        barrier += length;
    }
    if exchange.model == CollisionModel::Circuit {
        return Ok(lines
            .into_values()
            .flatten()
            .map(|(_, messages)| circuits(exchange, messages))
            .sum());
    }
    let mut moving: Vec<(u64, Message, usize)> = Vec::new();
    let mut lateness: HashMap<u64, u64> = HashMap::new();
    let mut clock = 0;
    while !moving.is_empty() || lines.values().any(|line| !line.is_empty()) {
        for (&key, line) in &mut lines {
            let late = lateness.entry(key).or_default();
            if line.first().is_some_and(|(start, _)| start + *late <= clock)
                && moving.iter().all(|entry| entry.0 != key)
            {
                let (start, messages) = line.remove(0);
                *late = clock - start;
                moving.extend(messages.into_iter().map(|message| (key, message, 0)));
            }
        }
        moving.sort_by_key(|(_, message, hop)| priority(exchange, message, *hop));
        let mut served = HashSet::new();
        for (_, message, hop) in &mut moving {
            *hop += usize::from(served.insert(resource(
                exchange.model,
                message.path[*hop],
                message.path[*hop + 1],
            )));
        }
        moving.retain(|(_, message, hop)| hop + 1 < message.path.len());
        clock += 1;
    }
    Ok(clock)
}

fn priority(exchange: &Exchange, message: &Message, hop: usize) -> impl Ord + use<> {
    let (source, destination) = (message.path[0].0, message.path[message.path.len() - 1].0);
    let beta = source & !exchange.network.topology().xor_symmetries();
    (beta, source ^ destination, Reverse(hop), source.count_ones() % 2, source, message.task)
}

fn circuits(exchange: &Exchange, mut waiting: Vec<Message>) -> u64 {
    waiting.sort_by_key(|message| priority(exchange, message, 0));
    let mut clocks = 0;
    while !waiting.is_empty() {
        let mut held: HashSet<Vec<Node>> = HashSet::new();
        let (going, blocked): (Vec<Message>, _) = waiting.into_iter().partition(|message| {
            let free = message.path.windows(2).all(|link| !held.contains(link));
            held.extend(message.path.windows(2).filter(|_| free).map(<[Node]>::to_vec));
            free
        });
        clocks += longest(&going);
        waiting = blocked;
    }
    clocks
}
