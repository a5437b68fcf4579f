//! Exact shortest paths on an HHC, without a table.
//!
//! A message must take the external link of each beta in *mu*, the XOR of the two alphas. So its distance is
//! the size of mu, plus the shortest walk in the m-cube from the source's beta through all of mu to the
//! destination's beta. That is a travelling salesman's path among at most 32 points. We find it by iterative
//! deepening (IDA*, after Korf, 1985), with three lower bounds of our own.
//!
//! At m = 2, from beta 0 through all four betas to beta 1, the walk 0, 2, 3, 1 has 3 steps, so the distance is 7.
//! The worst case is exponential in 2^m, but a random pair at m = 5 takes some microseconds.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::bits::{LOWER_HALVES, mix, ones, xor_positions};

/// A set of betas, as bits.
type Set = u32;

/// The betas with an odd number of ones.
const ODD: Set = 0x9669_6996;
/// The lengths that each thread remembers. Planners ask for the same few again and again.
const REMEMBERED: usize = 1 << 16;

/// The set moved across one dimension of the cube.
#[inline]
fn across(set: Set, dimension: u32) -> Set {
    let (half, width) = (LOWER_HALVES[dimension as usize] as Set, 1 << dimension);
    (set & half) << width | (set >> width) & half
}

/// The betas next to any member. The spare dimensions of a smaller cube lead to betas that no set has.
#[inline]
fn around(set: Set) -> Set {
    (0..5).fold(0, |all, dimension| all | across(set, dimension))
}

/// The betas on the shortest ways between two.
fn between(a: u32, b: u32) -> Set {
    ones((a ^ b).into()).fold(1 << a, |cube, dimension| cube | across(cube, dimension))
}

/// No walk from `at` through a set to beta 0 has fewer steps. The set has two members or more, and neither end.
fn lower_bound(set: Set, at: u32) -> u32 {
    let (size, ends) = (set.count_ones(), 1 << at | 1);
    // Parity: a walk alternates between even and odd betas.
    let like_start = (set & if ODD >> at & 1 == 1 { ODD } else { !ODD }).count_ones();
    let parity = (2 * like_start + 1).max(2 * (size - like_start));

    // Degree: a member is entered and left, and each of those takes two steps unless a neighbour serves.
    let (mut once, mut twice) = (0, 0);
    for neighbours in (0..5).map(|dimension| across(set | ends, dimension)) {
        twice |= once & neighbours;
        once |= neighbours;
    }
    let far_ends = [1 << at, 1].into_iter().filter(|&end| around(end) & set == 0).count() as u32;
    let missing = (set & !once).count_ones() + (set & !twice).count_ones() + far_ends;
    let degree = size + 1 + missing.div_ceil(2);

    // Pieces: a connected piece takes as many unbroken runs as its two parities differ, and each break a step.
    let (mut rest, mut runs) = (set, 0);
    while rest != 0 {
        let (mut piece, mut before) = (rest & rest.wrapping_neg(), 0);
        while piece != before {
            (before, piece) = (piece, piece | around(piece) & rest);
        }
        runs += (piece & ODD).count_ones().abs_diff((piece & !ODD).count_ones()).max(1);
        rest ^= piece;
    }
    parity.max(degree).max(size + runs + far_ends)
}

/// The search for a walk that ends at beta 0.
#[derive(Default)]
struct Search {
    /// For a set and a position, the most steps that were too few.
    failed: FxHashMap<(Set, u8), u8>,
    /// The members in the reverse of the order that succeeded.
    order: Vec<u8>,
}

impl Search {
    /// Whether so many steps lead from `at` through the set to the end.
    fn reaches(&mut self, set: Set, at: u32, steps: u32) -> bool {
        if set.count_ones() < 2 {
            let last = if set == 0 { 0 } else { set.trailing_zeros() };
            let fits = (at ^ last).count_ones() + last.count_ones() <= steps;
            self.order.extend((fits && set != 0).then_some(last as u8));
            return fits;
        }
        let key = (set, at as u8);
        if lower_bound(set, at) > steps || self.failed.get(&key) >= Some(&(steps as u8)) {
            return false;
        }
        // Nearest first, and of those the one with the fewest neighbours left, which would soonest be stranded.
        let (mut reached, mut shell) = (1 << at, 1 << at);
        for distance in 1..=steps.saturating_sub(set.count_ones()).min(5) {
            shell = around(shell) & !reached;
            reached |= shell;
            let (mut candidates, mut count) = ([0; 10], 0);
            // A member behind another is reached as well by way of that one.
            for next in
                ones((shell & set).into()).filter(|&next| between(at, next) & set == 1 << next)
            {
                candidates[count] = (around(1 << next) & set).count_ones() << 5 | next;
                count += 1;
            }
            candidates[..count].sort_unstable();
            for next in candidates[..count].iter().map(|candidate| candidate % 32) {
                if self.reaches(set ^ 1 << next, next, steps - distance) {
                    self.order.push(next as u8);
                    return true;
                }
            }
        }
        self.failed.insert(key, steps as u8);
        false
    }

    /// The fewest steps. All walks between two betas have the same parity.
    fn shortest(&mut self, set: Set, start: u32) -> u32 {
        let least = if set.count_ones() < 2 { 0 } else { lower_bound(set, start) };
        let mut steps = least + (least + start.count_ones()) % 2;
        while !self.reaches(set, start, steps) {
            steps += 2;
        }
        steps
    }
}

/// The same problem, moved so that it ends at beta 0: the members other than the ends, and the start.
fn moved(mu: u64, from: u64, to: u64) -> (Set, u32) {
    let start = (from ^ to) as u32;
    (xor_positions(mu, to) as Set & !(1 << start | 1), start)
}

/// The steps of the shortest walk from one beta through all of `mu` to another.
pub(super) fn length(mu: u64, from: u64, to: u64) -> u32 {
    thread_local!(static KNOWN: RefCell<Vec<u64>> = RefCell::new(vec![0; REMEMBERED]));
    let (set, start) = moved(mu, from, to);
    // An entry is its key, and then a byte of steps. The entry 0 is true: the empty walk has none.
    let key = u64::from(set) << 5 | u64::from(start);
    KNOWN.with_borrow_mut(|known| {
        let entry = &mut known[mix(key) as usize % REMEMBERED];
        if *entry >> 8 != key {
            *entry = key << 8 | u64::from(Search::default().shortest(set, start));
        }
        (*entry % 256) as u32
    })
}

/// The members of `mu` in the order of that walk.
pub(super) fn order(mu: u64, from: u64, to: u64) -> Vec<u64> {
    let ((set, start), mut search) = (moved(mu, from, to), Search::default());
    search.shortest(set, start);
    let inner = search.order.iter().rev().map(|&beta| u64::from(beta) ^ to);
    let all = [from].into_iter().chain(inner).chain(Some(to).filter(|_| to != from));
    all.filter(|beta| mu >> beta & 1 == 1).collect()
}
