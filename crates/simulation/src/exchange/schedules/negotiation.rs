//! Negotiated congestion, after the FPGA router PathFinder (McMurchie and Ebeling, 1995). Our variant
//! never lets two messages share a slot: the newcomer evicts the holder.
//!
//! The table has a row for each resource and a column for each step in time. A message has some
//! *ways*, each a list of slots that moves right with its start. A message without a place takes
//! the cheapest way and start, and whoever held those slots queues up again. A free slot costs
//! nothing. A held one grows dearer with each fight over it, which steers the search out of cycles.
//!
//! Below, A needs row x for one step, and B needs x and then y. B fits only at step 0, so it evicts
//! A, which then finds step 1 free:
//!
//! ```text
//! step  0 1        0 1        0 1
//!    x  A .   ->   B .   ->   B A
//!    y  . .        . B        . B
//! ```
//!
//! [`Negotiation::fit`] gives places that share no slot, or gives up, which does not prove that there
//! are none. Placing one message costs O(slots of all its ways × columns).

use std::collections::VecDeque;
use std::ops::Range;

use cubenet_topology::bits::{self, ones};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NOBODY: u32 = u32::MAX;
/// Starts are priced this many at a time, which the compiler turns into vector instructions.
const LANES: usize = 32;

/// A resource that a way needs, `delay` steps after its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Need {
    pub(super) row: u32,
    pub(super) delay: u32,
}

#[derive(Clone, Debug)]
struct Way {
    needs: Range<u32>,
    hops: u32,
    /// What taking it costs even where it disturbs nobody.
    price: u16,
}

/// The ways of all messages.
#[derive(Clone, Debug, Default)]
pub(super) struct Ways {
    /// For each message, where its ways end.
    ends: Vec<u32>,
    ways: Vec<Way>,
    needs: Vec<Need>,
    rows: u32,
}

impl Ways {
    /// Adds a way to the message that is being listed. A message's cheapest ways come first.
    pub(super) fn push(&mut self, needs: impl IntoIterator<Item = Need>, hops: u32, price: u16) {
        let first = self.needs.len();
        self.needs.extend(needs);
        self.rows = self.needs[first..].iter().fold(self.rows, |rows, need| rows.max(need.row + 1));
        self.ways.push(Way { needs: first as u32..self.needs.len() as u32, hops, price });
    }

    /// Ends the list of one message's ways.
    pub(super) fn end_message(&mut self) {
        self.ends.push(self.ways.len() as u32);
    }

    pub(super) fn messages(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.rows as usize
    }

    /// The numbers of a message's ways.
    pub(super) fn of(&self, message: usize) -> Range<u32> {
        message.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[message]
    }

    pub(super) fn hops(&self, way: u32) -> u32 {
        self.ways[way as usize].hops
    }

    pub(super) fn needs(&self, way: u32) -> &[Need] {
        let Range { start, end } = self.ways[way as usize].needs;
        &self.needs[start as usize..end as usize]
    }
}

/// Where a message is in the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) way: u32,
    pub(super) start: u32,
}

/// A table in which no slot is held twice, and the messages that have no place in it yet.
#[derive(Clone)]
pub(super) struct Negotiation<'a> {
    ways: &'a Ways,
    width: usize,
    holders: Vec<u32>,
    /// What it costs to take each slot. Signed numbers have the better vector instructions.
    costs: Vec<i16>,
    /// How often each slot was fought over.
    fights: Vec<u8>,
    /// What a held slot costs before any fight.
    eviction: u16,
    places: Vec<Option<Place>>,
    waiting: VecDeque<u32>,
    noise: ChaCha8Rng,
    /// Slots priced so far, in blocks of [`LANES`]: the measure of effort.
    pub(super) work: u64,
}

impl<'a> Negotiation<'a> {
    /// An empty table of `width` steps, at 7 bytes a slot. Throwing a message out of a slot costs
    /// `eviction`, and one more for each earlier fight over that slot.
    pub(super) fn new(ways: &'a Ways, width: u32, eviction: u16) -> Self {
        let slots = ways.rows() * width as usize + 2 * LANES;
        Self {
            ways,
            width: width as usize,
            holders: vec![NOBODY; slots],
            costs: vec![0; slots],
            fights: vec![0; slots],
            eviction,
            places: vec![None; ways.messages()],
            waiting: (0..ways.messages() as u32).collect(),
            noise: ChaCha8Rng::seed_from_u64(0),
            work: 0,
        }
    }

