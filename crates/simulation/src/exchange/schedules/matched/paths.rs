//! The one or two paths that a message may take, as the claims that they make within a round.

use cubenet_routing::{Pair, RouteError, Router, check_word};
use cubenet_topology::bits::mix;
use cubenet_topology::{Node, Port};
use rustc_hash::FxHashMap;

use crate::exchange::{CollisionModel, Exchange, Resource, Sender};

/// A resource at a hop. Two messages of one round collide if they make the same claim.
///
/// It is a hash, and unique up to 2^24 nodes and 2^16 hops. Two claims that shared one would be kept apart needlessly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Claim(pub(super) u64);

impl Claim {
    #[inline]
    fn new(resource: Resource, hop: u64) -> Self {
        let (Node(a), Node(b)) = match resource {
            Resource::Directed(a, b) | Resource::Undirected(a, b) => (a, b),
            Resource::Node(node) => (node, node),
        };
        let beyond = (a >> 24) | (b >> 24) | (hop >> 16);
        Self(mix(if beyond == 0 { a << 40 | b << 16 | hop } else { mix(mix(a) ^ b) ^ hop }))
    }
}

/// An exchange with the routers that its messages choose between.
pub(super) struct Paths<'a, 'b> {
    pub(super) exchange: &'b Exchange<'a>,
    routers: Vec<&'b dyn Router>,
    /// The sources of all tasks. The destination of the same task and rank has the same index.
    pub(super) senders: Vec<Sender>,
    /// For each source, and then each destination, the *port* that it uses once a round: its
    /// processor's turn to send or to receive, not a link. Tasks
    /// that share a processor share its two ports.
    pub(super) ports: Vec<u32>,
}

impl<'a, 'b> Paths<'a, 'b> {
    pub(super) fn new(exchange: &'b Exchange<'a>, other: Option<&'b dyn Router>) -> Self {
        let senders: Vec<Sender> = Sender::all(exchange.tasks).collect();
        let sources = senders.iter().map(|sender| (true, sender.node));
        let destinations = exchange.tasks.iter().flat_map(|task| task.destinations());
        let mut numbers: FxHashMap<(bool, Node), u32> = FxHashMap::default();
        let number = |port: (bool, Node)| {
            let next = numbers.len() as u32;
            *numbers.entry(port).or_insert(next)
        };
        let ports = sources.chain(destinations.map(|&node| (false, node))).map(number).collect();
        let routers = [exchange.router].into_iter().chain(other).collect();
        Self { exchange, routers, senders, ports }
    }

    /// The number of paths to choose between.
    pub(super) fn choices(&self) -> usize {
        self.routers.len()
    }

    /// The two ports of the message from the source of this index to the destination of this rank.
    #[inline]
    pub(super) fn ports_of(&self, source: usize, rank: usize) -> [u32; 2] {
        let destination = self.senders.len() + source - self.senders[source].rank + rank;
        [self.ports[source], self.ports[destination]]
    }

    /// The claims that a message makes whichever of its paths it takes.
    #[inline]
    pub(super) fn forced(&self, [first, second]: [&[Claim]; 2]) -> impl Iterator<Item = Claim> {
        let (one, other) = if first.is_empty() { (second, first) } else { (first, second) };
        let is_circuit = self.exchange.model == CollisionModel::Circuit;
        let is_shared = move |&(hop, claim): &(usize, &Claim)| {
            other.is_empty() || other.get(hop) == Some(claim) || is_circuit && other.contains(claim)
        };
        one.iter().enumerate().filter(is_shared).map(|(_, &claim)| claim)
    }

    pub(super) fn walker(&self) -> Walker<'_, 'a, 'b> {
        Walker { paths: self, word: Vec::new(), claims: Default::default() }
    }
}

/// One thread's buffers.
pub(super) struct Walker<'p, 'a, 'b> {
    paths: &'p Paths<'a, 'b>,
    word: Vec<Port>,
    claims: [Vec<Claim>; 2],
}

impl Walker<'_, '_, '_> {
    /// A claim for each hop of one path. There are none if the message is not sent, or faults
    /// break that path.
    #[inline]
    pub(super) fn claims(
        &mut self,
        sender: Sender,
        rank: usize,
        choice: usize,
    ) -> Result<&[Claim], RouteError> {
        let Exchange { network, model, tasks, .. } = *self.paths.exchange;
        let pair =
            Pair { source: sender.node, destination: tasks[sender.task].destinations()[rank] };
        let (word, claims) = (&mut self.word, &mut self.claims[choice]);
        word.clear();
        claims.clear();
        if pair.source == pair.destination {
            return Ok(claims);
        }
        let routed = self.paths.routers[choice].route(pair.source, pair.destination, word);
        let end = word.iter().zip(0..).try_fold(pair.source, |from, (&port, hop)| {
            let to = network.neighbor(from, port)?;
            // A circuit holds its links for the whole round.
            let hop = if model == CollisionModel::Circuit { 0 } else { hop };
            claims.push(Claim::new(Resource::of(model, from, to), hop));
            Some(to)
        });
        if routed.is_err() || end != Some(pair.destination) {
            claims.clear();
            match routed.and_then(|()| check_word(network, pair, word)) {
                Err(
                    RouteError::NoPath { .. }
                    | RouteError::Blocked { .. }
                    | RouteError::Dropped { .. },
                ) => {}
                checked => drop(checked?),
            }
        }
        Ok(claims)
    }

    /// What [`claims`](Self::claims) last gave for this choice.
    pub(super) fn latest(&self, choice: usize) -> &[Claim] {
        &self.claims[choice]
    }

    /// The claims of each choice. A second path that is absent, or the same as the first, has none.
    #[inline]
    pub(super) fn all(&mut self, sender: Sender, rank: usize) -> Result<[&[Claim]; 2], RouteError> {
        for choice in 0..self.paths.choices() {
            self.claims(sender, rank, choice)?;
        }
        let [first, second] = &self.claims;
        Ok([first, if first == second { &[] } else { second }])
    }
}
