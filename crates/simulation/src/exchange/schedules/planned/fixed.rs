//! Planning millions of messages: choose one shortest path by its load, then its earliest start.
//!
//! A greedy method of our own, which never moves a message again: of two first links that carry 3 and 5
//! messages, it takes the former. A message costs O(hops × ports), plus the scan for a free start.

use std::cmp::Reverse;

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::{Descent, Node, Port};

use crate::exchange::ExchangeError;
use crate::exchange::demand::Demand;
use crate::exchange::demand::Solution;
use crate::exchange::schedules::calendar::Calendar;

/// How many clocks before its heaviest link's load the search for a start begins. Gaps further
/// back hardly ever fit, and looking there would make planning quadratic.
const LOOK_BACK: u32 = 1024;
/// The most links to look at for one end of a path.
const MAX_EXPLORED: u32 = 256;

#[derive(Clone, Copy)]
struct Hop {
    port: Port,
    resource: u32,
    /// Where the search is after it, and the stand-in for that.
    reached: Node,
    stand_in: Node,
}

pub(super) fn plan(demand: &mut Demand) -> Result<Solution, ExchangeError> {
    let (count, progress) = (demand.len(), demand.exchange.progress);
    let mut chooser = Chooser {
        demand,
        calendar: Calendar::default(),
        trail: Vec::new(),
        best: Vec::new(),
        least: 0,
        explored: 0,
    };
    let mut solution = Solution::default();
    let (mut path, mut tail) = (Vec::new(), Vec::new());
    let (mut hops, mut word): (Vec<(u32, u32)>, Vec<Port>) = Default::default();
    for message in 0..count {
        let pair = chooser.demand.pair(message);
        chooser
            .choose(pair, &mut path, &mut tail)
            .ok_or(RouteError::NoPath { from: pair.source, to: pair.destination })?;
        let calendar = &mut chooser.calendar;
        word.clear();
        word.extend(path.iter().map(|hop| hop.port));
        hops.clear();
        hops.extend(path.iter().map(|hop| hop.resource).zip(0..));
        hops.sort_by_key(|&(resource, _)| Reverse(calendar.load(resource)));
        let heaviest = hops.first().map_or(0, |&(resource, _)| calendar.load(resource));
        let start = calendar.earliest(&hops, heaviest.saturating_sub(LOOK_BACK));
        calendar.take(&hops, start)?;
        solution.push(message, start, &word);
        if message % 4096 == 0 {
            progress(message as u64, count as u64);
        }
    }
    Ok(solution)
}

struct Chooser<'p, 'a, 'b> {
    demand: &'p mut Demand<'a, 'b>,
    calendar: Calendar,
    trail: Vec<Hop>,
    best: Vec<Hop>,
    /// The cost of `best`.
    least: u64,
    explored: u32,
}

impl Chooser<'_, '_, '_> {
    /// The links out of the first cluster and into the last are the bottlenecks, so they are chosen
    /// first. Between them, each hop takes the least loaded link that leads closer.
    fn choose(&mut self, pair: Pair, path: &mut Vec<Hop>, tail: &mut Vec<Hop>) -> Option<()> {
        let (metric, network) = (self.demand.metric, self.demand.exchange.network);
        let (mut from, mut to) = (pair.source, pair.destination);
        path.clear();
        tail.clear();
        // Only symmetry makes distances to a node on the way cheap to ask for.
        if network.topology().xor_symmetries() != 0 && network.has_clusters() {
            from = self.leave_cluster(&metric.descent(from, to), from, false, path);
            to = self.leave_cluster(&metric.descent(to, from), to, true, tail);
        }
        let descent = metric.descent(from, to);
        let mut stand_in = descent.start();
        while from != to {
            let options = descent.steps(stand_in).filter_map(|step| {
                let hop = self.hop(from, step, false)?;
                Some((self.calendar.load(hop.resource), hop))
            });
            let (_, hop) = options.min_by_key(|&(load, _)| load)?;
            (from, stand_in) = (hop.reached, hop.stand_in);
            path.push(hop);
        }
        path.extend(tail.iter().rev());
        Some(())
    }

    /// With `backward`, the message crosses the link the other way.
    #[inline]
    fn hop(&mut self, at: Node, (port, stand_in): (Port, Node), backward: bool) -> Option<Hop> {
        let network = self.demand.exchange.network;
        let reached = network.neighbor(at, port)?;
        let (from, port, to) = match backward {
            false => (at, port, reached),
            true if network.neighbor(reached, port) == Some(at) => (reached, port, at),
            true => (reached, network.port_to(reached, at)?, at),
        };
        Some(Hop { port, resource: self.demand.resource(from, port, to), reached, stand_in })
    }

    /// Appends the cheapest way downhill out of the cluster of `at`, and gives where that ends.
    fn leave_cluster(
        &mut self,
        descent: &Descent,
        at: Node,
        backward: bool,
        hops: &mut Vec<Hop>,
    ) -> Node {
        (self.least, self.explored) = (u64::MAX, 0);
        self.best.clear();
        self.explore(descent, at, descent.start(), backward, 0);
        hops.extend(&self.best);
        self.best.last().map_or(at, |hop| hop.reached)
    }

    fn explore(&mut self, descent: &Descent, at: Node, stand_in: Node, backward: bool, cost: u64) {
        let topology = self.demand.exchange.network.topology();
        for step in descent.steps(stand_in) {
            let Some(hop) = self.hop(at, step, backward) else { continue };
            let cost = cost.max(self.calendar.load(hop.resource).into());
            self.explored += 1;
            if cost >= self.least || self.explored > MAX_EXPLORED {
                continue;
            }
            self.trail.push(hop);
            if topology.is_external(at, hop.reached) || descent.height(hop.stand_in) == Some(0) {
                self.least = cost;
                self.best.clone_from(&self.trail);
            } else {
                self.explore(descent, hop.reached, hop.stand_in, backward, cost);
            }
            self.trail.pop();
        }
    }
}
