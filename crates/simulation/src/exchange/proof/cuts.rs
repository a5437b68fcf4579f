//! Certificates that put a weight of 1 on the links of a cut, or on all links.

use std::cmp::Reverse;

use cubenet_topology::{Network, Node};

use super::Prover;
use crate::exchange::CollisionModel;
use crate::exchange::bound::{Cut, Side};

/// The links and messages that the checks of all cuts may visit: about a second on a large network.
const BUDGET: u64 = 1 << 26;
const MAX_CUTS: u64 = 64;

/// Checks the cuts that promise the most. `spread` is all hops over all links.
pub(super) fn try_all(prover: &mut Prover, longest: u64, spread: u64) {
    let (exchange, network) = (prover.exchange, prover.exchange.network);
    let mut cuts = Vec::new();
    exchange.each_cut(|cut, clocks| cuts.push((Reverse(clocks), cut)));
    cuts.sort_unstable();
    let work = network.nodes() * u64::from(network.ports()) + exchange.messages();
    let affordable = (BUDGET / work.max(1)).clamp(1, MAX_CUTS) as usize;
    for (Reverse(clocks), cut) in cuts.into_iter().take(affordable) {
        // Dead time adds less than the longest distance.
        if clocks > 0 && clocks + longest > prover.clocks + 1 {
            let links =
                links_of(network, cut).flat_map(|link| alike(network, exchange.model, link));
            prover.consider(links.map(|link| (link, 1)));
        }
    }
    if spread > prover.clocks {
        prover.consider(links_from(network, (0..network.nodes()).map(Node)).map(|link| (link, 1)));
    }
}

fn links_from(
    network: &Network,
    nodes: impl Iterator<Item = Node>,
) -> impl Iterator<Item = (Node, Node)> {
    nodes.flat_map(|from| network.neighbors(from).map(move |(_, to)| (from, to)))
}

fn links_of(network: &Network, cut: Cut) -> impl Iterator<Item = (Node, Node)> {
    let is_inside = move |node: Node| match cut.side {
        Side::Node(own) => node == own,
        Side::Cluster(home) => network.cluster_of(node) == Some(home),
        Side::Bit(bit) => node.0 >> bit & 1 == 1,
    };
    let members: Box<dyn Iterator<Item = Node>> = match cut.side {
        Side::Node(node) => Box::new([node].into_iter()),
        Side::Cluster(home) => Box::new(network.cluster(home).into_iter()),
        Side::Bit(_) => {
            Box::new((0..network.nodes()).map(Node).filter(move |&node| is_inside(node)))
        }
    };
    links_from(network, members)
        .filter(move |&(_, to)| !is_inside(to))
        .map(move |(from, to)| if cut.leaving { (from, to) } else { (to, from) })
}

/// The links that claim the same resource as one link. They can share its weight at no cost.
fn alike(network: &Network, model: CollisionModel, (from, to): (Node, Node)) -> Vec<(Node, Node)> {
    match model {
        CollisionModel::HalfDuplex => vec![(from, to), (to, from)],
        CollisionModel::Node => network.neighbors(to).map(|(_, other)| (other, to)).collect(),
        _ => vec![(from, to)],
    }
}
