//! Lower bounds on the clocks and the rounds of any schedule without collisions.

use cubenet_topology::{Metric, Node};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symmetry::Symmetry;
use super::{Exchange, ExchangeError, Sender, Task, Timetable};

impl Exchange<'_> {
    /// The largest of: the longest distance; a node's messages over its degree; a cluster's
    /// outgoing messages over its external links; for each address bit, the messages that cross it
    /// one way over the links that do; all hops over all directed links.
    ///
    /// The first and last are left out where the network has no exact distances.
    pub fn clocks_bound(&self) -> Result<u64, ExchangeError> {
        let destinations = self.tasks.iter().map(|task| task.k() as u64).sum();
        let metric = self
            .network
            .metric()
            .ok()
            .filter(|metric| metric.check_destinations(destinations).is_ok());
        let by_distance = metric.map_or(Ok(0), |metric| self.distance_bound(metric))?;
        let by_node = self.node_bound(|node| self.network.neighbors(node).count() as u64);
        Ok(by_distance.max(by_node).max(self.cluster_bound()).max(self.bit_bound()))
    }

    fn distance_bound(&self, metric: &Metric) -> Result<u64, ExchangeError> {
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
        Ok(longest.max(share(sum * symmetry.copies(), 2 * self.network.topology().links())))
    }

    /// No schedule without collisions, in which a processor sends and receives at most once a round,
    /// has fewer rounds. It is the most messages that one processor sends or receives or, if that is
    /// more, the timetable's [`congestion`](super::Rounds::congestion).
    pub fn rounds_bound(&self, timetable: &Timetable) -> u64 {
        let congestion = match timetable {
            Timetable::Rounds(rounds) => rounds.congestion(),
            Timetable::Plan(_) => None,
        };
        self.most_messages().max(congestion.unwrap_or(0))
    }

    /// The most messages that one processor sends or receives.
    pub(super) fn most_messages(&self) -> u64 {
        match self.tasks {
            [task] => task.messages().div_ceil(task.k() as u64),
            _ => self.node_bound(|_| 1),
        }
    }

    /// The most messages that one processor sends or receives, over its `ports`.
    fn node_bound(&self, ports: impl Fn(Node) -> u64) -> u64 {
        let of_side = |side: fn(&Task) -> &[Node], other_side: fn(&Task) -> &[Node]| {
            let mut messages: FxHashMap<Node, u64> = FxHashMap::default();
            for task in self.tasks {
                let others: FxHashSet<Node> = other_side(task).iter().copied().collect();
                for node in side(task) {
                    *messages.entry(*node).or_default() +=
                        task.k() as u64 - u64::from(others.contains(node));
                }
            }
            messages.iter().map(|(&node, &count)| share(count, ports(node))).max().unwrap_or(0)
        };
        of_side(Task::sources, Task::destinations).max(of_side(Task::destinations, Task::sources))
    }

    fn cluster_bound(&self) -> u64 {
        let layout = self.network.layout();
        let cluster = |node: &Node| layout.cluster_mask(*node).map(|mask| Node(node.0 & !mask));
        let mut outgoing: FxHashMap<Node, u64> = FxHashMap::default();
        for task in self.tasks {
            let mut inside: FxHashMap<Node, u64> = FxHashMap::default();
            task.destinations()
                .iter()
                .filter_map(cluster)
                .for_each(|home| *inside.entry(home).or_default() += 1);
            for home in task.sources().iter().filter_map(cluster) {
                *outgoing.entry(home).or_default() +=
                    task.k() as u64 - inside.get(&home).unwrap_or(&0);
            }
        }
        // Every member has one external link, but for the upper betas of an imperfect HHC.
        let exits = |home: Node| match layout.hhc() {
            Some(hhc) => hhc.alpha_bits().into(),
            None => 1 << layout.cluster_mask(home).unwrap_or(0).count_ones(),
        };
        outgoing.iter().map(|(&home, &count)| share(count, exits(home))).max().unwrap_or(0)
    }

    fn bit_bound(&self) -> u64 {
        let across = |bit: u32| {
            let ones = |nodes: &[Node]| nodes.iter().map(|node| node.0 >> bit & 1).sum::<u64>();
            let (mut up, mut down) = (0, 0);
            for task in self.tasks {
                let (k, sources, destinations) =
                    (task.k() as u64, ones(task.sources()), ones(task.destinations()));
                up += (k - sources) * destinations;
                down += sources * (k - destinations);
            }
            match up.max(down) {
                0 => 0,
                messages => share(messages, self.network.topology().links_across(bit)),
            }
        };
        (0..self.network.address_bits()).map(across).max().unwrap_or(0)
    }
}

/// The clocks that `messages` need on `links` links; nothing is known if there are none.
fn share(messages: u64, links: u64) -> u64 {
    if links == 0 { 0 } else { messages.div_ceil(links) }
}
