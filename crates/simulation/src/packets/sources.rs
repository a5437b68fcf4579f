//! The processors: when each creates its packets.
//!
//! A source's queue is unbounded but takes no memory. Its draws are a function of the seed, the node
//! and the packet's number, so a packet is drawn only when its turn comes.

use std::ops::Range;

use cubenet_topology::Node;

use super::Load;
use super::shared::{NEVER, Shared};
use super::state::Flit;

/// A sleeping source is looked at once in this many cycles.
pub(super) const WHEEL: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Source {
    pub(super) node: u32,
    /// The number of the next packet that is not begun, and when it was or will be created.
    pub(super) number: u32,
    pub(super) created: u32,
    /// How many earlier numbers were passed over, because the traffic was silent for them.
    silent: u32,
    /// The packet being sent: its next flit, and how many are left.
    pub(super) flit: Flit,
    pub(super) left: u16,
    pub(super) vc: u8,
}

pub(super) struct Sources {
    pub(super) all: Vec<Source>,
    pub(super) awake: Vec<u32>,
    pub(super) asleep: Vec<Vec<u32>>,
    pub(super) watching: bool,
}

impl Source {
    pub(super) fn advance(&mut self, shared: &Shared) {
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
            let vc = shared.vcs as u8 - 1;
            let mut source =
                Source { node, number: 0, created, silent: 0, flit: Flit::default(), left: 0, vc };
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
