//! Packing words by greedy search with bounded backtracking, a method of our own. It applies when all
//! nodes do the same, so that only the ports are contended: no two words may use one port at one clock.
//!
//! The busiest port decides the length, so each of its free clocks in turn is filled with the
//! hardest word that fits there. If none does, the last words are taken back and others tried.
//! Where all ports are equally busy, all of them are filled.
//!
//! With x as the busiest port, the word `x a x` leaves a gap at clock 1, which `b x` fills:
//!
//! ```text
//! clock   0 1 2
//! x a x   x a x
//! b x     b x
//! ```
//!
//! Every message gets a shortest word, and the best of several random attempts is kept. An attempt
//! costs O(clocks × messages × hops) if it need not backtrack.

use std::cmp::Reverse;

use cubenet_topology::Port;
use rand::Rng;

use super::path_graph::{Edge, PathGraphs};
use super::path_search::PathSearch;
use crate::exchange::ExchangeError;
use crate::exchange::demand::Solution;
use crate::exchange::schedules::calendar::Calendar;

/// Shortest words drawn for each message in one attempt.
const VARIANTS: usize = 4;
/// Words taken back to avoid one idle clock.
const RETRIES: u32 = 24;
/// Words tried in all attempts together: about a second.
const BUDGET: u64 = 200_000_000;
const MAX_ATTEMPTS: u32 = 200;

struct Word {
    message: usize,
    ports: Vec<Port>,
    /// The hops before its first use of the busiest port.
    lead: u32,
    /// The hops from there on that use the busiest port, as bits.
    busiest: u64,
}

/// `None` if a word is too long for a bitset.
pub(super) fn plan(
    graphs: &PathGraphs,
    bound: u64,
    noise: &mut impl Rng,
) -> Result<Option<Solution>, ExchangeError> {
    let mut uses = Vec::new();
    for message in 0..graphs.len() {
        let word = draw(graphs.edges(message), noise);
        if word.len() > 64 {
            return Ok(None);
        }
        for port in word {
            uses.resize(uses.len().max(port.index() + 1), 0u64);
            uses[port.index()] += 1;
        }
    }
    let busiest = Port((0..uses.len()).max_by_key(|&port| uses[port]).unwrap_or(0) as u16);
    // Whether every port has at least 95% of the uses of the busiest.
    let even = uses.iter().all(|&count| 20 * count >= 19 * uses[busiest.index()]);
    let mut best: Option<Solution> = None;
    let mut work = 0u64;
    for _ in 0..MAX_ATTEMPTS {
        let next = if even {
            fill_all(graphs, uses.len() as u32, noise, &mut work)?
        } else {
            fill_one(graphs, busiest, noise, &mut work)?
        };
        best = best.into_iter().chain([next]).min_by_key(|solution| solution.clocks);
        if work > BUDGET || best.as_ref().is_some_and(|best| best.clocks <= bound) {
            break;
        }
    }
    Ok(best)
}

/// A random walk from the source to the destination.
fn draw(edges: &[Edge], noise: &mut impl Rng) -> Vec<Port> {
    let (mut word, mut at) = (Vec::new(), 0);
    loop {
        let choices = edges.partition_point(|edge| edge.from < at) as u32
            ..edges.partition_point(|edge| edge.from <= at) as u32;
        if choices.is_empty() {
            return word;
        }
        let edge = edges[noise.random_range(choices) as usize];
        word.push(edge.port);
        at = edge.to;
    }
}

/// A word in the calendar.
struct Placed {
    /// Its index among the words that use the busiest port.
    filler: usize,
    /// The clock of its first use of that port.
    clock: u32,
}

