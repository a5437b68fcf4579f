//! The routers of one range of addresses, with the flits in them, and their mail to other regions.

use cubenet_topology::{Node, Port};

use super::super::engine::{HEAD, Tally, WATCHED};
use super::super::shared::{Shared, hop_cycles};
use super::super::source::Source;
use super::routes::Routes;
use super::state::{Bid, Body, Due, End, Flit, Front, Link, Mail, NONE, Processor, Trip};

/// Fewer routers than this are not worth a thread.
const ROUTERS_PER_REGION: u32 = 512;
/// A sleeping source is looked at once in this many cycles.
pub(super) const SLEEP: usize = 256;

/// How the routers are shared out. Terminals before the first router belong to no region.
#[derive(Clone, Copy)]
pub(super) struct Division {
    first: u32,
    each: u32,
    pub(super) regions: u32,
}

impl Division {
    pub(super) fn new(shared: &Shared) -> Self {
        let first = (0..shared.processors)
            .take_while(|&node| shared.network.switch_of(Node(node)).is_some())
            .count() as u32;
        let routers = (shared.network.nodes() as u32 - first).max(1);
        let each = routers
            .div_ceil((routers / ROUTERS_PER_REGION).clamp(1, rayon::current_num_threads() as u32));
        Self { first, each, regions: routers.div_ceil(each) }
    }
}

pub(super) struct Region<'a, const V: usize> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) now: u32,
    pub(super) tally: Tally,

    /// Its first link, counted over the whole network. A router has `width` links in a row.
    pub(super) first_link: u32,
    pub(super) links: Vec<Link<V>>,
    /// For each link: the rest of [`Link::carried`], the cycles of a flit and of a credit, and the best
    /// bids for its output and its input.
    pub(super) carried: Vec<u32>,
    pub(super) delays: Vec<[u16; 2]>,
    pub(super) best_bids: Vec<[u16; 2]>,
    /// By channel, unless the run is basic.
    pub(super) bodies: Vec<Body>,
    /// By link, unless the run is basic: the best bids for its output and its input, with their cycles.
    pub(super) highest: Vec<[u64; 2]>,
    /// Whether all links take the same cycles, and stages are pipelined.
    pub(super) has_usual_links: bool,
    pub(super) flits: Vec<Flit>,
    pub(super) free_flits: Vec<u32>,
    /// One for each slot of `flits`, if the run has them.
    pub(super) trips: Vec<Trip>,
    pub(super) has_trips: bool,
    pub(super) routes: Option<Routes>,
    /// The bits of a class, and of a whole hop, in [`Flit::route`].
    pub(super) class_bits: u32,
    pub(super) hop_bits: u32,

    /// A ring with an entry for each of the coming cycles.
    pub(super) due: Vec<Due>,
    /// The flits that have come to the front of a buffer in this cycle.
    pub(super) fronts: Vec<u32>,
    pub(super) processors: Vec<Processor>,
    /// The processors by the cycle in which they are next looked at.
    pub(super) asleep: Vec<Vec<u32>>,

    /// Under BookSim's timing: when each stage of each router last took work, and when each link last took a flit.
    pub(super) began: Vec<[Option<u32>; 4]>,
    pub(super) departures: Vec<u32>,

    /// If there are several regions: for each link, the region and the record of the link back.
    pub(super) peers: Vec<(u32, u32)>,
    /// By region: what to send after this cycle, and what came after the last.
    pub(super) outbox: Vec<Mail>,
    pub(super) inbox: Vec<Mail>,

    // Room for the passes of one stage.
    pub(super) words: [Vec<Port>; 2],
    pub(super) earlier: Vec<u32>,
    pub(super) lost: Vec<u32>,
    pub(super) wanted: Vec<u64>,
    pub(super) bids: Vec<u16>,
    pub(super) stream_bids: Vec<Bid>,
    pub(super) won: Vec<u32>,
    pub(super) special: Vec<u32>,
    pub(super) channels: [Vec<u32>; 2],
    pub(super) rivals: Vec<Front>,
    pub(super) leaving: Vec<Front>,
}

fn bits(highest: u32) -> u32 {
    u32::BITS - highest.leading_zeros()
}

