//! Subcube strategies. Each is an [`Allocator`](crate::Allocator) for a plain n-cube, and
//! [`on_network`] puts one to work on any of the built-in networks.

mod collapsing;
mod family;
mod first_fit;
mod folding;
mod gray_codes;
mod levels;
mod lists;
mod on_network;
mod weight;

pub use collapsing::{masks_by_rotation, masks_by_trees, tree_collapsing_masks};
pub use family::Family;
pub(crate) use family::ascending_masks;
pub use first_fit::FirstFit;
pub use gray_codes::{GrayCode, gray_codes};
pub use levels::ByLevels;
pub use lists::{FreeList, MaximalSet, PrimeCube};
pub use on_network::on_network;
pub use weight::{Weight, WeightScore};

use crate::AllocationError;
use crate::allocator::dimension_for;

/// Refuses a cube that is too large for a strategy.
pub(crate) fn check_dimension(
    allocator: &'static str,
    n: u32,
    max: u32,
) -> Result<(), AllocationError> {
    if n <= max {
        return Ok(());
    }
    Err(AllocationError::WrongNetwork {
        allocator,
        needs: format!("a cube of at most {max} dimensions, and this one has {n}"),
    })
}

/// The dimension of the subcube that serves `size` processors in the n-cube.
pub(crate) fn requested_dimension(n: u32, size: u64) -> Result<u32, AllocationError> {
    AllocationError::check_size(size, "the network", 1 << n)?;
    Ok(dimension_for(size))
}
