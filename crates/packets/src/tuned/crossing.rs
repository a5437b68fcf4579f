//! In a basic run, the flits that have won the switch leave their buffers. Each joins the next buffer, reaches its
//! processor, or goes to another region.

use cubenet_topology::bits::{low, ones};

use super::region::Region;
use super::state::{End, Flit, Front, Link, NONE, scratch};

/// The tables that a crossing changes. As separate slices, the compiler can keep them in registers.
struct Tables<'t, const V: usize> {
    links: &'t mut [Link<V>],
    flits: &'t mut [Flit],
    carried: &'t mut [u32],
    hop_bits: u32,
}

/// What became of a flit that crossed the switch.
enum Crossed {
    /// It is at the front of the next buffer.
    First,
    Queued,
    /// Its link ends at a processor, or in another region.
    Left,
}

/// Whether a flit has a credit, and is the only one that wants its input and its output.
#[inline(always)]
fn is_unrivalled<const V: usize>(links: &[Link<V>], buffer_flits: u16, front: &Front) -> bool {
    let (input, output) = (&links[front.input as usize], &links[front.output as usize]);
    (input.input_wanted | output.output_wanted == 1)
        & (output.spent[Link::<V>::at(front.out_vc)] < buffer_flits)
}

impl<const V: usize> Tables<'_, V> {
    /// Moves one flit. A flit that was behind it is added to `fronts`.
    #[inline(always)]
    fn cross(&mut self, front: &Front, arrival: u32, fronts: &mut Vec<u32>) -> Crossed {
        let (input, flit) =
            (&mut self.links[front.input as usize], &mut self.flits[front.flit as usize]);
        (input.input_wanted, input.accept, input.next_vc) =
            (0, front.out_port + 1, front.in_vc + 1);
        match std::mem::take(&mut flit.next) {
            NONE => input.back[Link::<V>::at(front.in_vc)] = NONE,
            next => fronts.push(next),
        }

        let (output, vc) = (&mut self.links[front.output as usize], Link::<V>::at(front.out_vc));
        (output.output_wanted, output.grant) = (0, front.in_port + 1);
        output.held ^= 1 << vc;
        flit.arrival = arrival;
        if output.end == End::Processor {
            return Crossed::Left;
        }
        output.spent[vc] += 1;
        output.carried = output.carried.wrapping_add(1);
        if output.carried == 0 {
            self.carried[front.output as usize] += 256;
        }
        (flit.link, flit.vc, flit.hops) = (front.output, front.out_vc, flit.hops.wrapping_add(1));
        flit.route >>= self.hop_bits;
        if output.end == End::Outside {
            return Crossed::Left;
        }
        match std::mem::replace(&mut output.back[vc], front.flit) {
            NONE => Crossed::First,
            before => {
                self.flits[before as usize].next = front.flit;
                Crossed::Queued
            }
        }
    }
}

