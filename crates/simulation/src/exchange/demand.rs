//! The *demand* that planners work from: a list of pairs, in which a pair may repeat. Tasks are one
//! way to write it down. The pairs and the resources that they compete for are taken modulo symmetry.
//!
//! A message claims a different clock at each hop, so it never collides with its own translates.
//! A plan for one source of each orbit, on links taken modulo the translations, is a plan for all.

use std::cmp::Reverse;

use cubenet_routing::{Pair, Words};
use cubenet_topology::{Metric, Node, Port};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::numbering::Numbering;
use super::symmetry::Products;
use super::{CollisionModel, Exchange, ExchangeError, Flight, Plan, Sender};

#[derive(Clone, Copy)]
struct Message {
    /// The index of its source's orbit.
    orbit: u32,
    length: u32,
    destination: Node,
}

pub(super) struct Demand<'a, 'b> {
    pub(super) exchange: &'b Exchange<'a>,
    pub(super) metric: &'a Metric,
    numbering: Numbering<'a, Products<'a>>,
    /// Sources that act alike. The first of each is the one planned.
    orbits: Vec<Vec<Sender>>,
    /// Longest first.
    messages: Vec<Message>,
}

impl<'a, 'b> Demand<'a, 'b> {
    pub(super) fn new(exchange: &'b Exchange<'a>) -> Result<Self, ExchangeError> {
        // A translation can turn an undirected link end for end.
        let symmetric = exchange.model != CollisionModel::HalfDuplex;
        let translations = symmetric.then(|| Products::keeping(exchange.network, exchange.tasks));
        Self::modulo(exchange, translations.unwrap_or_default())
    }

    pub(super) fn modulo(
        exchange: &'b Exchange<'a>,
        translations: Products<'a>,
    ) -> Result<Self, ExchangeError> {
        let (tasks, metric) = (exchange.tasks, exchange.network.metric()?);
        let orbits = orbits(&translations, Sender::all(tasks).collect());
        // Round by round, so that among equally long messages every source gets its turn.
        let (mut messages, mut sending): (Vec<Message>, Vec<u32>) =
            (Vec::new(), (0..orbits.len() as u32).collect());
        for round in 0..tasks.iter().map(|task| task.k()).max().unwrap_or(0) {
            sending.retain(|&orbit| round < tasks[orbits[orbit as usize][0].task].k());
            for &orbit in &sending {
                let Sender { task, rank, node } = orbits[orbit as usize][0];
                let destination = tasks[task].destinations()[(rank + round) % tasks[task].k()];
                // A message with no path is left out, and the count reports it.
                let length = metric.distance(node, destination).unwrap_or(0);
                messages.extend((length > 0).then_some(Message { orbit, length, destination }));
            }
        }
        messages.par_sort_by_key(|message| Reverse(message.length));
        Ok(Self {
            exchange,
            metric,
            numbering: Numbering::new(exchange, translations),
            orbits,
            messages,
        })
    }

    /// The longest distance.
    pub(super) fn longest(&self) -> u32 {
        self.messages.first().map_or(0, |message| message.length)
    }

    /// The number of messages to plan.
    pub(super) fn len(&self) -> usize {
        self.messages.len()
    }

    pub(super) fn pair(&self, message: usize) -> Pair {
        let Message { orbit, destination, .. } = self.messages[message];
        Pair { source: self.orbits[orbit as usize][0].node, destination }
    }

    /// Whether all nodes met so far are alike, so that the resources are just the ports.
    pub(super) fn is_one_node(&self) -> bool {
        self.numbering.links() == self.numbering.ports as usize
            && self.exchange.model == CollisionModel::Link
    }

    /// What a hop from `from` through `port` to `to` claims.
    #[inline]
    pub(super) fn resource(&mut self, from: Node, port: Port, to: Node) -> u32 {
        self.numbering.resource(from, port, to)
    }

    /// Gives every translate of a planned message the same start and word, in order of start.
    pub(super) fn expand(&self, solution: &Solution) -> Plan {
        let mut order: Vec<(u32, u32)> =
            solution.placed.iter().zip(0..).map(|(&(_, start), place)| (start, place)).collect();
        order.par_sort_unstable();
        let mut plan = Plan::default();
        for (start, place) in order {
            let message = self.messages[solution.placed[place as usize].0 as usize];
            let orbit = &self.orbits[message.orbit as usize];
            for sender in orbit {
                let pair = Pair {
                    source: sender.node,
                    destination: self.numbering.classes.carry(
                        orbit[0].node,
                        sender.node,
                        message.destination,
                    ),
                };
                plan.push(
                    Flight { task: sender.task as u32, round: 0, pair, start: start.into() },
                    solution.words.word(place as usize),
                );
            }
        }
        plan
    }
}

fn orbits(translations: &Products, senders: Vec<Sender>) -> Vec<Vec<Sender>> {
    if translations.is_trivial() {
        return senders.into_iter().map(|sender| vec![sender]).collect();
    }
    let by_node: FxHashMap<Node, Sender> =
        senders.iter().map(|&sender| (sender.node, sender)).collect();
    let (mut seen, mut orbits) = (FxHashSet::default(), Vec::new());
    for sender in senders {
        if !seen.contains(&sender.node) {
            let mut orbit: Vec<Sender> =
                translations.orbit(sender.node).iter().map(|node| by_node[node]).collect();
            orbit.sort_unstable_by_key(|member| (member.task, member.rank));
            seen.extend(orbit.iter().map(|member| member.node));
            orbits.push(orbit);
        }
    }
    orbits
}

/// A start and a word for each message of a [`Demand`], in the order in which they were placed.
#[derive(Default)]
pub(super) struct Solution {
    /// The message and its start.
    pub(super) placed: Vec<(u32, u32)>,
    pub(super) words: Words,
    pub(super) clocks: u64,
}

impl Solution {
    pub(super) fn push(&mut self, message: usize, start: u32, word: &[Port]) {
        self.placed.push((message as u32, start));
        self.words.push(word);
        self.clocks = self.clocks.max(u64::from(start) + word.len() as u64);
    }
}
