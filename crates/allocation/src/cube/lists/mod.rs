//! Strategies that keep lists of free subcubes. All recognise every subcube.
//!
//! Their papers were available only as abstracts, so the procedures are this project's own.

mod free_list;
mod mss;
mod partition;
mod prime_cube;

use cubenet_topology::bits::ones;
pub use free_list::FreeList;
pub use mss::MaximalSet;
pub use prime_cube::PrimeCube;

use crate::Subcube;

/// Halves a subcube along its highest directions, keeping the lower half, down to dimension d.
fn halve(subcube: Subcube, d: u32) -> Subcube {
    Subcube::new(
        ones(subcube.mask()).take(d as usize).map(|direction| 1 << direction).sum(),
        subcube.base(),
    )
}
