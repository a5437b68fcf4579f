//! The allocator.

use cubenet::allocation::{AllocationError, Allocator, Group, GroupKind, Occupancy};
use cubenet::topology::Node;

use crate::Torus;

/// Gives the first free square that holds the request.
#[derive(Clone, Copy, Debug)]
pub struct Squares(pub Torus);

impl Allocator for Squares {
    fn find(&mut self, occupancy: &Occupancy, size: u64) -> Result<Option<Group>, AllocationError> {
        let (torus, side) = (self.0, size.saturating_sub(1).isqrt() + 1);
        let square = |corner: Node| {
            let (x, y) = torus.place(corner);
            (0..side * side).map(move |rank| torus.node(x + rank % side, y + rank / side))
        };
        let corner = occupancy
            .free_nodes()
            .find(|&corner| square(corner).all(|node| occupancy.is_free(node)));
        Ok(corner.map(|corner| Group::listed(GroupKind::Listed, square(corner).collect())))
    }
}
