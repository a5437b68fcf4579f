//! Picking a path of a flow and a start for each message, by negotiation under a falling horizon.
//!
//! The *horizon* is the clock by which all messages must arrive. After each success it drops a quarter
//! of the way to the height of the flow, and by at least 1: a plan of 40 clocks over a flow of height 20
//! sets it to 35. If that keeps failing, it goes halfway back, to 37. Paths that the flow found heavy
//! carry a price, so messages avoid the bottlenecks even while those are free.

use std::sync::atomic::{AtomicU64, Ordering};

use cubenet_routing::Words;
use cubenet_topology::Port;
use rustc_hash::FxHashMap;

use crate::Progress;
use crate::exchange::demand::Solution;
use crate::exchange::flow::{Flow, Path};
use crate::exchange::schedules::negotiation::{Need, Negotiation, Place, Ways};

/// The most resources times clocks, at 7 bytes each.
const MAX_SLOTS: usize = 1 << 27;
/// What a held slot costs, and what a path pays for a weight of 1 and for a hop.
const EVICTION: u16 = 16;
const PRICE_OF_WEIGHT: f64 = 32.0;
const PRICE_OF_HOP: f64 = 2.0;
/// The budget is spent in so many parts, between which progress and the bound are looked at.
const PARTS: u64 = 128;

pub(super) struct Search {
    ways: Ways,
    /// The ports of each way.
    words: Words,
    /// The number in the demand of each message of `ways`.
    messages: Vec<u32>,
    /// The height of the flow, which a plan can hardly beat.
    top: f64,
    /// The first horizon.
    width: u32,
}

impl Search {
    /// A search for plans of at most `clocks`; `None` if its table would be too large.
    pub(super) fn new(flow: &Flow, clocks: u64) -> Option<Self> {
        let mut ways = Ways::default();
        let mut words = Words::default();
        let mut messages = Vec::new();
        let mut longest = 0;
        // Only resources that some path claims get a row.
        let mut rows = FxHashMap::default();
        let price =
            |path: &Path| PRICE_OF_WEIGHT * path.weight + PRICE_OF_HOP * path.links.len() as f64;
        for commodity in &flow.commodities {
            let mut paths: Vec<&Path> = commodity.paths.iter().collect();
            paths.sort_by(|a, b| price(a).total_cmp(&price(b)));
            longest = paths[0].links.len().max(longest);
            for &message in &commodity.messages {
                for path in &paths {
                    let links = || path.links.iter().map(|&link| flow.region.links[link as usize]);
                    let needs = links().zip(0..).map(|(link, delay)| {
                        let new = rows.len() as u32;
                        Need { row: *rows.entry(link.resource).or_insert(new), delay }
                    });
                    ways.push(
                        needs,
                        path.links.len() as u32,
                        (price(path) - price(paths[0])) as u16,
                    );
                    words.push(&links().map(|link| link.port).collect::<Vec<Port>>());
                }
                ways.end_message();
                messages.push(message);
            }
        }
        let top = flow.top();
        let width = clocks.min((1.3 * top) as u64 + longest as u64) as u32;
        (ways.rows() * width as usize <= MAX_SLOTS).then_some(Self {
            ways,
            words,
            messages,
            top,
            width,
        })
    }

    /// The steps at an effort of 1: enough to price every way 16 times, and more on a small demand.
    fn budget(&self) -> u64 {
        let once = Negotiation::work_to_price(&self.ways, self.width);
        (16 * once).max((2000 * once).min(20_000_000)).min(1_500_000_000)
    }

    /// The shortest plan that it finds, if any.
    pub(super) fn run(
        &self,
        effort: f64,
        proved: &AtomicU64,
        progress: Progress,
    ) -> Option<Solution> {
        let part = (effort * self.budget() as f64) as u64 / PARTS + 1;
        let budget = part.saturating_mul(PARTS);
        let mut table = Negotiation::new(&self.ways, self.width, EVICTION);
        let mut best = None;
        let mut best_clocks = self.width + 1;
        let mut horizon = self.width;
        // The parts of the budget that were spent in vain on this horizon.
        let mut failures = 0;
        while table.work < budget && u64::from(best_clocks) > proved.load(Ordering::Relaxed) {
            let before = table.work;
            let found = table.fit(|hops| (horizon + 1).saturating_sub(hops), part);
            progress((table.work / part).min(PARTS), PARTS);
            // Giving up with budget to spare means that some message has no path short enough.
            let is_hopeless = found.is_none() && table.work - before < part;
            if let Some(places) = found {
                let ends = places.iter().map(|place| place.start + self.ways.hops(place.way));
                best_clocks = ends.max().unwrap_or(1);
                best = Some(places);
                failures = 0;
                horizon = best_clocks - ((f64::from(best_clocks) - self.top) / 4.0).max(1.0) as u32;
            } else if horizon + 1 < best_clocks && (is_hopeless || failures == PARTS / 8) {
                horizon = horizon.midpoint(best_clocks);
                failures = 0;
            } else if is_hopeless {
                break;
            } else {
                failures += 1;
            }
        }
        best.map(|places| self.solution(&places))
    }

    fn solution(&self, places: &[Place]) -> Solution {
        let mut solution = Solution::default();
        for (place, &message) in places.iter().zip(&self.messages) {
            solution.push(message as usize, place.start, self.words.word(place.way as usize));
        }
        solution
    }
}
