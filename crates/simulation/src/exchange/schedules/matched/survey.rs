//! One look at every message: how long it is, and what it must claim whichever path it takes.
//!
//! There can be too many different claims to count each. So they are first counted in buckets, by
//! their hash, and only those of a bucket that could raise the lower bound are then counted exactly.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use cubenet_routing::RouteError;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::paths::{Claim, Paths};
use crate::exchange::Sender;

const MAX_BUCKETS: u64 = 1 << 20;

pub(super) struct Survey {
    /// For each source, by destination rank: the hops of the shorter path, up to 255, or 0 if there
    /// is none.
    pub(super) lengths: Vec<u8>,
    /// Where each source's lengths begin.
    pub(super) firsts: Vec<usize>,
    /// The messages that have a path.
    pub(super) deliverable: u64,
    /// The most messages that must make one claim, or 0 if that is no more than the busiest
    /// processor's messages, which bound the rounds already.
    pub(super) congestion: u64,
}

impl Survey {
    pub(super) fn take(paths: &Paths) -> Result<Self, RouteError> {
        let (exchange, senders) = (paths.exchange, &paths.senders);
        let k = |sender: &Sender| exchange.tasks[sender.task].k();
        let buckets = (8 * exchange.messages()).next_power_of_two().min(MAX_BUCKETS);
        let buckets: Vec<AtomicU32> = (0..buckets).map(|_| AtomicU32::new(0)).collect();
        let bucket = |claim: Claim| &buckets[claim.0 as usize & (buckets.len() - 1)];
        let mut lengths = vec![0; senders.iter().map(k).sum()];
        let mut rows = Vec::new();
        let mut rest = &mut lengths[..];
        let mut firsts = vec![0];
        for sender in senders {
            rows.extend(rest.split_off_mut(..k(sender)).map(|row| (*sender, row)));
            firsts.push(firsts[firsts.len() - 1] + k(sender));
        }
        let done = AtomicU64::new(0);
        let measure = |(sender, row): (Sender, &mut [u8])| {
            let mut walker = paths.walker();
            for (rank, length) in row.iter_mut().enumerate() {
                let both = walker.all(sender, rank)?;
                let hops = both.iter().map(|path| path.len()).filter(|&hops| hops > 0).min();
                *length = hops.unwrap_or(0).min(u8::MAX.into()) as u8;
                for claim in paths.forced(both) {
                    bucket(claim).fetch_add(1, Relaxed);
                }
            }
            // Filling the rounds takes about twice as long, and reports the rest.
            (exchange.progress)(done.fetch_add(1, Relaxed), 3 * senders.len() as u64);
            Ok::<_, RouteError>(())
        };
        rows.into_par_iter().find_map_first(|row| measure(row).err()).map_or(Ok(()), Err)?;

        let by_processor = exchange.most_messages();
        let matters = |count: &AtomicU32| u64::from(count.load(Relaxed)) > by_processor;
        let (mut counts, mut walker) = (FxHashMap::<Claim, u64>::default(), paths.walker());
        if buckets.iter().any(matters) {
            for sender in senders {
                for rank in 0..k(sender) {
                    paths
                        .forced(walker.all(*sender, rank)?)
                        .filter(|&claim| matters(bucket(claim)))
                        .for_each(|claim| *counts.entry(claim).or_default() += 1);
                }
            }
        }
        let congestion =
            counts.into_values().filter(|&count| count > by_processor).max().unwrap_or(0);
        let deliverable = lengths.iter().filter(|&&length| length > 0).count() as u64;
        Ok(Self { lengths, firsts, deliverable, congestion })
    }
}
