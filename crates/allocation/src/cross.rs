//! The alpha masks along which clusters of an HHC are *crossed*.

use cubenet_topology::Hhc;
use cubenet_topology::bits::Subspace;

/// The cross basis of a perfect HHC: all 2^m alpha masks, in the order in which a GCS uses them.
///
/// For a set T of beta's bit positions, `c(T)` has bit b set when `b & T == 0`. The order is
/// `c({m-1})`, `c({})`, `c({m-2})`, ..., `c({0})`, then the other sets ascending.
pub fn cross_basis(hhc: Hhc) -> Vec<u64> {
    let betas = 0..hhc.cluster_size();
    let mut sets: Vec<u64> = (0..hhc.m()).rev().map(|bit| 1 << bit).collect();
    sets.insert(1, 0);
    sets.extend(betas.clone().filter(|set| set.count_ones() > 1));
    sets.iter()
        .map(|set| betas.clone().filter(|b| b & set == 0).fold(0, |mask, b| mask | 1 << b))
        .collect()
}

/// The span of the first m + 1 masks of the cross basis: the first-order Reed-Muller code.
pub fn cross_masks(hhc: Hhc) -> Subspace {
    Subspace::span(cross_basis(hhc).into_iter().take(hhc.m() as usize + 1))
}
