//! Certificates that put a weight of 1 on the links of a cut, or on all links.

use std::cmp::Reverse;

use cubenet_topology::bits::deposit;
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
    // Every side is a subcube of the addresses.
    let (base, free) = match cut.side {
        Side::Node(node) => (node.0, 0),
        Side::Cluster(home) => (home.0, network.layout().cluster_mask(home).unwrap_or(0)),
        Side::Bit(bit) => (1 << bit, (1 << network.address_bits()) - 1 - (1 << bit)),
    };
    let members = (0..1 << free.count_ones()).map(move |rank| Node(base | deposit(rank, free)));
    links_from(network, members.filter(|node| node.0 < network.nodes()))
        .filter(move |(_, to)| to.0 & !free != base)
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
