//! Load-balanced shortest-path trees, a relative of InfiniBand's SSSP routing (Hoefler, Schneider and
//! Lumsdaine, 2009).
//!
//! Each destination gets a tree: one link out of every node, on a shortest path. The trees are chosen so
//! that the busiest link carries little when every processor sends one message to every other.
//!
//! A link's *price* is its load over its bandwidth, to the eighth power, so that the busiest links decide. In each pass the
//! destinations take turns. One takes its messages off the links, and puts them back on the cheapest
//! shortest paths. A link that is still among the busiest after a pass gets a lasting *handicap*, as in
//! negotiated routing (PathFinder), and the best pass wins. The method is a heuristic, and proves no bound.
//!
//! A pass costs O(processors × links). The trees take 2 bytes for each node and destination, and
//! twice that while the best pass is kept.

use cubenet_topology::bits::mix;
use cubenet_topology::{Network, Node, Port};

use super::links::{Downhill, Length, Links};
use crate::Router;

/// The most nodes that get trees.
pub(crate) const MAX_NODES: u64 = 1 << 14;
/// The most processors times directed links that get trees, where a hash can stand in for them.
const MAX_WORK: u64 = 1 << 28;
/// The most hops of all usual paths for which detours get trees.
const MAX_HOPS: u64 = 1 << 27;
/// A small network gets more passes: as many as fit this work, within the range below.
const WORK_OF_ALL_PASSES: u64 = 1 << 26;
const MIN_PASSES: u64 = 2;
const MAX_PASSES: u64 = 32;

/// The entry of the destination itself, and of a node that has no path to it.
const NO_PORT: Port = Port(u16::MAX);

/// By destination and node, the port to take.
#[derive(Debug)]
pub(crate) struct Trees(Vec<Vec<Port>>);

/// The messages to place, and the load of those that have their paths already.
struct Demand {
    /// For each destination, a bit for each source. It is empty where nothing is sent.
    sources: Vec<Vec<u64>>,
    loads: Vec<u32>,
}

fn work(network: &Network) -> u64 {
    network.processors().saturating_mul(2 * network.topology().links())
}

impl Trees {
    /// Whether the network is small enough.
    pub(crate) fn suit(network: &Network) -> bool {
        network.nodes() <= MAX_NODES && work(network) <= MAX_WORK
    }

    /// Trees for all pairs of processors.
    pub(crate) fn for_all(network: &Network, length: Length) -> Self {
        let (links, processors) = (Links::new(network, length), network.processors() as usize);
        let sources = vec![vec![u64::MAX; processors.div_ceil(64)]; processors];
        Self::balance(network, &links, Demand { sources, loads: vec![0; links.ends.len()] })
    }

    /// Trees for the pairs whose path under `usual` is broken. The other paths count as load, so all are
    /// walked. `None` if they are too many or too long for that.
    pub(crate) fn for_broken(network: &Network, usual: &dyn Router) -> Option<Self> {
        let processors = network.processors();
        let hops_to_first = |source: u64| {
            let mut word = Vec::new();
            usual.route(Node(source), Node(0), &mut word).map_or(0, |()| word.len() as u64)
        };
        let is_quick = || (0..processors).map(hops_to_first).sum::<u64>() * processors <= MAX_HOPS;
        if !(usual.counts_latency() || Self::suit(network) && is_quick()) {
            return None;
        }
        let length = if usual.counts_latency() { Length::Latency } else { Length::Hops };
        let links = Links::new(network, length);
        let mut demand = Demand { sources: Vec::new(), loads: vec![0; links.ends.len()] };
        let (mut word, mut path) = (Vec::new(), Vec::new());
        for destination in (0..processors).map(Node) {
            let mut broken = Vec::new();
            for source in (0..processors).map(Node) {
                word.clear();
                path.clear();
                let follow = |at: u32, &port: &Port| {
                    path.push(links.at(at, port)?);
                    Some(links.ends[path[path.len() - 1]])
                };
                // A router's failure is reported when that pair is really asked for.
                if usual.route(source, destination, &mut word).is_ok()
                    && word.iter().try_fold(source.0 as u32, follow).is_some()
                {
                    path.iter().for_each(|&link| demand.loads[link] += 1);
                } else {
                    broken.resize(processors.div_ceil(64) as usize, 0);
                    broken[source.index() / 64] |= 1 << (source.0 % 64);
                }
            }
            demand.sources.push(broken);
        }
        Some(Self::balance(network, &links, demand))
    }

    fn balance(network: &Network, links: &Links, demand: Demand) -> Self {
        let Demand { sources, loads } = demand;
        let mut placer = Placer::new(links, loads, sources.len());
        let mut trees = vec![Vec::new(); sources.len()];
        let mut turns: Vec<usize> = (0..sources.len()).collect();
        turns.retain(|&destination| !sources[destination].is_empty());
        let passes = (WORK_OF_ALL_PASSES / work(network).max(1)).clamp(MIN_PASSES, MAX_PASSES);
        let (mut best, mut least) = (Vec::new(), f64::INFINITY);
        for pass in 1..=passes {
            turns.sort_by_key(|&destination| mix(pass << 32 | destination as u64));
            for &destination in &turns {
                placer.place(destination as u32, &sources[destination], &mut trees[destination]);
            }
            // The first pass placed its early trees on empty links, so it says little.
            if pass == 1 {
                continue;
            }
            let busiest = placer.busiest();
            if busiest <= least {
                least = busiest;
                best = if pass == passes { std::mem::take(&mut trees) } else { trees.clone() };
            }
            placer.handicap(least);
        }
        Self(best)
    }

