//! Which subcubes an allocator can find.

use cubenet_topology::Network;
use cubenet_topology::bits::{binomial, low};

use crate::cube::ascending_masks;
use crate::{AllocationError, Allocator, Group, Machine, Subcube};

/// The number of d-subcubes of the n-cube, saturating.
pub fn subcube_count(n: u32, d: u32) -> u64 {
    binomial(n, d).saturating_mul(low(n.saturating_sub(d)).saturating_add(1))
}

/// Counts the d-subcubes of the address bits that an allocator gives when nothing else is free.
///
/// It asks the allocator about each in turn, so it holds for any plugin, and takes
/// [`subcube_count`] searches.
pub fn recognized(
    network: &Network,
    allocator: Box<dyn Allocator>,
    d: u32,
) -> Result<u64, AllocationError> {
    let n = network.processor_bits();
    AllocationError::check_size(low(d).saturating_add(1), "the network", network.processors())?;
    let mut machine = Machine::new(network.intact(), allocator);
    machine.take(&Group::subcube(Subcube::new(low(n), 0)))?;
    let mut count = 0;
    for mask in ascending_masks(n, d) {
        for only in Subcube::translates(n, mask).map(Group::subcube) {
            machine.release(&only)?;
            count += u64::from(machine.find(1 << d)?.is_some());
            machine.take(&only)?;
        }
    }
    Ok(count)
}
