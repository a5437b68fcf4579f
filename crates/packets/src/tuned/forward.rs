//! One flit crosses the switch, in any run that is not basic.

use super::super::engine::{HEAD, TAIL, WATCHED};
use super::region::Region;
use super::state::{End, Flit, Front, Link, NONE};

impl<const V: usize> Region<'_, V> {
    /// Moves one flit across the switch, and says whether its packet has more.
    #[inline(always)]
    pub(super) fn forward(&mut self, front: &Front) -> bool {
        let (input, output) = (front.input as usize, front.output as usize);
        let body = &mut self.bodies[front.channel::<V>()];
        let is_head = body.left == 0;
        body.arrived -= u16::from(!is_head);
        body.left = if is_head { self.shared.config.packet_flits } else { body.left } - 1;
        let is_tail = body.left == 0;

        let link = &mut self.links[input];
        (link.accept, link.next_vc) = (front.out_port + 1, front.in_vc + 1);
        let (fed_from, usable) = (link.end, self.now + u32::from(self.delays[input][1]) + 1);
        if fed_from == End::Outside {
            let (region, link) = self.peers[input];
            self.outbox[region as usize]
                .credits
                .push((Link::<V>::credit(link, front.in_vc), usable));
        } else {
            self.at(usable).credits.push(front.channel::<V>() as u32);
        }

        let (arrival, link) = (self.arrival(front), &mut self.links[output]);
        link.grant = front.in_port + 1;
        if link.end == End::Processor {
            self.deliver(front, arrival, (HEAD * u8::from(is_head)) | (TAIL * u8::from(is_tail)));
        } else {
            link.spent[Link::<V>::at(front.out_vc)] += 1;
            self.carried[output] += 1;
            if is_head {
                self.send_head(front, arrival);
            } else if link.end == End::Inside {
                self.at(arrival).bodies.push(Link::<V>::credit(front.output, front.out_vc));
            } else {
                let (region, link) = self.peers[output];
                self.outbox[region as usize]
                    .bodies
                    .push((Link::<V>::credit(link, front.out_vc), arrival));
            }
        }
        if is_tail {
            self.release(front);
        }
        !is_tail
    }

    /// When a flit that leaves its buffer now reaches the end of its link.
    #[inline(always)]
    fn arrival(&mut self, front: &Front) -> u32 {
        let (delays, now) = (self.shared.config.delays, self.now);
        let delay = u32::from(self.delays[front.output as usize][0]);
        if !self.shared.is_booksim {
            return now + delays.switch + delays.crossbar + delay;
        }
        // The crossbar takes all flits that wait when it is free, and a link takes one in a cycle.
        let began = &mut self.began[(front.output / self.shared.width) as usize][3];
        let start = began.map_or(now + 1, |began| {
            if began > now { began } else { (began + delays.crossbar).max(now + 1) }
        });
        *began = Some(start);
        let departure = &mut self.departures[front.output as usize];
        *departure = (start + delays.crossbar).max(*departure + 1);
        *departure + delay
    }

    /// Gives the packet its record in the next buffer. The one that stays behind is no head any more.
    #[inline(never)]
    fn send_head(&mut self, front: &Front, arrival: u32) {
        let own = &mut self.flits[front.flit as usize];
        let (route, hops) = (own.route >> self.hop_bits, own.hops.wrapping_add(1));
        let head =
            Flit { route, hops, arrival, next: NONE, link: front.output, vc: front.out_vc, ..*own };
        own.flags &= !HEAD;
        if self.links[front.output as usize].end == End::Outside {
            let (region, link) = self.peers[front.output as usize];
            let mail = &mut self.outbox[region as usize];
            mail.flits.push(Flit { link, ..head });
            return mail.trips.extend(self.trips.get_mut(front.flit as usize).map(std::mem::take));
        }
        let slot = self.slot();
        self.enqueue(slot, head);
        if self.has_trips {
            self.trips.swap(slot as usize, front.flit as usize);
        }
    }

    /// Hands a flit to its processor. `ends` says whether it is a head or a tail.
    #[inline(always)]
    fn deliver(&mut self, front: &Front, arrival: u32, ends: u8) {
        let own = &mut self.flits[front.flit as usize];
        own.flags &= !HEAD;
        let flags = own.flags | ends;
        self.tally.deliver(self.shared, flags, own.created, own.hops, arrival);
        if self.shared.is_booksim {
            self.links[front.output as usize].spent[Link::<V>::at(front.out_vc)] += 1;
            let usable = arrival + u32::from(self.delays[front.output as usize][0]) + 1;
            self.at(usable).credits.push(Link::<V>::credit(front.output, front.out_vc));
        }
        if flags & (TAIL | WATCHED) == TAIL | WATCHED {
            self.tally.watch(arrival, self.router(front.output), "delivered");
        }
    }

    /// The tail has left, so its channel is free, and the next packet of its buffer comes to the front.
    #[inline(always)]
    fn release(&mut self, front: &Front) {
        self.links[front.output as usize].held ^= 1 << front.out_vc;
        self.free_flits.push(front.flit);
        match std::mem::take(&mut self.flits[front.flit as usize].next) {
            NONE => self.links[front.input as usize].back[Link::<V>::at(front.in_vc)] = NONE,
            next => self.fronts.push(next),
        }
    }
}
