//! The processors: creating packets, and sending them a flit at a time.
//!
//! A source's queue is unbounded but takes no memory. Its draws are a function of the seed, the node
//! and the packet's number, so a packet is drawn only when its turn comes.

use std::ops::Range;

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::Node;

use super::region::Region;
use super::run::Shared;
use super::state::{Flit, HEAD, MEASURED, NO_PORT, Place, TAIL, WATCHED};
use super::{Load, PacketsError};

const NEVER: u32 = u32::MAX;
/// A sleeping source is looked at once in this many cycles.
const WHEEL: usize = 256;

#[derive(Clone, Copy)]
struct Source {
    node: u32,
    /// The number of the next packet that is not begun, and when it was or will be created.
    number: u32,
    created: u32,
    /// How many earlier numbers were passed over, because the traffic was silent for them.
    silent: u32,
    /// The packet being sent: its next flit, and how many are left.
    flit: Flit,
    left: u16,
    lane: u8,
}

pub(super) struct Sources {
    all: Vec<Source>,
    awake: Vec<u32>,
    asleep: Vec<Vec<u32>>,
    watching: bool,
}

/// SplitMix64's output function.
#[inline]
pub(super) fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

#[derive(Clone, Copy)]
enum Purpose {
    Gap,
    Destination,
    Via,
}

