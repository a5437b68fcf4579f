//! Switch allocation in the general case, where packets may be long.
//!
//! A packet has one record in each buffer that its head has reached, until its tail has left. The flits behind the head
//! need no route and no channel, so they are only counted, in a [`Body`]. The packet's request for the switch stays
//! where it is in its list, and bids whenever a flit has arrived and has a credit. A winner from the middle of a packet
//! changes a few counts; any other takes the long way of [`forward`](super::forward).
//!
//! The passes test 64 requests at a time before they act on any, so that no store's address waits for a comparison.

use cubenet_topology::bits::ones;

use super::region::Region;
use super::state::{Bid, Body, End, Front, Link, scratch};

/// Visits the places of the items that pass a test, which is made for 64 of them at a time.
#[inline(always)]
fn each_where<T>(items: &[T], test: impl Fn(&T) -> bool, mut visit: impl FnMut(usize)) {
    for (first, block) in (0..).step_by(64).zip(items.chunks(64)) {
        let passed = block.iter().rev().fold(0u64, |bits, item| 2 * bits + u64::from(test(item)));
        ones(passed).for_each(|at| visit(first + at as usize));
    }
}

impl<const V: usize> Region<'_, V> {
    #[inline(never)]
    pub(super) fn stream(&mut self) {
        let (shared, now) = (self.shared, self.now);
        // Those that stay in this list ask again in the next cycle.
        let mut active = std::mem::take(&mut self.at(now).active);
        if shared.is_booksim {
            let is_idle = |front: &mut Front| !self.bodies[front.channel::<V>()].has_flit();
            let mut waiting = Vec::from_iter(active.extract_if(.., is_idle));
            waiting.extend(self.take_stalled(&mut active, 2));
            self.at(now + 1).active.extend(waiting);
        }
        let (bids, places) =
            (scratch(&mut self.stream_bids, active.len()), scratch(&mut self.won, active.len()));
        let count = bid(&self.links, &self.bodies, shared.config.buffer_flits, &active, bids);
        let count = settle(&mut self.highest, now, &mut bids[..count], places);
        self.pass_bodies(&active, count);

        // In BookSim a flit keeps its slot until the last cycle of the allocation.
        let lag = if shared.is_booksim { shared.config.delays.switch - 1 } else { 0 };
        let mut winners = std::mem::take(&mut self.at(now + lag).winners);
        winners
            .extend(self.special.drain(..).rev().map(|place| active.swap_remove(place as usize)));
        self.watch(&winners, "won the switch");
        self.at(now + lag).winners = winners;

        let mut winners = std::mem::take(&mut self.at(now).winners);
        active.append(&mut self.at(now + 1).active);
        for front in winners.drain(..) {
            self.tally.last_move = now;
            if self.forward(&front) {
                active.push(front);
            }
        }
        self.at(now).winners = winners;
        self.at(now).active = std::mem::replace(&mut self.at(now + 1).active, active);
    }

    /// Of the winners, whose places are the first `count` of `won`, moves those that are neither head nor tail and
    /// cross usual links within the region. Leaves the places of the others in `special`, ascending.
    #[inline(never)]
    fn pass_bodies(&mut self, active: &[Front], count: usize) {
        let (shared, now, places) = (self.shared, self.now, &self.won[..count]);
        if !self.has_usual_links {
            return self.special.extend(places);
        }
        let (links, bodies, carried) =
            (&mut self.links[..], &mut self.bodies[..], &mut self.carried[..]);
        let [credits, arrivals] = self.channels.each_mut().map(|list| scratch(list, count));
        let (mut moved, mut delivered, is_alone) = (0, 0, self.peers.is_empty());
        for block in places.chunks(64) {
            let is_special = |&place: &u32| {
                let front = &active[place as usize];
                let is_outside = |link: u32| links[link as usize].end == End::Outside;
                (bodies[front.channel::<V>()].left < 2)
                    | (!is_alone && is_outside(front.input) | is_outside(front.output))
            };
            let special = block
                .iter()
                .rev()
                .fold(0u64, |bits, place| 2 * bits + u64::from(is_special(place)));
            self.special.extend(ones(special).map(|at| block[at as usize]));
            for at in ones(!special << (64 - block.len()) >> (64 - block.len())) {
                let front = active[block[at as usize] as usize];
                let (body, input) =
                    (&mut bodies[front.channel::<V>()], &mut links[front.input as usize]);
                *body = Body { arrived: body.arrived - 1, left: body.left - 1 };
                (input.accept, input.next_vc) = (front.out_port + 1, front.in_vc + 1);
                let output = &mut links[front.output as usize];
                let goes_on = output.end == End::Inside;
                output.grant = front.in_port + 1;
                output.spent[Link::<V>::at(front.out_vc)] += u16::from(goes_on);
                carried[front.output as usize] += u32::from(goes_on);
                // A flit that reaches its processor is counted at a channel that nobody looks at.
                (credits[moved], arrivals[moved]) =
                    (front.channel::<V>() as u32, Link::<V>::credit(front.output, front.out_vc));
                (moved, delivered) = (moved + 1, delivered + u64::from(!goes_on));
            }
        }
        let (delays, last) = (shared.config.delays, self.due.len() - 1);
        let arrival = now + delays.switch + delays.crossbar + delays.link;
        self.due[(now + delays.link + 1) as usize & last]
            .credits
            .extend_from_slice(&credits[..moved]);
        self.due[arrival as usize & last].bodies.extend_from_slice(&arrivals[..moved]);
        self.tally.deliver_flits(shared, delivered, arrival);
        if moved > 0 {
            self.tally.last_move = now;
        }
    }
}

