//! The routers of one range of addresses, and the flits in them.
//!
//! Each stage of the pipeline has a list of the channels that are in it, so idle routers cost
//! nothing. Every contest is decided by round-robin position and never by place in a list, so the
//! division into regions changes no result.

use std::ops::Range;

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::{Node, Port};

use super::run::Shared;
use super::sources::Sources;
use super::{PacketsError, PacketsReport, Step};

pub(super) const HEAD: u8 = 1;
pub(super) const TAIL: u8 = 2;
pub(super) const MEASURED: u8 = 4;
pub(super) const WATCHED: u8 = 8;
/// No flit; slot 0 of the pool is never used.
pub(super) const NONE: u32 = 0;
pub(super) const NO_PORT: u8 = u8::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Flit {
    /// The next ports, lowest bits first, under a leading 1. It is refilled when it runs out.
    pub(super) route: u64,
    /// The next flit of its buffer, or the next free slot.
    pub(super) next: u32,
    pub(super) created: u32,
    /// The ends of the present leg, and of the packet.
    pub(super) from: u32,
    pub(super) target: u32,
    pub(super) destination: u32,
    pub(super) hops: u16,
    /// The hops that it had made when the leg began.
    pub(super) leg_start: u16,
    pub(super) flags: u8,
    pub(super) class: u8,
    pub(super) last_port: u8,
}

/// One virtual channel of a port: the input buffer, and what is known of the output's far end.
#[derive(Clone, Copy, Default)]
pub(super) struct Lane {
    pub(super) front: u32,
    pub(super) back: u32,
    /// Where the front packet goes, once it has a channel; also the channel allocator's accept pointer.
    pub(super) out_number: u8,
    pub(super) out_lane: u8,
    /// Credits spent on the output.
    pub(super) spent: u16,
    /// The channel allocator's grant pointer of the output.
    pub(super) grant: u16,
}

/// One port of one router, as an input and as an output. The last port is the processor's.
#[derive(Clone, Copy, Default)]
pub(super) struct Gate {
    /// The output's channels that a packet holds.
    pub(super) held: u64,
    /// The gate at the other end, counted over the whole network.
    pub(super) peer: u32,
    /// The latest request for the output's channels in this cycle, plus 1.
    pub(super) requests: u32,
    pub(super) flits: u32,
    /// The best bids in this cycle for the output, and among the input's grants; 0 for none.
    pub(super) output_bid: u16,
    pub(super) input_bid: u8,
    pub(super) number: u8,
    /// The switch allocator's pointers: inputs at the output, outputs and channels at the input.
    pub(super) grant: u8,
    pub(super) accept: u8,
    pub(super) next_lane: u8,
}

/// A virtual channel: a gate and a lane.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) gate: u32,
    pub(super) lane: u8,
}

/// A routed head that wants one of an output's channels.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) input: Place,
    pub(super) lanes: u64,
    pub(super) output: u32,
    /// The request before it for the same output, plus 1.
    pub(super) rival: u32,
    pub(super) won: Option<u8>,
    pub(super) watched: bool,
}

/// An input channel that holds an output channel and has a flit.
#[derive(Clone, Copy)]
pub(super) struct Active {
    pub(super) input: Place,
    pub(super) output: Place,
    pub(super) output_bid: u16,
    pub(super) input_bid: u8,
}

/// What becomes due in one cycle.
#[derive(Default)]
pub(super) struct Due {
    pub(super) arrivals: Vec<(Place, u32)>,
    pub(super) credits: Vec<Place>,
    pub(super) heads: Vec<Place>,
    pub(super) requests: Vec<Request>,
    pub(super) active: Vec<Active>,
}

/// What crosses into another region in one cycle. Gates are counted over the whole network.
#[derive(Default)]
pub(super) struct Mail {
    pub(super) flits: Vec<(Place, Flit)>,
    pub(super) credits: Vec<Place>,
}

