//! Lower bounds on the clocks and the rounds of any schedule without collisions.
//!
//! These are the textbook cut and distance bounds: what must cross some links, divided by their number.
//! In an all-to-all exchange on the 3-cube, 16 messages cross each address bit one way over 4 links, so
//! it takes at least 4 clocks. Summing the distances costs O(messages), less by symmetry, and the cuts
//! cost O(processors in tasks × (address bits + ports)) where links are counted in closed form.

use cubenet_topology::{Metric, Node};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::symmetry::Symmetry;
use super::{CollisionModel, Exchange, ExchangeError, Sender, Task, Timetable};

/// Some nodes, whose links to the rest many messages must cross.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    /// The cluster with this lowest address.
    Cluster(Node),
    /// The nodes in which this address bit is set.
    Bit(u32),
    Node(Node),
}

/// The links that leave a side, or those that enter it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cut {
    pub(super) side: Side,
    pub(super) leaving: bool,
}

impl Exchange<'_> {
    /// The largest of: the longest distance; a node's messages over its degree; a cluster's
    /// outgoing messages over its external links; for each address bit, the messages that cross it
    /// one way over the links that do; all hops over all directed links.
    ///
    /// In the `half-duplex` model, both directions share each of these links. In the `node` model, a
    /// node takes in one message a clock, so all hops are shared among the nodes.
    ///
    /// The first and last are left out where the network has no exact distances.
    pub fn clocks_bound(&self) -> Result<u64, ExchangeError> {
        let (longest, spread) = self.distance_bounds()?;
        let mut bound = longest.max(spread);
        self.each_cut(|cut, clocks| {
            if cut.leaving || !matches!(cut.side, Side::Cluster(_)) {
                bound = bound.max(clocks);
            }
        });
        Ok(bound)
    }

    /// The longest distance, and all hops over all resources. Both are 0 without distances.
    pub(super) fn distance_bounds(&self) -> Result<(u64, u64), ExchangeError> {
        let Some(metric) = self.metric() else { return Ok((0, 0)) };
        let symmetry = Symmetry::of_messages(self);
        let senders = symmetry.representatives(Sender::all(self.tasks));
        self.check_routed(senders.iter().map(|sender| self.tasks[sender.task].k() as u64).sum())?;
        let join = |(longest, sum): (u64, u64), (other, more): (u64, u64)| {
            (longest.max(other), sum + more)
        };
        let from = |sender: &Sender| {
            let distances = self.tasks[sender.task]
                .destinations()
                .iter()
                .filter_map(|&to| metric.distance(sender.node, to));
            distances.map(|distance| (distance.into(), distance.into())).fold((0, 0), join)
        };
        let (longest, sum) = senders.par_iter().map(from).reduce(|| (0, 0), join);
        let resources = match self.model {
            CollisionModel::HalfDuplex => self.network.topology().links(),
            CollisionModel::Node => self.network.living_nodes(),
            _ => 2 * self.network.topology().links(),
        };
        Ok((longest, share(sum * symmetry.copies(), resources)))
    }

    /// The distances, if the network has them for so many destinations.
    pub(super) fn metric(&self) -> Option<&Metric> {
        let destinations = self.tasks.iter().map(|task| task.k() as u64).sum();
        self.network.metric().ok().filter(|metric| metric.check_destinations(destinations).is_ok())
    }

    /// No schedule without collisions, in which a processor sends and receives at most once a round,
    /// has fewer rounds. It is the most messages that one processor sends or receives or, if that is
    /// more, the timetable's [`congestion`](super::Rounds::congestion).
    ///
    /// `None` if the timetable is not of that kind, since it could then lie below the bound.
    pub fn rounds_bound(&self, timetable: &Timetable) -> Option<u64> {
        let congestion = match timetable {
            Timetable::Rounds(rounds) => rounds.congestion(),
            Timetable::Plan(_) => None,
        };
        self.is_one_port(timetable).then(|| self.most_messages().max(congestion.unwrap_or(0)))
    }

    /// Whether no processor sends twice, or receives twice, in a round. It is false if there are too many
    /// messages to tell.
    fn is_one_port(&self, timetable: &Timetable) -> bool {
        let rounds = match timetable {
            Timetable::Rounds(rounds) => rounds,
            Timetable::Plan(plan) => {
                return are_distinct(plan.iter().map(|(it, _)| (it.round, it.pair.source)))
                    && are_distinct(plan.iter().map(|(it, _)| (it.round, it.pair.destination)));
            }
        };
        if rounds.matches_ranks() && !self.tasks_overlap() {
            return true;
        }
        let senders = Vec::from_iter(Sender::all(self.tasks));
        let mut pairs = Vec::new();
        self.check_routed(rounds.room(senders.len())).is_ok()
            && (0..rounds.count()).all(|round| {
                pairs.clear();
                rounds.pairs(round, &rounds.among(round, &senders), &mut pairs);
                are_distinct(pairs.iter().map(|pair| pair.source))
                    && are_distinct(pairs.iter().map(|pair| pair.destination))
            })
    }

    /// Whether two tasks share a source, or share a destination.
    pub(super) fn tasks_overlap(&self) -> bool {
        let sides = [Task::sources, Task::destinations];
        self.tasks.len() > 1
            && !sides.into_iter().all(|side| are_distinct(self.tasks.iter().flat_map(side)))
    }

    /// The most messages that one processor sends or receives.
    pub(super) fn most_messages(&self) -> u64 {
        if let [task] = self.tasks {
            return task.messages().div_ceil(task.k() as u64);
        }
        self.crossings(Some).into_values().flatten().max().unwrap_or(0)
    }

    /// Visits the cuts round each node, cluster and address bit, each with its messages over its links.
    pub(super) fn each_cut(&self, mut visit: impl FnMut(Cut, u64)) {
        let network = self.network;
        let shared = self.model == CollisionModel::HalfDuplex;
        let mut visit_both = |side: Side, [out, into]: [u64; 2], links: u64| {
            let is_one_node = matches!(side, Side::Node(_)) && self.model == CollisionModel::Node;
            let [out, into] = if shared { [out + into; 2] } else { [out, into] };
            visit(Cut { side, leaving: true }, share(out, links));
            visit(
                Cut { side, leaving: false },
                share(into, if is_one_node { links.min(1) } else { links }),
            );
        };
        for (node, messages) in self.crossings(Some) {
            visit_both(Side::Node(node), messages, network.neighbors(node).count() as u64);
        }
        for (home, messages) in self.crossings(|node| network.cluster_of(node)) {
            visit_both(Side::Cluster(home), messages, network.exits(home));
        }
        for bit in 0..network.address_bits() {
            let ones = |nodes: &[Node]| nodes.iter().map(|node| node.0 >> bit & 1).sum::<u64>();
            let (mut up, mut down) = (0, 0);
            for task in self.tasks {
                let k = task.k() as u64;
                let (sources, destinations) = (ones(task.sources()), ones(task.destinations()));
                up += (k - sources) * destinations;
                down += sources * (k - destinations);
            }
            if up.max(down) > 0 {
                visit_both(Side::Bit(bit), [down, up], network.topology().links_across(bit));
            }
        }
    }

    /// For each set of nodes that `home` names, the messages that leave it and those that enter it.
    fn crossings(&self, home: impl Fn(Node) -> Option<Node>) -> FxHashMap<Node, [u64; 2]> {
        let mut crossings: FxHashMap<Node, [u64; 2]> = FxHashMap::default();
        for task in self.tasks {
            let mut members: FxHashMap<Node, [u64; 2]> = FxHashMap::default();
            for (side, nodes) in [task.sources(), task.destinations()].into_iter().enumerate() {
                nodes
                    .iter()
                    .filter_map(|&node| home(node))
                    .for_each(|set| members.entry(set).or_default()[side] += 1);
            }
            for (set, [sources, destinations]) in members {
                let [leaving, entering] = crossings.entry(set).or_default();
                *leaving += sources * (task.k() as u64 - destinations);
                *entering += destinations * (task.k() as u64 - sources);
            }
        }
        crossings
    }
}

fn are_distinct<T: Ord>(items: impl Iterator<Item = T>) -> bool {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items.windows(2).all(|pair| pair[0] != pair[1])
}

/// The clocks that `messages` need on `links` links; nothing is known if there are none.
fn share(messages: u64, links: u64) -> u64 {
    if links == 0 { 0 } else { messages.div_ceil(links) }
}