impl<'a, const V: usize> Region<'a, V> {
    pub(super) fn new(
        shared: &'a Shared<'a>,
        division: Division,
        index: u32,
        is_basic: bool,
    ) -> Self {
        let (routing, width, start) =
            (shared.routing, shared.width, division.first + index * division.each);
        let routers = start..(start + division.each).min(shared.network.nodes() as u32);
        let is_own = |router: Node| routers.contains(&(router.0 as u32));
        let base = |router: Node| (router.0 as u32 - start) * width;

        let count = routers.len() * width as usize;
        let served: Vec<Node> = (0..shared.processors)
            .map(Node)
            .filter(|&node| is_own(routing.paths.router_of(node)))
            .collect();
        let all = count + served.len();
        let (mut links, mut delays, mut peers) =
            (Vec::with_capacity(all), Vec::with_capacity(all), Vec::new());
        for router in routers.clone().map(|router| Node(router.into())) {
            for port in (0..width as u16).map(Port) {
                let (far, [out, back]) =
                    (shared.far_end(router, port), shared.link_delays(router, port));
                let (end, (fed, input), credit_delay) = match far {
                    Some(far) if is_own(far.0) => (End::Inside, far, out),
                    Some(_) => (End::Outside, (router, port), back),
                    None => (End::Processor, (router, port), back),
                };
                links.push(Link::new(end, base(fed), input.0 as u8));
                delays.push([out as u16, credit_delay as u16]);
                if division.regions > 1 {
                    let (next, port) = far.unwrap_or((router, port));
                    peers.push((
                        (next.0 as u32 - division.first) / division.each,
                        next.0 as u32 * width + u32::from(port.0),
                    ));
                }
            }
        }

        let processor = |node: Node| {
            let (router, port) = (routing.paths.router_of(node), routing.exit(node));
            links.push(Link::new(End::Inside, base(router), port.0 as u8));
            delays.push([shared.link_delays(router, port)[1] as u16; 2]);
            Processor {
                source: Source::new(shared, node),
                link: links.len() as u32 - 1,
                vc: shared.vcs as u8 - 1,
            }
        };
        let processors: Vec<Processor> = served.into_iter().map(processor).collect();

        let mut asleep = vec![Vec::new(); SLEEP];
        asleep[0].extend(0..processors.len() as u32);

        let class_bits = bits(routing.any_class().into());
        let hop_bits = class_bits + bits(width - 1).max(1);
        let has_trips = routing.paths.router.is_none() || routing.longest() >= 63 / hop_bits;
        // Under BookSim's timing a flit can queue for the crossbar and for its link, and a sink's credit follows it.
        let horizon =
            2 * hop_cycles(shared.network, shared.config) + 3 * shared.config.delays.crossbar + 2;
        let (mail, if_booksim) = (
            || (0..division.regions).map(|_| Mail::default()).collect(),
            usize::from(shared.is_booksim),
        );
        Self {
            shared,
            now: 0,
            tally: Tally::new(),
            first_link: start * width,
            links,
            carried: vec![0; count],
            delays,
            best_bids: vec![[0; 2]; if is_basic { all } else { 0 }],
            highest: vec![[0; 2]; if is_basic { 0 } else { all }],
            has_usual_links: shared.has_usual_links(),
            bodies: vec![Body::default(); if is_basic { 0 } else { all * V }],
            flits: vec![Flit::default()],
            free_flits: Vec::new(),
            trips: vec![Trip::default()],
            has_trips,
            routes: Routes::new(shared).filter(|_| !has_trips),
            class_bits,
            hop_bits,
            due: (0..horizon.next_power_of_two()).map(|_| Due::default()).collect(),
            fronts: Vec::new(),
            asleep,
            processors,
            began: vec![[None; 4]; if_booksim * routers.len()],
            departures: vec![0; if_booksim * count],
            peers,
            outbox: mail(),
            inbox: mail(),
            words: Default::default(),
            earlier: Vec::new(),
            lost: Vec::new(),
            wanted: Vec::new(),
            bids: Vec::new(),
            stream_bids: Vec::new(),
            won: Vec::new(),
            special: Vec::new(),
            channels: Default::default(),
            rivals: Vec::new(),
            leaving: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn at(&mut self, cycle: u32) -> &mut Due {
        let slot = cycle as usize & (self.due.len() - 1);
        &mut self.due[slot]
    }

    /// The router that a link leaves.
    pub(super) fn router(&self, link: u32) -> Node {
        Node(((self.first_link + link) / self.shared.width).into())
    }

    /// A slot for a new flit.
    #[inline(always)]
    pub(super) fn slot(&mut self) -> u32 {
        self.free_flits.pop().unwrap_or_else(|| {
            self.flits.push(Flit::default());
            self.trips.extend(self.has_trips.then(Trip::default));
            self.flits.len() as u32 - 1
        })
    }

    /// Puts a flit at the back of its buffer.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, slot: u32, flit: Flit) {
        self.flits[slot as usize] = flit;
        let before = std::mem::replace(
            &mut self.links[flit.link as usize].back[Link::<V>::at(flit.vc)],
            slot,
        );
        self.flits[before as usize].next = slot;
        let length = self.fronts.len();
        self.fronts.push(slot);
        self.fronts.truncate(length + usize::from(before == NONE));
    }

    /// Takes in what other regions sent in the last cycle. None of it is due yet.
    pub(super) fn read_mail(&mut self) {
        let (mut inbox, first) = (std::mem::take(&mut self.inbox), self.first_link);
        for mail in &mut inbox {
            for (credit, cycle) in mail.credits.drain(..) {
                self.at(cycle).credits.push(credit - Link::<V>::credit(first, 0));
            }
            for (channel, cycle) in mail.bodies.drain(..) {
                self.at(cycle).bodies.push(channel - Link::<V>::credit(first, 0));
            }
            let mut trips = mail.trips.drain(..);
            for flit in mail.flits.drain(..) {
                let slot = self.slot();
                self.enqueue(slot, Flit { link: flit.link - first, ..flit });
                if let Some(trip) = trips.next() {
                    self.trips[slot as usize] = trip;
                }
            }
        }
        self.inbox = inbox;
    }

    /// Counts the credits and the flits of bodies that arrive now.
    #[inline(never)]
    pub(super) fn receive(&mut self) {
        let slot = self.now as usize & (self.due.len() - 1);
        let (credits, links) = (&mut self.due[slot].credits, &mut self.links[..]);
        for &credit in credits.iter() {
            links[credit as usize / V].spent[credit as usize % V] -= 1;
        }
        credits.clear();
        let bodies = &mut self.bodies[..];
        for channel in self.due[slot].bodies.drain(..) {
            let body = &mut bodies[channel as usize];
            body.arrived = body.arrived.wrapping_add(1);
        }
    }

    /// Under BookSim's timing, takes out of a list the fronts whose router is busy with that stage.
    pub(super) fn take_stalled(&mut self, fronts: &mut Vec<Front>, stage: usize) -> Vec<Front> {
        let (now, width, delay) =
            (self.now, self.shared.width, self.shared.config.delays.all()[stage]);
        if !self.shared.is_booksim || delay == 1 {
            return Vec::new();
        }
        let is_stalled = |front: &mut Front| {
            let began = &mut self.began
                [((front.output - u32::from(front.out_port)) / width) as usize][stage];
            *began = began.filter(|began| now < began + delay).or(Some(now));
            *began != Some(now)
        };
        fronts.extract_if(.., is_stalled).collect()
    }

    /// Adds an event to the trail, if one of these fronts is the watched head.
    pub(super) fn watch(&mut self, fronts: &[Front], event: &'static str) {
        let is_watched = |front: &&Front| {
            self.flits[front.flit as usize].flags & (HEAD | WATCHED) == HEAD | WATCHED
        };
        if let Some(front) = self.shared.config.watch.and_then(|_| fronts.iter().find(is_watched)) {
            self.tally.watch(self.now, self.router(front.output), event);
        }
    }

    pub(super) fn link_flits(&self) -> impl Iterator<Item = (Node, Node, u64)> {
        let flits = self
            .carried
            .iter()
            .zip(&self.links)
            .map(|(&most, link)| most + u32::from(link.carried));
        let used = (0..).zip(flits).filter(|&(_, flits)| flits > 0);
        used.filter_map(|(index, flits)| {
            let (router, port) = (self.router(index), Port((index % self.shared.width) as u16));
            Some((router, self.shared.network.neighbor(router, port)?, flits.into()))
        })
    }
}