/// One attempt to keep the busiest port in use at every clock. Words that never use it go last, each
/// at its earliest start.
fn fill_one(
    graphs: &PathGraphs,
    busiest: Port,
    noise: &mut impl Rng,
    work: &mut u64,
) -> Result<Solution, ExchangeError> {
    let mut words = Vec::new();
    for message in (0..graphs.len()).flat_map(|message| [message; VARIANTS]) {
        let ports = draw(graphs.edges(message), noise);
        let hops =
            ports.iter().rev().fold(0u64, |bits, &port| bits << 1 | u64::from(port == busiest));
        let lead = hops.trailing_zeros() % 64;
        *work += 20 * ports.len() as u64;
        words.push(Word { message, ports, lead, busiest: hops >> lead });
    }
    // A word that uses the port once fits almost any gap, so those are kept for the gaps. Of the
    // rest, the hardest to fit are those with the most hops on other ports.
    let rank = |word: &Word| {
        (word.busiest > 1).then(|| word.ports.len() as u32 - word.busiest.count_ones())
    };
    words.sort_by_cached_key(|word| (Reverse(rank(word)), noise.random::<u32>()));
    let (fillers, others): (Vec<&Word>, Vec<&Word>) =
        words.iter().partition(|word| word.busiest != 0);

    let mut calendar = Calendar::default();
    let mut done = vec![false; graphs.len()];
    let hops = |word: &Word| -> Vec<(u32, u32)> {
        word.ports.iter().map(|port| port.0.into()).zip(0..).collect()
    };
    let mut placed: Vec<Placed> = Vec::new();
    // The clock of the busiest port that is being filled.
    let mut clock = 0u32;
    // Fillers before this one were tried at `clock` already.
    let mut first_untried = 0;
    // So many words at the bottom of `placed` are never taken back.
    let mut settled = 0;
    // The latest clock that nothing would fill, and the dead ends since it was reached.
    let mut stuck_at = 0;
    let mut retries = 0;
    while fillers.iter().rev().any(|word| !done[word.message]) {
        let taken = calendar.window(busiest.0.into(), clock);
        if taken & 1 == 1 {
            clock += 1;
            continue;
        }
        let fits = |word: &Word| {
            let free = |(port, at): (&Port, u32)| calendar.window(port.0.into(), at) & 1 == 0;
            word.busiest & taken == 0
                && !done[word.message]
                && clock
                    .checked_sub(word.lead)
                    .is_some_and(|start| word.ports.iter().zip(start..).all(free))
        };
        let found = (first_untried..fillers.len()).find(|&place| fits(fillers[place]));
        *work += (found.unwrap_or(fillers.len()) - first_untried) as u64;
        if let Some(place) = found {
            calendar.take(&hops(fillers[place]), clock - fillers[place].lead)?;
            done[fillers[place].message] = true;
            placed.push(Placed { filler: place, clock });
            first_untried = 0;
            continue;
        }
        if clock > stuck_at {
            stuck_at = clock;
            retries = 0;
        }
        retries += 1;
        if retries <= RETRIES
            && placed.len() > settled
            && let Some(Placed { filler: place, clock: filled }) = placed.pop()
        {
            // Backtrack: take the last word back, and try those after it in its stead.
            calendar.release(&hops(fillers[place]), filled - fillers[place].lead);
            done[fillers[place].message] = false;
            clock = filled;
            first_untried = place + 1;
        } else if first_untried > 0 {
            // Backtracking has failed, so place the first word that fits here for good.
            first_untried = 0;
            settled = placed.len() + 1;
        } else {
            // No word fits, so the port idles for this clock.
            clock += 1;
            settled = placed.len();
        }
    }
    let mut solution = Solution::default();
    for Placed { filler: place, clock } in placed {
        solution.push(fillers[place].message, clock - fillers[place].lead, &fillers[place].ports);
    }
    for word in others {
        if !std::mem::replace(&mut done[word.message], true) {
            let start = calendar.earliest(&hops(word), 0);
            calendar.take(&hops(word), start)?;
            solution.push(word.message, start, &word.ports);
        }
    }
    Ok(solution)
}

/// Clock by clock, starts the longest messages that have a free path until no port is left.
fn fill_all(
    graphs: &PathGraphs,
    ports: u32,
    noise: &mut impl Rng,
    work: &mut u64,
) -> Result<Solution, ExchangeError> {
    let mut pending: Vec<usize> = (0..graphs.len()).collect();
    pending.sort_by_cached_key(|&message| {
        (Reverse(graphs.edges(message).last().map(|edge| edge.hop)), noise.random::<u32>())
    });
    let (mut path_search, mut clock) = (PathSearch::default(), 0);
    while !pending.is_empty() {
        let mut place = 0;
        while place < pending.len()
            && (0..ports).any(|port| path_search.calendar.window(port, clock) & 1 == 0)
        {
            if path_search.try_place(graphs, pending[place], clock, 1)? {
                pending.remove(place);
            } else {
                place += 1;
            }
        }
        clock += 1;
    }
    *work += 3 * path_search.work;
    Ok(path_search.finish())
}
