//! The built-in schedules.

use cubenet_simulation::exchange::{Schedule, Shift, Xor};

use crate::{About, Registry};

pub(super) fn register(registry: &mut Registry) {
    registry
        .add::<dyn Schedule>(
            About::new("xor", "in round c, rank r sends to rank r ^ c; k a power of two"),
            |_| Ok(Box::new(Xor)),
        )
        .add::<dyn Schedule>(
            About::new("shift", "in round c, rank r sends to rank (r + c) mod k"),
            |_| Ok(Box::new(Shift)),
        );
}
