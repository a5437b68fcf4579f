//! The packet engine, written for reading. It is the oracle that the tuned engine must equal.
//!
//! In every cycle, every router looks at every one of its channels. The packet at the front of an input
//! channel goes through four stages: its head is *routed* to an output, it wins a *channel* of that
//! output, and then each of its flits wins the *switch* and *crosses* it. Both allocators do one iteration
//! of iSLIP: each resource grants the first requester from its pointer on, each requester accepts the
//! first grant from its own pointer on, and pointers move only on acceptance.
//!
//! Whatever a router does reaches others two cycles later at the earliest, so their order does not matter.

use std::collections::{BTreeMap, VecDeque};

use cubenet_topology::{Node, Port};

use super::PacketsError;
use super::engine::{Engine, HEAD, TAIL, Tally, WATCHED};
use super::routing::{Aim, Hop};
use super::shared::Shared;
use super::source::Source;

/// A channel of a router, as its port and its number there.
type Channel = (usize, usize);

#[derive(Clone, Default)]
struct Flit {
    flags: u8,
    created: u32,
    hops: u16,
    /// When it reaches the buffer that it is in.
    arrival: u32,
    /// A head has its remaining hops or, under adaptive routing, only its aim.
    route: VecDeque<Hop>,
    aim: Aim,
}

/// What the packet at the front of an input channel waits for.
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Routing,
    Channel(Hop),
    Switch(Channel),
    Crossing(Channel),
}

#[derive(Clone, Default)]
struct InputChannel {
    buffer: VecDeque<Flit>,
    stage: Stage,
    /// The stage cannot begin before this cycle.
    ready: u32,
    /// The last output channel that it accepted.
    accepted: Option<Channel>,
    /// Where a processor feeds this channel, the credits that the processor has spent.
    source_spent: u16,
}

#[derive(Clone, Default)]
struct OutputChannel {
    is_held: bool,
    /// The credits spent: slots beyond the link that are not yet known to be free again.
    spent: u16,
    pointer: Channel,
}

#[derive(Clone, Default)]
struct RouterPort {
    inputs: Vec<InputChannel>,
    outputs: Vec<OutputChannel>,
    /// The switch allocator's pointers: over inputs as an output, and over outputs and channels as an input.
    grant: usize,
    accept: usize,
    next_channel: usize,
    /// When the last flit went onto the link, and how many have.
    last_departure: u32,
    flits: u64,
}

#[derive(Clone, Default)]
struct Router {
    ports: Vec<RouterPort>,
    /// Under BookSim's timing, when routing, channel and switch allocation and the crossbar last took work.
    began: [Option<u32>; 4],
}

struct Processor {
    source: Source,
    /// The channel that its packet takes, and the next flit of that packet.
    channel: usize,
    flit: Flit,
}

enum Credit {
    Output(Node, Channel),
    Source(Node, Channel),
}

pub(super) struct Plain<'a> {
    shared: &'a Shared<'a>,
    routers: Vec<Router>,
    processors: Vec<Processor>,
    /// By the cycle from which they can be used.
    credits: BTreeMap<u32, Vec<Credit>>,
    tally: Tally,
    now: u32,
}

/// Sorts first what a round robin reaches first from its pointer.
fn turn<T: Ord>(candidate: T, pointer: T) -> (bool, T) {
    (candidate < pointer, candidate)
}

