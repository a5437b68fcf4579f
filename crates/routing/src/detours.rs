//! The rule for faults: a pair keeps its usual path if that works, and otherwise goes round.
//!
//! The rule is ours. On a 2-cube whose link from 0 to 1 is dead, that pair goes 0, 2, 3, 1, while 0 still
//! reaches 2 directly. Once the tables exist, a route costs O(hops) on top of the usual router's work.

use std::sync::OnceLock;

use cubenet_topology::{Network, Node, Port};

use crate::balanced::{Trees, follow};
use crate::{Pair, RouteError, Router};

/// Keeps the paths of another router where they work. A broken pair gets a shortest path of the network
/// with its faults, balanced against the load of all others. So only pairs that are cut off are lost.
///
/// Its tables are made at the first broken pair, from all usual paths. Past 2^27 hops of those, or the
/// limits of [`Balanced`](crate::Balanced), a hash chooses the detours.
/// On a network that is too large for exact distances, a bounded search finds them.
pub struct Detours {
    network: Network,
    usual: Box<dyn Router>,
    trees: OnceLock<Option<Trees>>,
}

impl Detours {
    /// `usual` is a router of the same network without its faults.
    pub fn new(network: &Network, usual: Box<dyn Router>) -> Self {
        Self { network: network.clone(), usual, trees: OnceLock::new() }
    }

    /// Replaces the end of `word`, from `start` on, if it takes a dead link.
    fn mend(
        &self,
        pair: Pair,
        draw: Option<u64>,
        word: &mut Vec<Port>,
        start: usize,
    ) -> Result<(), RouteError> {
        let network = &self.network;
        let end =
            word[start..].iter().try_fold(pair.source, |at, &port| network.neighbor(at, port));
        if end.is_some() {
            return Ok(());
        }
        word.truncate(start);
        if network.metric().is_err() {
            let Pair { source: from, destination: to } = pair;
            let detour = network.faults().and_then(|faults| faults.bounded_word(from, to, false));
            word.extend(detour.ok_or(RouteError::Dropped { from, to })?);
            return Ok(());
        }
        let build = || Trees::for_broken(network, &*self.usual);
        // A packet that draws its path draws its detour too, and needs no tree.
        let trees = if draw.is_none() { self.trees.get_or_init(build).as_ref() } else { None };
        follow(network, trees, pair, draw.unwrap_or(0), word)
    }
}

impl Router for Detours {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let start = word.len();
        self.usual.route(source, destination, word)?;
        self.mend(Pair { source, destination }, None, word, start)
    }

    fn draws(&self) -> bool {
        self.usual.draws()
    }

    fn route_drawn(&self, pair: Pair, draw: u64, word: &mut Vec<Port>) -> Result<(), RouteError> {
        let start = word.len();
        self.usual.route_drawn(pair, draw, word)?;
        self.mend(pair, self.draws().then_some(draw), word, start)
    }

    fn without_faults(&self) -> Option<&dyn Router> {
        Some(&*self.usual)
    }
}
