//! Giving each subcube a leader among its own members, evenly.
//!
//! The paper's greedy scheme does not reach its own bound. This one does.

use cubenet_topology::Node;

use super::MAX_N;
use crate::Subcube;

/// A leader for each subcube. They must all have one dimension and lie in a cube of at most
/// [`MAX_N`] dimensions; otherwise there is no answer.
///
/// Each pass pairs the candidates of every subcube, and keeps one of each pair so that every node
/// keeps half of its candidacies, up to rounding. For all the translates of c masks, a node ends
/// up leading the floor or the ceiling of c / 2^d subcubes, which is optimal.
pub fn assign_leaders(subcubes: &[Subcube]) -> Option<Vec<Node>> {
    let d = subcubes.first().map_or(0, |first| first.dimension());
    if subcubes
        .iter()
        .any(|subcube| subcube.dimension() != d || (subcube.mask() | subcube.base()) >> MAX_N != 0)
    {
        return None;
    }
    let mut candidates: Vec<u32> =
        subcubes.iter().flat_map(|subcube| subcube.nodes().map(|node| node.0 as u32)).collect();
    for _ in 0..d {
        candidates = orient(candidates.as_chunks().0);
    }
    Some(candidates.into_iter().map(|node| Node(node.into())).collect())
}

/// The head of each edge, when the edges are oriented along trails. Trails start at the nodes of
/// odd degree first, so in-degree and out-degree differ by at most one everywhere.
fn orient(edges: &[[u32; 2]]) -> Vec<u32> {
    let nodes = edges.iter().flatten().max().map_or(0, |&highest| highest as usize + 1);
    let mut incident: Vec<Vec<u32>> = vec![Vec::new(); nodes];
    for (index, edge) in (0..).zip(edges) {
        edge.iter().for_each(|&end| incident[end as usize].push(index));
    }
    let mut degrees: Vec<usize> = incident.iter().map(Vec::len).collect();
    let mut heads = vec![None; edges.len()];
    for odd_only in [true, false] {
        for start in 0..nodes {
            let mut at = start;
            if odd_only && degrees[start].is_multiple_of(2) {
                continue;
            }
            while let Some(edge) = incident[at].pop().map(|edge| edge as usize) {
                if heads[edge].is_none() {
                    let next = edges[edge][0] ^ edges[edge][1] ^ at as u32;
                    heads[edge] = Some(next);
                    degrees[at] -= 1;
                    at = next as usize;
                    degrees[at] -= 1;
                }
            }
        }
    }
    heads.into_iter().flatten().collect()
}
