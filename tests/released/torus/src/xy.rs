//! The router.

use cubenet::routing::{RouteError, Router};
use cubenet::topology::{Cayley, Node, Port};

use crate::Torus;

/// Goes the shorter way along the row, and then along the column.
#[derive(Clone, Copy, Debug)]
pub struct Xy(pub Torus);

impl Router for Xy {
    fn route(
        &self,
        source: Node,
        destination: Node,
        word: &mut Vec<Port>,
    ) -> Result<(), RouteError> {
        let (side, (right, down)) =
            (self.0.side, self.0.place(self.0.relative(source, destination)));
        for (ahead, port) in [(right, 0), (down, 2)] {
            let (hops, port) =
                if 2 * ahead <= side { (ahead, port) } else { (side - ahead, port + 1) };
            word.extend((0..hops).map(|_| Port(port)));
        }
        Ok(())
    }
}
