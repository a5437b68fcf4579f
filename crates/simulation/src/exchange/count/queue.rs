//! What collisions cost when a contended resource serves one message a clock and the others wait.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use cubenet_routing::{Pair, Words};

use super::links::{LinkTable, NodeIndex};
use crate::exchange::Exchange;

/// When so many lose for each that moves, the losers are set aside.
const CROWD: usize = 16;

/// The fixed order; lowest goes first. All but the last term survive the translations that
/// symmetry uses, and the last is reached only by messages that are no translates of each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    fixed_bits: u64,
    offset: u64,
    hops_made: Reverse<u32>,
    parity: u32,
    source: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    message: u32,
    at: NodeIndex,
    hop: u32,
    end: u32,
}

/// Messages that advance only when they win their next resource.
///
/// Every link must have been discovered already, by a sweep of the same messages.
pub(super) struct Queue {
    symmetries: u64,
    waiting: Vec<Waiting>,
    /// For each resource, the place in `waiting` of the best claimant at this clock.
    winners: Vec<u32>,
    /// For each place in `waiting`, its next node_index and the resource that it wants.
    wants: Vec<(NodeIndex, u32)>,
    /// By resource, those that were set aside. Only the first of each comes back at a clock, so that a long queue is not
    /// gone through again and again.
    aside: BTreeMap<u32, BinaryHeap<Reverse<(Priority, Waiting)>>>,
}

impl Queue {
    pub(super) fn new(exchange: &Exchange) -> Self {
        let symmetries = exchange.network.topology().xor_symmetries();
        let (waiting, winners, wants, aside) = Default::default();
        Self { symmetries, waiting, winners, wants, aside }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.aside.is_empty()
    }

    #[inline]
    pub(super) fn launch(&mut self, at: NodeIndex, message: usize, words: &Words) {
        let word = words.span(message);
        self.waiting.push(Waiting {
            at,
            hop: word.start as u32,
            end: word.end as u32,
            message: message as u32,
        });
    }

    #[inline]
    fn priority(&self, pair: Pair, hops_made: u32) -> Priority {
        let source = pair.source.0;
        Priority {
            fixed_bits: source & !self.symmetries,
            offset: source ^ pair.destination.0,
            hops_made: Reverse(hops_made),
            parity: source.count_ones() % 2,
            source,
        }
    }

    /// One clock. `pair` gives the ends of a message, and `arrived` hears of each that arrives.
    #[inline]
    pub(super) fn step(
        &mut self,
        table: &mut LinkTable,
        words: &Words,
        pair: impl Fn(usize) -> Pair,
        mut arrived: impl FnMut(usize),
    ) {
        let (stamp, ports) = (table.new_stamp(), words.ports());
        self.winners.resize(table.links.len(), 0);
        table.stamps.resize(table.links.len(), 0);
        self.wants.clear();
        self.aside.retain(|_, queue| {
            self.waiting.extend(queue.pop().map(|Reverse((_, first))| first));
            !queue.is_empty()
        });
        let mut losers = 0;
        for (place, entry) in (0u32..).zip(&self.waiting) {
            let link = entry.at as usize + ports[entry.hop as usize].index();
            let resource = table.resource(link);
            self.wants.push((table.links[link].next, resource as u32));
            if std::mem::replace(&mut table.stamps[resource], stamp) == stamp {
                losers += 1;
                let rival = &self.waiting[self.winners[resource] as usize];
                let beta =
                    |entry: &Waiting| pair(entry.message as usize).source.0 & !self.symmetries;
                let in_full = |entry: &Waiting| {
                    let message = entry.message as usize;
                    (
                        self.priority(pair(message), entry.hop - words.span(message).start as u32),
                        message,
                    )
                };
                if beta(rival)
                    .cmp(&beta(entry))
                    .then_with(|| in_full(rival).cmp(&in_full(entry)))
                    .is_lt()
                {
                    continue;
                }
            }
            self.winners[resource] = place;
        }
        let (mut kept, is_crowded) = (0, losers > CROWD * (self.waiting.len() - losers));
        for (place, &(next, resource)) in self.wants.iter().enumerate() {
            let mut entry = self.waiting[place];
            let wins = self.winners[resource as usize] as usize == place;
            if is_crowded && !wins {
                let message = entry.message as usize;
                let priority =
                    self.priority(pair(message), entry.hop - words.span(message).start as u32);
                self.aside.entry(resource).or_default().push(Reverse((priority, entry)));
                continue;
            }
            entry.at = if wins { next } else { entry.at };
            entry.hop += u32::from(wins);
            self.waiting[kept] = entry;
            kept += usize::from(entry.hop != entry.end);
            if entry.hop == entry.end {
                arrived(entry.message as usize);
            }
        }
        self.waiting.truncate(kept);
    }

    /// The clocks of a round in which each message holds its whole path. Those that find a link
    /// held go in a further pass, and a pass lasts as long as its longest path. It costs O(passes × distinct pairs).
    pub(super) fn circuits(&self, table: &mut LinkTable, pairs: &[Pair], words: &Words) -> u64 {
        let mut order: Vec<usize> = (0..pairs.len()).collect();
        order.sort_by_key(|&message| self.priority(pairs[message], 0));
        // Of the repeats of one message, only one can go in a pass.
        let repeats =
            order.chunk_by(|&a, &b| pairs[a] == pairs[b] && words.word(a) == words.word(b));
        let mut waiting = Vec::from_iter(repeats.map(|repeats| (repeats[0], repeats.len())));
        let (mut clocks, mut path) = (0, Vec::new());
        while !waiting.is_empty() {
            let (stamp, mut longest) = (table.new_stamp(), 0);
            waiting.retain_mut(|&mut (message, ref mut left)| {
                path.clear();
                let mut at = table.node_index(pairs[message].source);
                let free = words.word(message).iter().all(|port| {
                    let link = at as usize + port.index();
                    at = table.links[link].next;
                    path.push(link);
                    table.links[link].stamp != stamp
                });
                if free {
                    path.iter().for_each(|&link| table.links[link].stamp = stamp);
                    longest = longest.max(path.len() as u64);
                }
                *left -= usize::from(free);
                *left > 0
            });
            clocks += longest;
        }
        clocks
    }
}
