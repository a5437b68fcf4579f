//! A network modulo its symmetry, and the searches on it.
//!
//! Some best routing has every symmetry of the network, and is the same backward as forward. So links that are alike,
//! and the two directions of a link, form one *class* with one weight, and one pair is routed for all like it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::arcs::Arcs;
use crate::network::distinct_bits;
use crate::{Network, Node};

/// The destinations are summed in this many parts, whatever the number of threads.
const PARTS: usize = 16;

pub(super) struct Classes {
    arcs: Arcs,
    of_links: Vec<u32>,
    /// By class, the capacity of all its links, over the ordered pairs that a routed pair stands for.
    pub(super) capacities: Vec<f64>,
    /// By class, the capacity of one link.
    own_capacities: Vec<f64>,
    pub(super) destinations: Vec<u32>,
    /// The working processors.
    processors: Vec<u32>,
}

/// The lightest paths from all nodes to one destination.
pub(super) struct Tree {
    pub(super) distances: Vec<f64>,
    /// By node, the next node and the class of the link to it.
    pub(super) onward: Vec<(u32, u32)>,
    /// The nodes that have a path, nearest first.
    order: Vec<u32>,
}

/// A routing in which each node splits what it holds evenly among its lightest ways.
pub(super) struct Even {
    /// By class, the load over the capacity.
    pub(super) usage: Vec<f64>,
    /// The weights and the hops of all routed pairs.
    pub(super) distances: f64,
    pub(super) hops: u64,
}

impl Classes {
    pub(super) fn new(network: &Network, capacity: &dyn Fn(Node, Node) -> f64) -> Self {
        let topology = network.topology();
        // The address bits that tell classes apart: the fewest under which each class has one capacity.
        let mut masks =
            topology.cayley().map(|_| 0).into_iter().chain([distinct_bits(topology), u64::MAX]);
        masks
            .find_map(|mask| Self::by_bits(network, capacity, mask))
            .expect("a single link has one capacity")
    }

    fn by_bits(network: &Network, capacity: &dyn Fn(Node, Node) -> f64, mask: u64) -> Option<Self> {
        let nodes = || (0..network.nodes()).map(Node);
        let (mut numbers, mut of_links) = (FxHashMap::default(), Vec::new());
        let (mut capacities, mut own_capacities) = (Vec::new(), Vec::new());
        for node in nodes() {
            for (port, next) in network.neighbors(node) {
                let (own, back) =
                    (capacity(node, next), network.port_to(next, node).unwrap_or(port));
                let key = (node.0 & mask, port).min((next.0 & mask, back));
                let class: usize = *numbers.entry(key).or_insert(capacities.len());
                if class == capacities.len() {
                    capacities.push(0.0);
                    own_capacities.push(own);
                }
                capacities[class] += (own_capacities[class] == own).then_some(own)?;
                of_links.push(class as u32);
            }
        }
        let working =
            nodes().take(network.processors() as usize).filter(|&node| network.is_alive(node));
        let processors = Vec::from_iter(working.map(|node| node.0 as u32));
        let destinations =
            Vec::from_iter(processors.iter().copied().filter(|&node| u64::from(node) & !mask == 0));
        let mut classes = Self {
            arcs: Arcs::of(network),
            of_links,
            capacities,
            own_capacities,
            destinations,
            processors,
        };
        let routed: usize = classes
            .destinations
            .iter()
            .map(|&node| classes.sources(node).iter().filter(|&&source| source != node).count())
            .sum();
        let copies =
            (classes.processors.len() * (classes.processors.len() - 1)) as f64 / routed as f64;
        classes.capacities.iter_mut().for_each(|capacity| *capacity /= copies);
        Some(classes)
    }

    /// The sources whose pairs with a destination are routed. Without symmetry, each pair is routed one way.
    pub(super) fn sources(&self, destination: u32) -> &[u32] {
        match self.destinations.len() == self.processors.len() {
            true => &self.processors[..self.processors.partition_point(|&node| node < destination)],
            false => &self.processors,
        }
    }

