//! The lightest paths from several sources at once, by the Bellman-Ford algorithm with a queue.
//! It costs O(nodes × links) at worst.
//!
//! Each node holds a weight for every source, side by side, so that one vector instruction relaxes a
//! link for all of them. That is several times as fast as a search for each.

use std::collections::VecDeque;

use super::region::Region;

/// The sources of one search.
pub(super) const LANES: usize = 16;

/// A source of a search.
pub(super) struct Origin {
    pub(super) node: u32,
    /// Paths that weigh this much or more are not followed.
    pub(super) limit: f32,
}

/// For each node, the weight of the lightest path from each source.
pub(super) struct Lightest(Vec<[f32; LANES]>);

impl Lightest {
    /// Links weigh whole numbers from 1, so that sums are exact up to 2^24.
    pub(super) fn search(region: &Region, weights: &[f32], sources: &[Origin]) -> Self {
        let mut limits = [0.0; LANES];
        limits.iter_mut().zip(sources).for_each(|(lane, origin)| *lane = origin.limit);
        let mut sums = vec![limits; region.nodes.len()];
        let (mut pending, mut is_pending) = (VecDeque::new(), vec![false; sums.len()]);
        for (lane, &Origin { node: source, .. }) in sources.iter().enumerate() {
            sums[source as usize][lane] = 0.0;
            pending.push_back(source);
        }
        while let Some(at) = pending.pop_front() {
            is_pending[at as usize] = false;
            let (here, links) = (sums[at as usize], region.links_of(at));
            for (link, &weight) in region.links[links.clone()].iter().zip(&weights[links]) {
                let (there, mut gain) = (&mut sums[link.to as usize], false);
                for (there, here) in there.iter_mut().zip(here) {
                    let sum = here + weight;
                    gain |= sum < *there;
                    *there = if sum < *there { sum } else { *there };
                }
                if gain && !std::mem::replace(&mut is_pending[link.to as usize], true) {
                    pending.push_back(link.to);
                }
            }
        }
        Self(sums)
    }

    pub(super) fn weight(&self, lane: usize, to: u32) -> f32 {
        self.0[to as usize][lane]
    }

    /// The links of a lightest path, unless it is past the limit. `turn` decides between equals.
    pub(super) fn path(
        &self,
        region: &Region,
        weights: &[f32],
        lane: usize,
        mut at: u32,
        turn: usize,
    ) -> Option<Box<[u32]>> {
        let mut path = Vec::with_capacity(32);
        while self.weight(lane, at) > 0.0 {
            let (links, here) = (&region.links[region.links_of(at)], self.weight(lane, at));
            let (first, second) = links.split_at(turn % links.len().max(1));
            let link = second.iter().chain(first).find(|link| {
                let before = self.weight(lane, link.to);
                before < here && before + weights[link.back as usize] == here
            })?;
            path.push(link.back);
            at = link.to;
        }
        Some(path.into_iter().rev().collect())
    }
}
