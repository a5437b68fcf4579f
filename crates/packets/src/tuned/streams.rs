//! Switch allocation and crossing in the general case, where packets may be long.
//!
//! A packet has one record in each buffer that its head has reached, until its tail has left. The flits behind the head
//! need no route and no channel, so they are only counted, in a [`Body`]. The packet's request for the switch stays
//! listed from its head to its tail, and takes part whenever a flit has arrived and has a credit.

use super::super::engine::{HEAD, TAIL, WATCHED};
use super::region::Region;
use super::state::{Body, End, Flit, Front, Link, NONE, scratch};
use super::switch::arbitrate;

impl<const V: usize> Region<'_, V> {
    #[inline(never)]
    pub(super) fn stream(&mut self) {
        let (shared, now, buffer_flits) = (self.shared, self.now, self.shared.config.buffer_flits);
        // Those that stay in this list ask again in the next cycle.
        let mut active = std::mem::take(&mut self.at(now).active);
        if shared.is_booksim {
            let is_idle = |front: &mut Front| !self.bodies[front.channel::<V>()].has_flit();
            let mut waiting = Vec::from_iter(active.extract_if(.., is_idle));
            waiting.extend(self.take_stalled(&mut active, 2));
            self.at(now + 1).active.extend(waiting);
        }
        let ready = scratch(&mut self.rivals, active.len());
        let count = take_ready(&self.links, &self.bodies, buffer_flits, &mut active, ready);
        // In BookSim a flit keeps its slot until the last cycle of the allocation.
        let lag = if shared.is_booksim { shared.config.delays.switch - 1 } else { 0 };
        let mut winners = std::mem::take(&mut self.at(now + lag).winners);
        let (rivals, bids) = (&self.rivals[..count], scratch(&mut self.bids, count));
        let lists = [&mut winners, &mut active];
        arbitrate(&mut self.links, &mut self.best_bids, buffer_flits, rivals, bids, lists);
        self.watch(&winners, "won the switch");
        self.at(now + lag).winners = winners;

        let mut winners = std::mem::take(&mut self.at(now).winners);
        if !winners.is_empty() {
            self.tally.last_move = now;
        }
        active.append(&mut self.at(now + 1).active);
        for front in &winners {
            if self.forward(front) {
                active.push(*front);
            }
        }
        winners.clear();
        self.at(now).winners = winners;
        self.at(now).active = std::mem::replace(&mut self.at(now + 1).active, active);
    }

    /// Moves one flit across the switch, and says whether its packet has more.
    #[inline(always)]
    fn forward(&mut self, front: &Front) -> bool {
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

/// Moves the requests that have a flit and a credit into `ready`, and counts them. No branch depends on which they are.
#[inline(never)]
fn take_ready<const V: usize>(
    links: &[Link<V>],
    bodies: &[Body],
    buffer_flits: u16,
    active: &mut Vec<Front>,
    ready: &mut [Front],
) -> usize {
    let (mut taken, entries) = (0, &mut active[..]);
    for index in 0..entries.len() {
        let front = entries[index];
        (ready[taken], entries[index - taken]) = (front, front);
        let spent = links[front.output as usize].spent[Link::<V>::at(front.out_vc)];
        taken += usize::from(bodies[front.channel::<V>()].has_flit() & (spent < buffer_flits));
    }
    active.truncate(active.len() - taken);
    taken
}
