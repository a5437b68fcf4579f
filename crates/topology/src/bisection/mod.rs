//! The fewest links whose removal cuts a network in half.
//!
//! The problem is NP-hard, so past 24 nodes the answer is a pair of bounds. The upper one is the best cut that
//! [`refine`] makes of several starts: the address bits, a [`spectral`] order, and [`multilevel`] coarsenings. The last
//! two do not depend on the addresses. The lower one comes from a flow: if all pairs can be routed with at most c
//! messages on a link, then the messages from one half to the other need at least their number over c links.

mod multilevel;
mod refine;
mod spectral;

use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;

use self::refine::Weighted;
use crate::arcs::Arcs;
use crate::bits::{low, ones};
use crate::{Capacities, Grid, Layout, MAX_TABLE_NODES, Network, Node, Throughput};

/// Up to this size, every half is tried.
const MAX_EXHAUSTIVE: u64 = 24;
/// The most nodes that are visited for a cut, and the most links for which cuts are refined.
const MAX_VISITED: u64 = 1 << 21;
const MAX_REFINED: u64 = 1 << 20;
/// The links that all multilevel starts together may have, and that the flow for a lower bound may visit.
const MULTILEVEL_WORK: u64 = 1 << 21;
const FLOW_WORK: u64 = 1 << 24;

/// Bounds on the bisection width, for halves of the working processors. A switch may be on either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bisection {
    /// The links of the best cut found.
    pub upper: u64,
    /// No cut has fewer; unknown for a large network without symmetry.
    pub lower: Option<u64>,
}

impl Bisection {
    /// With a lower bound from a quick flow. `None` for a network too large to visit whose working nodes no
    /// address bit halves.
    pub fn of(network: &Network) -> Option<Self> {
        Self::with_flow(network, None)
    }

    /// As [`of`](Self::of), where a `flow` over links of capacity 1 may be known already.
    pub fn with_flow(network: &Network, flow: Option<&Throughput>) -> Option<Self> {
        if network.living_nodes() <= MAX_EXHAUSTIVE {
            let width = exhaustive(network);
            return Some(Self { upper: width, lower: Some(width) });
        }
        if matches!(network.layout(), Layout::Hypercube(_)) && network.faults().is_none() {
            return Some(Self { upper: network.nodes() / 2, lower: Some(network.nodes() / 2) });
        }
        let quick = Capacities { of: &|_, _| 1.0, work: FLOW_WORK };
        let rate = flow.map(|flow| flow.rate);
        let rate = rate.or_else(|| Some(Throughput::of(network, quick, &|_, _| {}).ok()??.rate));
        let processors = network.living_processors();
        let crossing = (processors / 2) as f64 * processors.div_ceil(2) as f64;
        let lower = rate
            .map(|rate| (crossing * rate / (processors - 1) as f64 * (1.0 - 1e-6)).ceil() as u64);
        Some(Self { upper: best_cut(network, lower.unwrap_or(0))?, lower })
    }

    /// Whether the bounds meet.
    pub fn is_exact(self) -> bool {
        self.lower == Some(self.upper)
    }
}

/// Parts any graph into two sides whose sizes differ by at most one, as cheaply as so many multilevel `starts` can.
///
/// `links` has each node's neighbours, with the cost of parting the two. Those costs must sum to less than 2^32.
/// `pulls` has what each node costs more on the side `true`.
pub fn cheapest_halves(
    links: &[Vec<(u32, u32)>],
    pulls: Vec<i64>,
    starts: Range<u64>,
) -> Vec<bool> {
    let (ends, widths) = links.iter().flatten().copied().unzip();
    let counts = links
        .iter()
        .scan(0, |count, own| Some(*count + own.len() as u32).inspect(|&sum| *count = sum));
    let arcs = Arcs { starts: [0].into_iter().chain(counts).collect(), ends };
    let graph = Weighted { arcs, widths, sizes: vec![1; links.len()], pulls };
    let start = |seed: u64| {
        let mut sides = multilevel::halves(&graph, seed);
        (graph.refine(&mut sides), sides)
    };
    starts.map(start).min_by_key(|found| found.0).unwrap_or_default().1
}

/// The search ends early at a cut of `enough` links.
fn best_cut(network: &Network, enough: u64) -> Option<u64> {
    let (nodes, links) = (network.nodes(), network.topology().links());
    // A dead node or a switch unbalances the cuts along address bits.
    let is_quick = nodes <= MAX_TABLE_NODES || network.downcast::<Grid>().is_none();
    let bits =
        if network.living_processors() == nodes && is_quick { nodes.trailing_zeros() } else { 0 };
    let by_bit = (0..bits).map(|bit| network.topology().links_across(bit)).min();
    if nodes > MAX_VISITED || by_bit.is_some_and(|width| width <= enough) {
        return by_bit;
    }
    let graph = Weighted::of(network);
    // A switch stays with its terminals.
    let mut by_address = Vec::from_iter((0..nodes).map(Node));
    by_address.sort_by_key(|&node| {
        (network.switch_of(node).unwrap_or(node), network.switch_of(node).is_some())
    });
    let mut orders = vec![by_address, nearest_first(network)];
    orders.extend(network.downcast::<Grid>().into_iter().flat_map(Grid::orders));
    let halves = orders.iter().map(|order| graph.first_half(order.iter().map(|node| node.index())));
    if links > MAX_REFINED {
        return halves.map(|sides| graph.width(&sides)).chain(by_bit).min();
    }
    let refined = |mut sides: Vec<bool>| graph.refine(&mut sides) as u64;
    let plain = halves.map(refined).chain(by_bit).min()?;
    if plain <= enough {
        return Some(plain);
    }
    let start = |seed: u64| match seed {
        0 | 1 => graph.first_half(spectral::order(&graph, seed)),
        _ => multilevel::halves(&graph, seed),
    };
    let starts = (MULTILEVEL_WORK / links.max(1)).clamp(4, 32);
    (0..starts).into_par_iter().map(|seed| refined(start(seed))).min().min(Some(plain))
}

fn exhaustive(network: &Network) -> u64 {
    let living: Vec<Node> =
        (0..network.nodes()).map(Node).filter(|&node| network.is_alive(node)).collect();
    let places = |node: &Node| {
        network
            .neighbors(*node)
            .filter_map(|(_, next)| living.binary_search(&next).ok())
            .map(|place| 1 << place)
            .sum()
    };
    let (adjacent, nodes): (Vec<u64>, u32) =
        (living.iter().map(places).collect(), living.len() as u32);
    let width = |half: u64| {
        ones(half).map(|node| u64::from((adjacent[node as usize] & !half).count_ones())).sum()
    };
    let processors = network.living_processors() as u32;
    (0..=low(nodes))
        .filter(|half| (half & low(processors)).count_ones() == processors / 2)
        .map(width)
        .min()
        .unwrap_or(0)
}

/// Breadth-first from node 0, and then from whatever that does not reach.
fn nearest_first(network: &Network) -> Vec<Node> {
    let (mut seen, mut order) = (vec![false; network.nodes() as usize], Vec::new());
    for root in (0..network.nodes()).map(Node) {
        let mut pending = VecDeque::from([root]);
        while let Some(node) = pending.pop_front() {
            if seen.get_mut(node.index()).is_some_and(|seen| !std::mem::replace(seen, true)) {
                order.push(node);
                pending.extend(network.neighbors(node).map(|(_, next)| next));
            }
        }
    }
    order
}
