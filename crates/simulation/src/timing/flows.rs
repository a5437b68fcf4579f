//! Transfers under way: each waits out its latency, and then flows at its fair rate until it is done.
//!
//! Time is counted in what one chunk takes on an internal link. Without latencies the size of a chunk then
//! plays no part, so the seconds are exactly proportional to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cubenet_topology::{Network, Node};
use cubenet_verify::collective::Transfers;
use rustc_hash::FxHashMap;

use super::{FlowId, Hardware, LinkId, Sharing};

/// Events within this share of each other happen together, so that rounding does not part them.
const TOGETHER: f64 = 1.0 + 1e-12;
/// Among more flows than this, one may end later by a share of its time, so as to end together with others.
/// Sharing the links anew for each single end would cost the square of their number.
const CROWD: usize = 1 << 12;
const CROWD_DELAY: f64 = 1e-3;

#[derive(Clone, Copy)]
struct Flowing {
    transfer: u32,
    begun: f64,
    /// The chunks that were left at `since`, and the rate from then on.
    left: f64,
    since: f64,
    rate: f64,
    end: f64,
    /// When it will next be looked at, which is never after its end.
    alarm: f64,
}

pub(super) struct Flows<'a> {
    network: &'a Network,
    hardware: &'a Hardware,
    transfers: &'a Transfers,
    bytes: &'a dyn Fn(u32) -> f64,
    /// The seconds of a unit of time, and the units of an overhead.
    pub(super) unit: f64,
    pub(super) overhead: f64,
    /// Each with its latency.
    links: FxHashMap<(Node, Node), (LinkId, f64)>,
    /// The limits on what a processor sends, and on what it receives.
    injections: [FxHashMap<Node, LinkId>; 2],
    /// By transfer, when the first of its ends was ready; NaN until one is.
    posted: Vec<f64>,
    under_way: usize,
    sharing: Sharing,
    /// Times are kept as their bits, which sort as they do.
    waiting: BinaryHeap<Reverse<(u64, u32)>>,
    alarms: BinaryHeap<Reverse<(u64, FlowId)>>,
    flowing: Vec<Flowing>,
    pub(super) now: f64,
}

impl<'a> Flows<'a> {
    pub(super) fn new(
        network: &'a Network,
        hardware: &'a Hardware,
        transfers: &'a Transfers,
        bytes: &'a dyn Fn(u32) -> f64,
    ) -> Self {
        let unit = bytes(0) / hardware.speed(false).bandwidth();
        Self {
            network,
            hardware,
            transfers,
            bytes,
            unit,
            overhead: hardware.overhead() / unit,
            injections: Default::default(),
            posted: vec![f64::NAN; transfers.iter().len()],
            under_way: 0,
            links: FxHashMap::default(),
            sharing: Sharing::default(),
            waiting: BinaryHeap::new(),
            alarms: BinaryHeap::new(),
            flowing: Vec::new(),
            now: 0.0,
        }
    }

    /// One end of a transfer is ready from this time on. It begins when both are.
    pub(super) fn post(&mut self, transfer: u32, ready: f64) {
        let other = std::mem::replace(&mut self.posted[transfer as usize], ready);
        if other.is_nan() {
            return;
        }
        // It may be posted again when a program repeats.
        self.posted[transfer as usize] = f64::NAN;
        let (mut delay, usual) = (0.0, self.hardware.speed(false).bandwidth());
        for link in self.transfers.links(transfer as usize) {
            let (_, latency) = self.links.entry(link).or_insert_with(|| {
                let speed = self.hardware.link(self.network, link);
                (self.sharing.add_link(speed.bandwidth() / usual), speed.latency() / self.unit)
            });
            delay += *latency;
        }
        self.waiting.push(Reverse(((ready.max(other) + delay).to_bits(), transfer)));
    }

    /// The limits at the two ends of a transfer, where there are any.
    fn injections(&mut self, transfer: u32) -> [Option<LinkId>; 2] {
        let transfer = self.transfers.get(transfer as usize);
        [(0, transfer.from), (1, transfer.to)].map(|(end, node)| {
            let limit = self.hardware.injection(self.network, node)?
                / self.hardware.speed(false).bandwidth();
            Some(*self.injections[end].entry(node).or_insert_with(|| self.sharing.add_link(limit)))
        })
    }

    /// Moves on to the next time at which transfers end, and lists them. False if none is under way.
    pub(super) fn advance(&mut self, ended: &mut Vec<u32>) -> bool {
        while ended.is_empty() {
            self.start_flows();
            let next_start = self.waiting.peek().map(|next| f64::from_bits(next.0.0));
            let slack = if self.under_way > CROWD { CROWD_DELAY } else { 0.0 };
            let next_end = self
                .next_end()
                .map(|(end, flow)| end + slack * (end - self.flowing[flow.index()].begun));
            let Some(next) = next_start.into_iter().chain(next_end).reduce(f64::min) else {
                return false;
            };
            let mut last_end = self.now;
            self.now = next.max(self.now);
            while let Some((end, flow)) =
                self.next_end().filter(|next| next.0 <= self.now * TOGETHER)
            {
                last_end = last_end.max(end);
                self.alarms.pop();
                self.sharing.stop(flow);
                self.under_way -= 1;
                self.flowing[flow.index()].alarm = f64::INFINITY;
                ended.push(self.flowing[flow.index()].transfer);
            }
            // The slack gathers ends, and time need not pass beyond the last of them.
            if slack > 0.0 && !ended.is_empty() {
                self.now = last_end.min(self.now);
            }
        }
        true
    }

    /// Lets those flow whose wait is over, and gives every flow its rate.
    fn start_flows(&mut self) {
        let now = self.now;
        while let Some(&Reverse((_, transfer))) =
            self.waiting.peek().filter(|next| f64::from_bits(next.0.0) <= now * TOGETHER)
        {
            self.waiting.pop();
            let ends = self.injections(transfer).into_iter().flatten();
            let links = self.transfers.links(transfer as usize).map(|link| self.links[&link].0);
            let flow = self.sharing.start(links.chain(ends).map(|link| (link, 1.0)));
            let size = (self.bytes)(self.transfers.get(transfer as usize).task) / (self.bytes)(0);
            let left = self.transfers.chunks(transfer as usize).len() as f64 * size;
            let new = Flowing {
                transfer,
                begun: now,
                left,
                since: now,
                rate: 0.0,
                end: now,
                alarm: f64::INFINITY,
            };
            self.under_way += 1;
            self.flowing.resize(self.flowing.len().max(flow.index() + 1), new);
            self.flowing[flow.index()] = new;
        }
        self.sharing.settle(|flow, rate| {
            let state = &mut self.flowing[flow.index()];
            state.left = (state.left - state.rate * (now - state.since)).max(0.0);
            (state.since, state.rate, state.end) = (now, rate, now + state.left / rate);
            if state.end < state.alarm {
                state.alarm = state.end;
                self.alarms.push(Reverse((state.end.to_bits(), flow)));
            }
        });
    }

    /// The flow that ends first at the present rates. Its alarm is left on top.
    fn next_end(&mut self) -> Option<(f64, FlowId)> {
        loop {
            let Reverse((bits, flow)) = *self.alarms.peek()?;
            let state = &mut self.flowing[flow.index()];
            let is_current = state.alarm.to_bits() == bits;
            if is_current && state.alarm == state.end {
                return Some((state.end, flow));
            }
            self.alarms.pop();
            if is_current {
                state.alarm = state.end;
                self.alarms.push(Reverse((state.end.to_bits(), flow)));
            }
        }
    }
}
