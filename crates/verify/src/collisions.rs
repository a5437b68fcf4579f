//! Collisions, by moving all messages a clock at a time.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use cubenet_topology::{Network, Node};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::CollisionModel;
use crate::trace::{Cursor, Row};
use crate::{Collision, Fault, Trace, TraceReport};

/// About the most links of one round that are remembered at once.
const MAX_HELD: u64 = 12 << 20;

type Link = (Node, Node);
/// A clock and a row.
type Claim = (i64, u32);

struct Moving {
    cursor: Cursor,
    row: u32,
    hops_left: u32,
}

struct Sweep<'a, F> {
    trace: &'a Trace,
    model: CollisionModel,
    /// The earliest claim on each resource.
    held: FxHashMap<Link, Claim>,
    /// Told the clock of each collision, and the rows of its earlier and its later claim.
    found: F,
}

pub(crate) fn check(
    network: &Network,
    trace: &Trace,
    model: CollisionModel,
    report: &mut TraceReport,
) {
    let off_graph = report.findings.iter().any(|finding| finding.fault == Fault::OffGraph);
    let (mut count, mut first) = (0, None);
    sweep(network, trace, model, off_graph, |clock, rows| {
        count += 1;
        if first.is_none_or(|first| (clock, rows) < first) {
            first = Some((clock, rows));
        }
    });
    report.collisions = count;
    report.first_collision = first.map(|(clock, rows)| describe(trace, clock, rows));
}

/// Visits each collision that [`check`](crate::check) counts, in no stated order.
pub fn each_collision(
    network: &Network,
    trace: &Trace,
    model: CollisionModel,
    mut visit: impl FnMut(Collision),
) {
    sweep(network, trace, model, false, |clock, rows| visit(describe(trace, clock, rows)));
}

fn sweep(
    network: &Network,
    trace: &Trace,
    model: CollisionModel,
    off_graph: bool,
    found: impl FnMut(i64, [u32; 2]),
) {
    let circuit = model == CollisionModel::Circuit;
    let row = |index: u32| &trace.rows[index as usize];
    // Only circuits keep rounds apart: in the other models, the clock alone decides who meets.
    let mut order: Vec<(u64, i64, u32)> = (trace.rows.iter().zip(0..))
        .filter(|(row, _)| row.hops > 0)
        .map(|(row, index)| (if circuit { row.message.round } else { 0 }, row.message.start, index))
        .collect();
    order.sort_unstable();
    let mut links = network.nodes().saturating_mul(network.ports().into()).max(1);
    if off_graph {
        // The hops may not be links at all.
        links = u64::MAX;
    }
    let mut sweep = Sweep { trace, model, held: FxHashMap::default(), found };
    for group in order.chunk_by(|a, b| a.0 == b.0) {
        // A round with more links than memory holds is swept once for each share of them.
        let hops: u64 = group.iter().map(|&(.., index)| u64::from(row(index).hops)).sum();
        let shares = if circuit { hops.min(links).div_ceil(MAX_HELD) } else { 1 };
        for share in 0..shares {
            sweep.run(group, |link| {
                shares == 1 || (FxBuildHasher.hash_one(link) >> 32) % shares == share
            });
        }
    }
}

fn describe(trace: &Trace, clock: i64, rows: [u32; 2]) -> Collision {
    let rows = rows.map(|index| &trace.rows[index as usize]);
    Collision { clock, link: hop_at(trace, rows[1], clock), messages: rows.map(|row| row.message) }
}

fn hop_at(trace: &Trace, row: &Row, clock: i64) -> Link {
    let mut cursor = trace.begin(row);
    for _ in row.message.start..clock {
        trace.advance(&mut cursor);
    }
    trace.advance(&mut cursor)
}

impl<F: FnMut(i64, [u32; 2])> Sweep<'_, F> {
    fn run(&mut self, by_start: &[(u64, i64, u32)], counts: impl Fn(Link) -> bool) {
        let mut waiting = by_start.iter().peekable();
        let mut moving = Vec::new();
        // Each turn jumps over the clocks at which nothing moves.
        while let Some(&&(_, mut clock, _)) = waiting.peek() {
            loop {
                while let Some(&(.., index)) = waiting.next_if(|next| next.1 == clock) {
                    let row = &self.trace.rows[index as usize];
                    let cursor = self.trace.begin(row);
                    moving.push(Moving { cursor, row: index, hops_left: row.hops });
                }
                if moving.is_empty() {
                    break;
                }
                moving.retain_mut(|message| {
                    let link = self.trace.advance(&mut message.cursor);
                    if counts(link) {
                        self.claim(link, (clock, message.row));
                    }
                    message.hops_left -= 1;
                    message.hops_left > 0
                });
                if self.model != CollisionModel::Circuit {
                    self.release();
                }
                clock += 1;
            }
        }
        self.release();
    }

    #[inline]
    fn claim(&mut self, (from, to): Link, claim: Claim) {
        let resource = match self.model {
            CollisionModel::Link | CollisionModel::Circuit => (from, to),
            CollisionModel::HalfDuplex => (from.min(to), from.max(to)),
            CollisionModel::Node => (to, to),
        };
        match self.held.entry(resource) {
            Entry::Vacant(free) => {
                free.insert(claim);
            }
            Entry::Occupied(mut taken) => {
                let (earlier, later) = (claim.min(*taken.get()), claim.max(*taken.get()));
                taken.insert(earlier);
                (self.found)(later.0, [earlier.1, later.1]);
            }
        }
    }

    fn release(&mut self) {
        let used = self.held.len();
        self.held.clear();
        // Clearing costs the capacity, so one busy clock must not slow all the quiet ones.
        if self.held.capacity() > 16 * used.max(64) {
            self.held.shrink_to(used);
        }
    }
}
