//! What stays the same through one run: the sizes that the loops need, and the random draws.

use std::ops::Range;

use cubenet_topology::{Node, Port};

use super::{Config, Load, Routing};

/// The time of a packet that will not be created.
pub(super) const NEVER: u32 = u32::MAX;

/// What all regions of one run read.
pub(super) struct Shared<'a> {
    pub(super) routing: &'a Routing<'a>,
    pub(super) config: &'a Config,
    pub(super) load: Load<'a>,
    pub(super) batches: Vec<Vec<Node>>,
    pub(super) nodes: u64,
    pub(super) faulty: bool,
    /// Whether the traffic needs a draw, and the seed of all draws, mixed.
    pub(super) random: bool,
    pub(super) key: u64,
    /// The ports of a router, and the virtual channels of a port.
    pub(super) width: u32,
    pub(super) vcs: u32,
    pub(super) all_vcs: u64,
    pub(super) class_vcs: [u64; 64],
    /// By last port and next port, as two bytes: 1 if the class rises.
    pub(super) rises: Vec<u8>,
    pub(super) port_bits: u32,
    /// The cycles from winning the switch to the next buffer.
    pub(super) flight: u32,
    pub(super) gap_scale: f64,
    pub(super) window: Range<u32>,
    pub(super) region_nodes: u32,
}

impl Shared<'_> {
    /// As many ports as fit, for [`Flit::route`](super::state::Flit::route).
    #[inline]
    pub(super) fn pack(&self, word: &[Port]) -> u64 {
        let fitting = if word.len() as u32 * self.port_bits < 64 {
            word
        } else {
            &word[..(63 / self.port_bits) as usize]
        };
        fitting.iter().rev().fold(1, |route, port| route << self.port_bits | u64::from(port.0))
    }

    pub(super) fn region_of(&self, port: u32) -> usize {
        (port / (self.width * self.region_nodes)) as usize
    }
}

/// SplitMix64's output function.
#[inline]
pub(super) fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Gap,
    Destination,
    Via,
}

impl Shared<'_> {
    #[inline]
    pub(super) fn draw(&self, purpose: Purpose, node: u32, number: u32) -> u64 {
        let counter = u64::from(node) << 34 | u64::from(number) << 2 | purpose as u64;
        mix(self.key.wrapping_add(counter.wrapping_mul(0x9e37_79b9_7f4a_7c15)))
    }

    /// When packet `number` is created, at `earliest` or later. Gaps are geometric.
    #[inline]
    pub(super) fn creation(&self, node: u32, number: u32, earliest: u32) -> u32 {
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
    pub(super) fn destination_draw(&self, node: u32, number: u32) -> u64 {
        if self.random { self.draw(Purpose::Destination, node, number) } else { 0 }
    }

    pub(super) fn batched(&self, node: u32, number: u32) -> Option<Node> {
        self.batches.get(node as usize)?.get(number as usize).copied()
    }
}