impl<const V: usize> Region<'_, V> {
    /// Moves the flits that have won the switch.
    #[inline(never)]
    pub(super) fn cross(&mut self, winners: &[Front]) {
        let (delays, now) = (self.shared.config.delays, self.now);
        self.at(now + delays.link + 1)
            .credits
            .extend(winners.iter().map(|front| Link::<V>::credit(front.input, front.in_vc)));
        let arrival = now + delays.switch + delays.crossbar + delays.link;
        for front in winners {
            let mut tables = Tables {
                links: &mut self.links,
                flits: &mut self.flits,
                carried: &mut self.carried,
                hop_bits: self.hop_bits,
            };
            match tables.cross(front, arrival, &mut self.fronts) {
                Crossed::First => self.fronts.push(front.flit),
                Crossed::Queued => {}
                Crossed::Left => self.leaving.push(*front),
            }
            self.tally.last_move = now;
        }
    }

    /// The common case in one pass. A flit without a rival crosses at once and, if it finds the next
    /// buffer empty, its entry becomes its request at the next router. The others go to `rivals`.
    #[inline(never)]
    pub(super) fn cross_unrivalled(&mut self, active: &mut Vec<Front>) {
        let (config, now, mut kept) = (self.shared.config, self.now, 0);
        let (delays, buffer_flits) = (config.delays, config.buffer_flits);
        let arrival = now + delays.switch + delays.crossbar + delays.link;
        let (class_bits, class_mask, hop_mask) =
            (self.class_bits, (1 << self.class_bits) - 1, (1 << self.hop_bits) - 1);
        let (credits, entries) = (scratch(&mut self.earlier, active.len()), &mut active[..]);
        let mut tables = Tables {
            links: &mut self.links,
            flits: &mut self.flits,
            carried: &mut self.carried,
            hop_bits: self.hop_bits,
        };
        let mut crossed = 0;
        for first in (0..entries.len()).step_by(64) {
            // A block is tested before any of it moves. No branch then waits for memory, and the moves
            // find their records in the nearest cache.
            let block = &entries[first..entries.len().min(first + 64)];
            let (mut alone, mut read) = (0u64, 0);
            for front in block.iter().rev() {
                alone = 2 * alone + u64::from(is_unrivalled(tables.links, buffer_flits, front));
                read |= tables.flits[front.flit as usize].next;
            }
            std::hint::black_box(read);
            self.rivals
                .extend(ones(low(block.len() as u32) & !alone).map(|place| block[place as usize]));
            for place in ones(alone) {
                let front = &entries[first + place as usize];
                credits[crossed] = Link::<V>::credit(front.input, front.in_vc);
                crossed += 1;
                match tables.cross(front, arrival, &mut self.fronts) {
                    Crossed::First => {
                        let (link, hop) = (
                            &tables.links[front.output as usize],
                            tables.flits[front.flit as usize].route as u32 & hop_mask,
                        );
                        let (out_port, out_vc) =
                            ((hop >> class_bits) as u8, (hop & class_mask) as u8);
                        let output = link.base + u32::from(out_port);
                        entries[kept] = Front {
                            flit: front.flit,
                            input: front.output,
                            output,
                            in_vc: front.out_vc,
                            in_port: link.port,
                            out_vc,
                            out_port,
                        };
                        kept += 1;
                    }
                    Crossed::Queued => {}
                    Crossed::Left => self.leaving.push(*front),
                }
            }
        }
        if crossed > 0 {
            self.tally.last_move = now;
        }
        let slot = (now + delays.link + 1) as usize & (self.due.len() - 1);
        self.due[slot].credits.extend_from_slice(&self.earlier[..crossed]);
        active.truncate(kept);
        let heads = &mut self.at(arrival + delays.routing).heads;
        active.append(heads);
        std::mem::swap(active, heads);
    }

    /// This cycle's credits are listed after the first `earlier`. Mails those that are for other regions.
    pub(super) fn mail_credits(&mut self, earlier: usize) {
        if self.peers.is_empty() {
            return;
        }
        let usable = self.now + self.shared.config.delays.link + 1;
        let mut credits = std::mem::take(&mut self.at(usable).credits);
        let is_outside = |credit: &mut u32| self.links[*credit as usize / V].end == End::Outside;
        for credit in credits.extract_if(earlier.., is_outside) {
            let (region, link) = self.peers[credit as usize / V];
            let credit = Link::<V>::credit(link, (credit as usize % V) as u8);
            self.outbox[region as usize].credits.push((credit, usable));
        }
        self.at(usable).credits = credits;
    }

    /// Hands the flits that have left to their processors, or to other regions.
    pub(super) fn dispatch(&mut self) {
        self.free_flits.extend(self.leaving.iter().map(|front| front.flit));
        for front in self.leaving.drain(..) {
            let flit = &self.flits[front.flit as usize];
            if self.links[front.output as usize].end == End::Outside {
                let (region, link) = self.peers[front.output as usize];
                let mail = &mut self.outbox[region as usize];
                mail.flits.push(Flit { link, ..*flit });
                mail.trips.extend(self.trips.get_mut(front.flit as usize).map(std::mem::take));
            } else {
                self.tally.deliver(self.shared, flit.flags, flit.created, flit.hops, flit.arrival);
            }
        }
    }
}
