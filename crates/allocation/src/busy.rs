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
    /// The processors of whole clusters.
    Cluster,
}

/// Draws exactly `fraction` of the units, to the nearest whole one, and lists their processors.
pub fn draw_busy(
    network: &Network,
    fraction: f64,
    unit: BusyUnit,
    seed: u64,
) -> Result<Vec<Node>, AllocationError> {
    if unit == BusyUnit::Cluster && !network.has_clusters() {
        let needs = "a network with clusters".to_owned();
        return Err(AllocationError::WrongNetwork { allocator: "busy_unit = \"cluster\"", needs });
    }
    let processors = network.processors();
    let mask_at =
        |node: u64| network.layout().cluster_mask(Node(node)).filter(|_| unit == BusyUnit::Cluster);
    let listed =
        network.listed_clusters().range(..Node(processors)).filter(|_| unit == BusyUnit::Cluster);
    let listed = Vec::from_iter(listed.map(|(_, members)| members));
    let bits = mask_at(0).map_or(0, u64::count_ones);
    let units = if listed.is_empty() { processors >> bits } else { listed.len() as u64 };
    let count = (fraction * units as f64).round() as u64;
    if count > units || count > MAX_GROUP >> bits {
        return Err(AllocationError::TooManyBusy {
            fraction: fraction.to_string(),
            limit: MAX_GROUP.min(processors),
        });
    }
    let drawn = RandomGroups::new(seed).draw(&Occupancy::new(units), count).unwrap_or_default();
    if !listed.is_empty() {
        let members = drawn.into_iter().flat_map(|unit| listed[unit.index()]);
        return Ok(members.copied().filter(|node| node.0 < processors).collect());
    }
    let members = |unit: Node| {
        // The top bit of a unit's number is the top address bit, which is a dual-cube's class.
        let mask = mask_at(unit.0 << bits).unwrap_or(0);
        Subcube::new(mask, if mask == 0 { unit.0 } else { deposit(unit.0, !mask) }).nodes()
    };
    Ok(drawn.into_iter().flat_map(members).collect())
}
