//! The routers of one range of addresses, and the flits in them.
//!
//! Each stage of the pipeline has a list of the channels that are in it, so idle routers cost
//! nothing. Every contest is decided by round-robin position and never by place in a list, so the
//! division into regions changes no result.

use std::ops::Range;

use cubenet_routing::{Pair, RouteError};
use cubenet_topology::{Node, Port};

use super::shared::Shared;
use super::sources::Sources;
use super::state::{
    Active, Due, Flit, HEAD, Mail, NO_PORT, NONE, Place, PortState, Request, VirtualChannel,
    WATCHED, grow,
};
use super::{PacketsError, PacketsReport, Step};

pub(super) struct Region<'a> {
    pub(super) shared: &'a Shared<'a>,
    /// The first of its ports, counted over the whole network.
    pub(super) first_port: u32,
    pub(super) ports: Vec<PortState>,
    pub(super) vcs: Vec<VirtualChannel>,
    pub(super) flits: Vec<Flit>,
    pub(super) free_flit: u32,
    /// A ring with an entry for each of the coming cycles.
    pub(super) due: Vec<Due>,
    pub(super) requests: Vec<Request>,
    pub(super) active: Vec<Active>,
    /// Those of them that have a rival in this cycle.
    pub(super) rival_requests: Vec<Request>,
    pub(super) rivals: Vec<(Active, u16, u8)>,
    /// Flits that leave the region in this cycle, for a sink or another region.
    pub(super) leaving: Vec<(Place, u32)>,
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
        let port = |index: u32| {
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
            let peer = peer.unwrap_or(index);
            PortState { peer, peer_number: (peer % width) as u8, ..PortState::default() }
        };
        let ports: Vec<PortState> = (nodes.start * width..nodes.end * width).map(port).collect();
        let mail = || (0..regions).map(|_| Mail::default()).collect();
        Self {
            shared,
            first_port: nodes.start * width,
            vcs: vec![
                VirtualChannel { out_number: NO_PORT, ..VirtualChannel::default() };
                ports.len() * shared.vcs as usize
            ],
            ports,
            flits: vec![Flit::default()],
            free_flit: NONE,
            due: (0..(shared.config.delays.all().iter().sum::<u32>() + 1).next_power_of_two())
                .map(|_| Due::default())
                .collect(),
            requests: Vec::new(),
            active: Vec::new(),
            rival_requests: Vec::new(),
            rivals: Vec::new(),
            leaving: Vec::new(),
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
    pub(super) fn vc(&mut self, place: Place) -> &mut VirtualChannel {
        &mut self.vcs[place.index as usize]
    }

    #[inline(always)]
    pub(super) fn after(&mut self, cycles: u32) -> &mut Due {
        let slot = self.slot(cycles);
        &mut self.due[slot]
    }

    #[inline(always)]
    pub(super) fn slot(&self, cycles: u32) -> usize {
        (self.now + cycles) as usize & (self.due.len() - 1)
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

    pub(super) fn node(&self, port: u32) -> Node {
        Node(((self.first_port + port) / self.shared.width).into())
    }

    #[cold]
    pub(super) fn watch(&mut self, cycle: u32, port: u32, event: &'static str) {
        self.report.trail.push(Step { cycle, node: self.node(port), event });
    }

    /// One cycle. New packets start only while `injecting`.
    pub(super) fn step(&mut self, now: u32, injecting: bool) -> Result<(), PacketsError> {
        self.now = now;
        self.read_mail();
        let mut due = std::mem::take(self.after(0));
        return_credits(&mut self.vcs, &mut due.credits);
        arrive(&mut self.vcs, &mut self.flits, &mut due, self.shared);
        self.route(&mut due.heads)?;
        due.requests.append(&mut self.requests);
        std::mem::swap(&mut self.requests, &mut due.requests);
        due.active.append(&mut self.active);
        std::mem::swap(&mut self.active, &mut due.active);
        *self.after(0) = due;
        self.inject(injecting)?;
        self.allocate_channels();
        self.allocate_switch();
        Ok(())
    }

    /// Takes in what other regions sent in the last cycle, so one cycle of its way is behind it.
    fn read_mail(&mut self) {
        let (mut inbox, first, vcs) =
            (std::mem::take(&mut self.inbox), self.first_port, self.shared.vcs);
        let (flight, credit) = (self.shared.flight - 1, self.shared.config.delays.link);
        for mail in &mut inbox {
            self.after(credit)
                .credits
                .extend(mail.credits.drain(..).map(|index| index - first * vcs));
            for (place, flit) in mail.flits.drain(..) {
                let slot = self.store(flit);
                self.after(flight)
                    .arrivals
                    .push((Place::new(place.port - first, place.number, place.vc, vcs), slot));
            }
        }
        self.inbox = inbox;
    }

    fn route(&mut self, heads: &mut Vec<(Place, u32)>) -> Result<(), PacketsError> {
        let shared = self.shared;
        let mut requests = std::mem::take(&mut self.after(shared.config.delays.routing).requests);
        if shared.routing.router.is_none()
            || shared.routing.valiant
            || shared.routing.longest * shared.port_bits > 63
        {
            for &(place, slot) in heads.iter() {
                if self.flits[slot as usize].route == 1 {
                    self.refill(slot as usize, place.port - u32::from(place.number))?;
                }
            }
        }
        let first = requests.len();
        request_outputs(shared, &mut self.flits, heads, &mut requests);
        if shared.config.watch.is_some() {
            for request in requests[first..].iter().filter(|request| request.flags & WATCHED != 0) {
                self.watch(self.now, request.input.port, "routed");
            }
        }
        heads.clear();
        self.after(shared.config.delays.routing).requests = requests;
        Ok(())
    }

    /// Gives a head whose route has run out its next ports, unless it has arrived.
    fn refill(&mut self, slot: usize, first: u32) -> Result<(), RouteError> {
        let (shared, node) = (self.shared, self.node(first));
        let (routing, flit) = (shared.routing, &mut self.flits[slot]);
        if node.0 == flit.target.into() {
            if flit.target == flit.destination {
                return Ok(());
            }
            (flit.from, flit.target, flit.leg_start) = (flit.target, flit.destination, flit.hops);
            (flit.class, flit.last_port) = (routing.leg_classes.unwrap_or(0) as u8, NO_PORT);
        }
        let pair = Pair { source: Node(flit.from.into()), destination: Node(flit.target.into()) };
        if routing.router.is_some() {
            routing.word(pair, &mut self.word, false)?;
            flit.route = shared.pack(
                self.word
                    .get(usize::from(flit.hops.wrapping_sub(flit.leg_start))..)
                    .unwrap_or_default(),
            );
        } else {
            let (descent, vcs) =
                (routing.network.metric()?.descent(node, pair.destination), shared.vcs as usize);
            let waiting = |port: &Port| {
                self.vcs[(first as usize + port.index()) * vcs..][..vcs]
                    .iter()
                    .map(|vc| u32::from(vc.spent))
                    .sum::<u32>()
            };
            flit.route = shared.pack(
                descent.steps(descent.start()).map(|(port, _)| port).min_by_key(waiting).as_slice(),
            );
        }
        if flit.route == 1 {
            Err(RouteError::Astray { from: pair.source, to: pair.destination })
        } else {
            Ok(())
        }
    }
}

// The hot loops take their tables as separate slices, so that the compiler can keep them in registers.

#[inline(never)]
fn return_credits(vcs: &mut [VirtualChannel], credits: &mut Vec<u32>) {
    let (fours, rest) = credits.as_chunks::<4>();
    let mut one = |index: u32| vcs[index as usize].spent -= 1;
    fours.iter().for_each(|&four| four.into_iter().for_each(&mut one));
    rest.iter().copied().for_each(one);
    credits.clear();
}

#[inline(never)]
fn arrive(vcs: &mut [VirtualChannel], flits: &mut [Flit], due: &mut Due, shared: &Shared) {
    let (vcs_per_port, only_heads) = (shared.vcs, shared.config.packet_flits == 1);
    let (heads, active, arrivals) = (&mut due.heads, &mut due.active, due.arrivals.as_mut_slice());
    // What stays in the list is the heads that find their buffer empty.
    let mut kept = 0;
    for read in 0..arrivals.len() {
        let (place, slot) = arrivals[read];
        let vc = &mut vcs[place.index as usize];
        let back = std::mem::replace(&mut vc.back, slot);
        if vc.front != NONE {
            flits[back as usize].next = slot;
            continue;
        }
        vc.front = slot;
        if !only_heads
            && let flags = flits[slot as usize].flags
            && flags & HEAD == 0
        {
            let port = place.port - u32::from(place.number) + u32::from(vc.out_number);
            active.push(Active {
                input: place,
                output: Place::new(port, vc.out_number, vc.out_vc, vcs_per_port),
                flags,
            });
            continue;
        }
        arrivals[kept] = (place, slot);
        kept += 1;
    }
    due.arrivals.truncate(kept);
    due.arrivals.append(heads);
    std::mem::swap(&mut due.arrivals, heads);
}

#[inline(never)]
fn request_outputs(
    shared: &Shared,
    flits: &mut [Flit],
    heads: &[(Place, u32)],
    requests: &mut Vec<Request>,
) {
    let (bits, sink, rises) = (shared.port_bits, shared.width as u8 - 1, shared.rises.as_slice());
    let (all_vcs, class_vcs) = (shared.all_vcs, &shared.class_vcs);
    for (request, &(input, slot)) in grow(requests, heads.len()).iter_mut().zip(heads) {
        let flit = &mut flits[slot as usize];
        let (arrived, port) = (flit.route == 1, (flit.route & ((1 << bits) - 1)) as u8);
        let class = flit.class + rises[usize::from(flit.last_port) << 8 | usize::from(port)];
        (flit.route, flit.class, flit.last_port) = (flit.route >> bits, class, port);
        flit.hops = flit.hops.wrapping_add((!arrived).into());
        let number = std::hint::select_unpredictable(arrived, sink, port);
        let vcs =
            std::hint::select_unpredictable(arrived, all_vcs, class_vcs[usize::from(class) % 64]);
        *request = Request {
            input,
            output: input.port - u32::from(input.number) + u32::from(number),
            number,
            flags: flit.flags,
            vcs,
        };
    }
}
