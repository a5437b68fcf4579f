//! Max-min fair rates for flows that come and go.
//!
//! The rates are those of *progressive filling*: all flows speed up together, and each stops at the
//! *level* at which one of its links is full, its *bottleneck*. After a change the filling is run
//! again, but only on the links where it goes otherwise than before.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A link of a [`Sharing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinkId(u32);

/// A flow of a [`Sharing`]. Once it has stopped, a later flow may get its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FlowId(u32);

impl FlowId {
    /// An index for tables with an entry for each flow. Indices are given out from 0, without gaps.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

const NEVER: f64 = f64::INFINITY;

/// Rounding must not pass for a change, or it would spread through the whole network.
fn is_above(a: f64, b: f64) -> bool {
    a > b * (1.0 + 1e-12)
}

struct Link {
    capacity: f64,
    /// Each with what it takes of the capacity for each unit of its rate.
    flows: Vec<(FlowId, f64)>,
    /// The rate of the flows whose bottleneck it is, if there may be any.
    level: f64,
    /// The level at which the filling will next look at it.
    queued: f64,
    is_entered: bool,
}

#[derive(Clone, Copy)]
struct Flow {
    /// Infinite while it is still speeding up.
    rate: f64,
    /// The rate that it would have alone.
    ceiling: f64,
    bottleneck: Option<LinkId>,
    /// The filling that set its rate.
    fixed_in: u64,
}

/// Links, and the flows that share them.
#[derive(Default)]
pub struct Sharing {
    links: Vec<Link>,
    flows: Vec<Flow>,
    paths: Vec<Vec<LinkId>>,
    /// For each link of each path, the place of its flow among those of the link.
    places: Vec<Vec<u32>>,
    unused: Vec<FlowId>,
    /// The links on which a flow has begun or may get faster, and which may so be full sooner.
    entered: Vec<LinkId>,
    /// Levels as their bits, which sort as they do.
    queue: BinaryHeap<Reverse<(u64, LinkId)>>,
    /// The start of the queue, with the lowest level last.
    sorted: Vec<Reverse<(u64, LinkId)>>,
    filling: u64,
    changed: Vec<FlowId>,
}

impl Sharing {
    /// Adds a link, whose capacity must be above 0.
    pub fn add_link(&mut self, capacity: f64) -> LinkId {
        self.links.push(Link {
            capacity,
            flows: Vec::new(),
            level: NEVER,
            queued: NEVER,
            is_entered: false,
        });
        LinkId(self.links.len() as u32 - 1)
    }

    /// Starts a flow that takes, of each of its links, its rate times a weight above 0.
    pub fn start(&mut self, uses: impl IntoIterator<Item = (LinkId, f64)>) -> FlowId {
        let new = Flow { rate: NEVER, ceiling: NEVER, bottleneck: None, fixed_in: 0 };
        let flow = self.unused.pop().unwrap_or_else(|| {
            self.flows.push(new);
            self.paths.push(Vec::new());
            self.places.push(Vec::new());
            FlowId(self.flows.len() as u32 - 1)
        });
        self.flows[flow.index()] = new;
        for (link, weight) in uses {
            self.places[flow.index()].push(self.links[link.0 as usize].flows.len() as u32);
            self.links[link.0 as usize].flows.push((flow, weight));
            self.paths[flow.index()].push(link);
            let ceiling = &mut self.flows[flow.index()].ceiling;
            *ceiling = ceiling.min(self.links[link.0 as usize].capacity / weight);
            self.enter(link);
        }
        flow
    }

    /// Ends a flow that was started.
    pub fn stop(&mut self, flow: FlowId) {
        while let Some((link, place)) =
            self.paths[flow.index()].pop().zip(self.places[flow.index()].pop())
        {
            let Link { flows, level, .. } = &mut self.links[link.0 as usize];
            flows.swap_remove(place as usize);
            if let Some(&(moved, _)) = flows.get(place as usize) {
                let own = self.paths[moved.index()].iter().zip(&mut self.places[moved.index()]);
                own.filter(|(on, at)| **on == link && **at as usize == flows.len())
                    .for_each(|(_, at)| *at = place);
            }
            if flows.is_empty() {
                *level = NEVER;
            }
            self.relieve(link);
        }
        self.unused.push(flow);
    }

    /// A flow's rate after the last [`settle`](Self::settle).
    #[inline]
    pub fn rate(&self, flow: FlowId) -> f64 {
        self.flows[flow.index()].rate
    }

    /// The flows on the link that holds a flow back, each with its weight there.
    pub fn at_bottleneck(&self, flow: FlowId) -> &[(FlowId, f64)] {
        self.flows[flow.index()].bottleneck.map_or(&[], |link| &self.links[link.0 as usize].flows)
    }

