//! One distance in a large network with faults, without searching all of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::{Faults, Node, Port, Topology};

/// With more dead links than this, testing each costs more than a search.
const MAX_TESTED: usize = 8;
const MAX_VISITS: usize = 4096;

impl Faults {
    /// The distance, or `None` if it is not found quickly. It is an A* search, which is guided by
    /// the distances without faults, since faults never shorten a path.
    pub(crate) fn quick_distance(&self, from: Node, to: Node) -> Option<u32> {
        let intact = self.intact().metric().ok()?;
        let direct = intact.distance(from, to)?;
        let is_on_a_shortest_path = |&(a, b): &(Node, Node)| {
            let (to_a, to_b) = (intact.distance(from, a), intact.distance(from, b));
            let (reached, far) = if to_a < to_b { (to_b, b) } else { (to_a, a) };
            reached.is_some_and(|reached| {
                reached <= direct && intact.distance(far, to) == Some(direct - reached)
            })
        };
        if self.links.len() <= MAX_TESTED && !self.links.iter().any(is_on_a_shortest_path) {
            return Some(direct);
        }
        // Of equally promising nodes, the one that has come furthest goes first.
        let mut open = BinaryHeap::from([(Reverse(direct), 0, from)]);
        let mut least = FxHashMap::from_iter([(from, 0)]);
        while let Some((_, hops, at)) = open.pop().filter(|_| least.len() < MAX_VISITS) {
            if at == to {
                return Some(hops);
            }
            for next in (0..self.ports()).filter_map(|port| self.neighbor(at, Port(port))) {
                if least.get(&next).is_none_or(|&known| hops + 1 < known) {
                    least.insert(next, hops + 1);
                    open.push((Reverse(hops + 1 + intact.distance(next, to)?), hops + 1, next));
                }
            }
        }
        None
    }
}
