//! A subcube strategy on a network that is not a hypercube.

use std::collections::BTreeSet;

use cubenet_topology::bits::low;
use cubenet_topology::{Hhc, Network, Node};

use crate::{AllocationError, Allocator, Group, GroupKind, Occupancy, SearchCost, Subcube};

/// Puts a strategy for plain cubes to work on a network of 2^n nodes. `strategy` builds it for a
/// given dimension.
///
/// On an HHC it picks whole clusters in the cube of alphas and, for less than a cluster, a subcube
/// of one cluster, partly used ones first. Elsewhere it works on the address bits.
pub fn on_network<A: Allocator + 'static>(
    network: &Network,
    strategy: impl Fn(u32) -> Result<A, AllocationError> + Send + 'static,
) -> Result<Box<dyn Allocator>, AllocationError> {
    if !network.processors().is_power_of_two() {
        return Err(AllocationError::WrongNetwork {
            allocator: "a subcube strategy",
            needs: "a network of 2^n nodes".to_owned(),
        });
    }
    let Some(hhc) = network.layout().hhc() else {
        return Ok(Box::new(strategy(network.processor_bits())?));
    };
    let outer = strategy(hhc.alpha_bits())?;
    let whole = Occupancy::new(1 << hhc.alpha_bits());
    Ok(Box::new(ByClusters {
        hhc,
        strategy,
        outer,
        whole,
        partly_used: BTreeSet::new(),
        inner_cost: None,
    }))
}

struct ByClusters<A, F> {
    hhc: Hhc,
    strategy: F,
    /// The strategy on the cube of alphas, and the wholly free clusters as its processors.
    outer: A,
    whole: Occupancy,
    partly_used: BTreeSet<u64>,
    inner_cost: Option<SearchCost>,
}

impl<A: Allocator, F: Fn(u32) -> Result<A, AllocationError>> ByClusters<A, F> {
    fn find_in_cluster(
        &mut self,
        occupancy: &Occupancy,
        alpha: u64,
        size: u64,
    ) -> Result<Option<Subcube>, AllocationError> {
        let hhc = self.hhc;
        let (mut inner, mut betas) =
            ((self.strategy)(hhc.m())?, Occupancy::new(hhc.cluster_size()));
        let busy =
            (0..hhc.cluster_size()).filter(|&beta| !occupancy.is_free(hhc.node(alpha, beta)));
        let busy = Group::listed(GroupKind::Listed, busy.map(Node).collect());
        betas.take(&busy)?;
        inner.taken(&betas, &busy);
        if self.inner_cost.is_some() {
            inner.count_reads();
        }
        let found = inner.find(&betas, size)?.and_then(|group| group.as_subcube());
        self.inner_cost =
            self.inner_cost.map(|cost| cost + inner.search_cost().unwrap_or_default());
        Ok(found.map(|subcube| Subcube::new(subcube.mask(), hhc.node(alpha, subcube.base()).0)))
    }

    /// Brings the clusters up to date after `group` was taken or released.
    fn update(&mut self, occupancy: &Occupancy, group: &Group, released: bool) {
        let hhc = self.hhc;
        let as_subcube = group
            .as_subcube()
            .map(|subcube| Subcube::new(subcube.mask() >> hhc.m(), subcube.base() >> hhc.m()));
        let touched: BTreeSet<u64> = match as_subcube {
            Some(alphas) => alphas.nodes().map(|alpha| alpha.0).collect(),
            None => group.nodes().map(|node| hhc.alpha(node)).collect(),
        };
        let mut changed = Vec::new();
        for alpha in touched {
            let free = occupancy.free_within(Subcube::cluster(hhc, alpha));
            if (1..hhc.cluster_size()).contains(&free) {
                self.partly_used.insert(alpha);
            } else {
                self.partly_used.remove(&alpha);
            }
            changed.extend(
                ((free == hhc.cluster_size()) != self.whole.is_free(Node(alpha)))
                    .then_some(Node(alpha)),
            );
        }
        let clusters = match as_subcube {
            _ if changed.is_empty() => return,
            Some(alphas) if alphas.size() == changed.len() as u64 => Group::subcube(alphas),
            _ => Group::listed(GroupKind::Listed, changed),
        };
        if released && self.whole.release(&clusters).is_ok() {
            self.outer.released(&self.whole, &clusters);
        } else if self.whole.take(&clusters).is_ok() {
            self.outer.taken(&self.whole, &clusters);
        }
    }
}

impl<A: Allocator, F: Fn(u32) -> Result<A, AllocationError> + Send> Allocator for ByClusters<A, F> {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let hhc = self.hhc;
        let part_of_one = size <= hhc.cluster_size() / 2;
        let mut next = 0;
        while part_of_one && let Some(&alpha) = self.partly_used.range(next..).next() {
            if occupancy.free_within(Subcube::cluster(hhc, alpha)) >= size
                && let Some(found) = self.find_in_cluster(occupancy, alpha, size)?
            {
                return Ok(Some(Group::subcube(found)));
            }
            next = alpha + 1;
        }
        let alphas = self
            .outer
            .find(&self.whole, size.div_ceil(hhc.cluster_size()))?
            .and_then(|group| group.as_subcube());
        let found = match alphas {
            Some(alphas) if part_of_one => self.find_in_cluster(occupancy, alphas.base(), size)?,
            _ => alphas.map(|alphas| {
                Subcube::new(alphas.mask() << hhc.m() | low(hhc.m()), alphas.base() << hhc.m())
            }),
        };
        Ok(found.map(Group::subcube))
    }

    fn taken(&mut self, occupancy: &Occupancy, group: &Group) {
        self.update(occupancy, group, false);
    }

    fn released(&mut self, occupancy: &Occupancy, group: &Group) {
        self.update(occupancy, group, true);
    }

    fn count_reads(&mut self) {
        self.outer.count_reads();
        self.inner_cost.get_or_insert_default();
    }

    fn search_cost(&self) -> Option<SearchCost> {
        Some(self.outer.search_cost()? + self.inner_cost?)
    }
}
