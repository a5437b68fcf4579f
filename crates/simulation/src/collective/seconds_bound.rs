//! A lower bound on the seconds of any algorithm, with any parts, paths and relays.

use cubenet_topology::Node;

use super::bound::{Cut, Partition};
use super::{Collective, Problem};
use crate::timing::rounded;

/// The most nodes of a network whose halves are counted link by link.
const MAX_HALVED: u64 = 1 << 16;

impl Problem<'_> {
    /// The larger of two times: that of the bytes which must cross a cut, after the latency of one link;
    /// and the latency between two ranks of which one needs the other's data.
    pub fn seconds_bound(&self) -> f64 {
        let latency = self.hardware.fastest(self.network).latency();
        let (flowing, overhead) = (self.flowing_seconds(), self.hardware.overhead());
        if flowing == 0.0 {
            return 0.0;
        }
        let farthest = self.reaches().into_iter().map(|(_, hops)| hops).max().unwrap_or(0);
        rounded(overhead + (flowing + latency).max(f64::from(farthest) * latency))
    }

    /// The longest that the bytes take to cross one cut: round a node, a cluster or half of the addresses.
    /// Or, if that is more, the time of all moves when every link is busy.
    pub(super) fn flowing_seconds(&self) -> f64 {
        let (network, hardware) = (self.network, self.hardware);
        // The cuts count the chunks of the collective, of which a broadcast or a reduce has one.
        let is_vector = self.goal.is_cut() && self.goal.collective() == Collective::AllReduce;
        let size = |task: u32| {
            self.bytes as f64
                / if is_vector { self.goal.tasks()[task as usize].len() as f64 } else { 1.0 }
        };
        let seconds = |cut: &Cut, limit: Option<f64>| {
            let links: f64 =
                cut.links.iter().map(|&link| hardware.link(network, link).bandwidth()).sum();
            let bandwidth = links.min(limit.unwrap_or(f64::INFINITY));
            if bandwidth > 0.0 { cut.amount / bandwidth } else { 0.0 }
        };
        let of_nodes = self
            .cuts(Partition::Nodes, size)
            .map(|cut| seconds(&cut, hardware.injection(network, cut.lowest)));
        let bits = if network.nodes() <= MAX_HALVED { network.address_bits() } else { 0 };
        let larger = (0..bits)
            .map(Partition::Halves)
            .chain([Partition::Clusters])
            .flat_map(|sets| self.cuts(sets, size));
        let moved = |(task, ranks): (u32, &Vec<Node>)| {
            self.goal.collective().least_moves(ranks.len()) as f64 * size(task)
        };
        let fastest = hardware.fastest(network).bandwidth();
        let all_links = (2 * network.topology().links()).max(1) as f64 * fastest;
        let spread = (0..).zip(self.goal.tasks()).map(moved).sum::<f64>() / all_links;
        of_nodes.chain(larger.map(|cut| seconds(&cut, None))).fold(spread, f64::max)
    }
}
