//! Which output a packet takes at each router, and on which class of channels.

use cubenet_routing::{Pair, RouteError, Router};
use cubenet_topology::bits::mix;
use cubenet_topology::{Network, Node, Port};

use super::discipline::Discipline;
use super::paths::{Link, Paths};
use super::rule::Rule;
use super::shares::Uses;

/// A router, or adaptive routing, with its channel discipline.
#[derive(Clone, Copy)]
pub struct Routing<'a> {
    pub(super) paths: Paths<'a>,
    pub(super) valiant: bool,
    pub(super) rule: Rule<'a>,
    /// `None` if the classes share every link evenly.
    pub(super) uses: Option<&'a Uses>,
    /// The classes, and the most hops, of one leg. A path through a random node has two legs.
    leg_classes: u16,
    leg_hops: u32,
    /// The port of a router's own processor, which follows its links.
    pub(super) own_port: Port,
}

/// A packet as its source draws it.
pub(super) struct Packet {
    pub(super) pair: Pair,
    /// The random processor of Valiant's routing.
    pub(super) via: Option<Node>,
    /// Chooses its path, unless that is fixed.
    pub(super) draw: u64,
    pub(super) created: u32,
    pub(super) measured: bool,
}

/// What a packet does at one router.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hop {
    pub(super) port: Port,
    /// For the hop to a processor it is [`Routing::any_class`].
    pub(super) class: u16,
}

/// What a packet carries for adaptive routing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aim {
    /// The end of its present leg.
    target: Node,
    destination: Node,
    /// Random bits for its choices.
    draw: u64,
    /// The first class of this leg.
    base: u16,
    /// Its last link on this leg, and its class there, counted from `base`.
    last: Option<(Link, u16)>,
}

impl Aim {
    /// The power of two choices: of two outputs drawn at random, the one with fewer flits beyond it. If every
    /// head took the emptiest of all, those that arrive together would all ask for the same.
    fn pick(
        &self,
        at: Node,
        outputs: impl Iterator<Item = Port>,
        beyond: impl Fn(Port) -> u32,
    ) -> Option<Port> {
        let lot = |port: Port| Some((mix(self.draw ^ (at.0 << 16 | u64::from(port.0))), port));
        let highest_two = outputs
            .map(lot)
            .fold([None; 2], |[first, second], lot| [first.max(lot), second.max(first.min(lot))]);
        highest_two.into_iter().flatten().map(|(_, port)| port).min_by_key(|&port| beyond(port))
    }
}

impl<'a> Routing<'a> {
    /// Follows `router`, or routes adaptively if there is none. The discipline must be one that was
    /// found for the same network and router.
    pub fn new(
        network: &'a Network,
        router: Option<&'a dyn Router>,
        discipline: &'a Discipline,
    ) -> Self {
        Self {
            paths: Paths::new(network, router),
            valiant: false,
            rule: discipline.rule(),
            uses: discipline.uses(),
            leg_classes: discipline.classes,
            leg_hops: discipline.longest,
            own_port: Port(network.ports()),
        }
    }

    /// Goes to the router of a random processor first, with classes of its own for each leg.
    pub fn valiant(self) -> Self {
        Self { valiant: true, ..self }
    }

    /// Lets every packet take any channel. This can deadlock.
    pub fn without_discipline(self) -> Self {
        Self { rule: Rule::Unguarded, uses: None, leg_classes: 1, ..self }
    }

    /// The least number of virtual channels.
    pub fn classes(&self) -> u16 {
        self.leg_classes + if self.valiant { self.second_leg() } else { 0 }
    }

    /// The first class of a second leg.
    fn second_leg(&self) -> u16 {
        if matches!(self.rule, Rule::Unguarded) { 0 } else { self.leg_classes }
    }

    /// The class that stands for all channels.
    #[inline]
    pub(super) fn any_class(&self) -> u16 {
        if self.classes() == 1 { 0 } else { self.classes() }
    }

    /// The most hops between routers of one packet.
    pub(super) fn longest(&self) -> u32 {
        self.leg_hops << u8::from(self.valiant)
    }

    pub(super) fn has_escape(&self) -> bool {
        matches!(self.rule, Rule::Escape(_))
    }

    /// The port that leads from a processor's router to the processor.
    #[inline]
    pub(super) fn exit(&self, processor: Node) -> Port {
        self.paths.terminal_port(processor).unwrap_or(self.own_port)
    }

