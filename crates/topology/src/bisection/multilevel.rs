//! Multilevel bisection (Hendrickson and Leland, 1995), with matching by algebraic distance (Chen and Safro, 2011).
//!
//! Each node is merged with the neighbour to which it is most tightly bound, until the graph is small. That one is cut,
//! and the cut is refined at every level on the way back. So a whole cluster can change sides in one move, which
//! single nodes could not. It costs a few passes of refinement over the whole graph.

use std::collections::BTreeMap;

use super::refine::Weighted;
use crate::arcs::Arcs;
use crate::bits::mix;

/// A graph of so few nodes is cut from some random starts.
const COARSEST: usize = 32;
const STARTS: u64 = 4;
const SWEEPS: u64 = 20;

/// The side of each node. The caller refines them.
pub(super) fn halves(graph: &Weighted, seed: u64) -> Vec<bool> {
    let nodes = graph.sizes.len();
    let shuffled = |turn: u64| {
        let mut order = Vec::from_iter(0..nodes);
        order.sort_by_cached_key(|&node| mix(mix(seed << 8 | turn) ^ node as u64));
        order
    };
    let merged = matching(graph, shuffled(0), seed);
    // A star hardly shrinks.
    if nodes <= COARSEST || 10 * merged.len() > 9 * nodes {
        let start = |turn: u64| {
            let mut sides = graph.first_half(shuffled(turn));
            (graph.refine(&mut sides), sides)
        };
        return (0..STARTS).map(start).min().unwrap_or_default().1;
    }
    let mut places = vec![0; nodes];
    for (place, pair) in (0..).zip(&merged) {
        pair.iter().for_each(|&node| places[node] = place);
    }
    let coarse = contracted(graph, &merged, &places);
    let mut sides = halves(&coarse, mix(seed));
    coarse.refine(&mut sides);
    places.into_iter().map(|place| sides[place as usize]).collect()
}

/// Random values, each mixed with those of its neighbours so many times. They even out first within clusters.
fn smoothed(graph: &Weighted, seed: u64, sweeps: u64) -> Vec<[f32; 4]> {
    let draw = |node: usize| {
        [0, 16, 32, 48].map(|shift| f32::from((mix(mix(seed) ^ node as u64) >> shift) as u16))
    };
    let mut values = Vec::from_iter((0..graph.sizes.len()).map(draw));
    for _ in 0..sweeps {
        let mixed = |node: usize| {
            let (mut sums, mut links) = ([0.0; 4], 0.0);
            for (next, link) in graph.arcs.around(node) {
                let width = graph.widths[link] as f32;
                sums.iter_mut().zip(values[next]).for_each(|(sum, value)| *sum += width * value);
                links += width;
            }
            [0, 1, 2, 3].map(|at| (values[node][at] + sums[at] / f32::max(links, 1.0)) / 2.0)
        };
        values = (0..values.len()).map(mixed).collect();
    }
    values
}

/// Groups of one or two nodes. Two are bound by their links, and by how near their smoothed values are.
fn matching(graph: &Weighted, order: Vec<usize>, seed: u64) -> Vec<Vec<usize>> {
    let values = smoothed(graph, seed, SWEEPS);
    let (mut is_taken, mut merged) = (vec![false; order.len()], Vec::new());
    for node in order {
        if std::mem::replace(&mut is_taken[node], true) {
            continue;
        }
        let bond = |(next, link): (usize, usize)| {
            let apart: f32 =
                values[node].iter().zip(values[next]).map(|(a, b)| (a - b).abs()).sum();
            (graph.widths[link] as f32 / (apart + 1e-3) / (1 + graph.sizes[next]) as f32, next)
        };
        // A node stays alone rather than take a neighbour that is far worse than its best.
        let best = graph.arcs.around(node).map(|link| bond(link).0).fold(0.0, f32::max);
        let free = graph.arcs.around(node).filter(|&(next, _)| !is_taken[next]).map(bond);
        let partner = free.filter(|it| it.0 >= best / 4.0).max_by(|a, b| a.0.total_cmp(&b.0));
        partner.iter().for_each(|&(_, next)| is_taken[next] = true);
        merged.push([node].into_iter().chain(partner.map(|(_, next)| next)).collect());
    }
    merged
}

fn contracted(graph: &Weighted, merged: &[Vec<usize>], places: &[u32]) -> Weighted {
    let arcs = Arcs { starts: vec![0], ends: Vec::new() };
    let mut coarse = Weighted { arcs, widths: Vec::new(), sizes: Vec::new(), pulls: Vec::new() };
    for (place, pair) in (0..).zip(merged) {
        let mut widths = BTreeMap::<u32, u32>::new();
        for (next, link) in pair.iter().flat_map(|&node| graph.arcs.around(node)) {
            *widths.entry(places[next]).or_default() += graph.widths[link];
        }
        widths.remove(&place);
        coarse.arcs.ends.extend(widths.keys());
        coarse.widths.extend(widths.values());
        coarse.arcs.starts.push(coarse.widths.len() as u32);
        coarse.pulls.push(pair.iter().map(|&node| graph.pulls[node]).sum());
        coarse.sizes.push(pair.iter().map(|&node| graph.sizes[node]).sum());
    }
    coarse
}
