//! A lower bound on the steps of any schedule in which a link carries one chunk at a time.
//!
//! These are the textbook cut and distance bounds. In an all-gather on the 3-cube, each node takes in 7
//! chunks over 3 links, so there are at least 3 steps. It costs O(ranks log ranks), plus the links of the
//! ranks' clusters and the distances from a few ranks to all others.

use cubenet_topology::Node;
use rustc_hash::FxHashMap;

use super::steps::Spans;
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

/// A way to part the nodes into sets.
#[derive(Clone, Copy)]
pub(super) enum Partition {
    Nodes,
    Clusters,
    /// By one address bit.
    Halves(u32),
}

/// The links round a set of nodes, and what must cross them in the busier direction.
pub(super) struct Cut {
    pub(super) lowest: Node,
    pub(super) amount: f64,
    pub(super) links: Vec<(Node, Node)>,
}

/// The fewest steps in which links of these spans carry so many chunks.
fn steps_to_carry(chunks: u64, spans: &[u16]) -> u64 {
    let (mut least, mut most) = (0, spans.first().map_or(0, |&span| chunks * u64::from(span)));
    while least < most {
        let steps = least.midpoint(most);
        let carried: u64 = spans.iter().map(|&span| steps / u64::from(span)).sum();
        (least, most) = if carried < chunks { (steps + 1, most) } else { (least, steps) };
    }
    least
}

impl Problem<'_> {
    /// The largest of: what must enter or leave a node, or a cluster, over its links; all moves over
    /// all links; and the distance between ranks.
    pub(super) fn steps_bound(&self, spans: Spans) -> u64 {
        let (parts, mut known) = (u64::from(self.goal.parts()), FxHashMap::default());
        let steps = |cut: Cut| {
            let spans = Vec::from_iter(cut.links.iter().map(|&link| spans.of(self, link)));
            let key = (cut.amount as u64 * parts, spans);
            *known.entry(key).or_insert_with_key(|(chunks, spans)| steps_to_carry(*chunks, spans))
        };
        let cuts = [Partition::Nodes, Partition::Clusters]
            .into_iter()
            .flat_map(|sets| self.cuts(sets, |_| 1.0));
        let of_links =
            self.goal.least_moves().div_ceil((2 * self.network.topology().links()).max(1));
        cuts.map(steps).fold(of_links.max(self.distance_bound()), u64::max)
    }

    /// The cuts round the sets that hold a rank. `size` weighs the chunks of each task.
    pub(super) fn cuts<S: Fn(u32) -> f64>(
        &self,
        sets: Partition,
        size: S,
    ) -> impl Iterator<Item = Cut> + use<'_, S> {
        let network = self.network;
        // The lowest address of a node's set.
        let home = move |node: Node| match sets {
            Partition::Nodes => Some(node),
            Partition::Clusters => network.cluster_of(node),
            Partition::Halves(bit) => Some(Node(node.0 & 1 << bit)),
        };
        let mut totals: FxHashMap<Node, [f64; 2]> = FxHashMap::default();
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
        totals.into_iter().map(move |(lowest, [entering, leaving])| {
            let members = match sets {
                Partition::Nodes => vec![lowest],
                Partition::Clusters => network.cluster(lowest),
                Partition::Halves(_) => {
                    (0..network.nodes()).map(Node).filter(|&it| home(it) == Some(lowest)).collect()
                }
            };
            let links = members
                .into_iter()
                .flat_map(|node| network.neighbors(node).map(move |(_, next)| (node, next)));
            let links = links.filter(|&(_, next)| home(next) != Some(lowest)).collect();
            Cut { lowest, amount: entering.max(leaving), links }
        })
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