    /// Works the rates out, and visits each flow that is new or whose rate may have changed.
    pub fn settle(&mut self, mut visit: impl FnMut(FlowId, f64)) {
        self.filling += 1;
        self.burden_entered();
        // Where many flows begin together, one sort is much faster than taking each off the heap.
        self.sorted.extend(self.queue.drain());
        self.sorted.sort_unstable_by_key(|entry| Reverse(entry.0.0));
        while let Some(Reverse((bits, link))) = self.lowest() {
            let (reached, queued) = (f64::from_bits(bits), &mut self.links[link.0 as usize].queued);
            if *queued != reached {
                continue;
            }
            *queued = NEVER;
            let (full, former) = self.levels(link);
            if is_above(full.min(former), reached) {
                self.enqueue(link, full.min(former));
                self.forget_level_if_idle(link);
            } else if is_above(full, former) {
                self.release(link);
            } else {
                self.fix(link, if is_above(former, full) { full } else { former });
            }
        }
        for flow in self.changed.drain(..) {
            visit(flow, self.flows[flow.index()].rate);
        }
    }

    fn lowest(&mut self) -> Option<Reverse<(u64, LinkId)>> {
        if self.sorted.last() > self.queue.peek() { self.sorted.pop() } else { self.queue.pop() }
    }

    /// Whether a flow still has the rate that this link gave it in an earlier filling.
    fn is_held_by(&self, flow: &Flow, link: LinkId) -> bool {
        flow.bottleneck == Some(link) && flow.fixed_in < self.filling
    }

    /// The level at which a link is full, if the flows that stop elsewhere keep their rates, and the
    /// level at which it used to stop flows.
    fn levels(&self, link: LinkId) -> (f64, f64) {
        let Link { capacity, flows, .. } = &self.links[link.0 as usize];
        let (mut full, mut former) = (0.0, NEVER);
        loop {
            let (mut left, mut rising, mut slowest) = (*capacity, 0.0, NEVER);
            for &(flow, weight) in flows {
                let flow = &self.flows[flow.index()];
                if self.is_held_by(flow, link) {
                    former = flow.rate;
                } else if flow.rate < full {
                    left -= weight * flow.rate;
                    continue;
                } else {
                    slowest = flow.rate.min(slowest);
                }
                rising += weight;
            }
            full = if rising > 0.0 { (left / rising).max(full) } else { NEVER };
            if full <= slowest {
                return (full, former);
            }
        }
    }

    fn forget_level_if_idle(&mut self, link: LinkId) {
        let Link { flows, level, .. } = &mut self.links[link.0 as usize];
        if flows.iter().all(|(flow, _)| self.flows[flow.index()].bottleneck != Some(link)) {
            *level = NEVER;
        }
    }

    fn enqueue(&mut self, link: LinkId, level: f64) {
        let queued = &mut self.links[link.0 as usize].queued;
        if level < *queued {
            *queued = level;
            self.queue.push(Reverse((level.to_bits(), link)));
        }
    }

    fn enter(&mut self, link: LinkId) {
        if !std::mem::replace(&mut self.links[link.0 as usize].is_entered, true) {
            self.entered.push(link);
        }
    }

    fn burden_entered(&mut self) {
        while let Some(link) = self.entered.pop() {
            self.links[link.0 as usize].is_entered = false;
            let (full, former) = self.levels(link);
            let mut flows = self.links[link.0 as usize].flows.iter();
            // A link that none of its flows could fill stops none.
            if former < NEVER
                || flows.any(|(flow, _)| !is_above(full, self.flows[flow.index()].ceiling))
            {
                self.enqueue(link, full.min(former));
            }
        }
    }

    /// A flow on this link got slower, which matters only to those that it holds back.
    fn relieve(&mut self, link: LinkId) {
        self.enqueue(link, self.links[link.0 as usize].level);
    }

    /// The link is not full at its former level, so the flows that it stopped there go on.
    fn release(&mut self, link: LinkId) {
        self.links[link.0 as usize].level = NEVER;
        for place in 0..self.links[link.0 as usize].flows.len() {
            let flow = self.links[link.0 as usize].flows[place].0.index();
            if self.is_held_by(&self.flows[flow], link) {
                (self.flows[flow].rate, self.flows[flow].bottleneck) = (NEVER, None);
                (0..self.paths[flow].len()).for_each(|hop| self.enter(self.paths[flow][hop]));
            }
        }
        self.burden_entered();
    }

    /// The link is full at this level, so no flow on it goes further.
    fn fix(&mut self, link: LinkId, level: f64) {
        for place in 0..self.links[link.0 as usize].flows.len() {
            let flow = self.links[link.0 as usize].flows[place].0;
            let Flow { rate, ceiling, fixed_in, .. } = self.flows[flow.index()];
            if fixed_in == self.filling || !is_above(rate, level) {
                continue;
            }
            self.flows[flow.index()] =
                Flow { rate: level, ceiling, bottleneck: Some(link), fixed_in: self.filling };
            self.links[link.0 as usize].level = level;
            self.changed.push(flow);
            // Those links of a flow that was speeding up that hold others back are in the queue.
            for hop in 0..if rate < NEVER { self.paths[flow.index()].len() } else { 0 } {
                let other = self.paths[flow.index()][hop];
                if other != link {
                    self.relieve(other);
                }
            }
        }
    }
}