    /// Starts a packet, or gives `None` if faults leave it no path. Unless the routing is adaptive,
    /// `each` gets all its hops. A packet that cannot reach `via` goes directly.
    #[inline]
    pub(super) fn plan(
        &self,
        &Packet { pair, via, draw, .. }: &Packet,
        [first, second]: &mut [Vec<Port>; 2],
        check: bool,
        mut each: impl FnMut(Hop),
    ) -> Result<Option<Aim>, RouteError> {
        let Pair { source, destination } = pair;
        let reaches = |source: Node, destination, word: &mut _| {
            self.paths.word(Pair { source, destination }, mix(draw ^ source.0), word, check)
        };
        let via = match via {
            Some(via) if reaches(via, destination, second)? && reaches(source, via, first)? => {
                Some(via)
            }
            _ if reaches(source, destination, first)? => None,
            _ => return Ok(None),
        };
        if self.paths.router.is_some() {
            self.leg(Pair { source, destination: via.unwrap_or(destination) }, first, 0, &mut each);
            if let Some(via) = via {
                self.leg(Pair { source: via, destination }, second, self.second_leg(), &mut each);
            }
            each(Hop { port: self.exit(destination), class: self.any_class() });
        }
        Ok(Some(Aim { target: via.unwrap_or(destination), destination, draw, base: 0, last: None }))
    }

    #[inline(always)]
    fn leg(&self, pair: Pair, word: &[Port], base: u16, each: &mut impl FnMut(Hop)) {
        if self.leg_classes == 1 {
            return word.iter().for_each(|&port| each(Hop { port, class: base }));
        }
        let mut last = None;
        let hop = |link: Link| {
            each(Hop { port: link.1, class: base + self.advance(pair, &mut last, link) })
        };
        match self.rule {
            Rule::Layers(_) => self.paths.links(pair.source, word).for_each(hop),
            // The other rules look at ports alone, which spares the walk.
            _ => word.iter().map(|&port| (pair.source, port)).for_each(hop),
        }
    }

    /// The class on the link `next`, which becomes the last.
    #[inline]
    pub(super) fn advance(&self, pair: Pair, last: &mut Option<(Link, u16)>, next: Link) -> u16 {
        let class = match self.rule {
            Rule::Own => self.paths.own_class(pair, next.1),
            rule => last.map_or(0, |(link, class)| rule.after(link, class, next)),
        };
        *last = Some((next, class));
        class
    }

    /// The next hop under adaptive routing. `beyond` gives the flits that wait beyond an output.
    pub(super) fn adapt(
        &self,
        at: Node,
        aim: &mut Aim,
        beyond: impl Fn(Port) -> u32,
    ) -> Result<Hop, RouteError> {
        if at == self.paths.router_of(aim.target) {
            if at == self.paths.router_of(aim.destination) {
                return Ok(Hop { port: self.exit(aim.destination), class: self.any_class() });
            }
            *aim = Aim { target: aim.destination, base: self.second_leg(), last: None, ..*aim };
        }
        let descent = self.paths.network.metric()?.descent(at, aim.target);
        let ports = descent.steps(descent.start()).map(|(port, _)| port);
        let port =
            aim.pick(at, ports, beyond).ok_or(RouteError::Astray { from: at, to: aim.target })?;
        Ok(Hop {
            port,
            class: aim.base
                + self.advance(
                    Pair { source: at, destination: aim.target },
                    &mut aim.last,
                    (at, port),
                ),
        })
    }

    /// With an escape channel, the output and the channels that a head asks for in this cycle.
    ///
    /// `escaped_by` is its input port if it came on the escape channel. `room` gives the free channels of
    /// an output that can take the whole packet or are empty, and the flits that wait beyond it. Only
    /// those channels are safe: behind another packet, a head could not turn to the escape channel.
    pub(super) fn choose(
        &self,
        at: Node,
        escaped_by: Option<Port>,
        aim: &Aim,
        room: impl Fn(Port) -> (u64, u32),
    ) -> Result<(Port, u64), RouteError> {
        let (network, to) = (self.paths.network, aim.destination);
        let (Rule::Escape(escape), false) = (self.rule, at == self.paths.router_of(to)) else {
            return Ok((self.exit(to), u64::MAX));
        };
        if escaped_by.is_none() {
            let descent = network.metric()?.descent(at, to);
            let outputs = descent.steps(descent.start()).map(|(port, _)| port);
            let open = outputs.filter(|&port| room(port).0 & !1 != 0);
            if let Some(port) = aim.pick(at, open, |port| room(port).1) {
                return Ok((port, room(port).0 & !1));
            }
        }
        let before = escaped_by.and_then(|port| network.neighbor(at, port));
        let next = escape.next(at, before.is_some_and(|before| escape.leads_down(before, at)), to);
        Ok((next.ok_or(RouteError::Astray { from: at, to })?.0, 1))
    }
}
