//! Searches of d rounds, in each of which a processor sends and receives at most one bit.
//!
//! The guards on who takes part and who reports are missing from the paper's listings, and its
//! modified Gray listing has further faults. docs/reproduction.md lists them.
//!
//! These are Chang and Bhuyan's parallel buddy and Gray searches, and each costs O(d) rounds. For the buddy
//! `0**`, nodes 1 and 3 tell 0 and 2 that they are free, then 2 tells 0, and 0 reports the subcube.

use cubenet_topology::bits::{gray as gray_word, gray_rank, ones};

use super::processors::{Message, Processors};
use crate::Subcube;
use crate::cube::GrayCode;

/// One round: for each processor, who sent it `true`.
fn exchange(
    cube: &mut Processors,
    messages: impl Iterator<Item = Message<bool>>,
) -> Vec<Option<u64>> {
    let mut heard = vec![None; 1 << cube.n];
    for message in cube.round(messages.collect()) {
        heard[message.to as usize] = message.value.then_some(message.from);
    }
    heard
}

/// Up a binary tree along the directions of `mask`: the upper half sends and retires.
pub(super) fn buddy(cube: &mut Processors, mask: u64) {
    let mut active: Vec<(u64, bool)> = cube.free.iter().map(|&node| (node, true)).collect();
    for bit in ones(mask).map(|direction| 1 << direction) {
        let upper = active.iter().filter(|(node, _)| node & bit != 0);
        let heard =
            exchange(cube, upper.map(|&(from, value)| Message { from, to: from ^ bit, value }));
        active.retain(|(node, _)| node & bit == 0);
        active.iter_mut().for_each(|(node, ok)| *ok &= heard[*node as usize].is_some());
    }
    active
        .iter()
        .filter(|(_, ok)| *ok)
        .for_each(|&(node, _)| cube.report(Subcube::new(mask, node)));
}

/// Each processor learns whether the 2^d ranks from its own on are free.
pub(super) fn gray(cube: &mut Processors, code: &GrayCode, d: u32) {
    let mut nodes: Vec<(u64, u64, bool)> =
        cube.free.iter().map(|&node| (node, code.rank(node), true)).collect();
    for round in 0..d {
        let send = |&(from, rank, value): &(u64, u64, bool)| Message {
            from,
            to: code.address(rank.wrapping_sub(1 << round)),
            value,
        };
        let heard = exchange(cube, nodes.iter().map(send));
        nodes.iter_mut().for_each(|(node, _, ok)| *ok &= heard[*node as usize].is_some());
    }
    // Runs that start elsewhere need not be subcubes.
    let (windows, half): (Vec<Subcube>, u32) = (code.windows(d).collect(), d.saturating_sub(1));
    for (_, rank, _) in nodes.into_iter().filter(|&(_, rank, ok)| ok && rank % (1 << half) == 0) {
        cube.report(windows[(rank >> half) as usize]);
    }
}

/// The Gray code, or its mirror image with the first bit flipped. A node has even rank in exactly one.
#[derive(Clone, Copy)]
struct Code {
    n: u32,
    mirrored: bool,
}

impl Code {
    fn orient(self, word: u64) -> u64 {
        if self.mirrored { word.reverse_bits() >> (64 - self.n) } else { word }
    }

    fn address(self, rank: u64) -> u64 {
        self.orient(gray_word(rank % (1 << self.n)) ^ u64::from(self.mirrored))
    }

    fn rank(self, address: u64) -> u64 {
        gray_rank(self.orient(address) ^ u64::from(self.mirrored))
    }
}

struct Walker {
    node: u64,
    code: Code,
    rank: u64,
    ok: bool,
    mask: u64,
    /// The directions of its code that are dealt with.
    depth: u32,
}

impl Walker {
    /// The ranks that it sends to and hears from, and its depth after that.
    fn partners(&self) -> (u64, u64, u32) {
        let (rank, depth) = (self.rank, self.depth);
        if depth == self.code.n - 1 {
            return (rank ^ 1 << depth, rank ^ 1 << depth, depth + 1);
        }
        let field = rank >> depth & 3;
        let with = |value: u64| rank & !(3 << depth) | (value % 4) << depth;
        (with(field + 3), with(field + 1), depth + 1 + (field % 2) as u32)
    }
}

pub(super) fn modified_gray(cube: &mut Processors, d: u32) {
    if d == 0 {
        return buddy(cube, 0);
    }
    let n = cube.n;
    let walker = |&node: &u64| {
        let code = Code { n, mirrored: node.count_ones() % 2 == 1 };
        Walker { node, code, rank: code.rank(node), ok: true, mask: code.orient(1), depth: 1 }
    };
    let mut walkers: Vec<Walker> = cube.free.iter().map(walker).collect();
    let signal = |walker: &Walker| {
        let other = Code { n, mirrored: !walker.code.mirrored };
        Message { from: walker.node, to: other.address(other.rank(walker.node) - 1), value: true }
    };
    let heard = exchange(cube, walkers.iter().map(signal));
    walkers.iter_mut().for_each(|walker| {
        walker.ok = heard[walker.node as usize] == Some(walker.code.address(walker.rank + 1))
    });
    for _ in 1..d {
        walkers.retain(|walker| walker.depth < n);
        let send = |walker: &Walker| Message {
            from: walker.node,
            to: walker.code.address(walker.partners().0),
            value: walker.ok,
        };
        let heard = exchange(cube, walkers.iter().map(send));
        for walker in &mut walkers {
            let (_, from, depth) = walker.partners();
            walker.ok &= heard[walker.node as usize] == Some(walker.code.address(from));
            walker.depth = depth;
            walker.mask |= walker.code.orient(1 << (depth - 1));
        }
    }
    walkers
        .iter()
        .filter(|walker| walker.ok)
        .for_each(|walker| cube.report(Subcube::new(walker.mask, walker.node)));
}
