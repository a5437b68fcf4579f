//! An example plugin, written against cubenet's public API alone.

mod farthest_first;
mod squares;
mod torus;
mod xy;

use cubenet::Registry;
use cubenet::allocation::Allocator;
use cubenet::experiment::{About, PointError, Setup, Type, keys};
use cubenet::routing::Router;
use cubenet::simulation::exchange::Schedule;
use cubenet::topology::Network;
pub use farthest_first::FarthestFirst;
pub use squares::Squares;
pub use torus::Torus;
pub use xy::Xy;

keys! {
    struct TorusKeys {
        /// the nodes along each side
        side: u64 => Type::Integer(3, 4096);
    }
}

/// Adds the topology `torus`, the router `xy`, the allocator `squares` and the schedule `farthest-first`.
pub fn register(registry: &mut Registry) {
    registry
        .add_topology(
            About::new("torus", "a square grid that wraps round").with_keys::<TorusKeys>(),
            |settings| Ok(Network::new(Torus { side: settings.read::<TorusKeys>()?.side })),
        )
        .add::<dyn Router>(
            About::new("xy", "torus: along the row, then along the column"),
            |setup| Ok(Box::new(Xy(torus(setup)?))),
        )
        .add::<dyn Allocator>(About::new("squares", "torus: the first free square"), |setup| {
            Ok(Box::new(Squares(torus(setup)?)))
        })
        .add::<dyn Schedule>(
            About::new("farthest-first", "shift, from the greatest offset down"),
            |_| Ok(Box::new(FarthestFirst)),
        );
}

/// On any other network the point is skipped, with this reason.
fn torus(setup: &Setup) -> Result<Torus, PointError> {
    setup
        .network
        .downcast::<Torus>()
        .copied()
        .ok_or_else(|| PointError::skipped("this works only on a torus"))
}
