//! Machines that are partly busy at random.

use cubenet_topology::bits::deposit;
use cubenet_topology::{Network, Node};

use crate::{AllocationError, MAX_GROUP, Occupancy, RandomGroups, Subcube};

/// What is drawn at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BusyUnit {
    /// Single processors.
    Node,
    /// Whole clusters of an HHC or a dual-cube.
    Cluster,
}

/// Draws exactly `fraction` of the units, to the nearest whole one, and lists their processors.
pub fn draw_busy(
    network: &Network,
    fraction: f64,
    unit: BusyUnit,
    seed: u64,
) -> Result<Vec<Node>, AllocationError> {
    let mask_at = |node: u64| match unit {
        BusyUnit::Node => Some(0),
        BusyUnit::Cluster => network.layout().cluster_mask(Node(node)),
    };
    let no_clusters = || AllocationError::WrongNetwork {
        allocator: "busy_unit = \"cluster\"",
        needs: "an HHC or a dual-cube".to_owned(),
    };
    let bits = mask_at(0).ok_or_else(no_clusters)?.count_ones();
    let units = network.processors() >> bits;
    let count = (fraction * units as f64).round() as u64;
    if count > units || count > MAX_GROUP >> bits {
        return Err(AllocationError::TooManyBusy {
            fraction: fraction.to_string(),
            limit: MAX_GROUP.min(network.processors()),
        });
    }
    let drawn = RandomGroups::new(seed).draw(&Occupancy::new(units), count).unwrap_or_default();
    let members = |unit: Node| {
        // The top bit of a unit's number is the top address bit, which is a dual-cube's class.
        let mask = mask_at(unit.0 << bits).unwrap_or(0);
        Subcube::new(mask, if mask == 0 { unit.0 } else { deposit(unit.0, !mask) }).nodes()
    };
    Ok(drawn.into_iter().flat_map(members).collect())
}
