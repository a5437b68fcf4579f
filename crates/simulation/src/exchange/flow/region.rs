//! The part of the network in which paths are searched.
//!
//! A small network is taken whole. In a large one, messages crowd only near their ends. So the region
//! is a ball round the sources and destinations, and some corridors between them.

use std::collections::VecDeque;
use std::ops::Range;

use cubenet_topology::{Node, Port};
use rand::seq::IteratorRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::exchange::Sender;
use crate::exchange::demand::Demand;

/// The nodes of the ball: so many for each end, within these limits.
const BALL_PER_END: usize = 64;
const BALL: Range<usize> = 1 << 13..1 << 15;
/// The nodes that corridors may add, beyond those that join the ends.
const CORRIDORS: usize = 1 << 16;
/// A corridor begins and ends up to this many random hops from the ends of its message.
const STROLL: u32 = 8;

/// A directed link between two nodes of the region.
#[derive(Clone, Copy)]
pub(in crate::exchange) struct FlowLink {
    pub(super) to: u32,
    /// The link in the other direction.
    pub(super) back: u32,
    pub(in crate::exchange) resource: u32,
    pub(in crate::exchange) port: Port,
}

#[derive(Default)]
pub(in crate::exchange) struct Region {
    /// Nodes are known by their place in this list.
    pub(super) nodes: Vec<Node>,
    places: FxHashMap<Node, u32>,
    /// Where each node's links begin, and where the last one's end.
    starts: Vec<u32>,
    pub(in crate::exchange) links: Vec<FlowLink>,
    /// For each resource, the clocks at the start and the end in which no message can claim it.
    pub(super) dead_times: Vec<f64>,
}

impl Region {
    /// `None` if it would have more than `limit` nodes.
    pub(super) fn around(demand: &mut Demand, limit: usize) -> Option<Self> {
        let (mut region, tasks) = (Self::default(), demand.exchange.tasks);
        let sources: Vec<u32> = Sender::all(tasks).map(|sender| region.add(sender.node)).collect();
        let destinations = tasks.iter().flat_map(|task| task.destinations());
        let destinations: Vec<u32> = destinations.map(|&node| region.add(node)).collect();
        if !region.add_ball(demand) {
            region.add_corridors(demand, limit);
        }
        (region.nodes.len() <= limit).then_some(())?;
        region.add_links(demand);

        let (before, after) = (region.hops_from(&sources), region.hops_from(&destinations));
        let resources = region.links.iter().map(|link| link.resource + 1).max().unwrap_or(0);
        let mut least = vec![(u32::MAX, u32::MAX); resources as usize];
        for (from, link) in region.all_links() {
            let (a, b) = &mut least[link.resource as usize];
            (*a, *b) = (before[from as usize].min(*a), after[link.to as usize].min(*b));
        }
        region.dead_times = least.iter().map(|&(a, b)| f64::from(a) + f64::from(b)).collect();
        Some(region)
    }

    fn add(&mut self, node: Node) -> u32 {
        *self.places.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() as u32 - 1
        })
    }

    /// Tells whether the ball holds all that can be reached.
    fn add_ball(&mut self, demand: &Demand) -> bool {
        let size = (BALL_PER_END * self.nodes.len()).clamp(BALL.start, BALL.end);
        let (network, mut next) = (demand.exchange.network, 0);
        while let Some(&node) = self.nodes.get(next).filter(|_| self.nodes.len() <= size) {
            network.neighbors(node).for_each(|(_, neighbor)| _ = self.add(neighbor));
            next += 1;
        }
        next == self.nodes.len() || self.nodes.len() as u64 == network.nodes()
    }

    /// Adds shortest paths, first between the ends of messages and then between nodes near them.
    fn add_corridors(&mut self, demand: &Demand, limit: usize) {
        let (network, mut noise) = (demand.exchange.network, ChaCha8Rng::seed_from_u64(0));
        let full = (self.nodes.len() + CORRIDORS).min(limit);
        // A pair whose ends are both joined to others already can go by way of those.
        let mut parts = petgraph::unionfind::UnionFind::new(self.nodes.len());
        for pair in (0..demand.len()).rev().map(|message| demand.pair(message)) {
            let ends = (self.place(pair.source), self.place(pair.destination));
            if parts.union(ends.0, ends.1) && self.nodes.len() <= limit {
                self.add_path(demand, pair.source, pair.destination);
            }
        }
        for _ in 0..16 * demand.len() {
            if self.nodes.len() >= full {
                break;
            }
            let pair = demand.pair(noise.random_range(0..demand.len() as u64) as usize);
            let mut from = pair.source;
            for _ in 0..noise.random_range(0..=STROLL) {
                from = network.neighbors(from).choose(&mut noise).map_or(from, |(_, next)| next);
                self.add(from);
            }
            self.add_path(demand, from, pair.destination);
        }
    }

    fn add_path(&mut self, demand: &Demand, from: Node, to: Node) {
        let descent = demand.metric.descent(from, to);
        let (mut stand_in, mut node) = (descent.start(), from);
        while let Some((port, next)) = descent.steps(stand_in).next() {
            (stand_in, node) = (next, demand.exchange.network.neighbor(node, port).unwrap_or(node));
            self.add(node);
        }
    }

    fn add_links(&mut self, demand: &mut Demand) {
        let network = demand.exchange.network;
        // Numbers without gaps, since most links of a corridor's nodes lead out of the region.
        let mut resources: FxHashMap<u32, u32> = FxHashMap::default();
        self.starts.push(0);
        for &from in &self.nodes {
            for (port, next) in network.neighbors(from) {
                let Some(&to) = self.places.get(&next) else { continue };
                let new = resources.len() as u32;
                let resource = *resources.entry(demand.resource(from, port, next)).or_insert(new);
                self.links.push(FlowLink { to, back: 0, resource, port });
            }
            self.starts.push(self.links.len() as u32);
        }
        let back = |(from, link): (u32, &FlowLink)| {
            self.links_of(link.to).find(|&back| self.links[back].to == from).unwrap_or(0) as u32
        };
        let backs: Vec<u32> = self.all_links().map(back).collect();
        self.links.iter_mut().zip(backs).for_each(|(link, back)| link.back = back);
    }

    /// The place of a source or a destination.
    pub(super) fn place(&self, node: Node) -> u32 {
        self.places[&node]
    }

    #[inline]
    pub(super) fn links_of(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// Each link with the node that it leaves.
    pub(super) fn all_links(&self) -> impl Iterator<Item = (u32, &FlowLink)> {
        let of = |from: u32| self.links[self.links_of(from)].iter().map(move |link| (from, link));
        (0..self.nodes.len() as u32).flat_map(of)
    }

    fn hops_from(&self, roots: &[u32]) -> Vec<u32> {
        let mut hops = vec![u32::MAX; self.nodes.len()];
        roots.iter().for_each(|&root| hops[root as usize] = 0);
        let mut pending: VecDeque<u32> = roots.iter().copied().collect();
        while let Some(at) = pending.pop_front() {
            for link in &self.links[self.links_of(at)] {
                if hops[link.to as usize] == u32::MAX {
                    hops[link.to as usize] = hops[at as usize] + 1;
                    pending.push_back(link.to);
                }
            }
        }
        hops
    }
}
