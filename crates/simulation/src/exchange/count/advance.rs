//! Moving messages one clock at a time and counting their claims: the innermost loop.

use std::ops::Range;

use cubenet_routing::{Pair, RouteError, Words};
use cubenet_topology::bits::ones;
use cubenet_topology::{Network, Port};

use super::links::{LinkTable, NodeIndex, Stamp, StampedLink, UNKNOWN};
use crate::exchange::{Collisions, ExchangeError};

/// A message on its way. `offset` plus the clock indexes its next port among the ports of all words.
#[derive(Clone, Copy, Default)]
struct Moving {
    at: NodeIndex,
    offset: u32,
}

/// Messages handled together: one bit of a `u64` each.
const BLOCK: usize = 64;

/// The messages on their way. Its clock wraps round, which does no harm: only differences count.
#[derive(Default)]
pub(super) struct Traffic {
    moving: Vec<Moving>,
    /// For each of `moving`, the clock at which it has arrived, and where it must be then.
    arrivals: Vec<u32>,
    goals: Vec<NodeIndex>,
    clock: u32,
}

impl Traffic {
    pub(super) fn is_empty(&self) -> bool {
        self.moving.is_empty()
    }

    /// Starts messages, each with the place of its word.
    #[inline]
    pub(super) fn launch(
        &mut self,
        table: &mut LinkTable,
        pairs: &[Pair],
        words: impl Iterator<Item = Range<usize>>,
    ) {
        let (first, clock) = (self.moving.len(), self.clock);
        self.moving.resize(first + pairs.len(), Moving::default());
        self.arrivals.resize(first + pairs.len(), 0);
        self.goals.resize(first + pairs.len(), 0);
        let (moving, arrivals) = (&mut self.moving[first..], &mut self.arrivals[first..]);
        for ((message, arrival), word) in moving.iter_mut().zip(arrivals).zip(words) {
            message.offset = (word.start as u32).wrapping_sub(clock);
            *arrival = (word.end as u32).wrapping_sub(message.offset);
        }
        table.node_indices(
            pairs
                .iter()
                .map(|pair| pair.source)
                .zip(moving.iter_mut().map(|message| &mut message.at)),
        );
        table.node_indices(pairs.iter().map(|pair| pair.destination).zip(&mut self.goals[first..]));
    }

    /// Moves every message one hop, drops those that arrive, and counts the claims that find
    /// `stamp` already there. `None` if a message leaves the links or ends in the wrong place.
    pub(super) fn advance(
        &mut self,
        table: &mut LinkTable,
        ports: &[Port],
        stamp: Stamp,
    ) -> Option<Collisions> {
        let (mut collisions, mut resources) = (Collisions::default(), [0; BLOCK]);
        let (clock, next_clock) = (self.clock, self.clock.wrapping_add(1));
        let mut left = self.moving.len();
        let (moving, arrivals, goals) =
            (&mut self.moving[..], &mut self.arrivals[..left], &mut self.goals[..left]);
        // Backward, so that an arrival's place goes to a message that has moved already.
        for first in (0..left).step_by(BLOCK).rev() {
            let places = first..left.min(first + BLOCK);
            let (block, resources) = (&mut moving[places.clone()], &mut resources[..places.len()]);
            let (mut hits, all_known) =
                cross(&mut table.links, block, ports, clock, stamp, resources);
            if !all_known {
                for (message, &link) in
                    block.iter_mut().zip(&*resources).filter(|(message, _)| message.at == UNKNOWN)
                {
                    message.at = table.discover(link)?;
                }
            }
            if table.shares_resources() {
                hits = claim_shared(table, resources, stamp);
            }
            for place in ones(hits) {
                let external = table.tally(resources[place as usize]);
                collisions += Collisions { total: 1, external: external.into() };
            }
            let mut arrived = equal_to(&arrivals[places], next_clock);
            while let Some(last) = arrived.checked_ilog2() {
                arrived ^= 1 << last;
                let place = first + last as usize;
                (moving[place].at == goals[place]).then_some(())?;
                left -= 1;
                (moving[place], arrivals[place], goals[place]) =
                    (moving[left], arrivals[left], goals[left]);
            }
        }
        self.moving.truncate(left);
        self.arrivals.truncate(left);
        self.goals.truncate(left);
        self.clock = next_clock;
        Some(collisions)
    }
}

