//! Multicommodity flow of least congestion: spreads a demand over many paths, as if messages could be
//! split. It uses exponential weights, as Shahrokhi and Matula (1990) do. The dead times and the sizes
//! of the steps are ours, and no ratio of approximation is promised.
//!
//! A *commodity* is the messages of one pair. A resource's *dead time* is the hops to it from the
//! nearest source plus those from it to the nearest destination, and its *height* is that plus its
//! load. No schedule is shorter than the least possible top height among the resources in use.
//!
//! Each resource gets a weight that grows exponentially with its height. A pass finds every pair's
//! lightest path, and then moves flow from its heavier paths to its lightest. As the weights grow
//! steeper, the top falls toward that least height. A pass costs O(sources) shortest-path searches
//! of the [`Region`], plus O(hops of all kept paths).
//!
//! For example, let a send three messages to b in a triangle a, b, c. On the direct link the top is 3.
//! Each link of the detour has a dead time of 1, so moving one message there makes all heights 2.
//!
//! The paths are what `optimized` plans with, and the weights become a certificate.

mod lightest;
mod region;

use std::collections::BTreeMap;

use cubenet_routing::Pair;
use cubenet_topology::Node;
use rayon::prelude::*;

use self::lightest::{LANES, Lightest, Origin};
use self::region::{FlowLink, Region};
use super::demand::Demand;
use crate::Progress;

/// The most messages, after symmetry, and the most that they come to times the longest distance.
const MAX_MESSAGES: usize = 1 << 18;
const MAX_HOPS: usize = 1 << 22;
const MAX_DISTANCE: u32 = 1 << 10;
/// The paths that are kept for a pair, besides those that carry flow.
const MAX_PATHS: usize = 32;
/// The most sources times nodes of the region, which is the work of a pass.
const MAX_PASS: usize = 1 << 26;

pub(super) struct Path {
    /// Numbers of the region's links.
    pub(super) links: Box<[u32]>,
    pub(super) flow: f64,
    /// Its weight when it was last looked at.
    pub(super) weight: f64,
}

/// The messages between one pair of nodes.
pub(super) struct Commodity {
    source: u32,
    destination: u32,
    /// Their numbers in the demand.
    pub(super) messages: Vec<u32>,
    pub(super) paths: Vec<Path>,
}

impl Commodity {
    /// Adds a path, in place of the heaviest unused one if the list is full. A shortest path always
    /// stays, since it may be the only one that arrives in time.
    fn add(&mut self, links: Box<[u32]>) {
        let paths = &mut self.paths;
        if paths.iter().any(|path| path.links == links) {
            return;
        }
        if paths.len() >= MAX_PATHS {
            let shortest = (0..paths.len()).min_by_key(|&at| paths[at].links.len());
            let unused =
                (0..paths.len()).filter(|&at| paths[at].flow == 0.0 && Some(at) != shortest);
            if let Some(at) = unused.max_by(|&a, &b| paths[a].weight.total_cmp(&paths[b].weight)) {
                paths.remove(at);
            }
        }
        paths.push(Path { links, flow: 0.0, weight: 0.0 });
    }
}

pub(super) struct Flow {
    pub(super) region: Region,
    /// Ordered by source.
    pub(super) commodities: Vec<Commodity>,
    loads: Vec<f64>,
    /// For each resource: 1 at the top height, and e times less for each `scale` below it.
    weights: Vec<f64>,
    scale: f64,
    /// What any hop weighs besides, so that short paths are preferred.
    toll: f64,
    /// The whole number that stands for a weight of 1 in searches and certificates.
    unit: f64,
    passes: usize,
}

impl Flow {
    /// Every message on one shortest path of the region; `None` if the demand is too large.
    pub(super) fn new(demand: &mut Demand) -> Option<Self> {
        let (messages, longest) = (demand.len(), demand.longest());
        if !(1..=MAX_MESSAGES).contains(&messages)
            || longest > MAX_DISTANCE
            || messages * longest as usize > MAX_HOPS
        {
            return None;
        }
        let mut pairs: BTreeMap<Pair, Vec<u32>> = BTreeMap::new();
        (0..demand.len()).for_each(|at| pairs.entry(demand.pair(at)).or_default().push(at as u32));
        let mut sources: Vec<Node> = pairs.keys().map(|pair| pair.source).collect();
        sources.dedup();
        let region = Region::around(demand, MAX_PASS / sources.len().max(4 * LANES))?;
        let commodity = |(pair, messages): (Pair, Vec<u32>)| Commodity {
            source: region.place(pair.source),
            destination: region.place(pair.destination),
            messages,
            paths: Vec::new(),
        };
        let resources = region.dead_times.len();
        let mut flow = Self {
            commodities: pairs.into_iter().map(commodity).collect(),
            region,
            loads: vec![0.0; resources],
            weights: vec![0.0; resources],
            scale: 1.0,
            toll: 0.0,
            unit: f64::from((1 << 21) / demand.longest().max(32)),
            passes: 0,
        };
        flow.find_paths();
        for commodity in &mut flow.commodities {
            let path = commodity.paths.first_mut()?;
            path.flow = commodity.messages.len() as f64;
            for &link in &path.links {
                flow.loads[flow.region.links[link as usize].resource as usize] += path.flow;
            }
        }
        Some(flow)
    }

    /// The first passes, which keep paths short and loads even, as a plan needs them.
    pub(super) fn spread(&mut self, progress: Progress) {
        let passes = (2_500_000 / self.work()).clamp(20, 60);
        for pass in 1..=passes {
            let share = pass as f64 / passes as f64;
            self.pass(4.0 + 40.0 * share * share, 0.02 / (0.2 + 0.8 * share));
            progress(pass as u64, passes as u64);
        }
    }

