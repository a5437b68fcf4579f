//! Placing one message on whichever of its shortest paths is free first.

use cubenet_topology::Port;

use super::path_graph::{Edge, PathGraphs};
use crate::exchange::ExchangeError;
use crate::exchange::demand::Solution;
use crate::exchange::schedules::calendar::Calendar;

/// The least cost of reaching a node, and the edge that does. Ties go to the earlier edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    cost: u64,
    edge: usize,
}

/// A plan in the making.
#[derive(Default)]
pub(super) struct PathSearch {
    pub(super) calendar: Calendar,
    /// Edges visited, over all plans.
    pub(super) work: u64,
    solution: Solution,
    /// For each node of a graph, a bit for each start from which it can be reached.
    reach: Vec<u64>,
    /// By node.
    cheapest: Vec<Arrival>,
    hops: Vec<(u32, u32)>,
    word: Vec<Port>,
}

impl PathSearch {
    /// Places a message at the earliest of the clocks `first + bit`, for the set bits of `starts`,
    /// at which it has a free path. Tells whether there was one.
    pub(super) fn try_place(
        &mut self,
        graphs: &PathGraphs,
        message: usize,
        first: u32,
        starts: u64,
    ) -> Result<bool, ExchangeError> {
        let edges = graphs.edges(message);
        let mut at = edges.last().map_or(0, |edge| edge.to as usize);
        self.reach.clear();
        self.reach.resize(at + 1, 0);
        self.reach[0] = starts;
        self.spread(edges, first);
        if self.reach[at] == 0 {
            return Ok(false);
        }
        let bit = self.reach[at].trailing_zeros();
        self.price_paths(edges, first, bit);
        self.hops.clear();
        self.word.clear();
        while at != 0 {
            let edge = edges[self.cheapest[at].edge];
            self.hops.push((edge.resource, edge.hop.into()));
            self.word.push(edge.port);
            at = edge.from as usize;
        }
        self.word.reverse();
        self.calendar.take(&self.hops, first + bit)?;
        self.solution.push(message, first + bit, &self.word);
        Ok(true)
    }

    /// Gives the plan, and starts an empty one.
    pub(super) fn finish(&mut self) -> Solution {
        self.calendar = Calendar::default();
        std::mem::take(&mut self.solution)
    }

    fn spread(&mut self, edges: &[Edge], first: u32) {
        let mut furthest = 0;
        for edge in edges {
            if edge.from > furthest {
                return;
            }
            let before = self.reach[edge.from as usize];
            let after = if before == 0 {
                0
            } else {
                before & !self.calendar.window(edge.resource, first + u32::from(edge.hop))
            };
            self.reach[edge.to as usize] |= after;
            furthest = if after == 0 { furthest } else { furthest.max(edge.to) };
            self.work += 1;
        }
    }

    /// Among the free paths, prefers those on lightly loaded links.
    fn price_paths(&mut self, edges: &[Edge], first: u32, bit: u32) {
        self.cheapest.clear();
        self.cheapest.resize(self.reach.len(), Arrival { cost: u64::MAX, edge: 0 });
        self.cheapest[0].cost = 0;
        for (index, edge) in edges.iter().enumerate() {
            let reached = self.reach[edge.from as usize] >> bit & 1 == 1;
            if reached
                && self.calendar.window(edge.resource, first + bit + u32::from(edge.hop)) & 1 == 0
            {
                let cost = self.cheapest[edge.from as usize]
                    .cost
                    .saturating_add(u64::from(self.calendar.load(edge.resource)).pow(2));
                self.cheapest[edge.to as usize] =
                    self.cheapest[edge.to as usize].min(Arrival { cost, edge: index });
            }
        }
        self.work += 2 * edges.len() as u64;
    }
}