    /// A thin link is as heavy as it is slow.
    pub(super) fn first_weights(&self) -> Vec<f64> {
        let widest = super::highest(&self.own_capacities);
        self.own_capacities.iter().map(|own| (widest / own).min(1e6)).collect()
    }

    pub(super) fn by_link(&self, by_class: &[f64]) -> Vec<f64> {
        self.of_links.iter().map(|&class| by_class[class as usize]).collect()
    }

    /// Dijkstra's search, under weights by class.
    pub(super) fn search(&self, destination: u32, weights: &[f64]) -> Tree {
        let nodes = self.arcs.nodes();
        let (mut distances, mut onward) =
            (vec![f64::INFINITY; nodes], vec![(destination, 0); nodes]);
        let mut order = Vec::with_capacity(nodes);
        distances[destination as usize] = 0.0;
        // Positive numbers sort as their bits do.
        let mut pending = BinaryHeap::from([Reverse((0u64, destination))]);
        while let Some(Reverse((bits, node))) = pending.pop() {
            let here = distances[node as usize];
            if here.to_bits() != bits {
                continue;
            }
            order.push(node);
            for (next, link) in self.arcs.around(node as usize) {
                let class = self.of_links[link];
                if here + weights[class as usize] < distances[next] {
                    (distances[next], onward[next]) =
                        (here + weights[class as usize], (node, class));
                    pending.push(Reverse((distances[next].to_bits(), next as u32)));
                }
            }
        }
        Tree { distances, onward, order }
    }

    /// The weights of the lightest paths from the sources of a destination.
    pub(super) fn sum(&self, destination: u32, tree: &Tree) -> f64 {
        self.sources(destination).iter().map(|&node| tree.distances[node as usize]).sum()
    }

    /// The same for all routed pairs.
    pub(super) fn distances(&self, weights: &[f64]) -> f64 {
        let of = |&destination: &u32| self.sum(destination, &self.search(destination, weights));
        self.destinations.par_iter().map(of).collect::<Vec<f64>>().into_iter().sum()
    }

    /// `None` if some processors cannot reach each other. Both directions of each pair count, at half a message.
    pub(super) fn split_evenly(&self, weights: &[f64]) -> Option<Even> {
        let share = if self.destinations.len() == self.processors.len() { 0.5 } else { 1.0 };
        let part = |destinations: &[u32]| {
            let (mut loads, mut distances) = (vec![0.0; weights.len()], 0.0);
            for &destination in destinations {
                let tree = self.search(destination, weights);
                distances += self.sum(destination, &tree);
                let mut held = vec![0.0; self.arcs.nodes()];
                self.processors.iter().for_each(|&node| held[node as usize] = share);
                self.spill(&tree, weights, held, &mut loads);
            }
            (loads, distances)
        };
        let parts: Vec<(Vec<f64>, f64)> = self
            .destinations
            .par_chunks(self.destinations.len().div_ceil(PARTS))
            .map(part)
            .collect();
        let loads = Vec::from_iter(
            (0..weights.len()).map(|class| parts.iter().map(|part| part.0[class]).sum::<f64>()),
        );
        let distances: f64 = parts.iter().map(|part| part.1).sum();
        let usage =
            loads.iter().zip(&self.capacities).map(|(load, capacity)| load / capacity).collect();
        distances.is_finite().then(|| Even {
            usage,
            distances,
            hops: loads.iter().sum::<f64>() as u64,
        })
    }

    /// Lets what each node holds run down to the destination.
    fn spill(&self, tree: &Tree, weights: &[f64], mut held: Vec<f64>, loads: &mut [f64]) {
        for node in tree.order[1..].iter().rev().map(|&node| node as usize) {
            let links =
                || self.arcs.around(node).map(|(next, link)| (next, self.of_links[link] as usize));
            let is_lightest = |&(next, class): &(usize, usize)| {
                tree.distances[next] < tree.distances[node]
                    && tree.distances[next] + weights[class] == tree.distances[node]
            };
            let each = held[node] / links().filter(is_lightest).count() as f64;
            for (next, class) in links().filter(is_lightest) {
                loads[class] += each;
                held[next] += each;
            }
        }
    }
}
