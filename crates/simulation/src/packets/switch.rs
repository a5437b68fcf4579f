//! Switch allocation, by one iteration of iSLIP for every flit, and the crossing itself.

use super::region::Region;
use super::state::{
    Active, Flit, HEAD, MEASURED, NONE, Place, PortState, TAIL, VirtualChannel, WATCHED, grow,
    move_if,
};

impl Region<'_> {
    pub(super) fn allocate_switch(&mut self) {
        let (shared, sink) = (self.shared, self.shared.width as u8 - 1);
        let mut winners = std::mem::take(&mut self.active);
        let mut waiting = std::mem::take(&mut self.after(1).active);
        let has_credit = |entry: &Active| {
            (self.vcs[entry.output.index as usize].spent < shared.config.buffer_flits)
                | (entry.output.number == sink)
        };
        allocate(&mut self.ports, has_credit, &mut winners, &mut self.rivals, &mut waiting);
        if !winners.is_empty() {
            self.last_move = self.now;
        }
        if shared.config.watch.is_some()
            && let Some(entry) =
                winners.iter().find(|entry| entry.flags & (WATCHED | HEAD) == WATCHED | HEAD)
        {
            self.watch(self.now, entry.input.port, "won the switch");
        }

        let mut heads = std::mem::take(&mut self.after(1).heads);
        let mut credits = std::mem::take(&mut self.after(shared.config.delays.link + 1).credits);
        // Nothing else is due so late, so this list is empty.
        let mut arrivals = std::mem::take(&mut self.after(shared.flight).arrivals);
        let first_credit = credits.len();
        let crossing =
            Crossing { vcs_per_port: shared.vcs, sink, heads: &mut heads, waiting: &mut waiting };
        self.report.flit_hops += crossing.run(
            &mut self.ports,
            &mut self.vcs,
            &self.flits,
            &winners,
            &mut credits,
            &mut arrivals,
        );
        self.dispatch(&mut credits, first_credit, &mut arrivals);
        (self.after(1).heads, self.after(1).active) = (heads, waiting);
        self.after(shared.config.delays.link + 1).credits = credits;
        self.after(shared.flight).arrivals = arrivals;
        winners.clear();
        self.active = winners;
    }

    /// Of the new credits and flits, delivers those for a sink, posts those for another region, and
    /// keeps the rest, now counted within this region.
    fn dispatch(
        &mut self,
        credits: &mut Vec<u32>,
        first_credit: usize,
        arrivals: &mut Vec<(Place, u32)>,
    ) {
        let (shared, first, ports) = (self.shared, self.first_port, self.ports.len() as u32);
        let (vcs, sink) = (shared.vcs, shared.width as u8 - 1);
        if self.outbox.len() > 1 {
            let leaves = |index: &mut u32| {
                *index = index.wrapping_sub(first * vcs);
                *index >= ports * vcs
            };
            for index in credits
                .extract_if(first_credit.., leaves)
                .map(|index| index.wrapping_add(first * vcs))
            {
                self.outbox[shared.region_of(index / vcs)].credits.push(index);
            }
        }
        let mut leaving = std::mem::take(&mut self.leaving);
        move_if(
            arrivals,
            &mut leaving,
            |(to, _)| (to.number == sink) | (to.port.wrapping_sub(first) >= ports),
            |entry| entry,
        );
        if first > 0 {
            for (to, _) in arrivals {
                (to.port, to.index) = (to.port - first, to.index - first * vcs);
            }
        }
        for (to, slot) in leaving.drain(..) {
            let flit = self.flits[slot as usize];
            self.flits[slot as usize].next = std::mem::replace(&mut self.free_flit, slot);
            if to.number == sink {
                self.deliver(&flit, to.port - first);
            } else {
                self.outbox[shared.region_of(to.port)].flits.push((to, flit));
            }
        }
        self.leaving = leaving;
    }

    #[inline]
    fn deliver(&mut self, flit: &Flit, port: u32) {
        let (arrival, report) = (self.now + self.shared.flight, &mut self.report);
        report.flits_delivered += 1;
        report.flits_accepted += u64::from(self.shared.window.contains(&arrival));
        report.last_arrival = arrival;
        if flit.flags & (HEAD | MEASURED) == HEAD | MEASURED {
            report.hops += u64::from(flit.hops);
        }
        if flit.flags & (TAIL | MEASURED) == TAIL | MEASURED {
            let latency = arrival - flit.created;
            *self
                .short_latencies
                .get_mut(latency as usize)
                .unwrap_or_else(|| report.latencies.entry(latency).or_default()) += 1;
            self.measured_arrived += 1;
            if flit.flags & WATCHED != 0 {
                self.watch(arrival, port, "delivered");
            }
        }
    }
}

