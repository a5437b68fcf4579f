//! A processor as a source of packets: when it creates them, and where they go.
//!
//! Its queue is unbounded but takes no memory. Its draws are a function of the seed, the node and the
//! packet's number, so a packet is drawn only when its turn comes.

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::Node;
use cubenet_topology::bits::mix;

use super::routing::Packet;
use super::shared::Shared;
use super::{Load, PacketsError};

/// The time of a packet that will not be created.
pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
enum Purpose {
    Gap,
    Destination,
    Via,
    Path,
}

#[derive(Clone, Copy)]
pub(super) struct Source {
    node: u32,
    /// The number of the next packet that is not begun.
    number: u32,
    /// When that packet was or will be created.
    pub(super) created: u32,
    /// The draw for its destination.
    draw: u64,
    /// How many earlier numbers were passed over, because the traffic was silent for them.
    silent: u32,
    /// The flits still to send of the packet that it has begun.
    pub(super) left: u16,
}

impl Source {
    pub(super) fn new(shared: &Shared, node: Node) -> Self {
        let mut source =
            Self { node: node.0 as u32, number: 0, created: NEVER, draw: 0, silent: 0, left: 0 };
        if shared.network.is_alive(node) {
            source.created = source.creation(shared, 0);
            source.skip_silence(shared);
        }
        source
    }

    pub(super) fn node(&self) -> Node {
        Node(self.node.into())
    }

    /// Takes the next packet from the queue.
    #[inline(always)]
    pub(super) fn pop(&mut self, shared: &Shared) -> Result<Packet, PacketsError> {
        let (source, created) = (self.node(), self.created);
        let destination = match shared.load {
            Load::Steady { traffic, .. } => traffic.destination(source, self.draw)?,
            Load::Batch(_) => self.batched(shared).unwrap_or(source),
        };
        if destination.0 >= shared.processors {
            shared.network.processor(destination.0).map_err(RouteError::from)?;
        }
        let via = shared.routing.valiant.then(|| {
            Node(
                ((u128::from(self.draw(shared, Purpose::Via)) * u128::from(shared.processors))
                    >> 64) as u64,
            )
        });
        let draw = if shared.draws_paths { self.draw(shared, Purpose::Path) } else { 0 };
        self.advance(shared);
        Ok(Packet {
            pair: Pair { source, destination },
            via,
            draw,
            created,
            measured: shared.window.contains(&created),
        })
    }

    /// The packets that it has created before `cycle`, which is now.
    pub(super) fn created_before(mut self, shared: &Shared, cycle: u32) -> u64 {
        while self.created < cycle {
            self.advance(shared);
        }
        self.begun()
    }

    /// The packets that it has taken from its queue.
    pub(super) fn begun(&self) -> u64 {
        u64::from(self.number - self.silent)
    }

    #[inline(always)]
    fn advance(&mut self, shared: &Shared) {
        self.number += 1;
        self.created = self.creation(shared, self.created + 1);
        self.skip_silence(shared);
    }

    #[inline(always)]
    fn skip_silence(&mut self, shared: &Shared) {
        let Load::Steady { traffic, .. } = shared.load else { return };
        while self.created != NEVER && traffic.is_silent(self.node(), self.destination_draw(shared))
        {
            (self.number, self.silent) = (self.number + 1, self.silent + 1);
            let may_end =
                shared.random && self.created < shared.window.end + shared.config.drain_cycles;
            self.created = if may_end { self.creation(shared, self.created + 1) } else { NEVER };
        }
    }

    /// When the next packet is created, at `earliest` or later. Gaps are geometric.
    #[inline(always)]
    fn creation(&self, shared: &Shared, earliest: u32) -> u32 {
        match shared.load {
            Load::Batch(_) if self.batched(shared).is_some() => 0,
            Load::Steady { load, .. } if load > 0.0 => {
                earliest.saturating_add(shared.gaps.of(self.draw(shared, Purpose::Gap)))
            }
            _ => NEVER,
        }
    }

    #[inline(always)]
    fn draw(&self, shared: &Shared, purpose: Purpose) -> u64 {
        let counter = u64::from(self.node) << 34 | u64::from(self.number) << 2 | purpose as u64;
        mix(shared.key.wrapping_add(counter.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    #[inline(always)]
    fn destination_draw(&mut self, shared: &Shared) -> u64 {
        if shared.random {
            self.draw = self.draw(shared, Purpose::Destination);
        }
        self.draw
    }

    fn batched(&self, shared: &Shared) -> Option<Node> {
        shared.batches.get(self.node as usize)?.get(self.number as usize).copied()
    }
}
