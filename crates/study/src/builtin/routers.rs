//! The built-in routers.

use cubenet_config::{About, Type, keys};
use cubenet_routing::{
    Ascent, Balanced, DimensionOrder, Direction, Dsp, ECube, GrayOrder, Local, Minimal, Nca,
    ParallelShortest, Router, Shortest, UpDown,
};

use crate::Registry;

keys! {
    struct LocalKeys {
        /// step back from a dead end; otherwise the message is dropped there
        backtrack: bool = "true" => Type::Bool;
    }
}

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
        .add::<dyn Router>(
            About::new("balanced", "any network: shortest paths that spread their load evenly"),
            |setup| Ok(Box::new(Balanced::new(setup.network)?)),
        )
        .add::<dyn Router>(About::new("e-cube", "hypercube: lowest differing bit first"), |setup| {
            Ok(Box::new(ECube::new(setup.network)?))
        })
        .add::<dyn Router>(
            About::new("gray-order", "HHC: external links in Gray order from the source's beta"),
            |setup| Ok(Box::new(GrayOrder::new(setup.network)?)),
        );

    let about = About::new(
        "parallel-shortest",
        "HHC: always shortest, and free of collisions in the rounds of a GCS",
    );
    registry.add::<dyn Router>(about, |setup| Ok(Box::new(ParallelShortest::new(setup.network)?)));
    let about = About::new("local", "any network: greedy, and sees only the faults next to it");
    registry.add::<dyn Router>(about.with_keys::<LocalKeys>(), |setup| {
        let LocalKeys { backtrack } = setup.settings.read()?;
        Ok(Box::new(Local::new(setup.network, backtrack)?))
    });
    let about = About::new("dimension-order", "mesh or torus: along one side after another");
    registry.add::<dyn Router>(about, |setup| Ok(Box::new(DimensionOrder::new(setup.network)?)));
    for (name, ascent, summary) in [
        (
            "nca",
            Ascent::Hashed,
            "fat tree: through a nearest common ancestor, drawn for each packet or by a hash of the pair",
        ),
        (
            "d-mod-k",
            Ascent::ByDestination,
            "fat tree: likewise, chosen by the digits of the destination",
        ),
    ] {
        registry.add::<dyn Router>(About::new(name, summary), move |setup| {
            Ok(Box::new(Nca::new(setup.network, ascent)?))
        });
    }
    let about = About::new("minimal", "dragonfly: over the one link between the two groups");
    registry.add::<dyn Router>(about, |setup| Ok(Box::new(Minimal::new(setup.network)?)));
    let about = About::new(
        "up-down",
        "any network: never up a spanning order after going down; needs one channel",
    );
    registry.add::<dyn Router>(about, |setup| Ok(Box::new(UpDown::new(setup.network)?)));
    let about = About::new(
        "least-latency",
        "any network: the least sum of the latencies in its anynet file",
    );
    registry.add::<dyn Router>(about, |setup| Ok(Box::new(Balanced::by_latency(setup.network)?)));
}
