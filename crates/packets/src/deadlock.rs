//! Finds a cycle of channels that can wait for each other, to show to the user. It follows every path
//! through the classes that packets really take, so it also checks each discipline.

use std::collections::BTreeSet;

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::{Node, Port};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Paths;
use super::rule::Rule;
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
    /// routing is free of deadlock. Takes every route of every pair. With an escape channel, only that
    /// channel must be free of cycles.
    pub fn dependency_cycle(&self) -> Result<Option<Vec<Channel>>, PacketsError> {
        let (network, nodes) = (self.paths.network, self.paths.network.nodes());
        ensure(nodes <= Self::MAX_ANALYSED, || {
            format!("the dependency graph is built for at most {} nodes", Self::MAX_ANALYSED)
        })?;
        let mut edges = Dependencies::default();
        for destination in (0..network.processors()).map(Node) {
            self.add_routes(destination, &mut edges)?;
        }
        // With a discipline, a second leg is a copy of the first in higher classes. Without one,
        // any link into a node can wait for any link out of it.
        if self.valiant && matches!(self.rule, Rule::Unguarded) {
            let channel = |from, port| Channel { from, port, class: 0 };
            let is_router = |node| network.switch_of(node).is_none();
            for (from, (port, via)) in (0..nodes)
                .map(Node)
                .flat_map(|from| network.neighbors(from).map(move |link| (from, link)))
            {
                edges.extend(
                    network
                        .neighbors(via)
                        .filter(|&(_, next)| [from, via, next].into_iter().all(is_router))
                        .map(|(onward, _)| (channel(from, port), channel(via, onward))),
                );
            }
        }
        Ok(find_cycle(&DiGraphMap::from_edges(BTreeSet::from_iter(edges))))
    }

    fn add_routes(&self, destination: Node, edges: &mut Dependencies) -> Result<(), RouteError> {
        let (network, mut word) = (self.paths.network, Vec::new());
        // A packet can enter the escape channel at any router.
        let (paths, sources) = match self.rule {
            Rule::Escape(escape) => (Paths::new(network, Some(escape)), network.nodes()),
            _ => (self.paths, network.processors()),
        };
        let after = |source, last: Option<Channel>, from, port| {
            let class = self.advance(
                Pair { source, destination },
                &mut last.map(|last| ((last.from, last.port), last.class)),
                (from, port),
            );
            Channel { from, port, class }
        };
        let mut pending: Vec<(Option<Channel>, Node)> =
            (0..sources).map(|source| (None, Node(source))).collect();
        let mut seen = FxHashSet::default();
        while let Some((mut last, at)) = pending.pop() {
            if paths.fixed().is_none() {
                let at = paths.router_of(at);
                let descent = network.metric()?.descent(at, paths.router_of(destination));
                for (port, _) in descent.steps(descent.start()) {
                    let next = after(at, last, at, port);
                    edges.extend(last.map(|last| (last, next)));
                    pending.extend(
                        network
                            .neighbor(at, port)
                            .filter(|_| seen.insert(next))
                            .map(|node| (Some(next), node)),
                    );
                }
            } else if paths.word(Pair { source: at, destination }, 0, &mut word, true)? {
                for (from, port) in paths.links(at, &word) {
                    let next = after(at, last, from, port);
                    edges.extend(last.replace(next).map(|last| (last, next)));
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
