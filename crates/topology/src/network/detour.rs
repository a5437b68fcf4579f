//! One path in a large network with faults, without searching all of it.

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
    pub(crate) fn quick_word(&self, from: Node, to: Node, key: u64) -> Option<Vec<Port>> {
        self.search(from, to, key, 1)
    }

    /// The ports of a path, or `None` if a bounded search finds none. It needs distances only in the intact
    /// network. Unless it `must_be_shortest`, a longer path is taken where none is quickly proved shortest.
    pub fn bounded_word(&self, from: Node, to: Node, must_be_shortest: bool) -> Option<Vec<Port>> {
        // Faults next to an end are quickly passed only by a search that starts there.
        let backward = |greed| {
            let (mut at, mut word) = (to, Vec::new());
            for port in self.search(to, from, 0, greed)? {
                let next = self.neighbor(at, port)?;
                word.push(self.intact().port_to(next, at)?);
                at = next;
            }
            word.reverse();
            Some(word)
        };
        let greeds: &[u32] = if must_be_shortest { &[1] } else { &[1, 4] };
        let is_linked =
            |node| (0..self.ports()).any(|port| self.neighbor(node, Port(port)).is_some());
        let mut greeds = greeds.iter().filter(|_| is_linked(from) && is_linked(to));
        greeds.find_map(|&greed| self.search(from, to, 0, greed).or_else(|| backward(greed)))
    }

    /// An A* search, guided by `greed` times the distances without faults. Since faults never shorten a path,
    /// the path is shortest if that is 1.
    fn search(&self, from: Node, to: Node, key: u64, greed: u32) -> Option<Vec<Port>> {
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
                    let least = hops + 1 + greed * intact.distance(next, to)?;
                    open.push((Reverse(least), hops + 1, mix(key ^ next.0), next));
                }
            }
        }
        None
    }
}
