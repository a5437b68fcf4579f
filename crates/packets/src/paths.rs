//! A router's paths as the packet engine takes them: from router to router, without the links of terminals.

use cubenet_routing::{Pair, RouteError, Router, check_word};
use cubenet_topology::{Network, Node, Port};

#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    pub(super) network: &'a Network,
    /// `None` for minimal adaptive routing, whose words are all empty.
    pub(super) router: Option<&'a dyn Router>,
    has_switches: bool,
}

impl<'a> Paths<'a> {
    pub(super) fn new(network: &'a Network, router: Option<&'a dyn Router>) -> Self {
        Self { network, router, has_switches: network.has_switches() }
    }

    /// The router, if it gives each pair one path. Otherwise a packet may take any shortest path.
    pub(super) fn fixed(&self) -> Option<&'a dyn Router> {
        self.router.filter(|router| !router.draws())
    }

    #[inline]
    fn switch_of(&self, node: Node) -> Option<Node> {
        if self.has_switches { self.network.switch_of(node) } else { None }
    }

    /// The router that serves a processor.
    #[inline]
    pub(super) fn router_of(&self, processor: Node) -> Node {
        self.switch_of(processor).unwrap_or(processor)
    }

    /// The port of a terminal's switch that leads to it.
    #[inline]
    pub(super) fn terminal_port(&self, processor: Node) -> Option<Port> {
        self.switch_of(processor)
            .and_then(|switch| self.network.intact().port_to(switch, processor))
    }

    /// Replaces `word` with the route of a pair, and tells whether there is one. `draw` chooses
    /// it if the router draws. With `check`, the route is walked over the links.
    #[inline]
    pub(super) fn word(
        &self,
        pair: Pair,
        draw: u64,
        word: &mut Vec<Port>,
        check: bool,
    ) -> Result<bool, RouteError> {
        let Pair { source, destination } = pair;
        word.clear();
        if check
            && self.switch_of(source).is_some()
            && self.network.neighbor(source, Port(0)).is_none()
        {
            return Ok(false);
        }
        let Some(router) = self.router else {
            return Ok(self.network.metric()?.distance(source, destination).is_some());
        };
        match router
            .route_drawn(pair, draw, word)
            .and_then(|()| if check { self.check(pair, word) } else { Ok(()) })
        {
            Err(
                RouteError::NoPath { .. } | RouteError::Blocked { .. } | RouteError::Dropped { .. },
            ) => return Ok(false),
            other => other?,
        }
        if self.switch_of(destination).is_some() {
            word.pop();
        }
        if self.switch_of(source).is_some() && !word.is_empty() {
            word.remove(0);
        }
        Ok(true)
    }

    fn check(&self, pair: Pair, word: &[Port]) -> Result<(), RouteError> {
        let (mut at, mut visits_terminal) = (Some(pair.source), false);
        for (hop, &port) in word.iter().enumerate() {
            visits_terminal |= hop > 0 && at.and_then(|at| self.switch_of(at)).is_some();
            at = at.and_then(|at| self.network.neighbor(at, port));
        }
        if at != Some(pair.destination) {
            check_word(self.network, pair, word)?;
        }
        match visits_terminal {
            true => Err(RouteError::Other(format!(
                "the route from {} to {} passes through a processor that has no router",
                pair.source, pair.destination
            ))),
            false => Ok(()),
        }
    }

    /// The class that the router itself gives to a pair at a port.
    pub(super) fn own_class(&self, pair: Pair, port: Port) -> u16 {
        u16::from(self.router.and_then(|router| router.takes_upper_class(pair, port)) == Some(true))
    }

    /// The links of a checked word from a processor, each as its router and its port.
    pub(super) fn links(&self, source: Node, word: &[Port]) -> impl Iterator<Item = Link> {
        word.iter().scan(self.router_of(source), |at, &port| {
            let next = self.network.neighbor(*at, port)?;
            Some((std::mem::replace(at, next), port))
        })
    }
}

/// A directed link, as its router and its port there.
pub(super) type Link = (Node, Port);
