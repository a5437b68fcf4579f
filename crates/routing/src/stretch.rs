//! How many messages a router delivers, and how much longer than necessary its paths are.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use cubenet_topology::bits::{deposit, low};
use cubenet_topology::{Network, Node, Port, Progress};
use rayon::prelude::*;

use crate::{Pair, RouteError, Router, Words, check_word};

/// Exact counts over some ordered pairs of distinct working processors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    /// The pairs that are delivered, by their distance and their hops.
    counts: BTreeMap<(u32, u32), u128>,
    /// The pairs that have a path and are not delivered, and the sum of their distances.
    lost: u128,
    lost_distance: u128,
    /// The pairs that have no path.
    cut_off: u128,
}

/// Destinations for one piece of parallel work.
const CHUNK: u64 = 1 << 12;
const SAMPLE_CHUNK: usize = 1 << 7;

impl Stretch {
    /// The number of routes that [`measure`](Self::measure) computes; symmetry gives the rest.
    pub fn routes_needed(network: &Network, router: &dyn Router) -> u64 {
        (network.processors() >> symmetries(network, router).count_ones())
            .saturating_mul(network.processors())
    }

    /// Routes every pair that symmetry does not give.
    pub fn measure(
        network: &Network,
        router: &dyn Router,
        progress: Progress,
    ) -> Result<Self, RouteError> {
        let nodes = network.processors();
        let symmetries = symmetries(network, router);
        let (copies, distinct) =
            (1u64 << symmetries.count_ones(), low(network.processor_bits()) & !symmetries);
        let chunks = nodes.div_ceil(CHUNK);
        let piece = |index: u64| {
            let (destination, first) =
                (Node(deposit(index / chunks, distinct)), index % chunks * CHUNK);
            let is_pair = |&source: &Node| {
                source != destination && network.is_alive(source) && network.is_alive(destination)
            };
            let sources = (first..nodes.min(first + CHUNK)).map(Node).filter(is_pair);
            sources.map(|source| Pair { source, destination }).collect()
        };
        Self::of_pieces(
            network,
            router,
            (nodes / copies).saturating_mul(chunks),
            piece,
            copies,
            progress,
        )
    }

    /// Routes these pairs.
    pub fn of_pairs(
        network: &Network,
        router: &dyn Router,
        pairs: &[Pair],
        progress: Progress,
    ) -> Result<Self, RouteError> {
        let pieces = Vec::from_iter(pairs.chunks(SAMPLE_CHUNK));
        Self::of_pieces(
            network,
            router,
            pieces.len() as u64,
            |index| pieces[index as usize].to_vec(),
            1,
            progress,
        )
    }

    /// Each pair of each piece stands for `copies`.
    fn of_pieces(
        network: &Network,
        router: &dyn Router,
        pieces: u64,
        piece: impl Fn(u64) -> Vec<Pair> + Sync,
        copies: u64,
        progress: Progress,
    ) -> Result<Self, RouteError> {
        let done = AtomicU64::new(0);
        let count = |index| {
            progress(done.fetch_add(1, Ordering::Relaxed), pieces);
            Self::count(network, router, &piece(index), copies.into())
        };
        (0..pieces)
            .into_par_iter()
            .map(count)
            .reduce(|| Ok(Self::default()), |sum, part| Ok(sum?.with(part?)))
    }

    fn count(
        network: &Network,
        router: &dyn Router,
        pairs: &[Pair],
        copies: u128,
    ) -> Result<Self, RouteError> {
        let (metric, mut stretch, mut words) =
            (network.metric()?, Self::default(), Words::default());
        // One lost message ends a batch, and then each pair is routed alone.
        let is_batched =
            network.faults().is_none() && router.route_batch(pairs, &mut words).is_ok();
        let mut own = Vec::new();
        for (index, &pair) in pairs.iter().enumerate() {
            let Some(distance) = metric.distance(pair.source, pair.destination) else {
                stretch.cut_off += copies;
                continue;
            };
            own.clear();
            let word = match is_batched {
                true => Ok(words.word(index)),
                false => router.route(pair.source, pair.destination, &mut own).map(|()| &own[..]),
            };
            let arrives = |word: &[Port]| {
                word.iter().try_fold(pair.source, |at, &port| network.neighbor(at, port))
                    == Some(pair.destination)
            };
            let checked = word.and_then(|word| match arrives(word) {
                true => Ok(word.len()),
                false => check_word(network, pair, word).map(|_| word.len()),
            });
            match checked {
                Ok(hops) => *stretch.counts.entry((distance, hops as u32)).or_default() += copies,
                Err(
                    RouteError::NoPath { .. }
                    | RouteError::Blocked { .. }
                    | RouteError::Dropped { .. },
                ) => {
                    stretch.lost += copies;
                    stretch.lost_distance += copies * u128::from(distance);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(stretch)
    }

    fn with(mut self, other: Self) -> Self {
        other
            .counts
            .into_iter()
            .for_each(|(key, count)| *self.counts.entry(key).or_default() += count);
        self.lost += other.lost;
        self.lost_distance += other.lost_distance;
        self.cut_off += other.cut_off;
        self
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u128 {
        self.connected() + self.cut_off
    }

    /// Those that have a path.
    pub fn connected(&self) -> u128 {
        self.delivered() + self.lost
    }

    /// Those that the router delivers.
    pub fn delivered(&self) -> u128 {
        self.counts.values().sum()
    }

    /// The mean distance of the pairs that have a path.
    pub fn mean_distance(&self) -> f64 {
        let delivered =
            self.counts.iter().map(|(&(distance, _), count)| u128::from(distance) * count);
        (delivered.sum::<u128>() + self.lost_distance) as f64 / self.connected() as f64
    }

    /// The most hops over distance of a delivered pair.
    pub fn max_stretch(&self) -> Option<f64> {
        self.counts
            .keys()
            .map(|&(distance, hops)| f64::from(hops) / f64::from(distance))
            .reduce(f64::max)
    }

    /// The number of delivered pairs for each count of hops beyond the distance.
    pub fn by_extra_hops(&self) -> BTreeMap<u32, u128> {
        let mut extra = BTreeMap::new();
        for (&(distance, hops), count) in &self.counts {
            *extra.entry(hops.saturating_sub(distance)).or_default() += count;
        }
        extra
    }

    /// The mean over the delivered pairs of `value(distance, hops)`.
    pub fn mean(&self, value: impl Fn(f64, f64) -> f64) -> f64 {
        let weighted = |(&(distance, hops), &count): (&(u32, u32), &u128)| {
            value(distance.into(), hops.into()) * count as f64
        };
        self.counts.iter().map(weighted).sum::<f64>() / self.delivered().max(1) as f64
    }
}

fn symmetries(network: &Network, router: &dyn Router) -> u64 {
    network.topology().xor_symmetries() & router.xor_symmetries()
}