pub(super) struct Region<'a> {
    pub(super) shared: &'a Shared<'a>,
    /// The first of its gates, counted over the whole network.
    pub(super) first_gate: u32,
    pub(super) gates: Vec<Gate>,
    pub(super) lanes: Vec<Lane>,
    pub(super) flits: Vec<Flit>,
    pub(super) free_flit: u32,
    /// A ring with an entry for each of the coming cycles.
    pub(super) due: Vec<Due>,
    pub(super) requests: Vec<Request>,
    pub(super) active: Vec<Active>,
    /// By region: what to send after this cycle, and what came after the last.
    pub(super) outbox: Vec<Mail>,
    pub(super) inbox: Vec<Mail>,
    pub(super) sources: Sources,
    pub(super) word: Vec<Port>,
    pub(super) now: u32,
    pub(super) last_move: u32,
    pub(super) measured_sent: u64,
    /// Measured packets that arrived, and the quicker of them by latency.
    pub(super) measured_arrived: u64,
    pub(super) short_latencies: Vec<u64>,
    pub(super) report: PacketsReport,
}

impl<'a> Region<'a> {
    pub(super) fn new(shared: &'a Shared<'a>, nodes: Range<u32>, regions: usize) -> Self {
        let (network, width) = (shared.routing.network, shared.width);
        let gate = |index: u32| {
            let (node, port) = (Node((index / width).into()), Port((index % width) as u16));
            let far_end = |next: Node| {
                let back = if network.neighbor(next, port) == Some(node) {
                    port
                } else {
                    network.port_to(next, node)?
                };
                Some(next.0 as u32 * width + u32::from(back.0))
            };
            let peer = Some(port)
                .filter(|port| port.0 < network.ports())
                .and_then(|port| far_end(network.neighbor(node, port)?));
            Gate { peer: peer.unwrap_or(index), number: port.0 as u8, ..Gate::default() }
        };
        let gates: Vec<Gate> = (nodes.start * width..nodes.end * width).map(gate).collect();
        let mail = || (0..regions).map(|_| Mail::default()).collect();
        Self {
            shared,
            first_gate: nodes.start * width,
            lanes: vec![
                Lane { out_number: NO_PORT, ..Lane::default() };
                gates.len() * shared.lanes as usize
            ],
            gates,
            flits: vec![Flit::default()],
            free_flit: NONE,
            due: (0..(shared.config.delays.all().iter().sum::<u32>() + 1).next_power_of_two())
                .map(|_| Due::default())
                .collect(),
            requests: Vec::new(),
            active: Vec::new(),
            outbox: mail(),
            inbox: mail(),
            sources: Sources::new(shared, nodes),
            word: Vec::new(),
            now: 0,
            last_move: 0,
            measured_sent: 0,
            measured_arrived: 0,
            short_latencies: vec![0; 1024],
            report: PacketsReport::default(),
        }
    }

    #[inline(always)]
    pub(super) fn lane(&mut self, place: Place) -> &mut Lane {
        &mut self.lanes[place.gate as usize * self.shared.lanes as usize + usize::from(place.lane)]
    }

    #[inline(always)]
    pub(super) fn after(&mut self, cycles: u32) -> &mut Due {
        let slot = (self.now + cycles) as usize & (self.due.len() - 1);
        &mut self.due[slot]
    }

    #[inline]
    pub(super) fn store(&mut self, flit: Flit) -> u32 {
        if self.free_flit == NONE {
            self.flits.push(flit);
            return self.flits.len() as u32 - 1;
        }
        let slot = self.free_flit;
        self.free_flit = std::mem::replace(&mut self.flits[slot as usize], flit).next;
        slot
    }

    pub(super) fn node(&self, gate: u32) -> Node {
        Node(((self.first_gate + gate) / self.shared.width).into())
    }

    #[cold]
    pub(super) fn watch(&mut self, cycle: u32, gate: u32, event: &'static str) {
        self.report.trail.push(Step { cycle, node: self.node(gate), event });
    }