    /// The [`work`](Self::work) of pricing every way once, in a table of `width` steps.
    pub(super) fn work_to_price(ways: &Ways, width: u32) -> u64 {
        ((ways.needs.len() + 4 * ways.ways.len()) * (width as usize).div_ceil(LANES)) as u64
    }

    /// Replaces the table with one in which every message has the given place.
    pub(super) fn restore(&mut self, places: &[Place]) {
        (0..places.len()).for_each(|message| self.remove(message as u32));
        self.waiting.clear();
        (0..).zip(places).for_each(|(message, &place)| self.put(message, place));
    }

    /// Tries to give every message a place, with a start below `starts(hops)` for a way of so many
    /// hops. Gives up after `budget` more [`work`](Self::work), and can then be called again.
    pub(super) fn fit(&mut self, starts: impl Fn(u32) -> u32, budget: u64) -> Option<Vec<Place>> {
        for message in 0..self.places.len() {
            if self.places[message].is_some_and(|at| at.start >= starts(self.ways.hops(at.way))) {
                self.remove(message as u32);
            }
        }
        let stop = self.work.saturating_add(budget);
        while let Some(&message) = self.waiting.front() {
            let place = self.cheapest(message, &starts).filter(|_| self.work < stop)?;
            self.waiting.pop_front();
            self.put(message, place);
        }
        self.places.iter().copied().collect()
    }

    /// The place that costs least. Ties are drawn uniformly, by reservoir sampling.
    fn cheapest(&mut self, message: u32, starts: &impl Fn(u32) -> u32) -> Option<Place> {
        let mut best = None;
        let mut least = i16::MAX;
        // The places seen so far that cost `least`.
        let mut ties = 0u32;
        for way in self.ways.of(message as usize) {
            let Way { hops, price, .. } = self.ways.ways[way as usize];
            let price = price.min(i16::MAX as u16) as i16;
            if price > least {
                break;
            }
            let needs = self.ways.needs(way);
            let starts = starts(hops) as usize;
            for first in (0..starts).step_by(LANES) {
                // The lanes past the last start cost the most.
                let used = LANES.min(starts - first);
                let mut sums: [i16; LANES] =
                    std::array::from_fn(
                        |lane| if (lane as i16) < used as i16 { price } else { i16::MAX },
                    );
                for need in needs {
                    let slot = need.row as usize * self.width + need.delay as usize + first;
                    for (sum, cost) in sums.iter_mut().zip(&self.costs[slot..slot + LANES]) {
                        *sum = sum.saturating_add(*cost);
                    }
                }
                self.work += needs.len() as u64 + 4;
                let low = sums.iter().fold(i16::MAX, |low, &sum| low.min(sum));
                if low > least {
                    continue;
                }
                (ties, least) = (if low < least { 0 } else { ties }, low);
                let equal =
                    (0..LANES).fold(0u32, |bits, lane| bits | u32::from(sums[lane] == low) << lane);
                for start in
                    ones(u64::from(equal) & bits::low(used as u32)).map(|lane| first as u32 + lane)
                {
                    ties += 1;
                    if ties == 1 || self.noise.random_ratio(1, ties) {
                        best = Some(Place { way, start });
                    }
                }
            }
        }
        best
    }

    fn slots(&self, place: Place) -> impl Iterator<Item = usize> + use<'a> {
        let width = self.width;
        let needs = self.ways.needs(place.way).iter();
        needs.map(move |need| need.row as usize * width + (need.delay + place.start) as usize)
    }

    /// Places a message, and evicts those in its way.
    fn put(&mut self, message: u32, place: Place) {
        // These loads do not wait for each other, and bring the slots into the cache for the loop that branches.
        std::hint::black_box(
            self.slots(place)
                .fold(0, |all, slot| all ^ self.holders[slot] ^ u32::from(self.fights[slot])),
        );
        for slot in self.slots(place) {
            let holder = self.holders[slot];
            if holder != NOBODY && holder != message {
                self.fights[slot] = self.fights[slot].saturating_add(1);
                self.remove(holder);
            }
            self.holders[slot] = message;
            self.costs[slot] = self.eviction as i16 + i16::from(self.fights[slot]);
        }
        self.places[message as usize] = Some(place);
    }

    /// Frees a message's slots, and queues it for a new place.
    fn remove(&mut self, message: u32) {
        let Some(place) = self.places[message as usize].take() else { return };
        for slot in self.slots(place) {
            (self.holders[slot], self.costs[slot]) = (NOBODY, 0);
        }
        self.waiting.push_back(message);
    }
}