impl<'a> Plain<'a> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        let vcs = shared.vcs as usize;
        let port = RouterPort {
            inputs: vec![InputChannel::default(); vcs],
            outputs: vec![OutputChannel::default(); vcs],
            ..RouterPort::default()
        };
        let router = Router { ports: vec![port; shared.width as usize], ..Router::default() };
        let processor = |node| Processor {
            source: Source::new(shared, Node(node)),
            channel: vcs - 1,
            flit: Flit::default(),
        };
        Self {
            shared,
            routers: vec![router; shared.network.nodes() as usize],
            processors: (0..shared.processors).map(processor).collect(),
            credits: BTreeMap::new(),
            tally: Tally::new(),
            now: 0,
        }
    }

    fn input(&mut self, at: Node, (port, channel): Channel) -> &mut InputChannel {
        &mut self.routers[at.index()].ports[port].inputs[channel]
    }

    fn output(&mut self, at: Node, (port, channel): Channel) -> &mut OutputChannel {
        &mut self.routers[at.index()].ports[port].outputs[channel]
    }

    /// The input channels that have a flit and may begin their stage, if `wanted` gives something for it.
    fn waiting<T>(&self, at: Node, wanted: impl Fn(Stage) -> Option<T>) -> Vec<(Channel, T)> {
        let mut found = Vec::new();
        for (port, state) in self.routers[at.index()].ports.iter().enumerate() {
            for (channel, input) in state.inputs.iter().enumerate() {
                if input.ready <= self.now
                    && input.buffer.front().is_some_and(|flit| flit.arrival <= self.now)
                {
                    found.extend(wanted(input.stage).map(|value| ((port, channel), value)));
                }
            }
        }
        found
    }

    /// As [`waiting`](Self::waiting), but under BookSim's timing a stage that is busy takes nothing.
    fn admitted<T>(
        &mut self,
        at: Node,
        stage: usize,
        wanted: impl Fn(Stage) -> Option<T>,
    ) -> Vec<(Channel, T)> {
        let (found, delay) = (self.waiting(at, wanted), self.shared.config.delays.all()[stage]);
        let began = &mut self.routers[at.index()].began[stage];
        if found.is_empty()
            || self.shared.is_booksim && began.is_some_and(|began| self.now < began + delay)
        {
            return Vec::new();
        }
        *began = Some(self.now);
        found
    }

    /// Moves the front packet of an input channel on to a stage that can begin after `delay` cycles.
    fn pass(&mut self, at: Node, channel: Channel, stage: Stage, delay: u32, event: &'static str) {
        let now = self.now;
        let input = self.input(at, channel);
        (input.stage, input.ready) = (stage, now + delay);
        if input.buffer[0].flags & (HEAD | WATCHED) == HEAD | WATCHED {
            self.tally.watch(now, at, event);
        }
    }

    /// The channels of an output that are free and have room for a packet, and the flits beyond it.
    fn room(&self, at: Node, port: Port) -> (u64, u32) {
        let (shared, outputs) =
            (self.shared, &self.routers[at.index()].ports[port.index()].outputs);
        let is_open = |output: &OutputChannel| {
            !output.is_held && shared.config.buffer_flits - output.spent >= shared.packet_room()
        };
        let open = outputs
            .iter()
            .enumerate()
            .map(|(channel, output)| u64::from(is_open(output)) << channel);
        (open.sum(), outputs.iter().map(|output| u32::from(output.spent)).sum())
    }

    fn route(&mut self, at: Node) -> Result<(), PacketsError> {
        let routing = self.shared.routing;
        for (channel, ()) in
            self.admitted(at, 0, |stage| matches!(stage, Stage::Routing).then_some(()))
        {
            let head = &mut self.input(at, channel).buffer[0];
            let (planned, mut aim) = (head.route.pop_front(), head.aim);
            let hop = match planned {
                Some(hop) => hop,
                // With an escape channel, the output is chosen anew in each cycle of the next stage.
                None if routing.has_escape() => Hop::default(),
                None => routing.adapt(at, &mut aim, |port| self.room(at, port).1)?,
            };
            self.input(at, channel).buffer[0].aim = aim;
            self.pass(
                at,
                channel,
                Stage::Channel(hop),
                self.shared.config.delays.routing,
                "routed",
            );
        }
        Ok(())
    }

    fn allocate_channels(&mut self, at: Node) -> Result<(), PacketsError> {
        let shared = self.shared;
        let mut requesters: BTreeMap<Channel, Vec<Channel>> = BTreeMap::new();
        for (input, hop) in self
            .admitted(at, 1, |stage| if let Stage::Channel(hop) = stage { Some(hop) } else { None })
        {
            let link = at.0 as u32 * shared.width + u32::from(hop.port.0);
            let (mut port, mut wanted) = (hop.port, shared.channels(link, hop.class as u8));
            if shared.routing.has_escape() {
                let (came_by, aim) = (Port(input.0 as u16), self.input(at, input).buffer[0].aim);
                let escaped_by =
                    (input.1 == 0 && shared.far_end(at, came_by).is_some()).then_some(came_by);
                (port, wanted) =
                    shared.routing.choose(at, escaped_by, &aim, |port| self.room(at, port))?;
            }
            for output in (0..shared.vcs as usize).map(|channel| (port.index(), channel)) {
                if wanted >> output.1 & 1 == 1 && !self.output(at, output).is_held {
                    requesters.entry(output).or_default().push(input);
                }
            }
        }
        let mut grants: BTreeMap<Channel, Vec<Channel>> = BTreeMap::new();
        for (output, inputs) in requesters {
            let pointer = self.output(at, output).pointer;
            if let Some(input) = inputs.into_iter().min_by_key(|&input| turn(input, pointer)) {
                grants.entry(input).or_default().push(output);
            }
        }
        for (input, outputs) in grants {
            let pointer = self
                .input(at, input)
                .accepted
                .map_or((0, 0), |(port, channel)| (port, channel + 1));
            let Some(output) = outputs.into_iter().min_by_key(|&output| turn(output, pointer))
            else {
                continue;
            };
            self.input(at, input).accepted = Some(output);
            let taken = self.output(at, output);
            (taken.is_held, taken.pointer) = (true, (input.0, input.1 + 1));
            self.pass(
                at,
                input,
                Stage::Switch(output),
                shared.config.delays.channel,
                "won a channel",
            );
        }
        Ok(())
    }

    fn allocate_switch(&mut self, at: Node) {
        let config = self.shared.config;
        let mut requests = self.admitted(at, 2, |stage| {
            if let Stage::Switch(output) = stage { Some(output) } else { None }
        });
        requests.retain(|&(_, output)| self.output(at, output).spent < config.buffer_flits);
        let ports = &self.routers[at.index()].ports;
        let grant = |port: usize| {
            let own = requests.iter().copied().filter(|(_, output)| output.0 == port);
            own.min_by_key(|(input, _)| {
                (turn(input.0, ports[port].grant), turn(input.1, ports[input.0].next_channel))
            })
        };
        let grants: Vec<_> = (0..ports.len()).filter_map(grant).collect();
        let accept = |port: usize| {
            let own = grants.iter().copied().filter(|(input, _)| input.0 == port);
            own.min_by_key(|(_, output)| turn(output.0, ports[port].accept))
        };
        for (input, output) in (0..ports.len()).filter_map(accept).collect::<Vec<_>>() {
            let ports = &mut self.routers[at.index()].ports;
            (ports[input.0].accept, ports[input.0].next_channel) = (output.0 + 1, input.1 + 1);
            ports[output.0].grant = input.0 + 1;
            // In BookSim a flit keeps its slot until the last cycle of the allocation.
            let delay = if self.shared.is_booksim { config.delays.switch - 1 } else { 0 };
            self.pass(at, input, Stage::Crossing(output), delay, "won the switch");
        }
    }

    /// When a flit that leaves its buffer now goes onto the link of an output.
    fn departure(&mut self, at: Node, port: usize) -> u32 {
        let (delays, router) = (self.shared.config.delays, &mut self.routers[at.index()]);
        if !self.shared.is_booksim {
            return self.now + delays.switch + delays.crossbar;
        }
        // The crossbar takes all flits that wait when it is free, and a link takes one in a cycle.
        let start = match router.began[3] {
            Some(began) if began > self.now => began,
            Some(began) => (began + delays.crossbar).max(self.now + 1),
            None => self.now + 1,
        };
        router.began[3] = Some(start);
        let last = &mut router.ports[port].last_departure;
        *last = (start + delays.crossbar).max(*last + 1);
        *last
    }

    fn cross(&mut self, at: Node) {
        let (shared, now) = (self.shared, self.now);
        for (input, output) in
            self.waiting(
                at,
                |stage| if let Stage::Crossing(output) = stage { Some(output) } else { None },
            )
        {
            let [came_by, leaves_by] = [input.0, output.0].map(|port| Port(port as u16));
            let channel = self.input(at, input);
            let Some(mut flit) = channel.buffer.pop_front() else { continue };
            let is_tail = flit.flags & TAIL != 0;
            (channel.stage, channel.ready) =
                (if is_tail { Stage::Routing } else { Stage::Switch(output) }, now + 1);
            self.output(at, output).is_held = !is_tail;
            self.tally.last_move = now;

            let credit = match shared.far_end(at, came_by) {
                Some((before, port)) => Credit::Output(before, (port.index(), input.1)),
                None => Credit::Source(at, input),
            };
            self.credits
                .entry(now + shared.link_delays(at, came_by)[1] + 1)
                .or_default()
                .push(credit);

            let delay = shared.link_delays(at, leaves_by)[0];
            flit.arrival = self.departure(at, output.0) + delay;
            if let Some((next, port)) = shared.far_end(at, leaves_by) {
                self.output(at, output).spent += 1;
                self.routers[at.index()].ports[output.0].flits += 1;
                flit.hops = flit.hops.wrapping_add(1);
                self.input(next, (port.index(), output.1)).buffer.push_back(flit);
                continue;
            }
            self.tally.deliver(shared, flit.flags, flit.created, flit.hops, flit.arrival);
            if is_tail && flit.flags & WATCHED != 0 {
                self.tally.watch(flit.arrival, at, "delivered");
            }
            if shared.is_booksim {
                self.output(at, output).spent += 1;
                self.credits
                    .entry(flit.arrival + delay + 1)
                    .or_default()
                    .push(Credit::Output(at, output));
            }
        }
    }

    /// A processor sends one flit in a cycle. Each packet takes the next channel that has a credit.
    fn inject(&mut self, node: Node, injecting: bool) -> Result<(), PacketsError> {
        let (shared, routing, now) = (self.shared, self.shared.routing, self.now);
        let (at, port) = (routing.paths.router_of(node), routing.exit(node));
        let inputs = &mut self.routers[at.index()].ports[port.index()].inputs;
        let Processor { source, channel, flit } = &mut self.processors[node.index()];
        let has_credit =
            |channel: &usize| inputs[*channel].source_spent < shared.config.buffer_flits;
        let next =
            (0..inputs.len()).filter(has_credit).min_by_key(|&next| turn(next, *channel + 1));
        if let Some(next) = next.filter(|_| injecting && source.left == 0 && source.created <= now)
        {
            let (packet, mut route) = (source.pop(shared)?, VecDeque::new());
            match routing
                .plan(&packet, &mut Default::default(), shared.faulty, |hop| route.push_back(hop))?
            {
                None => self.tally.report.undeliverable += 1,
                Some(aim) => {
                    let flags =
                        HEAD | self.tally.begin(shared, node, packet.created, packet.measured, now);
                    *flit = Flit { flags, created: packet.created, route, aim, ..Flit::default() };
                    (source.left, *channel) = (shared.config.packet_flits, next);
                }
            }
        }
        if source.left > 0 && has_credit(channel) {
            source.left -= 1;
            let flags = flit.flags | if source.left == 0 { TAIL } else { 0 };
            let arrival = now + shared.link_delays(at, port)[1] + 1;
            inputs[*channel].buffer.push_back(Flit {
                flags,
                arrival,
                route: std::mem::take(&mut flit.route),
                ..*flit
            });
            inputs[*channel].source_spent += 1;
            flit.flags &= !HEAD;
            self.tally.report.flits_injected += 1;
            self.tally.last_move = now;
        }
        Ok(())
    }
}

