//! The trait for whole paths, and the ways to call it.

use cubenet_topology::{Network, Node, Port};
use rayon::prelude::*;

use crate::{RouteError, Words};

/// The two ends of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    /// Where it starts.
    pub source: Node,
    /// Where it ends.
    pub destination: Node,
}

/// How the channels of a router are divided so that its packets cannot deadlock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classes {
    /// Its paths make no cycle of links.
    One,
    /// Two, as [`Router::takes_upper_class`] says.
    Own,
    /// So many. A packet moves up a class whenever its next port is not higher than its last.
    ByPorts(u16),
}

/// What a router knows of all its paths on the network without faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChannelRule {
    /// The classes that they need.
    pub classes: Classes,
    /// The hops between routers of the longest.
    pub longest: u32,
}

/// Chooses a path for each pair of nodes of one network, the same path every time.
///
/// ```
/// use cubenet_routing::{RouteError, Router, path};
/// use cubenet_topology::{Hypercube, Network, Node, Port};
///
/// struct HighestBitFirst;
///
/// impl Router for HighestBitFirst {
///     fn route(&self, from: Node, to: Node, word: &mut Vec<Port>) -> Result<(), RouteError> {
///         let differs = |bit: &u16| (from.0 ^ to.0) >> *bit & 1 == 1;
///         word.extend((0..64).rev().filter(differs).map(Port));
///         Ok(())
///     }
/// }
///
/// let network = Network::new(Hypercube::new(3)?);
/// assert_eq!(path(&network, &HighestBitFirst, Node(0), Node(5))?, [0, 4, 5].map(Node));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Router: Send + Sync {
    /// Appends the ports that lead from `source` to `destination`, leaving what `word` held.
    ///
    /// Both must be nodes of the network; [`path`] and [`route_parallel`] check that.
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError>;

    /// Appends a word for each pair. One dynamic call serves the whole batch.
    fn route_batch(&self, pairs: &[Pair], words: &mut Words) -> Result<(), RouteError> {
        route_each(self, pairs, words)
    }

    /// The address bits that can be flipped in both ends without changing the word.
    fn xor_symmetries(&self) -> u64 {
        0
    }

    /// If it divides channels into two classes by a rule of its own, whether the message of a pair takes
    /// the upper one at a port. The packet engine checks that this leaves no cycle before it follows it.
    fn takes_upper_class(&self, _pair: Pair, _port: Port) -> Option<bool> {
        None
    }

    /// Its rule, if that is proved for every size. The packet engine then trusts it, and looks at no path.
    fn channel_rule(&self) -> Option<ChannelRule> {
        None
    }

    /// Whether its paths are made for classes of channels that follow the order of the ports. The packet
    /// engine then keeps that rule while its channels allow it, and counts the classes itself.
    fn orders_ports(&self) -> bool {
        false
    }

    /// Whether packets get their paths from [`route_drawn`](Self::route_drawn).
    fn draws(&self) -> bool {
        false
    }

    /// Appends the ports of a path that 64 random bits choose. If the router [`draws`](Self::draws), it
    /// must be a shortest path, since the packet engine makes room for those alone.
    fn route_drawn(&self, pair: Pair, _draw: u64, word: &mut Vec<Port>) -> Result<(), RouteError> {
        self.route(pair.source, pair.destination, word)
    }

    /// Whether its paths are shortest by the latencies of links, so that detours should be too.
    fn counts_latency(&self) -> bool {
        false
    }

    /// If it only takes another router's paths round faults, that router.
    fn without_faults(&self) -> Option<&dyn Router> {
        None
    }
}

#[inline]
pub(crate) fn route_each<R: Router + ?Sized>(
    router: &R,
    pairs: &[Pair],
    words: &mut Words,
) -> Result<(), RouteError> {
    pairs.iter().try_for_each(|pair| {
        words.push_with(|word| router.route(pair.source, pair.destination, word))
    })
}

/// The nodes on one route, both ends included, checked against the network's links.
pub fn path(
    network: &Network,
    router: &dyn Router,
    source: Node,
    destination: Node,
) -> Result<Vec<Node>, RouteError> {
    let mut word = Vec::new();
    router.route(network.node(source.0)?, network.node(destination.0)?, &mut word)?;
    check_word(network, Pair { source, destination }, &word)
}

/// The nodes that a word visits, if it leads over working links to the destination.
pub fn check_word(network: &Network, pair: Pair, word: &[Port]) -> Result<Vec<Node>, RouteError> {
    let (from, to) = (pair.source, pair.destination);
    let follow =
        |network: &Network| network.follow(from, word).filter(|path| path.last() == Some(&to));
    follow(network).ok_or_else(|| match follow(network.intact()) {
        Some(_) => RouteError::Blocked { from, to },
        None => RouteError::Astray { from, to },
    })
}

/// Routes on all threads. The words, and the first error, are in the order of `pairs`.
pub fn route_parallel(
    network: &Network,
    router: &dyn Router,
    pairs: &[Pair],
) -> Result<Words, RouteError> {
    let route_chunk = |chunk: &[Pair]| -> Result<Words, RouteError> {
        let highest = chunk.iter().map(|pair| pair.source.max(pair.destination)).max();
        network.node(highest.unwrap_or_default().0)?;
        let mut words = Words::default();
        router.route_batch(chunk, &mut words)?;
        Ok(words)
    };
    let mut all = Words::default();
    for words in pairs.par_chunks(4096).map(route_chunk).collect::<Vec<_>>() {
        all.append(&words?);
    }
    Ok(all)
}
