//! Heads that come to the front of a buffer: when their first stage is due, and where they go.

use cubenet_topology::Port;

use super::super::PacketsError;
use super::super::routing::Hop;
use super::region::Region;
use super::state::{Due, Flit, Front, Link};

/// Gathers hops into a [`Flit::route`].
pub(super) struct Packer {
    route: u64,
    used: u32,
    class_bits: u32,
    hop_bits: u32,
}

impl Packer {
    #[inline(always)]
    pub(super) fn new<const V: usize>(region: &Region<V>) -> Self {
        Self { route: 0, used: 0, class_bits: region.class_bits, hop_bits: region.hop_bits }
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.used + self.hop_bits > 63
    }

    #[inline(always)]
    pub(super) fn push(&mut self, hop: Hop) {
        self.route |=
            (u64::from(hop.port.0) << self.class_bits | u64::from(hop.class)) << self.used;
        self.used += self.hop_bits;
    }

    #[inline(always)]
    pub(super) fn finish(self) -> u64 {
        self.route | 1 << self.used
    }
}

impl<const V: usize> Region<'_, V> {
    /// Lists each new front for its first allocation. A head has its next hop in its route already,
    /// and is due when its routing stage would end.
    pub(super) fn schedule_fronts(&mut self) {
        let (times, bits) =
            ([self.now + 1, self.shared.config.delays.routing], [self.class_bits, self.hop_bits]);
        let schedule =
            if self.class_bits == 0 { schedule::<V, false> } else { schedule::<V, true> };
        schedule(&self.fronts, &self.flits, &self.links, &mut self.due, times, bits);
        self.fronts.clear();
    }

    /// The routing stage, for the heads that begin it now. Most runs have nothing to do here.
    pub(super) fn route<const BASIC: bool>(&mut self) -> Result<(), PacketsError> {
        if BASIC && !self.has_trips {
            return Ok(());
        }
        let end = self.now + self.shared.config.delays.routing;
        let mut heads = std::mem::take(&mut self.at(end).heads);
        let stalled = self.take_stalled(&mut heads, 0);
        self.at(end + 1).heads.extend(stalled);
        if self.has_trips && !self.shared.routing.has_escape() {
            for head in &mut heads {
                if self.flits[head.flit as usize].route <= 1 {
                    let hop = self.next_hop(head)?;
                    head.redirect(hop.port.0 as u8);
                    head.out_vc = hop.class as u8;
                }
            }
        }
        self.watch(&heads, "routed");
        self.at(end).heads = heads;
        Ok(())
    }

    /// For a head whose route has run out. Its route is filled again from its trip.
    fn next_hop(&mut self, head: &Front) -> Result<Hop, PacketsError> {
        let (slot, mut packer) = (head.flit as usize, Packer::new(self));
        let Some(&hop) = self.trips[slot].rest.last() else {
            let (base, mut aim) = (head.output - u32::from(head.out_port), self.trips[slot].aim);
            let beyond = |port: Port| self.links[base as usize + port.index()].beyond();
            let hop = self.shared.routing.adapt(self.router(base), &mut aim, beyond)?;
            self.trips[slot].aim = aim;
            return Ok(hop);
        };
        while !packer.is_full()
            && let Some(later) = self.trips[slot].rest.pop()
        {
            packer.push(later);
        }
        self.flits[slot].route = packer.finish();
        Ok(hop)
    }
}

#[inline(never)]
fn schedule<const V: usize, const CLASSES: bool>(
    fronts: &[u32],
    flits: &[Flit],
    links: &[Link<V>],
    due: &mut [Due],
    [earliest, routing]: [u32; 2],
    [class_bits, hop_bits]: [u32; 2],
) {
    let Some(last) = due.len().checked_sub(1) else { return };
    let (class_mask, hop_mask) = ((1 << class_bits) - 1, (1 << hop_bits) - 1);
    for &slot in fronts {
        let flit = &flits[slot as usize];
        let (link, cycle) = (&links[flit.link as usize], flit.arrival.max(earliest));
        let hop = flit.route & hop_mask;
        let [out_vc, out_port] = if CLASSES {
            [(hop & class_mask) as u8, (hop >> class_bits) as u8]
        } else {
            [0, hop as u8]
        };
        let output = link.base + u32::from(out_port);
        due[(cycle + routing) as usize & last].heads.push(Front {
            flit: slot,
            input: flit.link,
            output,
            in_vc: flit.vc,
            in_port: link.port,
            out_vc,
            out_port,
        });
    }
}
