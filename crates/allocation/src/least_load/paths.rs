//! One shortest path for each pair of nodes. The paths spread over the links, and yet repeat.

use cubenet_topology::{Network, Node, Port};
use rustc_hash::FxHashMap;

/// Pairs that are alike by symmetry share 2^this many words.
const VARIANT_BITS: u32 = 2;
const MAX_KNOWN: usize = 1 << 18;

#[derive(Clone, Debug)]
pub(super) struct Paths {
    /// Without its faults, which would cost a search for each destination.
    network: Network,
    known: FxHashMap<(Node, Node, u64), Box<[Port]>>,
}

fn mix(bits: u64) -> u64 {
    (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Paths {
    pub(super) fn new(network: &Network) -> Self {
        Self { network: network.intact().clone(), known: FxHashMap::default() }
    }

    /// Lists the links that the messages cross, each as `node * ports + port`.
    pub(super) fn route(
        &mut self,
        pairs: impl Iterator<Item = (Node, Node)>,
        links: &mut Vec<usize>,
    ) {
        let (network, ports) = (&self.network, usize::from(self.network.ports()));
        let group = network.topology().cayley();
        if self.known.len() > MAX_KNOWN {
            self.known.clear();
        }
        links.clear();
        pairs.for_each(|(mut at, to)| {
            let variant = mix(mix(at.0) ^ to.0) >> (64 - VARIANT_BITS);
            let (from, to) = group.map_or((at, to), |group| (Node(0), group.relative(at, to)));
            let word = self.known.entry((from, to, variant));
            for &port in &*word.or_insert_with(|| shortest_word(network, from, to, variant)) {
                links.push(at.index() * ports + usize::from(port.0));
                at = network.neighbor(at, port).unwrap_or(at);
            }
        });
    }
}

/// Where shortest paths part, a hash decides. Without a path the word is empty.
fn shortest_word(network: &Network, from: Node, to: Node, variant: u64) -> Box<[Port]> {
    let Ok(metric) = network.metric() else { return Box::default() };
    let descent = metric.descent(from, to);
    let (mut at, mut hash) = (descent.start(), mix(mix(from.0 << 8 | variant) ^ to.0));
    let step = || {
        hash = mix(hash.wrapping_add(1));
        let (port, next) =
            descent.steps(at).min_by_key(|(port, _)| mix(mix(hash ^ u64::from(port.0))))?;
        at = next;
        Some(port)
    };
    std::iter::from_fn(step).collect()
}
