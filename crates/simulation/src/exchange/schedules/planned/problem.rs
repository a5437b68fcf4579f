//! The messages to plan and the resources that they compete for, both modulo symmetry.
//!
//! A message claims a different clock at each hop, so it never collides with its own translates.
//! A plan for one source of each orbit, on links taken modulo the translations, is a plan for all.

use std::cmp::Reverse;

use cubenet_routing::Pair;
use cubenet_topology::{Metric, Node, Port};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Solution;
use crate::exchange::schedules::translations::Translations;
use crate::exchange::{CollisionModel, Exchange, ExchangeError, Flight, Plan, Sender};

/// Up to this size, a node's class is found by its address.
const DENSE_NODES: u64 = 1 << 22;

#[derive(Clone, Copy)]
struct Message {
    /// The index of its source's orbit.
    orbit: u32,
    length: u32,
    destination: Node,
}

pub(super) struct Problem<'a, 'b> {
    pub(super) exchange: &'b Exchange<'a>,
    pub(super) metric: &'a Metric,
    translations: Translations<'a>,
    /// Sources that act alike. The first of each is the one planned.
    orbits: Vec<Vec<Sender>>,
    /// Longest first.
    messages: Vec<Message>,
    /// One more than the class of each node met so far, so that zeroed memory means none.
    dense: Vec<u32>,
    sparse: FxHashMap<Node, u32>,
    classes: u32,
}

impl<'a, 'b> Problem<'a, 'b> {
    pub(super) fn new(exchange: &'b Exchange<'a>) -> Result<Self, ExchangeError> {
        let (network, tasks, metric) =
            (exchange.network, exchange.tasks, exchange.network.metric()?);
        // A translation can turn an undirected link end for end.
        let group =
            network.topology().cayley().filter(|_| exchange.model != CollisionModel::HalfDuplex);
        let translations =
            group.map(|group| Translations::keeping(group, tasks)).unwrap_or_default();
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
        let dense =
            vec![0; if network.nodes() <= DENSE_NODES { network.nodes() as usize } else { 0 }];
        Ok(Self {
            exchange,
            metric,
            translations,
            orbits,
            messages,
            dense,
            sparse: FxHashMap::default(),
            classes: 0,
        })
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
        self.classes == 1 && self.exchange.model == CollisionModel::Link
    }

    /// What a hop from `from` through `port` to `to` claims.
    #[inline]
    pub(super) fn resource(&mut self, from: Node, port: Port, to: Node) -> u32 {
        let network = self.exchange.network;
        let (node, port) = match self.exchange.model {
            CollisionModel::Node => return self.class(to),
            CollisionModel::HalfDuplex if to < from => {
                (to, network.port_to(to, from).unwrap_or(port))
            }
            _ => (from, port),
        };
        self.class(node) * u32::from(network.ports()) + u32::from(port.0)
    }

    #[inline]
    fn class(&mut self, node: Node) -> u32 {
        match self.dense.get(node.index()).or_else(|| self.sparse.get(&node)) {
            Some(&entry) if entry != 0 => entry - 1,
            _ => self.add_class(node),
        }
    }

    #[cold]
    fn add_class(&mut self, node: Node) -> u32 {
        self.classes += 1;
        for member in self.translations.orbit(node) {
            *self
                .dense
                .get_mut(member.index())
                .unwrap_or_else(|| self.sparse.entry(member).or_default()) = self.classes;
        }
        self.classes - 1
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
                    destination: self.translations.carry(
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

fn orbits(translations: &Translations, senders: Vec<Sender>) -> Vec<Vec<Sender>> {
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
