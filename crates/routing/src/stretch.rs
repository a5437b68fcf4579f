//! How much longer than necessary a router's paths are.

use std::collections::BTreeMap;

use cubenet_topology::bits::{deposit, low};
use cubenet_topology::{Network, Node};
use rayon::prelude::*;

use crate::{Pair, RouteError, Router, Words};

/// Exact counts over all ordered pairs of distinct nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stretch {
    /// Pairs by (distance, hops).
    counts: BTreeMap<(u32, u32), u128>,
}

/// Destinations for one piece of parallel work.
const CHUNK: u64 = 1 << 12;

impl Stretch {
    /// The number of routes that [`measure`](Self::measure) computes; symmetry gives the rest.
    pub fn routes_needed(network: &Network, router: &dyn Router) -> u64 {
        (network.processors() >> symmetries(network, router).count_ones())
            .saturating_mul(network.processors())
    }

    /// Routes every pair that symmetry does not give.
    pub fn measure(network: &Network, router: &dyn Router) -> Result<Self, RouteError> {
        let (metric, nodes) = (network.metric()?, network.processors());
        let symmetries = symmetries(network, router);
        let (copies, distinct) =
            (1u64 << symmetries.count_ones(), low(network.processor_bits()) & !symmetries);
        let chunks = nodes.div_ceil(CHUNK);
        let piece = |index: u64| -> Result<Self, RouteError> {
            let (destination, first) =
                (Node(deposit(index / chunks, distinct)), index % chunks * CHUNK);
            let sources =
                (first..nodes.min(first + CHUNK)).map(Node).filter(|&source| source != destination);
            let pairs: Vec<Pair> = sources.map(|source| Pair { source, destination }).collect();
            let mut words = Words::default();
            router.route_batch(&pairs, &mut words)?;
            let mut stretch = Self::default();
            for (pair, word) in pairs.iter().zip(words.iter()) {
                let end = word.iter().try_fold(pair.source, |at, &port| network.neighbor(at, port));
                let distance =
                    metric.distance(pair.source, destination).filter(|_| end == Some(destination));
                let distance =
                    distance.ok_or(RouteError::Astray { from: pair.source, to: destination })?;
                *stretch.counts.entry((distance, word.len() as u32)).or_default() +=
                    u128::from(copies);
            }
            Ok(stretch)
        };
        (0..(nodes / copies).saturating_mul(chunks)).into_par_iter().map(piece).reduce(
            || Ok(Self::default()),
            |sum, part| {
                let mut sum = sum?;
                for (key, count) in part?.counts {
                    *sum.counts.entry(key).or_default() += count;
                }
                Ok(sum)
            },
        )
    }

    /// The number of pairs.
    pub fn pairs(&self) -> u128 {
        self.counts.values().sum()
    }

    /// The number of pairs for each count of hops beyond the distance.
    pub fn by_extra_hops(&self) -> BTreeMap<u32, u128> {
        let mut extra = BTreeMap::new();
        for (&(distance, hops), count) in &self.counts {
            *extra.entry(hops.saturating_sub(distance)).or_default() += count;
        }
        extra
    }

    /// The mean over the pairs of `value(distance, hops)`.
    pub fn mean(&self, value: impl Fn(f64, f64) -> f64) -> f64 {
        let weighted = |(&(distance, hops), &count): (&(u32, u32), &u128)| {
            value(distance.into(), hops.into()) * count as f64
        };
        self.counts.iter().map(weighted).sum::<f64>() / self.pairs().max(1) as f64
    }
}

fn symmetries(network: &Network, router: &dyn Router) -> u64 {
    network.topology().xor_symmetries() & router.xor_symmetries()
}