    /// The work of one pass, in steps of about 100 ns.
    pub(super) fn work(&self) -> usize {
        let sources = self.commodities.chunk_by(|a, b| a.source == b.source).count();
        sources.div_ceil(LANES) * self.region.links.len() + 16 * self.commodities.len()
    }

    /// The greatest height of a resource that carries a fair part of a message.
    pub(super) fn top(&self) -> f64 {
        let heights = self.loads.iter().zip(&self.region.dead_times);
        heights
            .filter(|&(&load, _)| load > 0.05)
            .map(|(load, dead)| load + dead)
            .fold(1.0, f64::max)
    }

    /// One pass, in which a resource at the top weighs e^`steepness` times as much as one at height 0.
    pub(super) fn pass(&mut self, steepness: f64, toll: f64) {
        (self.scale, self.toll) = (self.top() / steepness, toll);
        self.weigh();
        self.find_paths();
        for _ in 0..2 {
            self.balance();
            self.weigh();
        }
    }

    fn weigh(&mut self) {
        let top = self.top();
        let heights =
            self.loads.iter().zip(&self.region.dead_times).map(|(load, dead)| load + dead);
        for (weight, height) in self.weights.iter_mut().zip(heights) {
            *weight = exp(((height - top) / self.scale).clamp(-40.0, 2.0));
        }
    }

    /// What a link weighs in a search: a whole number from 1.
    fn whole_weight(&self, link: &FlowLink) -> u32 {
        (((self.weights[link.resource as usize] + self.toll) * self.unit) as u32).max(1)
    }

    /// Adds each pair's lightest path to its list.
    fn find_paths(&mut self) {
        let region = &self.region;
        let weights = Vec::from_iter(region.links.iter().map(|it| self.whole_weight(it) as f32));
        let weigh =
            |path: &Path| path.links.iter().map(|&link| weights[link as usize]).sum::<f32>();
        self.passes += 1;
        let search = |batch: &mut [&mut [Commodity]]| {
            let known = |commodity: &Commodity| commodity.paths.first().map_or(f32::MAX, weigh);
            let start = |own: &&mut [Commodity]| Origin {
                node: own[0].source,
                limit: own.iter().map(known).fold(0.0, f32::max) + 1.0,
            };
            let lightest =
                Lightest::search(region, &weights, &Vec::from_iter(batch.iter().map(start)));
            for (lane, own) in batch.iter_mut().enumerate() {
                for commodity in own.iter_mut() {
                    let turn = self.passes + commodity.messages[0] as usize;
                    let path = lightest.path(region, &weights, lane, commodity.destination, turn);
                    path.into_iter().for_each(|links| commodity.add(links));
                }
            }
        };
        let mut sources: Vec<&mut [Commodity]> =
            self.commodities.chunk_by_mut(|a, b| a.source == b.source).collect();
        sources.par_chunks_mut(LANES).for_each(search);
    }

    /// Moves each pair's flow toward its lightest path, which it puts first.
    fn balance(&mut self) {
        let resource = |link: &u32| self.region.links[*link as usize].resource as usize;
        // How much more often the lightest path claims each resource than the other path does.
        let mut excess = vec![0i8; self.weights.len()];
        for commodity in &mut self.commodities {
            let weigh = |path: &Path, weights: &[f64]| {
                path.links.iter().map(|link| weights[resource(link)] + self.toll).sum::<f64>()
            };
            commodity.paths.iter_mut().for_each(|path| path.weight = weigh(path, &self.weights));
            let places = commodity.paths.iter().enumerate();
            let lightest = places.min_by(|a, b| a.1.weight.total_cmp(&b.1.weight));
            let lightest = lightest.map_or(0, |(at, _)| at);
            commodity.paths.swap(0, lightest);
            let Some((best, others)) = commodity.paths.split_first_mut() else { continue };
            for other in others.iter_mut().filter(|path| path.flow > 0.0) {
                let both = || {
                    let (gains, losses) = (best.links.iter(), other.links.iter());
                    gains
                        .map(|link| (resource(link), 1))
                        .chain(losses.map(|link| (resource(link), -1)))
                };
                both().for_each(|(at, sign)| excess[at] = excess[at].saturating_add(sign));
                let (mut saving, mut curvature) = (0.0, 0.0);
                for (at, sign) in both() {
                    saving -= f64::from(sign) * (self.weights[at] + self.toll);
                    curvature += f64::from(sign) * f64::from(excess[at]) * self.weights[at];
                }
                // A Newton step, cut short where the exponentials would outrun it.
                let step = (self.scale * (saving / curvature).clamp(0.0, 1.5)).min(other.flow);
                let factors = [exp(-step / self.scale), exp(step / self.scale)];
                for (at, sign) in both() {
                    excess[at] = 0;
                    self.loads[at] += f64::from(sign) * step;
                    self.weights[at] *= factors[usize::from(sign > 0)];
                }
                (best.flow, other.flow) = (best.flow + step, other.flow - step);
            }
        }
    }

    /// The links whose weight is at least a share `least` of the top's, with their whole weights.
    pub(super) fn heavy_links(&self, least: f64) -> impl Iterator<Item = ((Node, Node), u64)> {
        let node = |place: u32| self.region.nodes[place as usize];
        let links = self.region.all_links();
        links
            .filter(move |(_, link)| self.weights[link.resource as usize] >= least)
            .map(move |(from, link)| ((node(from), node(link.to)), self.whole_weight(link).into()))
    }
}

/// Close to e^x for x above -100. Unlike the library's, it gives the same bits on every platform.
#[inline]
fn exp(x: f64) -> f64 {
    (0..8).fold(1.0 + x / 256.0, |power, _| power * power)
}
