//! Improving the last rounds by [`negotiation`](crate::exchange::schedules::negotiation), with a
//! column for each round and a row for each port and each claim.
//!
//! The rounds are kept longest first. Then the number of rounds that may hold a path of h hops or
//! more, summed over h, is the clocks. For h = 1 it is the rounds. So one search lowers both.
//!
//! For example, rounds of 3, 2 and 2 hops give the counts 3, 3 and 1 for h = 1, 2 and 3: three rounds,
//! and 3 + 3 + 1 = 7 clocks. Moving every path of 2 hops out of the last round saves a clock.

use std::cmp::Reverse;

use cubenet_routing::RouteError;
use rustc_hash::FxHashMap;

use super::paths::{Claim, Paths};
use crate::exchange::schedules::negotiation::{Need, Negotiation, Place, Ways};
use crate::exchange::schedules::round_table::{Entry, RoundTable};
use crate::exchange::{Exchange, Rounds};

/// The most claims of all paths, and the most slots, in one negotiation: about 60 MB.
const MAX_CLAIMS: usize = 1 << 19;
const MAX_SLOTS: usize = 6 << 20;

/// The work allowed, in units of about what it takes to place every message once.
const ROUNDS_EFFORT: u64 = 16;
const CLOCKS_EFFORT: u64 = 4;

/// Whether the exchange is small enough that all its rounds may be negotiated.
pub(super) fn takes_all(exchange: &Exchange) -> bool {
    exchange.messages() <= MAX_CLAIMS as u64 / 32
}

pub(super) fn tighten(paths: &Paths, table: &mut RoundTable) -> Result<(), RouteError> {
    let mut tail = Tail::of(paths, table, table.count())?;
    while tail.ways.rows() * tail.rounds as usize > MAX_SLOTS {
        tail = Tail::of(paths, table, u64::from(tail.rounds) * 2 / 3)?;
    }
    let first = table.count() - u64::from(tail.rounds);
    let mut places = tail.places;
    let least = least_rounds(&tail.ways);
    let unit = 25 * tail.ways.messages() as u64 * u64::from(tail.rounds).div_ceil(32);
    let unit = unit.clamp(100_000, 1_000_000);
    lose_rounds(&tail.ways, &mut places, &least, ROUNDS_EFFORT * unit);
    lose_clocks(&tail.ways, &mut places, &least, unit);
    sort_rounds(&tail.ways, &mut places);
    table.truncate(first);
    for (place, Ends { source, rank }) in places.into_iter().zip(tail.messages) {
        let choice = tail.choices[place.way as usize].into();
        table.set(first + u64::from(place.start), paths.senders[source], Entry { rank, choice });
    }
    Ok(())
}

/// The index of a message's source, and the rank of its destination.
struct Ends {
    source: usize,
    rank: usize,
}

/// The last rounds of a table, as a problem for the negotiation.
#[derive(Default)]
struct Tail {
    rounds: u32,
    messages: Vec<Ends>,
    ways: Ways,
    /// Which path each way is.
    choices: Vec<u8>,
    /// Starts count from the last round backward until they are sorted.
    places: Vec<Place>,
}

impl Tail {
    /// Up to `rounds` rounds, as many as fit.
    fn of(paths: &Paths, table: &RoundTable, rounds: u64) -> Result<Self, RouteError> {
        let (mut tail, mut walker) = (Self::default(), paths.walker());
        let (mut claims, mut entries): (Vec<Claim>, Vec<_>) = Default::default();
        // How many messages can make each claim, and all of those numbers together.
        let (mut counts, mut all) = (FxHashMap::<Claim, u32>::default(), 0);
        'rounds: for round in (table.count() - rounds..table.count()).rev() {
            let before = entries.len();
            for (source, &sender) in paths.senders.iter().enumerate() {
                let Some(entry) = table.get(round, sender) else { continue };
                let both = walker.all(sender, entry.rank)?;
                for &claim in
                    both[0].iter().chain(both[1].iter().filter(|claim| !both[0].contains(claim)))
                {
                    *counts.entry(claim).or_default() += 1;
                    all += 1;
                }
                let spans = both.map(|own| {
                    claims.extend(own);
                    claims.len() - own.len()..claims.len()
                });
                entries.push((source, entry, tail.rounds, spans));
                if all > MAX_CLAIMS {
                    entries.truncate(before);
                    break 'rounds;
                }
            }
            tail.rounds += 1;
        }
        // A claim that only one message can make needs no row. The others get theirs as they are met, so that the rows
        // of a message lie close together.
        let mut rows: FxHashMap<Claim, u32> = counts
            .into_iter()
            .filter(|&(_, count)| count > 1)
            .map(|(claim, _)| (claim, 0))
            .collect();
        let mut next_row = paths.ports.len() as u32;
        for (source, Entry { rank, choice }, start, spans) in entries {
            let (both, mut place) = (spans.map(|span| &claims[span]), None);
            for (path, claims) in both.iter().enumerate().filter(|(_, claims)| !claims.is_empty()) {
                let rows = claims.iter().filter_map(|claim| {
                    let row = rows.get_mut(claim)?;
                    if *row == 0 {
                        (*row, next_row) = (next_row, next_row + 1);
                    }
                    Some(*row)
                });
                let needs = paths.ports_of(source, rank).into_iter().chain(rows);
                if path == choice || place.is_none() {
                    place = Some(Place { way: tail.choices.len() as u32, start });
                }
                tail.ways.push(needs.map(|row| Need { row, delay: 0 }), claims.len() as u32, 0);
                tail.choices.push(path as u8);
            }
            tail.ways.end_message();
            tail.messages.push(Ends { source, rank });
            tail.places.extend(place);
        }
        Ok(tail)
    }
}

