//! The built-in schedules.

use cubenet_simulation::exchange::{Planned, Schedule, Shift, Translate, Xor, XorShared};

use crate::{About, Registry};

pub(super) fn register(registry: &mut Registry) {
    add(registry, "xor", Xor, "in round c, rank r sends to rank r ^ c; k a power of two");
    add(registry, "xor-shared", XorShared, "a round for each source ^ destination of any task");
    add(registry, "shift", Shift, "in round c, rank r sends to rank (r + c) mod k");
    add(
        registry,
        "translate",
        Translate,
        "a round for each shortest word; cosets in a Cayley graph",
    );
    add(registry, "planned", Planned, "a shortest path and a start for each message; any tasks");
}

fn add(
    registry: &mut Registry,
    name: &'static str,
    schedule: impl Schedule + Copy + 'static,
    summary: &'static str,
) {
    registry.add::<dyn Schedule>(About::new(name, summary), move |_| Ok(Box::new(schedule)));
}
