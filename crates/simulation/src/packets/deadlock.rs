//! The channel-dependency graph. A routing whose graph has no cycle cannot deadlock.

use std::collections::BTreeSet;

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::{Node, Port};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{PacketsError, Routing, ensure};

/// One class of channels on one directed link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Channel {
    /// Where the link starts.
    pub from: Node,
    /// Its port there.
    pub port: Port,
    /// The class.
    pub class: u16,
}

type Dependencies = FxHashSet<(Channel, Channel)>;

impl Routing<'_> {
    /// The largest network that [`dependency_cycle`](Self::dependency_cycle) examines.
    pub const MAX_ANALYSED: u64 = 512;

    /// Channels of which each can wait for the next, and the last for the first; `None` if the
    /// routing is free of deadlock. Takes every route of every pair.
    pub fn dependency_cycle(&self) -> Result<Option<Vec<Channel>>, PacketsError> {
        let nodes = self.network.nodes();
        ensure(nodes <= Self::MAX_ANALYSED, || {
            format!("the dependency graph is built for at most {} nodes", Self::MAX_ANALYSED)
        })?;
        let mut edges = Dependencies::default();
        for destination in (0..nodes).map(Node) {
            self.add_routes(destination, &mut edges)?;
        }
        // With a discipline, a second leg is a copy of the first in higher classes. Without one,
        // any link into a node can wait for any link out of it.
        if self.valiant && self.leg_classes.is_none() {
            let channel = |from, port| Channel { from, port, class: 0 };
            for (from, (port, via)) in (0..nodes)
                .map(Node)
                .flat_map(|from| self.network.neighbors(from).map(move |link| (from, link)))
            {
                edges.extend(
                    self.network
                        .neighbors(via)
                        .map(|(onward, _)| (channel(from, port), channel(via, onward))),
                );
            }
        }
        Ok(find_cycle(&DiGraphMap::from_edges(BTreeSet::from_iter(edges))))
    }

    fn add_routes(&self, destination: Node, edges: &mut Dependencies) -> Result<(), RouteError> {
        let (network, mut word) = (self.network, Vec::new());
        let after = |last: Option<Channel>, from, port| Channel {
            from,
            port,
            class: last.map_or(0, |last| last.class + u16::from(self.rises(last.port, port))),
        };
        let mut pending: Vec<(Option<Channel>, Node)> =
            (0..network.nodes()).map(|source| (None, Node(source))).collect();
        let mut seen = FxHashSet::default();
        while let Some((mut last, mut at)) = pending.pop() {
            if self.router.is_none() {
                let descent = network.metric()?.descent(at, destination);
                for (port, _) in descent.steps(descent.start()) {
                    let next = after(last, at, port);
                    edges.extend(last.map(|last| (last, next)));
                    pending.extend(
                        network
                            .neighbor(at, port)
                            .filter(|_| seen.insert(next))
                            .map(|node| (Some(next), node)),
                    );
                }
            } else if self.word(Pair { source: at, destination }, &mut word, true)? {
                for &port in &word {
                    let next = after(last, at, port);
                    edges.extend(last.replace(next).map(|last| (last, next)));
                    at = network.neighbor(at, port).unwrap_or(at);
                }
            }
        }
        Ok(())
    }
}

fn find_cycle(graph: &DiGraphMap<Channel, ()>) -> Option<Vec<Channel>> {
    // Any walk within a strongly connected part comes back on itself.
    let part: BTreeSet<Channel> = petgraph::algo::kosaraju_scc(graph)
        .into_iter()
        .find(|part| part.len() > 1)?
        .into_iter()
        .collect();
    let (mut places, mut walk) = (FxHashMap::default(), Vec::new());
    let mut at = *part.first()?;
    loop {
        if let Some(place) = places.insert(at, walk.len()) {
            return Some(walk.split_off(place));
        }
        walk.push(at);
        at = graph
            .neighbors(at)
            .filter(|next| part.contains(next))
            .min_by_key(|next| !places.contains_key(next))?;
    }
}
