//! Shortest paths on an HHC that never collide in a round of a cross mask. The method is ours.
//!
//! In such a round all messages have the same source XOR destination, and its alpha part is empty, full, or a
//! *half*: the betas of one parity under some mask h. Seen from its own beta, each source then has one of at
//! most two problems, one for each half. The sources of one half all follow one word, so they stay apart.
//! Those of different halves meet only if the two words take one port at one clock, after they have flipped h's
//! parity a different number of times. A depth-first search over both graphs of shortest paths avoids that.
//!
//! At m = 2 with mu = 0011, the sources at betas 0 and 1 need their own link and the next. Those at 2 and 3
//! must first come over into that half, and from then on may not take a port that the others take.
//!
//! Each pair of words is searched once, in O(pairs of nodes on the two graphs). Any other pair gets
//! [a shortest path](Hhc::searched_word) with no promise about collisions.

use std::sync::OnceLock;

use cubenet_topology::bits::low;
use cubenet_topology::{Cayley, Hhc, Network, Node, Port, Topology};
use rustc_hash::FxHashSet;

use crate::{RouteError, Router};

/// The words of the half that holds beta 0, and of the other.
type WordPair = [Vec<Port>; 2];

/// Always shortest, and on a perfect HHC free of collisions in every round of a cross mask.
#[derive(Debug)]
pub struct ParallelShortest {
    hhc: Hhc,
    /// By h, and then by the XOR of the two betas.
    words: Vec<OnceLock<Option<WordPair>>>,
}

impl ParallelShortest {
    /// Fails unless the network is an HHC.
    pub fn new(network: &Network) -> Result<Self, RouteError> {
        let wrong = RouteError::WrongNetwork { router: "parallel-shortest", needs: "an HHC" };
        let hhc = network.layout().hhc().ok_or(wrong)?;
        Ok(Self { hhc, words: (0..hhc.cluster_size().pow(2)).map(|_| OnceLock::new()).collect() })
    }

    /// The betas of even parity under h.
    fn half(&self, h: u64) -> u64 {
        let even =
            (0..self.hhc.cluster_size()).filter(|beta| (beta & h).count_ones().is_multiple_of(2));
        even.fold(0, |half, beta| half | 1 << beta)
    }

    /// The word from node 0 to `offset`, if its alpha is a half.
    fn word_of_half(&self, offset: Node) -> Option<&[Port]> {
        let (hhc, all) = (self.hhc, low(self.hhc.alpha_bits()));
        let side = usize::from(hhc.alpha(offset) % 2 == 0);
        let half = hhc.alpha(offset) ^ [0, all][side];
        let h = (0..hhc.m()).map(|bit| 1 << bit).filter(|beta| half >> beta & 1 == 0).sum();
        if h == 0 || half.count_ones() != hhc.alpha_bits() / 2 || half != self.half(h) {
            return None;
        }
        let search = || {
            let goals = [half, half ^ all].map(|mu| hhc.node(mu, hhc.beta(offset)));
            let mut search =
                Search { hhc, h, goals, words: Default::default(), failed: Default::default() };
            search.finish([Node(0); 2]).then_some(search.words)
        };
        let words =
            self.words[(h * hhc.cluster_size() + hhc.beta(offset)) as usize].get_or_init(search);
        Some(&words.as_ref()?[side])
    }
}

/// Two messages that leave node 0 together, each standing for the sources of one half.
struct Search {
    hhc: Hhc,
    h: u64,
    goals: [Node; 2],
    words: WordPair,
    failed: FxHashSet<[Node; 2]>,
}

impl Search {
    /// The hops that lead one message closer, or just `None` once it has arrived.
    fn steps(&self, side: usize, at: Node) -> Vec<Option<(Port, Node)>> {
        let left = |node| self.hhc.searched_distance(node, self.goals[side]);
        let hops = (0..self.hhc.ports())
            .filter_map(|port| Some((Port(port), self.hhc.neighbor(at, Port(port))?)));
        match left(at) {
            0 => vec![None],
            distance => hops.filter(|hop| left(hop.1) < distance).map(Some).collect(),
        }
    }

    /// Extends both words from these nodes to their goals, if that can be done without a collision.
    fn finish(&mut self, at: [Node; 2]) -> bool {
        if at == self.goals {
            return true;
        }
        if !self.failed.insert(at) {
            return false;
        }
        let in_same_half = (self.hhc.beta(at[0] ^ at[1].0) & self.h).count_ones() % 2 == 1;
        let (lengths, seconds) = (self.words.each_ref().map(Vec::len), self.steps(1, at[1]));
        for first in self.steps(0, at[0]) {
            for hops in seconds.iter().map(|&second| [first, second]) {
                let ports = hops.map(|hop| hop.map(|(port, _)| port));
                if in_same_half && ports[0] == ports[1] {
                    continue;
                }
                for side in 0..2 {
                    self.words[side].truncate(lengths[side]);
                    self.words[side].extend(ports[side]);
                }
                if self.finish([0, 1].map(|side| hops[side].map_or(at[side], |(_, next)| next))) {
                    return true;
                }
            }
        }
        false
    }
}

impl Router for ParallelShortest {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        if !self.hhc.is_perfect() {
            self.hhc.searched_word(source, destination, word);
            return Ok(());
        }
        // Routing from node 0 gives all sources with the same problem the same word.
        let offset = self.hhc.relative(source, destination);
        match self.word_of_half(offset) {
            Some(found) => word.extend(found),
            None => self.hhc.searched_word(Node(0), offset, word),
        }
        Ok(())
    }

    fn xor_symmetries(&self) -> u64 {
        self.hhc.xor_symmetries()
    }

    fn orders_ports(&self) -> bool {
        true
    }
}
