//! The nodes in the order of the Fiedler vector (1973), in which neighbours lie close together.
//!
//! That is the eigenvector of the graph's Laplacian with the least eigenvalue after the constant one. On a path it
//! rises from one end to the other. We find it by power iteration with Chebyshev's acceleration, in O(links) a step.

use super::refine::Weighted;
use crate::bits::mix;

/// The steps of one Chebyshev polynomial, and the links that all steps together may visit.
const DEGREE: usize = 24;
const WORK: usize = 1 << 27;

pub(super) fn order(graph: &Weighted, seed: u64) -> Vec<usize> {
    let (arcs, nodes) = (&graph.arcs, graph.arcs.nodes());
    let laplacian = |vector: &[f64], node: usize| -> f64 {
        arcs.around(node).map(|(next, _)| vector[node] - vector[next]).sum()
    };
    // No eigenvalue is greater.
    let highest =
        2.0 * (0..nodes).map(|node| arcs.leaving(node).len()).max().unwrap_or(0) as f64 + 1.0;
    let mut vector =
        Vec::from_iter((0..nodes as u64).map(|node| (mix(seed << 32 | node) >> 32) as f64));
    for _ in 0..(WORK / (DEGREE * arcs.ends.len().max(1))).clamp(1, 30) {
        normalize(&mut vector, arcs);
        // The polynomial damps every eigenvalue above the vector's present mean one.
        let lowest: f64 = (0..nodes).map(|node| vector[node] * laplacian(&vector, node)).sum();
        let (middle, radius) = ((highest + lowest) / 2.0, (highest - lowest) / 2.0);
        let mut before = vec![0.0; nodes];
        for step in 0..DEGREE {
            let factor = if step == 0 { 1.0 } else { 2.0 } / radius;
            for (node, before) in before.iter_mut().enumerate() {
                *before = factor * (middle * vector[node] - laplacian(&vector, node)) - *before;
            }
            std::mem::swap(&mut before, &mut vector);
        }
    }
    let mut order = Vec::from_iter(0..nodes);
    order.sort_by(|&a, &b| vector[a].total_cmp(&vector[b]));
    order
}

/// Takes out the constant part, and gives it a length of 1. A node without links, as a dead one is, stays at 0.
fn normalize(vector: &mut [f64], arcs: &crate::arcs::Arcs) {
    let linked = Vec::from_iter((0..vector.len()).filter(|&node| !arcs.leaving(node).is_empty()));
    let mean = linked.iter().map(|&node| vector[node]).sum::<f64>() / linked.len() as f64;
    for (node, value) in vector.iter_mut().enumerate() {
        *value = if arcs.leaving(node).is_empty() { 0.0 } else { *value - mean };
    }
    let length =
        vector.iter().map(|value| value * value).sum::<f64>().sqrt().max(f64::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= length);
}
