//! One shortest path in a large network with faults, without searching all of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::bits::mix;
use crate::{Faults, Node, Port, Topology};

/// With more dead links than this, testing each costs more than a search.
const MAX_TESTED: usize = 8;
const MAX_VISITS: usize = 4096;

/// The best way to a node that the search knows.
#[derive(Clone, Copy)]
struct Way {
    hops: u32,
    last_link: Option<(Node, Port)>,
}

impl Faults {
    /// The distance, or `None` if it is not found quickly.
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
        Some(self.quick_word(from, to, 0)?.len() as u32)
    }

    /// The ports of a shortest path, or `None` if it is not found quickly. `key` breaks ties.
    ///
    /// It is an A* search, guided by the distances without faults, since faults never shorten a path.
    pub(crate) fn quick_word(&self, from: Node, to: Node, key: u64) -> Option<Vec<Port>> {
        let intact = self.intact().metric().ok()?;
        // Of equally promising nodes, the one that has come furthest goes first.
        let mut open = BinaryHeap::from([(Reverse(0), 0, 0, from)]);
        let mut ways = FxHashMap::from_iter([(from, Way { hops: 0, last_link: None })]);
        while let Some((_, hops, _, at)) = open.pop().filter(|_| ways.len() < MAX_VISITS) {
            if at == to {
                let before = |(node, _): &(Node, Port)| ways[node].last_link;
                let links = std::iter::successors(ways[&to].last_link, before);
                let mut word: Vec<Port> = links.map(|(_, port)| port).collect();
                word.reverse();
                return Some(word);
            }
            for port in (0..self.ports()).map(Port) {
                let Some(next) = self.neighbor(at, port) else { continue };
                if ways.get(&next).is_none_or(|known| hops + 1 < known.hops) {
                    ways.insert(next, Way { hops: hops + 1, last_link: Some((at, port)) });
                    let least = hops + 1 + intact.distance(next, to)?;
                    open.push((Reverse(least), hops + 1, mix(key ^ next.0), next));
                }
            }
        }
        None
    }
}