/// A bit for each of up to 64 values that equals `wanted`.
#[inline]
fn equal_to(values: &[u32], wanted: u32) -> u64 {
    // Most blocks have none, and this test runs on vectors.
    if !values.iter().fold(false, |any, &value| any | (value == wanted)) {
        return 0;
    }
    values.iter().rev().fold(0, |bits, &value| 2 * bits + u64::from(value == wanted))
}

/// Moves the messages over their links, stamps those, and notes them in `taken`. Gives a bit for
/// each link that had the stamp already, and whether all were known.
///
/// Four messages are read before any is written, so that no load waits for a store's address.
#[inline(never)]
fn cross(
    links: &mut [StampedLink],
    block: &mut [Moving],
    ports: &[Port],
    clock: u32,
    stamp: Stamp,
    taken: &mut [u32],
) -> (u64, bool) {
    let (mut hits, mut node_indices) = (0, 0);
    let next_link = |message: &Moving| {
        message.at + u32::from(ports[message.offset.wrapping_add(clock) as usize].0)
    };
    let mut one = |message: &mut Moving, link: u32| {
        let link = &mut links[link as usize];
        message.at = link.next;
        node_indices |= link.next;
        hits = 2 * hits + u64::from(std::mem::replace(&mut link.stamp, stamp) == stamp);
    };
    let ((messages, odd_messages), (taken, odd_taken)) =
        (block.as_chunks_mut::<4>(), taken.as_chunks_mut::<4>());
    for (message, link) in odd_messages.iter_mut().zip(odd_taken).rev() {
        *link = next_link(message);
        one(message, *link);
    }
    for ([a, b, c, d], four) in messages.iter_mut().zip(taken).rev() {
        let (p, q, r, s) = (next_link(a), next_link(b), next_link(c), next_link(d));
        *four = [p, q, r, s];
        one(d, s);
        one(c, r);
        one(b, q);
        one(a, p);
    }
    (hits, node_indices < UNKNOWN)
}

/// Where several links share a resource: replaces links with resources, claims those, and gives a
/// bit for each claim that is not the first.
fn claim_shared(table: &mut LinkTable, taken: &mut [u32], stamp: Stamp) -> u64 {
    taken.iter_mut().rev().fold(0, |hits, link| {
        *link = table.resources[*link as usize];
        2 * hits + u64::from(std::mem::replace(&mut table.stamps[*link as usize], stamp) == stamp)
    })
}

/// Whether [`Traffic::advance`] can index by these words: one for each message, none empty, no port too high.
pub(super) fn well_formed(table: &LinkTable, messages: usize, words: &Words) -> bool {
    let highest = words.ports().iter().fold(0, |highest, port| port.0.max(highest));
    words.len() == messages
        && u32::from(highest) < table.ports
        && u32::try_from(words.ports().len()).is_ok()
        && words.spans().fold(true, |all, span| all & !span.is_empty())
}

/// Names the message that made [`Traffic::advance`] or [`well_formed`] fail.
#[cold]
pub(super) fn blame(
    network: &Network,
    pairs: impl Iterator<Item = Pair>,
    words: &Words,
) -> ExchangeError {
    let astray = |(index, pair): &(usize, Pair)| {
        let word = words.word(*index);
        let on_links = word.iter().all(|port| port.0 < network.ports());
        !on_links
            || word.is_empty()
            || network
                .follow(pair.source, word)
                .is_none_or(|path| path.last() != Some(&pair.destination))
    };
    match pairs.enumerate().find(astray) {
        Some((_, pair)) => RouteError::Astray { from: pair.source, to: pair.destination }.into(),
        None => ExchangeError::Unsupported(
            "the paths have over 2^32 hops, or use a one-way link".to_owned(),
        ),
    }
}
