//! Processors send their packets into their routers, one flit in a cycle. One with nothing to send sleeps.

use super::super::PacketsError;
use super::super::engine::{HEAD, TAIL};
use super::super::routing::Packet;
use super::super::source::NEVER;
use super::heads::Packer;
use super::region::{Region, SLEEP};
use super::state::{Flit, Link, Processor};

impl<const V: usize> Region<'_, V> {
    #[inline(never)]
    pub(super) fn inject<const BASIC: bool>(
        &mut self,
        injecting: bool,
    ) -> Result<(), PacketsError> {
        let (now, mut failure) = (self.now, None);
        let mut processors = std::mem::take(&mut self.processors);
        let mut awake = std::mem::take(&mut self.asleep[now as usize % SLEEP]);
        for &index in &awake {
            let processor = &mut processors[index as usize];
            if !BASIC && processor.source.left > 0 {
                if self.has_credit(processor.link, processor.vc) {
                    let arrival = self.send(processor);
                    self.at(arrival).bodies.push(Link::<V>::credit(processor.link, processor.vc));
                }
            } else if processor.source.created <= now
                && injecting
                && let Err(error) = self.begin::<BASIC>(processor)
            {
                // The lowest node's error, whatever the order of the list.
                failure =
                    failure.into_iter().chain([(index, error)]).min_by_key(|failure| failure.0);
            }
            let wakes =
                if !BASIC && processor.source.left > 0 { now } else { processor.source.created };
            if wakes != NEVER {
                self.asleep[wakes.max(now + 1) as usize % SLEEP].push(index);
            }
        }
        awake.clear();
        // A processor that wakes a multiple of SLEEP cycles from now was just put in this very slot. Keep it
        // there, in the old list, which has the capacity.
        awake.append(&mut self.asleep[now as usize % SLEEP]);
        (self.processors, self.asleep[now as usize % SLEEP]) = (processors, awake);
        failure.map_or(Ok(()), |(_, error)| Err(error))
    }

    #[inline(always)]
    fn has_credit(&self, link: u32, vc: u8) -> bool {
        self.links[link as usize].spent[Link::<V>::at(vc)] < self.shared.config.buffer_flits
    }

    /// Takes the next channel that has a credit, draws the packet, and sends its head.
    #[inline(always)]
    fn begin<const BASIC: bool>(&mut self, processor: &mut Processor) -> Result<(), PacketsError> {
        let (shared, mut vc) = (self.shared, processor.vc);
        loop {
            vc = std::hint::select_unpredictable(u32::from(vc) + 1 < shared.vcs, vc + 1, 0);
            if self.has_credit(processor.link, vc) {
                break;
            } else if vc == processor.vc {
                return Ok(());
            }
        }
        let (packet, slot) = (processor.source.pop(shared)?, self.slot());
        let known = self
            .routes
            .as_mut()
            .and_then(|routes| routes.entry(packet.pair))
            .map_or(0, |route| *route);
        let route = if known != 0 { known } else { self.plan(&packet, slot)? };
        if route == 0 {
            self.tally.report.undeliverable += 1;
            self.free_flits.push(slot);
            return Ok(());
        }
        let Packet { pair, created, measured, .. } = packet;
        let flags = self.tally.begin(shared, pair.source, created, measured, self.now);
        let flags = flags | if BASIC { HEAD | TAIL } else { HEAD };
        (processor.vc, processor.source.left) =
            (vc, if BASIC { 1 } else { shared.config.packet_flits });
        let (link, arrival) = (processor.link, self.send(processor));
        self.enqueue(slot, Flit { route, link, vc, arrival, created, flags, ..Flit::default() });
        Ok(())
    }

    /// The route of a new head, or 0 if it has no path.
    #[inline(never)]
    fn plan(&mut self, packet: &Packet, slot: u32) -> Result<u64, PacketsError> {
        let (shared, mut packer, mut trip) =
            (self.shared, Packer::new(self), self.trips.get_mut(slot as usize));
        let planned = shared.routing.plan(packet, &mut self.words, shared.faulty, |hop| {
            if !packer.is_full() {
                packer.push(hop);
            } else if let Some(trip) = &mut trip {
                trip.rest.push(hop);
            }
        });
        let (Some(aim), route) = (planned?, packer.finish()) else { return Ok(0) };
        if let Some(trip) = trip {
            trip.rest.reverse();
            trip.aim = aim;
        }
        if let Some(entry) = self.routes.as_mut().and_then(|routes| routes.entry(packet.pair)) {
            *entry = route;
        }
        Ok(route)
    }

    /// Counts a flit that leaves a processor, and tells when it reaches the router.
    #[inline(always)]
    fn send(&mut self, processor: &mut Processor) -> u32 {
        processor.source.left -= 1;
        self.links[processor.link as usize].spent[Link::<V>::at(processor.vc)] += 1;
        self.tally.report.flits_injected += 1;
        self.tally.last_move = self.now;
        self.now + u32::from(self.delays[processor.link as usize][0]) + 1
    }
}
