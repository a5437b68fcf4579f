//! Remembers the packed route of each pair once it is known, so that most packets call no router.

use cubenet_routing::Pair;
use cubenet_topology::bits::{extract, low};

use super::super::rule::Rule;
use super::super::shared::Shared;

/// A larger table would seldom be hit, and would crowd the caches.
const MAX_ENTRIES: u64 = 1 << 17;

/// One entry serves all pairs that symmetry maps onto each other.
pub(super) struct Routes {
    symmetries: u64,
    /// For each destination, where its entries start.
    starts: Vec<u32>,
    /// 0 where none is known yet.
    entries: Vec<u64>,
}

impl Routes {
    /// `None` if a packet's route depends on more than its pair, or if there are too many pairs.
    pub(super) fn new(shared: &Shared) -> Option<Self> {
        let (network, routing, processors) = (shared.network, shared.routing, shared.processors);
        let router = routing.paths.fixed().filter(|_| !routing.valiant)?;
        let is_by_place =
            matches!(routing.rule, Rule::Layers(_) | Rule::Own) || network.has_switches();
        let symmetries = if is_by_place {
            0
        } else {
            network.topology().xor_symmetries() & router.xor_symmetries()
        };
        let entries = Some((processors >> symmetries.count_ones()) * processors)
            .filter(|&entries| entries <= MAX_ENTRIES)?;
        let distinct = low(network.processor_bits()) & !symmetries;
        let starts =
            (0..processors).map(|destination| (extract(destination, distinct) * processors) as u32);
        Some(Self { symmetries, starts: starts.collect(), entries: vec![0; entries as usize] })
    }

    #[inline(always)]
    pub(super) fn entry(&mut self, Pair { source, destination }: Pair) -> Option<&mut u64> {
        let start = *self.starts.get(destination.index())? as usize;
        self.entries.get_mut(start + (source.0 ^ destination.0 & self.symmetries) as usize)
    }
}