/// Lists the bids, and counts them.
#[inline(never)]
fn bid<const V: usize>(
    links: &[Link<V>],
    bodies: &[Body],
    buffer_flits: u16,
    active: &[Front],
    bids: &mut [Bid],
) -> usize {
    let is_ready = |front: &Front| {
        let spent = links[front.output as usize].spent[Link::<V>::at(front.out_vc)];
        bodies[front.channel::<V>()].has_flit() & (spent < buffer_flits)
    };
    let mut count = 0;
    each_where(active, is_ready, |place| {
        let Front { input, output, in_vc, in_port, out_port, .. } = active[place];
        let (from, to) = (&links[input as usize], &links[output as usize]);
        let for_output = !u16::from_le_bytes([
            in_vc.wrapping_sub(from.next_vc) % 64,
            in_port.wrapping_sub(to.grant),
        ]);
        let for_input = !u16::from(out_port.wrapping_sub(from.accept));
        bids[count] = Bid { place: place as u32, input, output, for_output, for_input };
        count += 1;
    });
    count
}

/// Lists the places of the bids that win both their output and their input, and counts them. `highest` has the best bid
/// for each under the number of its cycle, so it need not be cleared.
#[inline(never)]
fn settle(highest: &mut [[u64; 2]], now: u32, bids: &mut [Bid], places: &mut [u32]) -> usize {
    let dated = |bid: u16| u64::from(now) << 16 | u64::from(bid);
    for bid in bids.iter() {
        let [best, _] = &mut highest[bid.output as usize];
        *best = dated(bid.for_output).max(*best);
    }
    for bid in bids.iter_mut() {
        let is_granted = highest[bid.output as usize][0] == dated(bid.for_output);
        bid.for_input &= u16::from(is_granted).wrapping_neg();
        let [_, best] = &mut highest[bid.input as usize];
        *best = dated(bid.for_input).max(*best);
    }
    let wins =
        |bid: &Bid| (bid.for_input != 0) & (highest[bid.input as usize][1] == dated(bid.for_input));
    let mut count = 0;
    each_where(bids, wins, |at| {
        places[count] = bids[at].place;
        count += 1;
    });
    count
}