impl Engine for Plain<'_> {
    fn step(&mut self, now: u32, injecting: bool) -> Result<(), PacketsError> {
        self.now = now;
        for credit in self.credits.remove(&now).unwrap_or_default() {
            match credit {
                Credit::Output(at, channel) => self.output(at, channel).spent -= 1,
                Credit::Source(at, channel) => self.input(at, channel).source_spent -= 1,
            }
        }
        for at in (0..self.shared.network.nodes()).map(Node) {
            self.route(at)?;
            self.allocate_channels(at)?;
            self.allocate_switch(at);
            self.cross(at);
        }
        (0..self.shared.processors).try_for_each(|node| self.inject(Node(node), injecting))
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.processors.iter().map(|processor| &processor.source)
    }

    fn tallies(&self) -> impl Iterator<Item = &Tally> {
        [&self.tally].into_iter()
    }

    fn link_flits(&self) -> Vec<(Node, Node, u64)> {
        let routers = (0..).map(Node).zip(&self.routers);
        let ports = routers.flat_map(|(at, router)| {
            (0..).map(Port).zip(&router.ports).map(move |(port, state)| (at, port, state.flits))
        });
        ports
            .filter(|link| link.2 > 0)
            .filter_map(|(at, port, flits)| Some((at, self.shared.far_end(at, port)?.0, flits)))
            .collect()
    }
}
