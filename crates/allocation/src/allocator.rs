//! The trait that every strategy implements.

use crate::{AllocationError, Group, MAX_GROUP, Occupancy};

/// A strategy for choosing free processors. Use it through a [`Machine`](crate::Machine).
pub trait Allocator: Send {
    /// A free group of at least `size` processors, or `None` if the strategy finds none.
    ///
    /// This is only a search: the group may not be taken. `size` is at least 1.
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError>;

    /// Says that `group` became busy. `occupancy` already shows it.
    fn taken(&mut self, _occupancy: &Occupancy, _group: &Group) {}

    /// Says that `group` became free. `occupancy` already shows it.
    fn released(&mut self, _occupancy: &Occupancy, _group: &Group) {}

    /// The size of the largest request that would be served now. By default, a power of two.
    fn largest(&mut self, occupancy: &Occupancy) -> u64 {
        largest_power_of_two(self, occupancy)
    }
}

pub(crate) fn largest_power_of_two<A: Allocator + ?Sized>(
    allocator: &mut A,
    occupancy: &Occupancy,
) -> u64 {
    let top = occupancy.free().min(MAX_GROUP).checked_ilog2().map_or(0, |d| d + 1);
    (0..top)
        .rev()
        .map(|d| 1 << d)
        .find(|&size| matches!(allocator.find(occupancy, size), Ok(Some(_))))
        .unwrap_or(0)
}

/// The dimension of the smallest subcube that holds `size` processors.
#[inline]
pub(crate) fn dimension_for(size: u64) -> u32 {
    u64::BITS - size.saturating_sub(1).leading_zeros()
}
