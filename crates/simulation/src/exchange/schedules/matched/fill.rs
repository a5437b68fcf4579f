//! Greedy list scheduling: one round after another, in memory linear in the messages.
//!
//! In each round the sources and destinations with the most messages left choose first. Each takes
//! the first of its partners that is still free and has a path whose claims are free. Partners are
//! listed longest path first, so that long messages share rounds and the later rounds are short.

use std::cmp::Reverse;
use std::ops::Range;

use cubenet_routing::RouteError;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::paths::{Claim, Paths, Walker};
use super::survey::Survey;
use crate::exchange::schedules::round_table::{Entry, RoundTable};
use crate::exchange::{ExchangeError, Rounds};

/// After this many blocked partners the search goes on at a random place in the list, since
/// messages of one length tend to need the same links.
const TRIES: u32 = 8;
/// After this many a processor idles for the round.
const MAX_TRIES: u32 = 4 * TRIES;

/// The rounds, and their clocks.
pub(super) fn fill<'a>(
    paths: &Paths<'a, '_>,
    survey: Survey,
) -> Result<(RoundTable<'a>, u64), ExchangeError> {
    let exchange = paths.exchange;
    let all = survey.deliverable;
    let mut filler = Filler::new(paths, survey);
    let mut order: Vec<u32> = (0..paths.ports.len() as u32).collect();
    let (mut clocks, mut sent) = (0, 0);
    loop {
        let left = |end: &u32| filler.left[paths.ports[*end as usize] as usize];
        order.retain(|&end| left(&end) > 0 && !filler.lists[end as usize].is_empty());
        if sent == all {
            return Ok((filler.table, clocks));
        }
        order.shuffle(&mut filler.noise);
        order.sort_by_key(|end| Reverse(left(end)));
        let round = filler.table.count();
        RoundTable::check(exchange, round + 1)?;
        filler.claimed.clear();
        filler.busy.fill(false);
        let mut longest = 0;
        for &end in &order {
            let hops = filler.serve(end as usize, round)?;
            longest = longest.max(hops);
            sent += u64::from(hops > 0);
        }
        clocks += longest as u64;
        (exchange.progress)(all + 2 * sent, 3 * all);
    }
}

struct Message {
    /// The index of its source.
    source: usize,
    /// The rank of its destination.
    rank: usize,
    /// Its index in [`Survey::lengths`].
    place: usize,
}

/// An *end* is a source or a destination of a task, numbered as in [`Paths::ports`].
struct Filler<'p, 'a, 'b> {
    paths: &'p Paths<'a, 'b>,
    walker: Walker<'p, 'a, 'b>,
    /// A message's length is set to 0 when it is sent.
    survey: Survey,
    /// The ranks that each end has yet to meet, the most urgent last. A message that the other end
    /// has sent stays listed until `serve` comes across it.
    partners: Vec<u16>,
    /// Each end's part of `partners`.
    lists: Vec<Range<usize>>,
    /// For each port, its messages left, and whether it has one in this round.
    left: Vec<u32>,
    busy: Vec<bool>,
    /// This round's claims.
    claimed: FxHashSet<Claim>,
    table: RoundTable<'a>,
    noise: ChaCha8Rng,
}

impl<'p, 'a, 'b> Filler<'p, 'a, 'b> {
    fn new(paths: &'p Paths<'a, 'b>, survey: Survey) -> Self {
        let mut filler = Self {
            paths,
            walker: paths.walker(),
            partners: Vec::with_capacity(2 * survey.deliverable as usize),
            survey,
            lists: Vec::new(),
            left: vec![0; paths.ports.len()],
            busy: vec![false; paths.ports.len()],
            claimed: FxHashSet::default(),
            table: RoundTable::empty(paths.exchange.tasks),
            noise: ChaCha8Rng::seed_from_u64(0),
        };
        for (end, &port) in paths.ports.iter().enumerate() {
            let k = paths.exchange.tasks[paths.senders[end % paths.senders.len()].task].k();
            let length = |partner: usize| filler.survey.lengths[filler.message(end, partner).place];
            let mut list: Vec<(u8, u16)> = (0..k).map(|at| (length(at), at as u16)).collect();
            list.retain(|&(length, _)| length > 0);
            list.sort_unstable();
            // The shorter half is not ordered: near clusters share few links, so their messages
            // must not all be left to the last rounds.
            let median = list.get(list.len() / 2).map_or(0, |&(length, _)| length);
            list.chunk_by_mut(|a, b| a.0.max(median) == b.0.max(median))
                .for_each(|equals| equals.shuffle(&mut filler.noise));
            filler.left[port as usize] += list.len() as u32;
            filler.lists.push(filler.partners.len()..filler.partners.len() + list.len());
            filler.partners.extend(list.iter().map(|&(_, partner)| partner));
        }
        filler
    }

    /// The message between an end and its partner of some rank.
    #[inline]
    fn message(&self, end: usize, partner: usize) -> Message {
        let senders = &self.paths.senders;
        let (source, rank) = match end.checked_sub(senders.len()) {
            None => (end, partner),
            Some(at) => (at - senders[at].rank + partner, senders[at].rank),
        };
        Message { source, rank, place: self.survey.firsts[source] + rank }
    }

    /// Gives an end a message in this round if it can, and tells its hops.
    fn serve(&mut self, end: usize, round: u64) -> Result<usize, RouteError> {
        if self.busy[self.paths.ports[end] as usize] {
            return Ok(0);
        }
        let (mut at, mut tries) = (self.lists[end].end, 0);
        while at > self.lists[end].start && tries < MAX_TRIES {
            at -= 1;
            let Message { source, rank, place } = self.message(end, self.partners[at].into());
            let ports = self.paths.ports_of(source, rank).map(|port| port as usize);
            if ports.iter().any(|&port| self.busy[port]) {
                continue;
            }
            let was_sent = self.survey.lengths[place] == 0;
            let hops = if was_sent { 0 } else { self.send(round, source, rank, place)? };
            if was_sent || hops > 0 {
                self.partners.copy_within(at + 1..self.lists[end].end, at);
                self.lists[end].end -= 1;
            } else {
                tries += 1;
                if tries % TRIES == 0 && at - self.lists[end].start > MAX_TRIES as usize {
                    at = self.noise.random_range(self.lists[end].start as u64..at as u64) as usize
                        + 1;
                }
            }
            if hops > 0 {
                for port in ports {
                    (self.busy[port], self.left[port]) = (true, self.left[port] - 1);
                }
                return Ok(hops);
            }
        }
        Ok(0)
    }

    /// Sends a message by the shorter of its free paths, and tells the hops; 0 if neither is free.
    fn send(
        &mut self,
        round: u64,
        source: usize,
        rank: usize,
        place: usize,
    ) -> Result<usize, RouteError> {
        let sender = self.paths.senders[source];
        let shortest = usize::from(self.survey.lengths[place]);
        let mut best = None;
        for choice in 0..self.paths.choices() {
            let claims = self.walker.claims(sender, rank, choice)?;
            let is_free = !claims.iter().any(|claim| self.claimed.contains(claim));
            if is_free && !claims.is_empty() && best.is_none_or(|(hops, _)| claims.len() < hops) {
                best = Some((claims.len(), choice));
                if claims.len() == shortest {
                    break;
                }
            }
        }
        let Some((hops, choice)) = best else { return Ok(0) };
        self.claimed.extend(self.walker.latest(choice));
        self.survey.lengths[place] = 0;
        self.table.set(round, sender, Entry { rank, choice });
        Ok(hops)
    }
}