    /// Whether there is a tree for this destination.
    pub(crate) fn has(&self, destination: Node) -> bool {
        self.0.get(destination.index()).is_some_and(|tree| !tree.is_empty())
    }

    /// The port from `at` toward `destination`, if there is a way and it is not there yet.
    #[inline]
    pub(crate) fn port(&self, at: Node, destination: Node) -> Option<Port> {
        self.0.get(destination.index())?.get(at.index()).copied().filter(|&port| port != NO_PORT)
    }
}

#[inline]
fn price(load: f64) -> f64 {
    let fourth = (load * load) * (load * load);
    fourth * fourth
}

/// The cheapest way from a node to the destination, before any of its messages is placed.
#[derive(Clone, Copy, Default)]
struct Way {
    /// The load and the slowness of its first link, and the price of the other links.
    first_load: f64,
    first_slowness: f64,
    rest: f64,
    total: f64,
}

/// The loads on the links, and room for the work on one tree.
struct Placer<'a> {
    links: &'a Links,
    /// By link: its messages plus its handicap, and that handicap.
    loads: Vec<u32>,
    handicaps: Vec<u32>,
    processors: usize,
    downhill: Downhill,
    /// By node: the messages that have gathered there, and the way on.
    gathered: Vec<u32>,
    ways: Vec<Way>,
}

impl<'a> Placer<'a> {
    fn new(links: &'a Links, loads: Vec<u32>, processors: usize) -> Self {
        let (gathered, ways) = (vec![0; links.nodes()], vec![Way::default(); links.nodes()]);
        let (handicaps, downhill) = (vec![0; loads.len()], Downhill::default());
        Self { links, loads, handicaps, processors, downhill, gathered, ways }
    }

    /// The time of a link's messages.
    fn time(&self, link: usize) -> f64 {
        f64::from(self.loads[link] - self.handicaps[link]) * self.links.slowness(link)
    }

    fn busiest(&self) -> f64 {
        (0..self.loads.len()).map(|link| self.time(link)).fold(0.0, f64::max)
    }

    /// Makes each link that takes at least this time seem about 3% busier.
    fn handicap(&mut self, time: f64) {
        for link in 0..self.loads.len() {
            if self.time(link) >= time {
                let step = ((time / self.links.slowness(link)) as u32 / 32).max(1);
                self.loads[link] += step;
                self.handicaps[link] += step;
            }
        }
    }

    /// Replaces the tree of one destination. An empty one has put no load on the links yet.
    fn place(&mut self, destination: u32, sources: &[u64], tree: &mut Vec<Port>) {
        self.links.search(destination, &mut self.downhill);
        if !tree.is_empty() {
            self.gather(sources);
            self.unload(tree);
        }
        tree.resize(self.links.nodes(), NO_PORT);
        self.find_ways();
        self.gather(sources);
        self.load(tree);
    }

    /// Puts one message at each source.
    fn gather(&mut self, sources: &[u64]) {
        self.gathered.fill(0);
        for (node, messages) in self.gathered[..self.processors].iter_mut().enumerate() {
            *messages = (sources[node / 64] >> (node % 64) & 1) as u32;
        }
    }

    fn unload(&mut self, tree: &[Port]) {
        for &node in self.downhill.order.iter().rev() {
            let Some(link) = self.links.at(node, tree[node as usize]) else { continue };
            let messages = self.gathered[node as usize];
            self.loads[link] -= messages;
            self.gathered[self.links.ends[link] as usize] += messages;
        }
    }

    /// Nearest nodes first, so that the way on from the end of each link is known.
    fn find_ways(&mut self) {
        self.ways[self.downhill.order[0] as usize] = Way { first_slowness: 1.0, ..Way::default() };
        for (place, &node) in self.downhill.order.iter().enumerate().skip(1) {
            let mut best = Way { total: f64::INFINITY, ..Way::default() };
            for &link in self.downhill.links(place) {
                let first_load = f64::from(self.loads[link as usize]);
                let rest = self.ways[self.links.ends[link as usize] as usize].total;
                let first_slowness = self.links.slowness(link as usize);
                let total = price(first_load * first_slowness) + rest;
                if total < best.total {
                    best = Way { first_load, first_slowness, rest, total };
                }
            }
            self.ways[node as usize] = best;
        }
    }

    /// Farthest nodes first, so that each knows how many messages it passes on. All that gather at a node
    /// leave it by one link, so a neighbour costs more for those that it has been given already.
    fn load(&mut self, tree: &mut [Port]) {
        for (place, &node) in self.downhill.order.iter().enumerate().skip(1).rev() {
            let messages = self.gathered[node as usize];
            // The price halfway through adding the messages is about the mean that each of them pays.
            let half = f64::from(messages) / 2.0;
            let (mut least, mut best) = (f64::INFINITY, 0);
            for &link in self.downhill.links(place) {
                let next = self.links.ends[link as usize] as usize;
                let way = self.ways[next];
                let onward = way.first_load + f64::from(self.gathered[next]);
                let cost = price(
                    (f64::from(self.loads[link as usize]) + half)
                        * self.links.slowness(link as usize),
                ) + price((onward + half) * way.first_slowness)
                    + way.rest;
                if cost < least {
                    (least, best) = (cost, link as usize);
                }
            }
            tree[node as usize] = self.links.ports[best];
            self.loads[best] += messages;
            self.gathered[self.links.ends[best] as usize] += messages;
        }
    }
}
