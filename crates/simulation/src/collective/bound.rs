//! A lower bound on the steps of any schedule in which a link carries one chunk at a time.
//!
//! These are the textbook cut and distance bounds. In an all-gather on the 3-cube, each node takes in 7
//! chunks over 3 links, so there are at least 3 steps. It costs O(ranks log ranks), plus the links of the
//! ranks' clusters and the distances from a few ranks to all others.

use cubenet_topology::Node;
use cubenet_topology::bits::deposit;
use rustc_hash::FxHashMap;

use super::{Collective, Problem};

/// The ranks of each task whose distances to the others are looked at.
const ORIGINS: usize = 32;

/// The chunks that must enter, and those that must leave, a set of nodes that holds `inside` of
/// the k ranks.
fn crossings(collective: Collective, k: u64, inside: u64, has_root: bool) -> [u64; 2] {
    let outside = k - inside;
    let from_root =
        |entering: u64, leaving: u64| if has_root { [0, leaving] } else { [entering, 0] };
    let reversed = |[entering, leaving]: [u64; 2]| [leaving, entering];
    match collective {
        _ if outside == 0 || inside == 0 => [0, 0],
        Collective::Broadcast => from_root(1, 1),
        Collective::Reduce => reversed(from_root(1, 1)),
        Collective::Scatter => from_root(inside, outside),
        Collective::Gather => reversed(from_root(inside, outside)),
        Collective::AllGather => [outside, inside],
        Collective::ReduceScatter => [inside, outside],
        Collective::AllReduce => [k, k],
        _ => [inside * outside; 2],
    }
}

/// The links round a set of nodes, and what must cross them in the busier direction.
pub(super) struct Cut {
    pub(super) lowest: Node,
    pub(super) amount: f64,
    /// The internal links, and the external ones.
    pub(super) links: [u64; 2],
}

/// The fewest steps in which some links carry so many chunks, if each slow one takes `span` for one.
fn steps_to_carry(chunks: u64, [fast, slow]: [u64; 2], span: u64) -> u64 {
    let in_a_span = fast * span + slow;
    if in_a_span == 0 {
        return 0;
    }
    let rest = chunks % in_a_span;
    let last = if fast == 0 { rest.min(1) * span } else { rest.div_ceil(fast).min(span) };
    chunks / in_a_span * span + last
}

impl Problem<'_> {
    /// The largest of: what must enter or leave a node, or a cluster, over its links; all moves over
    /// all links; and the distance between ranks. A hop over an external link takes `external_span`.
    pub fn steps_bound(&self, external_span: u16) -> u64 {
        let (network, layout) = (self.network, self.network.layout());
        let span = u64::from(external_span.max(1));
        let of_nodes = self.cut_bound(span, |_| Some(0));
        let of_clusters = self.cut_bound(span, |node| layout.cluster_mask(node));
        let of_links = self.goal.least_moves().div_ceil((2 * network.topology().links()).max(1));
        of_nodes.max(of_clusters).max(of_links).max(self.distance_bound())
    }

    fn cut_bound(&self, span: u64, mask: impl Fn(Node) -> Option<u64>) -> u64 {
        let parts = u64::from(self.goal.parts());
        let steps = |cut: Cut| steps_to_carry(cut.amount as u64 * parts, cut.links, span);
        self.cuts(mask, |_| 1.0).into_iter().map(steps).max().unwrap_or(0)
    }

    /// The cuts round the sets of nodes whose addresses differ only within a mask. `size` weighs the chunks
    /// of each task.
    pub(super) fn cuts(
        &self,
        mask: impl Fn(Node) -> Option<u64>,
        size: impl Fn(u32) -> f64,
    ) -> Vec<Cut> {
        let home = |node: Node| mask(node).map(|mask| (node.0 & !mask, mask));
        let mut totals: FxHashMap<(u64, u64), [f64; 2]> = FxHashMap::default();
        for (task, ranks) in (0..).zip(self.goal.tasks()) {
            let mut homes: Vec<_> = ranks.iter().filter_map(|&node| home(node)).collect();
            homes.sort_unstable();
            for inside in homes.chunk_by(|a, b| a == b) {
                let has_root = home(ranks[0]) == Some(inside[0]);
                let more = crossings(
                    self.goal.collective(),
                    ranks.len() as u64,
                    inside.len() as u64,
                    has_root,
                );
                let total = totals.entry(inside[0]).or_default();
                *total = [0, 1].map(|way| total[way] + more[way] as f64 * size(task));
            }
        }
        let of_set = |((lowest, mask), [entering, leaving]): ((u64, u64), [f64; 2])| {
            let mut links = [0; 2];
            let members = (0..1 << mask.count_ones()).map(|low| Node(lowest | deposit(low, mask)));
            for node in members.filter(|node| node.0 < self.network.nodes()) {
                for (_, next) in
                    self.network.neighbors(node).filter(|(_, next)| next.0 & !mask != lowest)
                {
                    links[usize::from(self.network.topology().is_external(node, next))] += 1;
                }
            }
            Cut { lowest: Node(lowest), amount: entering.max(leaving), links }
        };
        totals.into_iter().map(of_set).collect()
    }

    /// The last part of a chunk leaves its rank when the others have, and then has all the way to go.
    fn distance_bound(&self) -> u64 {
        let of_origin = |(origin, farthest): (Node, u32)| {
            let degree = self.network.neighbors(origin).count().max(1) as u64;
            Some(
                u64::from(farthest.checked_sub(1)?) + u64::from(self.goal.parts()).div_ceil(degree),
            )
        };
        self.reaches().into_iter().filter_map(of_origin).max().unwrap_or(0)
    }

    /// Some ranks that exchange data with all others of their task, each with its distance to the farthest.
    pub(super) fn reaches(&self) -> Vec<(Node, u32)> {
        let Ok(metric) = self.network.metric() else { return Vec::new() };
        let has_root = matches!(
            self.goal.collective(),
            Collective::Broadcast | Collective::Reduce | Collective::Scatter | Collective::Gather
        );
        let mut reaches = Vec::new();
        for ranks in self.goal.tasks() {
            let origins = if has_root { 1 } else { ORIGINS.min((1 << 16) / ranks.len()).max(1) };
            for &origin in ranks.iter().take(origins) {
                let farthest = ranks.iter().filter_map(|&rank| metric.distance(rank, origin)).max();
                reaches.extend(farthest.map(|farthest| (origin, farthest)));
            }
        }
        reaches
    }
}