    /// One cycle. New packets start only while `injecting`.
    pub(super) fn step(&mut self, now: u32, injecting: bool) -> Result<(), PacketsError> {
        self.now = now;
        self.read_mail();
        let mut due = std::mem::take(self.after(0));
        for place in due.credits.drain(..) {
            self.lane(place).spent -= 1;
        }
        for (place, flit) in due.arrivals.drain(..) {
            self.flits[flit as usize].next = NONE;
            let lane = self.lane(place);
            let Lane { front, back, out_number, out_lane, .. } = *lane;
            (lane.front, lane.back) = (if front == NONE { flit } else { front }, flit);
            if front != NONE {
                self.flits[back as usize].next = flit;
            } else if self.flits[flit as usize].flags & HEAD != 0 {
                due.heads.push(place);
            } else {
                let gate = place.gate - u32::from(self.gates[place.gate as usize].number)
                    + u32::from(out_number);
                due.active.push(Active {
                    input: place,
                    output: Place { gate, lane: out_lane },
                    output_bid: 0,
                    input_bid: 0,
                });
            }
        }
        due.heads.drain(..).try_for_each(|place| self.route(place))?;
        self.requests.append(&mut due.requests);
        self.active.append(&mut due.active);
        *self.after(0) = due;
        self.inject(injecting)?;
        self.allocate_channels();
        self.allocate_switch();
        Ok(())
    }

    /// It was sent one cycle ago.
    fn read_mail(&mut self) {
        let (mut inbox, first) = (std::mem::take(&mut self.inbox), self.first_gate);
        let (flight, credit) = (self.shared.flight - 1, self.shared.config.delays.link);
        let local = |place: Place| Place { gate: place.gate - first, ..place };
        for mail in &mut inbox {
            self.after(credit).credits.extend(mail.credits.drain(..).map(local));
            for (place, flit) in mail.flits.drain(..) {
                let slot = self.store(flit);
                self.after(flight).arrivals.push((local(place), slot));
            }
        }
        self.inbox = inbox;
    }

    #[inline]
    fn route(&mut self, place: Place) -> Result<(), PacketsError> {
        let (shared, slot) = (self.shared, self.lane(place).front as usize);
        let first = place.gate - u32::from(self.gates[place.gate as usize].number);
        let port = match self.flits[slot].route {
            1 => self.next_port(slot, first)?,
            route => {
                self.flits[slot].route = route >> shared.port_bits;
                Some((route & ((1 << shared.port_bits) - 1)) as u8)
            }
        };
        let flit = &mut self.flits[slot];
        let (output, lanes) = match port {
            None => (first + shared.width - 1, shared.all_lanes),
            Some(port) => {
                flit.class += shared.rises[usize::from(flit.last_port) << 8 | usize::from(port)];
                flit.last_port = port;
                (first + u32::from(port), shared.class_lanes[usize::from(flit.class) % 64])
            }
        };
        let watched = flit.flags & WATCHED != 0;
        if watched {
            self.watch(self.now, place.gate, "routed");
        }
        let request = Request { input: place, lanes, output, rival: 0, won: None, watched };
        self.after(shared.config.delays.routing).requests.push(request);
        Ok(())
    }

    /// The port of a head whose route has run out; `None` if it has arrived.
    fn next_port(&mut self, slot: usize, first: u32) -> Result<Option<u8>, RouteError> {
        let (shared, node) = (self.shared, self.node(first));
        let (routing, flit) = (shared.routing, &mut self.flits[slot]);
        if node.0 == flit.target.into() {
            if flit.target == flit.destination {
                return Ok(None);
            }
            (flit.from, flit.target, flit.leg_start) = (flit.target, flit.destination, flit.hops);
            (flit.class, flit.last_port) = (routing.leg_classes.unwrap_or(0) as u8, NO_PORT);
        }
        let pair = Pair { source: Node(flit.from.into()), destination: Node(flit.target.into()) };
        let port = if routing.router.is_some() {
            routing.word(pair, &mut self.word, false)?;
            let rest = self
                .word
                .get(usize::from(flit.hops.wrapping_sub(flit.leg_start))..)
                .and_then(<[Port]>::split_first);
            rest.map(|(&port, rest)| {
                flit.route = shared.pack(rest);
                port
            })
        } else {
            let (descent, lanes) =
                (routing.network.metric()?.descent(node, pair.destination), shared.lanes as usize);
            let waiting = |port: &Port| {
                self.lanes[(first as usize + port.index()) * lanes..][..lanes]
                    .iter()
                    .map(|lane| u32::from(lane.spent))
                    .sum::<u32>()
            };
            descent.steps(descent.start()).map(|(port, _)| port).min_by_key(waiting)
        };
        port.map(|port| Some(port.0 as u8))
            .ok_or(RouteError::Astray { from: pair.source, to: pair.destination })
    }
}