/// Leaves the winners in `active`, and moves the others to `waiting`. Most flits are alone at both
/// their input and their output, and need no bidding.
#[inline(never)]
fn allocate(
    ports: &mut [PortState],
    has_credit: impl Fn(&Active) -> bool,
    active: &mut Vec<Active>,
    rivals: &mut Vec<(Active, u16, u8)>,
    waiting: &mut Vec<Active>,
) {
    move_if(active, waiting, |entry| !has_credit(entry), |entry| entry);
    let (fours, rest) = active.as_chunks::<4>();
    let ends = |entry: &Active| (entry.input.port, entry.output.port);
    let mut count = |(input, output): (u32, u32)| {
        ports[input as usize].input_bid += 1;
        ports[output as usize].output_bid += 1;
    };
    fours.iter().for_each(|four| four.each_ref().map(ends).into_iter().for_each(&mut count));
    rest.iter().map(ends).for_each(count);
    let contested = |entry: &Active| {
        (ports[entry.input.port as usize].input_bid > 1)
            | (ports[entry.output.port as usize].output_bid > 1)
    };
    move_if(active, rivals, contested, |entry| (entry, 0, 0));

    // The nearer to the pointer, the higher the bid, and every bid is above every count.
    for (entry, bid, _) in rivals.iter_mut() {
        let next_vc = ports[entry.input.port as usize].next_vc;
        let output = &mut ports[entry.output.port as usize];
        *bid = !(u16::from(entry.input.number.wrapping_sub(output.grant)) << 6
            | u16::from(entry.input.vc.wrapping_sub(next_vc) % 64));
        output.output_bid = output.output_bid.max(*bid);
    }
    for (entry, output_bid, bid) in rivals.iter_mut() {
        let granted = *output_bid == ports[entry.output.port as usize].output_bid;
        let input = &mut ports[entry.input.port as usize];
        *bid = u8::from(granted) * !(entry.output.number.wrapping_sub(input.accept) % 128);
        input.input_bid = input.input_bid.max(*bid);
    }
    for &(entry, _, bid) in rivals.iter() {
        let wins = bid == ports[entry.input.port as usize].input_bid;
        if wins { &mut *active } else { &mut *waiting }.push(entry);
    }
    for (entry, ..) in rivals.drain(..) {
        (
            ports[entry.input.port as usize].input_bid,
            ports[entry.output.port as usize].output_bid,
        ) = (0, 0);
    }
}

struct Crossing<'a> {
    vcs_per_port: u32,
    sink: u8,
    /// For what is at the front of a buffer after its flit has left.
    heads: &'a mut Vec<(Place, u32)>,
    waiting: &'a mut Vec<Active>,
}

impl Crossing<'_> {
    /// Adds a credit and an arrival for each winner, counted over the whole network, and gives the
    /// number that take a link.
    #[inline(never)]
    fn run(
        self,
        ports: &mut [PortState],
        vcs: &mut [VirtualChannel],
        flits: &[Flit],
        winners: &[Active],
        credits: &mut Vec<u32>,
        arrivals: &mut Vec<(Place, u32)>,
    ) -> u64 {
        let (vcs_per_port, sink, mut hops) = (self.vcs_per_port, self.sink, 0);
        let outputs = grow(credits, winners.len()).iter_mut().zip(grow(arrivals, winners.len()));
        for ((credit, arrival), &Active { input, output, flags }) in outputs.zip(winners) {
            let from = &mut ports[input.port as usize];
            (from.input_bid, from.accept, from.next_vc) = (0, output.number + 1, input.vc + 1);
            *credit = from.peer * vcs_per_port + u32::from(input.vc);
            let (to, on_link) = (&mut ports[output.port as usize], output.number != sink);
            (to.output_bid, to.grant) = (0, input.number + 1);
            to.held &= !(u64::from(flags & TAIL != 0) << output.vc);
            to.flits += u32::from(on_link);
            hops += u64::from(on_link);
            vcs[output.index as usize].spent += u16::from(on_link);
            let buffer = &mut vcs[input.index as usize];
            let slot = std::mem::replace(&mut buffer.front, NONE);
            if slot != buffer.back {
                buffer.front = flits[slot as usize].next;
                match flags & TAIL {
                    0 => self.waiting.push(Active {
                        input,
                        output,
                        flags: flits[buffer.front as usize].flags,
                    }),
                    _ => self.heads.push((input, buffer.front)),
                }
            }
            *arrival = (Place::new(to.peer, to.peer_number, output.vc, vcs_per_port), slot);
        }
        hops
    }
}
