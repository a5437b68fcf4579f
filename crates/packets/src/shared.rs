//! What stays the same through one run, for either engine: the channels of each class, the delay of each
//! link, and what the sources send.

use std::ops::Range;

use cubenet_routing::RouteError;
use cubenet_topology::bits::{low, mix};
use cubenet_topology::{Network, Node, Port};

use super::{Config, Load, PacketsError, Routing, Timing, ensure, shares};

/// Turns a uniform draw into the idle cycles before a source's next packet, which are geometric.
pub(super) struct Gaps {
    scale: f64,
    /// By the top byte of the draw, the gap if that byte settles it. This spares most logarithms.
    settled: [Option<u32>; 256],
}

impl Gaps {
    /// `rate` is the chance of a packet in a cycle.
    fn new(rate: f64) -> Self {
        let mut gaps = Self { scale: 1.0 / (-rate).ln_1p(), settled: [None; 256] };
        let ends = |byte: usize| [0, low(56)].map(|rest| gaps.of((byte as u64) << 56 | rest));
        gaps.settled =
            std::array::from_fn(ends).map(|[first, last]| (first == last).then_some(first));
        gaps
    }

    #[inline(always)]
    pub(super) fn of(&self, draw: u64) -> u32 {
        let chance = || ((draw >> 11) + 1) as f64 / (1u64 << 53) as f64;
        self.settled[(draw >> 56) as usize].unwrap_or_else(|| (chance().ln() * self.scale) as u32)
    }
}

pub(super) struct Shared<'a> {
    pub(super) network: &'a Network,
    pub(super) routing: &'a Routing<'a>,
    pub(super) config: &'a Config,
    pub(super) load: Load<'a>,
    /// For each source of a batch, its destinations in order.
    pub(super) batches: Vec<Vec<Node>>,
    pub(super) processors: u64,
    pub(super) faulty: bool,
    /// Whether the traffic needs a draw, and the seed of all draws, mixed.
    pub(super) random: bool,
    pub(super) key: u64,
    pub(super) draws_paths: bool,
    pub(super) gaps: Gaps,
    /// The cycles whose packets are measured.
    pub(super) window: Range<u32>,
    /// The ports of a router, its own processor's included, and the virtual channels of a port.
    pub(super) width: u32,
    pub(super) vcs: u32,
    /// For each class, a bit for each of its channels, where all links share them alike.
    pub(super) class_vcs: [u64; 256],
    /// Where they do not: the same for each link in turn, with `stride` entries for a link.
    pub(super) link_vcs: Vec<u64>,
    stride: usize,
    pub(super) is_booksim: bool,
}

impl<'a> Shared<'a> {
    pub(super) fn new(
        routing: &'a Routing<'a>,
        config: &'a Config,
        vcs: u32,
        load: Load<'a>,
    ) -> Result<Self, PacketsError> {
        let (network, classes) = (routing.paths.network, u32::from(routing.classes()));
        let (mut batches, mut rate, mut window) = (Vec::new(), 0.0, 0..u32::MAX);
        match load {
            Load::Steady { load, .. } => {
                ensure((0.0..=1.0).contains(&load), || "the load must be from 0 to 1".to_owned())?;
                rate = load / f64::from(config.packet_flits);
                window = config.warmup_cycles..config.warmup_cycles + config.measure_cycles;
            }
            Load::Batch(pairs) => {
                batches.resize(network.processors() as usize, Vec::new());
                for pair in pairs {
                    batches[network.processor(pair.source.0).map_err(RouteError::from)?.index()]
                        .push(pair.destination);
                }
            }
        }
        // The class after the last is that of the hop to a processor, which takes any channel.
        let mut class_vcs = [low(vcs); 256];
        class_vcs.iter_mut().zip(shares::even(vcs, classes)).for_each(|(all, own)| *all = own);
        let (ports, stride) = (usize::from(network.ports()), classes as usize + 1);
        let mut link_vcs = Vec::new();
        if let Some(uses) = routing.uses {
            link_vcs.resize(network.nodes() as usize * (ports + 1) * stride, low(vcs));
            for link in 0..network.nodes() as usize * ports {
                let entries = &mut link_vcs[(link + link / ports) * stride..];
                let shares = uses.shares(link, vcs, 1 + u32::from(routing.valiant));
                entries.iter_mut().zip(shares).for_each(|(all, own)| *all = own);
            }
        }
        Ok(Self {
            network,
            routing,
            config,
            load,
            batches,
            processors: network.processors(),
            faulty: network.faults().is_some(),
            random: matches!(load, Load::Steady { traffic, .. } if traffic.is_random()),
            key: mix(config.seed),
            draws_paths: routing.paths.fixed().is_none(),
            gaps: Gaps::new(rate),
            window,
            width: u32::from(network.ports()) + 1,
            vcs,
            class_vcs,
            link_vcs,
            stride,
            is_booksim: config.timing == Timing::BookSim,
        })
    }

    /// A bit for each channel that a class may take on the link `router * width + port`.
    #[inline(always)]
    pub(super) fn channels(&self, link: u32, class: u8) -> u64 {
        let own = self.link_vcs.get(link as usize * self.stride + usize::from(class));
        *own.unwrap_or(&self.class_vcs[usize::from(class)])
    }

    /// The router at the other end of a port and its port there, or `None` if no router is there.
    pub(super) fn far_end(&self, router: Node, port: Port) -> Option<(Node, Port)> {
        let network = self.network;
        let next =
            network.neighbor(router, Some(port).filter(|&port| port < self.routing.own_port)?)?;
        if self.routing.paths.router_of(next) != next {
            return None;
        }
        let back = Some(port).filter(|&port| network.neighbor(next, port) == Some(router));
        Some((next, back.or_else(|| network.port_to(next, router))?))
    }

    /// The cycles that a flit, or its credit, takes on the link out of a port and on the link into it.
    pub(super) fn link_delays(&self, router: Node, port: Port) -> [u32; 2] {
        let (network, config) = (self.network, self.config);
        let next = (port < self.routing.own_port)
            .then(|| network.neighbor(router, port))
            .flatten()
            .unwrap_or(router);
        let usual = match self.routing.paths.router_of(next) == router {
            true if self.is_booksim => 1,
            true => config.delays.link,
            false => config
                .external_link_delay
                .filter(|_| network.topology().is_external(router, next))
                .unwrap_or(config.delays.link),
        };
        [(router, next), (next, router)]
            .map(|link| network.latencies().get(&link).map_or(usual, |&own| own.max(1).into()))
    }

    /// Whether all links take the same cycles, and stages are pipelined.
    pub(super) fn has_usual_links(&self) -> bool {
        self.config.external_link_delay.is_none()
            && self.network.latencies().is_empty()
            && !self.is_booksim
    }

    /// The free slots that an adaptive channel beside an escape channel must have, to be given out.
    pub(super) fn packet_room(&self) -> u16 {
        self.config.packet_flits.min(self.config.buffer_flits)
    }
}

/// At least the cycles of the slowest link.
pub(super) fn slowest_link(network: &Network, config: &Config) -> u32 {
    let own = network.latencies().values().map(|&cycles| u32::from(cycles));
    own.chain(config.external_link_delay).fold(config.delays.link, u32::max)
}

/// At least the cycles of one hop of a packet that meets no other.
pub(super) fn hop_cycles(network: &Network, config: &Config) -> u32 {
    config.delays.all().iter().sum::<u32>() - config.delays.link + slowest_link(network, config)
}
