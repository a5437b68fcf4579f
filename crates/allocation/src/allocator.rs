//! The trait that every strategy implements.

use crate::{AllocationError, Group, MAX_GROUP, Occupancy};

/// The work of searching, as the papers count it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchCost {
    /// Status bits read or, for a strategy that keeps lists, entries examined.
    pub reads: u64,
    /// Masks, codes or levels tried after the first: Chuang and Tzeng's NR.
    pub further_passes: u64,
}

impl SearchCost {
    /// The reads of a helper's searches and `more`. Its passes mean nothing to the caller.
    pub(crate) fn only_reads(self, more: u64) -> Self {
        Self { reads: self.reads + more, further_passes: 0 }
    }
}

impl std::ops::Add for SearchCost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            reads: self.reads + other.reads,
            further_passes: self.further_passes + other.further_passes,
        }
    }
}

/// A strategy for choosing free processors. Use it through a [`Machine`](crate::Machine).
///
/// ```
/// use cubenet_allocation::{AllocationError, Allocator, Group, GroupKind, Machine, Occupancy};
/// use cubenet_topology::{Hypercube, Network, Node};
///
/// struct LowestFree;
///
/// impl Allocator for LowestFree {
///     fn find(&mut self, state: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
///         let nodes: Vec<Node> = state.free_nodes().take(size as usize).collect();
///         Ok((nodes.len() as u64 == size).then(|| Group::listed(GroupKind::Leftover, nodes)))
///     }
/// }
///
/// let network = Network::new(Hypercube::new(3)?);
/// let mut machine = Machine::new(&network, Box::new(LowestFree));
/// machine.occupy([Node(1)])?;
/// let group = machine.allocate(3)?.expect("seven are free");
/// assert_eq!(group.nodes().collect::<Vec<_>>(), [0, 2, 3].map(Node));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Allocator: Send {
    /// A free group of at least `size` processors, or `None` if the strategy finds none.
    ///
    /// This is only a search: the group may not be taken. `size` is at least 1.
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError>;

    /// As [`find`](Self::find), for a group whose first half sends to its second half. Each half has
    /// at least `k` processors. By default this is the group for a request of 2k.
    fn find_pair(
        &mut self,
        occupancy: &Occupancy,
        k: u64,
    ) -> Result<Option<Group>, AllocationError> {
        self.find(occupancy, 2 * k)
    }

    /// Whether it serves every request exactly, whenever enough processors are free.
    fn takes_any(&self) -> bool {
        false
    }

    /// Says that `group` became busy. `occupancy` already shows it.
    fn taken(&mut self, _occupancy: &Occupancy, _group: &Group) {}

    /// Says that `group` became free. `occupancy` already shows it.
    fn released(&mut self, _occupancy: &Occupancy, _group: &Group) {}

    /// Asks the allocator to count its search from now on. That may be slower, but changes no answer.
    fn count_reads(&mut self) {}

    /// The cost of all searches since [`count_reads`](Self::count_reads), if the allocator counts it.
    fn search_cost(&self) -> Option<SearchCost> {
        None
    }

    /// The size of the largest request that would be served now. By default it is all the free
    /// processors if it [takes any](Self::takes_any), and otherwise a power of two.
    fn largest(&mut self, occupancy: &Occupancy) -> u64 {
        if self.takes_any() { occupancy.free() } else { largest_power_of_two(self, occupancy) }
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
