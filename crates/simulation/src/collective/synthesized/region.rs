//! The part of a network that a schedule may use, with its nodes and links numbered from 0.

use std::ops::Range;

use cubenet_routing::path;
use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use crate::collective::steps::Spans;
use crate::collective::{CollectiveError, Problem};

/// A network of up to this many nodes is taken whole.
const WHOLE: usize = 1 << 13;

/// A directed link, between nodes by their numbers in the region.
pub(super) struct RegionLink {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) span: u16,
    /// The link in the other direction.
    pub(super) back: u32,
}

#[derive(Default)]
pub(super) struct Region {
    pub(super) nodes: Vec<Node>,
    /// Sorted by the node that they enter.
    pub(super) links: Vec<RegionLink>,
    /// The ranks of each task.
    pub(super) tasks: Vec<Vec<u32>>,
    first_links: Vec<u32>,
    numbers: FxHashMap<Node, u32>,
}

impl Region {
    /// The ranks and the nodes nearest to them. In a large network, routes between them join them up.
    pub(super) fn around(problem: &Problem, spans: Spans) -> Result<Self, CollectiveError> {
        let (network, mut region) = (problem.network, Self::default());
        for ranks in problem.goal.tasks() {
            let numbers = ranks.iter().map(|&node| region.add(node)).collect();
            region.tasks.push(numbers);
        }
        let mut room = WHOLE.max(2 * region.nodes.len());
        if (room as u64) < network.nodes() {
            for ranks in problem.goal.tasks() {
                for (from, to) in
                    ranks.windows(2).flat_map(|pair| [(pair[0], pair[1]), (ranks[0], pair[1])])
                {
                    for node in path(network, problem.router, from, to)? {
                        region.add(node);
                    }
                }
            }
            room = (WHOLE / 4).max(2 * region.nodes.len());
        }
        let mut next = 0;
        while let Some(&node) = region.nodes.get(next).filter(|_| region.nodes.len() <= room) {
            for (_, neighbor) in network.neighbors(node) {
                region.add(neighbor);
            }
            next += 1;
        }
        region.link(problem, spans);
        Ok(region)
    }

    fn add(&mut self, node: Node) -> u32 {
        *self.numbers.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }

    fn link(&mut self, problem: &Problem, spans: Spans) {
        for (to, &node) in (0..).zip(&self.nodes) {
            let first = self.links.len();
            self.first_links.push(first as u32);
            for (_, neighbor) in problem.network.neighbors(node) {
                let span = spans.of(problem, (neighbor, node));
                self.links.extend(self.numbers.get(&neighbor).map(|&from| RegionLink {
                    from,
                    to,
                    span,
                    back: 0,
                }));
            }
            self.links[first..].sort_unstable_by_key(|link| link.from);
        }
        self.first_links.push(self.links.len() as u32);
        for link in 0..self.links.len() {
            let RegionLink { from, to, .. } = self.links[link];
            let others = self.entering(from);
            let place = self.links[others.clone()].partition_point(|other| other.from < to);
            self.links[link].back = (others.start + place) as u32;
        }
    }

    /// The links that enter a node.
    #[inline]
    pub(super) fn entering(&self, node: u32) -> Range<usize> {
        self.first_links[node as usize] as usize..self.first_links[node as usize + 1] as usize
    }
}

/// One part of one chunk, to be spread from one node of a region to others.
pub(super) struct Piece<'a> {
    pub(super) task: u32,
    pub(super) chunk: u32,
    pub(super) part: u16,
    pub(super) source: u32,
    /// They may include the source.
    pub(super) targets: &'a [u32],
}