/// Drops the shortest round again and again.
fn lose_rounds(ways: &Ways, places: &mut Vec<Place>, least: &[u32], budget: u64) {
    let Some((&rounds, &least)) = sort_rounds(ways, places).first().zip(least.first()) else {
        return;
    };
    // Ports are busy in nearly every round, so evictions are made dear to keep their chains short.
    let mut table = Negotiation::new(ways, rounds, 32);
    table.restore(places);
    for fewer in (least..rounds).rev() {
        let Some(found) = table.fit(|_| fewer, budget.saturating_sub(table.work)) else { return };
        *places = found;
    }
}

/// From the longest paths down, bisects the number of rounds that may hold them.
fn lose_clocks(ways: &Ways, places: &mut Vec<Place>, least: &[u32], unit: u64) {
    let mut limits = sort_rounds(ways, places);
    let mut table = Negotiation::new(ways, limits.first().copied().unwrap_or(0), 3);
    table.restore(places);
    let at = |counts: &[u32], index: usize| counts.get(index).copied().unwrap_or(0);
    for index in (1..limits.len()).rev() {
        let mut floor = at(least, index).max(at(&limits, index + 1));
        while floor < limits[index] && table.work < CLOCKS_EFFORT * unit {
            let mut trial = limits.clone();
            trial[index] = floor.midpoint(limits[index]);
            if let Some(found) = table.fit(|hops| at(&trial, hops as usize - 1), unit / 2) {
                (*places, limits) = (found, trial);
            } else {
                floor = trial[index] + 1;
                table.restore(places);
            }
        }
    }
}

/// Renumbers the rounds longest first. Gives, for each h from 1, the rounds of h hops or more.
fn sort_rounds(ways: &Ways, places: &mut [Place]) -> Vec<u32> {
    let rounds = places.iter().map(|place| place.start + 1).max().unwrap_or(0);
    let mut longest = vec![0; rounds as usize];
    for place in places.iter() {
        longest[place.start as usize] = longest[place.start as usize].max(ways.hops(place.way));
    }
    let (mut order, mut numbers): (Vec<usize>, _) =
        ((0..longest.len()).collect(), vec![0; longest.len()]);
    order.sort_by_key(|&round| Reverse(longest[round]));
    order.iter().zip(0..).for_each(|(&round, number)| numbers[round] = number);
    places.iter_mut().for_each(|place| place.start = numbers[place.start as usize]);
    let top = longest.iter().copied().max().unwrap_or(0);
    (1..=top).map(|hops| order.partition_point(|&round| longest[round] >= hops) as u32).collect()
}

/// For each h from 1, the most messages of h hops or more that need one row on all their ways.
fn least_rounds(ways: &Ways) -> Vec<u32> {
    let hops = |message: usize| ways.of(message).map(|way| ways.hops(way)).min().unwrap_or(0);
    let mut order: Vec<usize> = (0..ways.messages()).collect();
    order.sort_by_cached_key(|&message| Reverse(hops(message)));
    let mut least = vec![0; order.first().map_or(0, |&message| hops(message)) as usize];
    let mut loads = vec![0; ways.rows()];
    for message in order {
        let (own, most) = (ways.of(message), &mut least[hops(message) as usize - 1]);
        for need in
            ways.needs(own.start).iter().filter(|need| ways.needs(own.end - 1).contains(need))
        {
            loads[need.row as usize] += 1;
            *most = (*most).max(loads[need.row as usize]);
        }
    }
    (1..least.len()).rev().for_each(|hops| least[hops - 1] = least[hops - 1].max(least[hops]));
    least
}
