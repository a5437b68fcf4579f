//! One group as the search sees it. A *place* is the index of a processor in the given order, and an *order*
//! lists the place of each rank. Its *hop-bytes* are the sum over pairs of ranks of bytes times hops.

use cubenet_topology::Node;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::problem::{MappingProblem, RankBytes};

/// The nearest places that moves prefer.
const NEAR: usize = 8;
/// The hops of a pair without a route.
const NO_ROUTE: f32 = 1e6;

#[derive(PartialEq)]
pub(super) struct Costs {
    /// By rank: those that it sends to or hears from, with the bytes of both directions.
    pub(super) partners: Vec<Vec<(u32, f32)>>,
    /// By place: the nearest others, nearest first.
    pub(super) near: Vec<Vec<u32>>,
    /// By two places: the mean of the hops there and back.
    hops: Vec<Vec<f32>>,
    /// Whether rank 0 must stay at place 0.
    pub(super) keeps_root: bool,
}

impl Costs {
    /// Costs O(ranks²) time and memory.
    pub(super) fn new(problem: &MappingProblem, group: &[Node], traffic: &[RankBytes]) -> Self {
        let mut bytes: Vec<FxHashMap<u32, f64>> = vec![FxHashMap::default(); group.len()];
        for flow in traffic.iter().filter(|flow| flow.from != flow.to) {
            *bytes[flow.from as usize].entry(flow.to).or_default() += flow.bytes;
            *bytes[flow.to as usize].entry(flow.from).or_default() += flow.bytes;
        }
        let listed = |bytes: FxHashMap<u32, f64>| {
            let mut partners =
                Vec::from_iter(bytes.into_iter().map(|(rank, bytes)| (rank, bytes as f32)));
            partners.sort_unstable_by_key(|partner| partner.0);
            partners
        };
        let row = |&from: &Node| {
            group.iter().map(|&to| (problem.hops)(from, to).unwrap_or(NO_ROUTE)).collect()
        };
        let mut hops: Vec<Vec<f32>> = group.par_iter().map(row).collect();
        for (a, b) in (0..group.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mean = hops[a][b].midpoint(hops[b][a]);
            (hops[a][b], hops[b][a]) = (mean, mean);
        }
        let nearest = |(place, row): (usize, &Vec<f32>)| {
            let mut others: Vec<u32> =
                (0..row.len() as u32).filter(|&other| other as usize != place).collect();
            others.sort_by(|&a, &b| row[a as usize].total_cmp(&row[b as usize]));
            others[..NEAR.min(others.len())].to_vec()
        };
        let near = hops.par_iter().enumerate().map(nearest).collect();
        let partners = bytes.into_iter().map(listed).collect();
        Self { partners, near, hops, keeps_root: problem.keeps_roots }
    }

    pub(super) fn ranks(&self) -> usize {
        self.partners.len()
    }

    /// The pairs of partners, counted from both sides.
    pub(super) fn pairs(&self) -> usize {
        self.partners.iter().map(Vec::len).sum()
    }

    /// The hops from a place to each other.
    #[inline]
    pub(super) fn hops(&self, place: u32) -> &[f32] {
        &self.hops[place as usize]
    }

    pub(super) fn hop_bytes(&self, order: &[u32]) -> f64 {
        let of_rank = |(partners, &place): (&Vec<(u32, f32)>, &u32)| {
            let hops = |other: u32| self.hops(place)[order[other as usize] as usize];
            partners.iter().map(|&(other, bytes)| f64::from(bytes * hops(other))).sum::<f64>()
        };
        self.partners.iter().zip(order).map(of_rank).sum::<f64>() / 2.0
    }
}

/// For each place, the rank that an order puts there.
pub(super) fn inverse(order: &[u32]) -> Vec<u32> {
    let mut ranks = vec![0; order.len()];
    (0..).zip(order).for_each(|(rank, &place)| ranks[place as usize] = rank);
    ranks
}
