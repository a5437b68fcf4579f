//! Transfers under way: each waits out its latency, and then flows at its fair rate until it is done.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cubenet_topology::{Network, Node};
use cubenet_verify::collective::Transfers;
use rustc_hash::FxHashMap;

use super::{FlowId, Hardware, LinkId, Sharing};

/// Events within this share of each other happen together, so that rounding does not part them.
const TOGETHER: f64 = 1.0 + 1e-12;

#[derive(Clone, Copy)]
struct Flowing {
    transfer: u32,
    /// The bytes that were left at `since`, and the rate from then on.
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
    chunk_bytes: f64,
    links: FxHashMap<(Node, Node), (LinkId, f64)>,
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
        chunk_bytes: u64,
    ) -> Self {
        Self {
            network,
            hardware,
            transfers,
            chunk_bytes: chunk_bytes as f64,
            links: FxHashMap::default(),
            sharing: Sharing::default(),
            waiting: BinaryHeap::new(),
            alarms: BinaryHeap::new(),
            flowing: Vec::new(),
            now: 0.0,
        }
    }

    pub(super) fn begin(&mut self, transfer: u32) {
        let mut delay = self.hardware.overhead();
        for link in self.transfers.links(transfer as usize) {
            let (_, latency) = self.links.entry(link).or_insert_with(|| {
                let speed = self.hardware.link(self.network, link);
                (self.sharing.add_link(speed.bandwidth()), speed.latency())
            });
            delay += *latency;
        }
        self.waiting.push(Reverse(((self.now + delay).to_bits(), transfer)));
    }

    /// Moves on to the next time at which transfers end, and lists them. False if none is under way.
    pub(super) fn advance(&mut self, ended: &mut Vec<u32>) -> bool {
        while ended.is_empty() {
            self.start_flows();
            let next_start = self.waiting.peek().map(|next| f64::from_bits(next.0.0));
            let next_end = self.next_end().map(|(end, _)| end);
            let Some(next) = next_start.into_iter().chain(next_end).reduce(f64::min) else {
                return false;
            };
            self.now = next.max(self.now);
            while let Some((_, flow)) = self.next_end().filter(|next| next.0 <= self.now * TOGETHER)
            {
                self.alarms.pop();
                self.sharing.stop(flow);
                self.flowing[flow.index()].alarm = f64::INFINITY;
                ended.push(self.flowing[flow.index()].transfer);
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
            let links = self.transfers.links(transfer as usize);
            let flow = self.sharing.start(links.map(|link| (self.links[&link].0, 1.0)));
            let left = self.transfers.chunks(transfer as usize).len() as f64 * self.chunk_bytes;
            let new =
                Flowing { transfer, left, since: now, rate: 0.0, end: now, alarm: f64::INFINITY };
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
