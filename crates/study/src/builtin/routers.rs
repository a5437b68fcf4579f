//! The built-in routers.

use cubenet_config::About;
use cubenet_routing::{Direction, Dsp, ECube, GrayOrder, Router, Shortest};

use crate::Registry;

pub(super) fn register(registry: &mut Registry) {
    for (name, direction, summary) in [
        (
            "dsp",
            Direction::BySource,
            "HHC: dSPordering, forward if the source's own external link is needed",
        ),
        (
            "dsp-forward",
            Direction::Forward,
            "HHC: dSPordering, ties broken forward along the Gray ring",
        ),
        ("dsp-backward", Direction::Backward, "HHC: dSPordering, ties broken backward"),
        (
            "dsp-best",
            Direction::Best,
            "HHC: the shorter of the two directions; no collision guarantee",
        ),
    ] {
        registry.add::<dyn Router>(About::new(name, summary), move |setup| {
            Ok(Box::new(Dsp::new(setup.network, direction)?))
        });
    }
    registry
        .add::<dyn Router>(
            About::new("shortest", "any network: an exact shortest path, lowest port first"),
            |setup| Ok(Box::new(Shortest::new(setup.network)?)),
        )
        .add::<dyn Router>(About::new("e-cube", "hypercube: lowest differing bit first"), |setup| {
            Ok(Box::new(ECube::new(setup.network)?))
        })
        .add::<dyn Router>(
            About::new("gray-order", "HHC: external links in Gray order from the source's beta"),
            |setup| Ok(Box::new(GrayOrder::new(setup.network)?)),
        );
}
