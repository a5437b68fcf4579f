//! Chuang and Tzeng's distributed search.
//!
//! The searchers share the masks of tree collapsing: of two, one gets the first, third and fifth, and so on.
//! That way of dealing is ours. Each mask costs O(2^n) reads of its searcher.

use std::ops::ControlFlow;

use cubenet_topology::Node;
use cubenet_topology::bits::deposit;

use super::processors::{Message, Processors};
use crate::Subcube;
use crate::cube::Family;

struct Searcher {
    node: u64,
    /// Its candidates, last first.
    candidates: Vec<Subcube>,
    /// The members of the present candidate that it has found free.
    seen: u64,
}

/// Deals the masks in turn to the lowest free processors, which each read one bit a step. The
/// first to find a subcube reports it, and tells the others to stop.
pub(super) fn search(cube: &mut Processors, d: u32, searchers: u32) {
    let hired = cube.free.iter().take(searchers.max(1) as usize);
    let mut searchers: Vec<Searcher> =
        hired.map(|&node| Searcher { node, candidates: Vec::new(), seen: 0 }).collect();
    let count = searchers.len() as u64;
    let _ = Family::TreeCollapsing.visit(cube.n, d, |subcube, mask| {
        let Some(turn) = mask.checked_rem(count) else { return ControlFlow::Break(()) };
        searchers[turn as usize].candidates.push(subcube);
        ControlFlow::Continue(())
    });
    searchers.iter_mut().for_each(|searcher| searcher.candidates.reverse());
    let mut winner = None;
    while cube.exhaustive || winner.is_none() {
        searchers.retain(|searcher| !searcher.candidates.is_empty());
        if searchers.is_empty() {
            return;
        }
        for searcher in &mut searchers {
            let Some(&subcube) = searcher.candidates.last() else { continue };
            let free = cube
                .read(searcher.node, Node(subcube.base() | deposit(searcher.seen, subcube.mask())));
            searcher.seen += 1;
            if free && searcher.seen == subcube.size() {
                cube.report(subcube);
                winner = winner.or(Some(searcher.node));
            }
            if !free || searcher.seen == subcube.size() {
                searcher.candidates.pop();
                searcher.seen = 0;
            }
        }
    }
    let others = |from: u64| {
        searchers.iter().filter(move |other| other.node != from).map(move |other| Message {
            from,
            to: other.node,
            value: (),
        })
    };
    let stops: Vec<Message<()>> = winner.into_iter().flat_map(others).collect();
    if !stops.is_empty() {
        cube.round(stops);
    }
}