impl Shared<'_> {
    #[inline]
    fn draw(&self, purpose: Purpose, node: u32, number: u32) -> u64 {
        let counter = u64::from(node) << 34 | u64::from(number) << 2 | purpose as u64;
        mix(self.key.wrapping_add(counter.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// When packet `number` is created, at `earliest` or later. Gaps are geometric.
    #[inline]
    fn creation(&self, node: u32, number: u32, earliest: u32) -> u32 {
        match self.load {
            Load::Batch(_) if self.batched(node, number).is_some() => 0,
            Load::Steady { load, .. } if load > 0.0 => {
                let chance = ((self.draw(Purpose::Gap, node, number) >> 11) + 1) as f64
                    / (1u64 << 53) as f64;
                earliest.saturating_add((chance.ln() * self.gap_scale) as u32)
            }
            _ => NEVER,
        }
    }

    #[inline]
    fn destination_draw(&self, node: u32, number: u32) -> u64 {
        if self.random { self.draw(Purpose::Destination, node, number) } else { 0 }
    }

    fn batched(&self, node: u32, number: u32) -> Option<Node> {
        self.batches.get(node as usize)?.get(number as usize).copied()
    }
}

impl Source {
    fn advance(&mut self, shared: &Shared) {
        self.number += 1;
        self.created = shared.creation(self.node, self.number, self.created + 1);
        self.skip_silence(shared);
    }

    #[inline]
    fn skip_silence(&mut self, shared: &Shared) {
        let Load::Steady { traffic, .. } = shared.load else { return };
        while self.created != NEVER
            && traffic
                .is_silent(Node(self.node.into()), shared.destination_draw(self.node, self.number))
        {
            (self.number, self.silent) = (self.number + 1, self.silent + 1);
            let may_end =
                shared.random && self.created < shared.window.end + shared.config.drain_cycles;
            self.created = if may_end {
                shared.creation(self.node, self.number, self.created + 1)
            } else {
                NEVER
            };
        }
    }
}

impl Sources {
    pub(super) fn new(shared: &Shared, nodes: Range<u32>) -> Self {
        let source = |node: u32| {
            let created = if shared.routing.network.is_alive(Node(node.into())) {
                shared.creation(node, 0, 0)
            } else {
                NEVER
            };
            let lane = shared.lanes as u8 - 1;
            let mut source = Source {
                node,
                number: 0,
                created,
                silent: 0,
                flit: Flit::default(),
                left: 0,
                lane,
            };
            source.skip_silence(shared);
            source
        };
        let all: Vec<Source> = nodes.map(source).collect();
        Self {
            awake: (0..all.len() as u32).collect(),
            all,
            asleep: vec![Vec::new(); WHEEL],
            watching: true,
        }
    }

    /// The packets that were created before `cycle`, which is now.
    pub(super) fn created_before(&self, shared: &Shared, cycle: u32) -> u64 {
        let count = |mut source: Source| {
            while source.created < cycle {
                source.advance(shared);
            }
            u64::from(source.number - source.silent)
        };
        self.all.iter().copied().map(count).sum()
    }

    /// Whether a packet that was created before `cycle` is not begun.
    pub(super) fn any_before(&self, cycle: u32) -> bool {
        self.awake.iter().any(|&index| self.all[index as usize].created < cycle)
    }

    pub(super) fn any_in_mid_packet(&self) -> bool {
        self.awake.iter().any(|&index| self.all[index as usize].left > 0)
    }
}

impl Region<'_> {
    pub(super) fn inject(&mut self, injecting: bool) -> Result<(), PacketsError> {
        let (shared, now) = (self.shared, self.now);
        let mut awake = std::mem::take(&mut self.sources.awake);
        awake.append(&mut self.sources.asleep[now as usize % WHEEL]);
        let (mut all, mut kept, mut failure) = (std::mem::take(&mut self.sources.all), 0, None);
        for place in 0..awake.len() {
            let index = awake[place];
            let source = &mut all[index as usize];
            let gate = (index + 1) * shared.width - 1;
            if source.left == 0
                && source.created <= now
                && injecting
                && let Err(error) = self.begin(source, gate)
            {
                // The lowest node's error, whatever the order of the list.
                failure =
                    failure.into_iter().chain([(index, error)]).min_by_key(|failure| failure.0);
            }
            let place = Place::new(gate, shared.width as u8 - 1, source.lane, shared.lanes);
            if source.left > 0 && self.has_credit(place) {
                source.left -= 1;
                let slot = self.store(Flit {
                    flags: source.flit.flags | if source.left == 0 { TAIL } else { 0 },
                    ..source.flit
                });
                source.flit.flags &= !HEAD;
                self.lane(place).spent += 1;
                self.after(shared.config.delays.link + 1).arrivals.push((place, slot));
                self.report.flits_injected += 1;
                self.last_move = now;
            }
            if source.left > 0 || source.created <= now {
                awake[kept] = index;
                kept += 1;
            } else if source.created != NEVER {
                self.sources.asleep[source.created as usize % WHEEL].push(index);
            }
        }
        awake.truncate(kept);
        (self.sources.all, self.sources.awake) = (all, awake);
        failure.map_or(Ok(()), |(_, error)| Err(error))
    }

    /// A sink takes every flit at once, so the credits of the processor's gate are the source's.
    #[inline]
    fn has_credit(&mut self, place: Place) -> bool {
        self.lane(place).spent < self.shared.config.buffer_flits
    }

    /// Takes the next injection channel that has a credit, and draws the packet.
    #[inline]
    fn begin(&mut self, source: &mut Source, gate: u32) -> Result<(), PacketsError> {
        let (shared, lanes) = (self.shared, self.shared.lanes as u8);
        let Some(lane) = (source.lane + 1..lanes)
            .chain(0..=source.lane)
            .find(|&lane| self.has_credit(Place::new(gate, 0, lane, shared.lanes)))
        else {
            return Ok(());
        };
        let (routing, Source { node, number, created, .. }) = (shared.routing, *source);
        let (from, measured) = (Node(node.into()), shared.window.contains(&created));
        let to = match shared.load {
            Load::Steady { traffic, .. } => {
                traffic.destination(from, shared.destination_draw(node, number))?
            }
            Load::Batch(_) => shared.batched(node, number).unwrap_or(from),
        };
        if to.0 >= shared.nodes {
            routing.network.node(to.0).map_err(RouteError::from)?;
        }
        source.advance(shared);

        let mut reaches = |source: Node, destination: Node| {
            routing.word(Pair { source, destination }, &mut self.word, shared.faulty)
        };
        let via = routing.valiant.then(|| {
            Node(
                ((u128::from(shared.draw(Purpose::Via, node, number)) * u128::from(shared.nodes))
                    >> 64) as u64,
            )
        });
        // A packet whose random node is out of reach goes directly.
        let target = match via {
            Some(via) if reaches(via, to)? && reaches(from, via)? => via,
            _ if reaches(from, to)? => to,
            _ => {
                self.report.undeliverable += u64::from(measured);
                return Ok(());
            }
        };
        let watched = measured
            && shared.config.watch == Some(from)
            && std::mem::take(&mut self.sources.watching);
        if watched {
            self.watch(created, gate, "created");
            self.watch(self.now, gate, "injected");
        }
        self.measured_sent += u64::from(measured);
        let flags = HEAD | if measured { MEASURED } else { 0 } | if watched { WATCHED } else { 0 };
        let (route, target, destination) = (shared.pack(&self.word), target.0 as u32, to.0 as u32);
        source.flit = Flit {
            route,
            created,
            from: node,
            target,
            destination,
            flags,
            last_port: NO_PORT,
            ..Flit::default()
        };
        (source.left, source.lane) = (shared.config.packet_flits, lane);
        Ok(())
    }
}
