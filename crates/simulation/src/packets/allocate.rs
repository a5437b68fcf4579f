//! The two allocators, each one iteration of iSLIP, and the crossing of the switch.
//!
//! Outputs grant the first requester from their pointer on, inputs accept the first grant from
//! theirs, and pointers move only on acceptance.

use cubenet_topology::bits::ones;

use super::region::{Active, Flit, HEAD, MEASURED, NONE, Place, Region, TAIL, WATCHED};

impl Region<'_> {
    pub(super) fn allocate_channels(&mut self) {
        let mut requests = std::mem::take(&mut self.requests);
        for (request, count) in requests.iter_mut().zip(1..) {
            let output = &mut self.gates[request.output as usize];
            request.rival = if request.lanes & !output.held == 0 {
                u32::MAX
            } else {
                std::mem::replace(&mut output.requests, count)
            };
        }
        for index in 0..requests.len() {
            let request = requests[index];
            if request.rival == u32::MAX {
                continue;
            }
            let output = self.gates[request.output as usize];
            let mut granted = request.lanes & !output.held;
            if request.rival != 0 || output.requests != index as u32 + 1 {
                let own = self.position(request.input);
                let rivals =
                    std::iter::successors(requests.get(output.requests as usize - 1), |rival| {
                        requests.get((rival.rival as usize).wrapping_sub(1))
                    });
                for rival in rivals {
                    let other = self.position(rival.input);
                    for lane in ones(if other == own { 0 } else { granted & rival.lanes }) {
                        let pointer =
                            self.lane(Place { gate: request.output, lane: lane as u8 }).grant;
                        granted ^=
                            u64::from(other.wrapping_sub(pointer) < own.wrapping_sub(pointer))
                                << lane;
                    }
                }
            }
            let input = *self.lane(request.input);
            let later = if input.out_number == output.number {
                granted & u64::MAX << input.out_lane << 1
            } else {
                0
            };
            requests[index].won = (granted != 0)
                .then(|| if later != 0 { later } else { granted }.trailing_zeros() as u8);
        }
        let delay = self.shared.config.delays.channel;
        requests.retain(|request| {
            let output = &mut self.gates[request.output as usize];
            output.requests = 0;
            let Some(lane) = request.won else { return true };
            output.held |= 1 << lane;
            let (number, place) = (output.number, Place { gate: request.output, lane });
            let input = self.lane(request.input);
            (input.out_number, input.out_lane) = (number, lane);
            self.lane(place).grant = self.position(request.input) + 1;
            self.after(delay).active.push(Active {
                input: request.input,
                output: place,
                output_bid: 0,
                input_bid: 0,
            });
            if request.watched {
                self.watch(self.now, request.output, "won a channel");
            }
            false
        });
        self.requests = requests;
    }

    /// An input channel's place in its router's round robin.
    #[inline]
    fn position(&self, input: Place) -> u16 {
        u16::from(self.gates[input.gate as usize].number) << 6 | u16::from(input.lane)
    }

    pub(super) fn allocate_switch(&mut self) {
        let (mut active, capacity) =
            (std::mem::take(&mut self.active), self.shared.config.buffer_flits);
        let sink = self.shared.width as u8 - 1;
        // The nearer to the pointer, the higher the bid. An input's channels take turns likewise.
        for entry in &mut active {
            let spent = self.lane(entry.output).spent;
            let input = self.gates[entry.input.gate as usize];
            let output = &mut self.gates[entry.output.gate as usize];
            let distance = u16::from(input.number.wrapping_sub(output.grant)) << 6
                | u16::from(entry.input.lane.wrapping_sub(input.next_lane) % 64);
            entry.output_bid =
                if spent < capacity || output.number == sink { !distance } else { 0 };
            output.output_bid = output.output_bid.max(entry.output_bid);
        }
        for entry in &mut active {
            let output = self.gates[entry.output.gate as usize];
            let input = &mut self.gates[entry.input.gate as usize];
            let granted = entry.output_bid != 0 && entry.output_bid == output.output_bid;
            entry.input_bid =
                if granted { 128 - output.number.wrapping_sub(input.accept) % 128 } else { 0 };
            input.input_bid = input.input_bid.max(entry.input_bid);
        }
        active.retain(|entry| {
            let output = &mut self.gates[entry.output.gate as usize];
            output.output_bid = 0;
            let number = output.number;
            let input = &mut self.gates[entry.input.gate as usize];
            if entry.input_bid == 0 || entry.input_bid != input.input_bid {
                return true;
            }
            (input.input_bid, input.accept, input.next_lane) =
                (0, number + 1, entry.input.lane + 1);
            self.cross(entry.input, entry.output)
        });
        self.active = active;
    }

    /// Moves the front flit of `input`. Tells whether the same packet has another waiting.
    #[inline]
    fn cross(&mut self, input: Place, output: Place) -> bool {
        let (shared, slot) = (self.shared, self.lane(input).front);
        let flit = &mut self.flits[slot as usize];
        let (flags, next) = (flit.flags, flit.next);
        self.lane(input).front = next;
        self.last_move = self.now;
        if flags & (WATCHED | HEAD) == WATCHED | HEAD {
            self.watch(self.now, input.gate, "won the switch");
        }

        let from = self.gates[input.gate as usize];
        let upstream = Place { gate: from.peer, ..input };
        match self.local(upstream) {
            Some(place) => self.after(shared.config.delays.link + 1).credits.push(place),
            None => self.outbox[shared.region_of(upstream.gate)].credits.push(upstream),
        }

        let to = &mut self.gates[output.gate as usize];
        to.grant = from.number + 1;
        to.held &= !(u64::from(flags & TAIL != 0) << output.lane);
        if u32::from(to.number) == shared.width - 1 {
            let flit = self.release(slot);
            self.deliver(flit, output.gate);
        } else {
            to.flits += 1;
            let downstream = Place { gate: to.peer, ..output };
            self.lane(output).spent += 1;
            self.flits[slot as usize].hops = self.flits[slot as usize].hops.wrapping_add(1);
            self.report.flit_hops += 1;
            match self.local(downstream) {
                Some(place) => self.after(shared.flight).arrivals.push((place, slot)),
                None => {
                    let flit = self.release(slot);
                    self.outbox[shared.region_of(downstream.gate)].flits.push((downstream, flit));
                }
            }
        }
        if flags & TAIL != 0 && next != NONE {
            self.after(1).heads.push(input);
        }
        flags & TAIL == 0 && next != NONE
    }

    #[inline(always)]
    fn local(&self, place: Place) -> Option<Place> {
        let gate = place.gate.wrapping_sub(self.first_gate);
        ((gate as usize) < self.gates.len()).then_some(Place { gate, ..place })
    }

    #[inline]
    fn release(&mut self, slot: u32) -> Flit {
        let flit = &mut self.flits[slot as usize];
        flit.next = std::mem::replace(&mut self.free_flit, slot);
        *flit
    }

    #[inline]
    fn deliver(&mut self, flit: Flit, gate: u32) {
        let (arrival, report) = (self.now + self.shared.flight, &mut self.report);
        report.flits_delivered += 1;
        report.flits_accepted += u64::from(self.shared.window.contains(&arrival));
        report.last_arrival = arrival;
        if flit.flags & (TAIL | MEASURED) == TAIL | MEASURED {
            let latency = arrival - flit.created;
            *self
                .short_latencies
                .get_mut(latency as usize)
                .unwrap_or_else(|| report.latencies.entry(latency).or_default()) += 1;
            report.hops += u64::from(flit.hops);
            self.measured_arrived += 1;
            if flit.flags & WATCHED != 0 {
                self.watch(arrival, gate, "delivered");
            }
        }
    }
}
