//! One shortest path for each pair of nodes. The paths spread over the links, and yet repeat.

use cubenet_topology::{Metric, Network, Node, Port};
use rustc_hash::FxHashMap;

use super::loads::NO_PATH;

/// Pairs that are alike by symmetry share 2^this many words.
const VARIANT_BITS: u32 = 2;
const MAX_KNOWN: usize = 1 << 18;

#[derive(Clone, Debug)]
pub(super) struct Paths {
    network: Network,
    known: FxHashMap<(Node, Node, u64), Box<[Port]>>,
}

fn mix(bits: u64) -> u64 {
    (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Paths {
    pub(super) fn new(network: &Network) -> Self {
        Self { network: network.clone(), known: FxHashMap::default() }
    }

    /// Lists the links that the messages cross, each as `node * ports + port`. A message whose path is
    /// broken goes round, and one that has no path at all is listed as [`NO_PATH`].
    pub(super) fn route(
        &mut self,
        pairs: impl Iterator<Item = (Node, Node)>,
        links: &mut Vec<usize>,
    ) {
        let (network, intact) = (&self.network, self.network.intact());
        let group = intact.topology().cayley();
        if self.known.len() > MAX_KNOWN {
            self.known.clear();
        }
        links.clear();
        pairs.for_each(|(source, destination)| {
            let hash = mix(mix(source.0) ^ destination.0);
            let variant = hash >> (64 - VARIANT_BITS);
            let (from, to) = group
                .map_or((source, destination), |it| (Node(0), it.relative(source, destination)));
            let word = self.known.entry((from, to, variant));
            let word = word.or_insert_with(|| shortest_word(intact, from, to, variant));
            if !follow(network, source, word, links) {
                let mut detour = Vec::new();
                let goes_round =
                    |it: &Metric| it.hashed_word(source, destination, hash, &mut detour);
                if !(network.metric().is_ok_and(goes_round)
                    && follow(network, source, &detour, links))
                {
                    links.push(NO_PATH);
                }
            }
        });
    }
}

/// Appends the links of a word, and tells whether they all work. If not, it appends none.
fn follow(network: &Network, mut at: Node, word: &[Port], links: &mut Vec<usize>) -> bool {
    let (ports, start) = (usize::from(network.ports()), links.len());
    for &port in word {
        links.push(at.index() * ports + port.index());
        let Some(next) = network.neighbor(at, port) else {
            links.truncate(start);
            return false;
        };
        at = next;
    }
    true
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
