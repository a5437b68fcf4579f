//! Greedy planning over all shortest paths, repeated in changing orders.
//!
//! This is list scheduling in which late messages gain priority, as in squeaky wheel optimization
//! (Joslin and Clements, 1999). A pass tries 64 starts at once, so it costs O(edges of all path graphs
//! × clocks / 64).

use std::cmp::Reverse;

use rand::Rng;

use super::path_graph::PathGraphs;
use super::path_search::PathSearch;
use crate::exchange::ExchangeError;
use crate::exchange::demand::Solution;

/// Edges visited in all passes together: about a tenth of a second.
const BUDGET: u64 = 20_000_000;
const MAX_PASSES: u32 = 300;
/// The priority that one hop of length is worth.
const HOP: u32 = 16;

/// Places the messages longest first, each at its earliest start. Those that end a pass late move
/// up the order for the next. Stops at `bound`.
pub(super) fn plan(
    graphs: &PathGraphs,
    bound: u64,
    noise: &mut impl Rng,
) -> Result<Solution, ExchangeError> {
    let length =
        |message: usize| graphs.edges(message).last().map_or(0, |edge| u32::from(edge.hop) + 1);
    let mut priorities: Vec<u32> = (0..graphs.len()).map(|message| HOP * length(message)).collect();
    let mut order: Vec<usize> = (0..graphs.len()).collect();
    let mut path_search = PathSearch::default();
    let mut best = pass(&mut path_search, graphs, &order)?;
    let (mut latest, work_of_a_pass) = (None, path_search.work);
    for _ in 1..MAX_PASSES {
        if best.clocks <= bound || path_search.work + work_of_a_pass > BUDGET {
            break;
        }
        let last: &Solution = latest.as_ref().unwrap_or(&best);
        let late = last.clocks - (last.clocks - bound).div_ceil(4);
        for &(message, start) in &last.placed {
            if u64::from(start + length(message as usize)) > late {
                priorities[message as usize] += noise.random_range(0..2 * HOP);
            }
        }
        order.sort_by_cached_key(|&message| {
            Reverse(priorities[message] + noise.random_range(0..HOP))
        });
        let next = pass(&mut path_search, graphs, &order)?;
        latest = None;
        if next.clocks < best.clocks {
            best = next;
        } else {
            latest = Some(next);
        }
    }
    Ok(best)
}

fn pass(
    path_search: &mut PathSearch,
    graphs: &PathGraphs,
    order: &[usize],
) -> Result<Solution, ExchangeError> {
    // A repeat cannot start where its pair found no room before.
    let mut firsts = vec![0; graphs.len()];
    for &message in order {
        let first = &mut firsts[graphs.graph_of(message)];
        while !path_search.try_place(graphs, message, *first, u64::MAX)? {
            *first += 64;
        }
    }
    Ok(path_search.finish())
}
