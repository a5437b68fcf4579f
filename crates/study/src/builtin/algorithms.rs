//! The built-in algorithms for collectives.

use cubenet_config::{About, Type, keys};
use cubenet_simulation::collective::{Algorithm, Mpich, Synthesized, Textbook};

use crate::Registry;

keys! {
    struct ScatterKeys {
        /// gather by recursive doubling, and not round the ring
        doubling: bool = "false" => Type::Bool;
    }

    struct SynthesizedKeys {
        /// multiplies the work of the search
        effort: f64 = "1" => Type::Real(0.0, 1000.0);
    }
}

const TEXTBOOK: [(Textbook, &str); 9] = [
    (
        Textbook::Ring,
        "each rank sends to the next; broadcast, reduce, all-gather, reduce-scatter, all-reduce",
    ),
    (Textbook::TwoWayRing, "each rank sends to both its neighbours; the same collectives"),
    (Textbook::RecursiveDoubling, "with halving for sums; all-gather, reduce-scatter, all-reduce"),
    (Textbook::Binomial, "a binomial tree; broadcast, scatter, gather, reduce, all-reduce"),
    (Textbook::Bruck, "in step i, to the rank that is 2^i away; all-gather, all-to-all"),
    (Textbook::Pairwise, "each pair of ranks directly; reduce-scatter, all-to-all"),
    (Textbook::Scattered, "directly, to 32 ranks at a time; all-to-all"),
    (
        Textbook::DimensionExchange,
        "one bit of the rank in each step; all-reduce, and all-to-all if k is a power of two",
    ),
    (Textbook::ReduceScatterGather, "recursive halving, and then a binomial gather; reduce"),
];

pub(super) fn register(registry: &mut Registry) {
    for (algorithm, summary) in TEXTBOOK {
        registry.add::<dyn Algorithm>(About::new(algorithm.name(), summary), move |_| {
            Ok(Box::new(algorithm))
        });
    }
    let about = About::new(
        Textbook::ScatterRing.name(),
        "a binomial scatter, and then an all-gather; broadcast",
    );
    registry.add::<dyn Algorithm>(about.with_keys::<ScatterKeys>(), |setup| {
        let ScatterKeys { doubling } = setup.settings.read()?;
        Ok(Box::new(if doubling { Textbook::ScatterDoubling } else { Textbook::ScatterRing }))
    });
    let about =
        About::new("mpich", "the one that MPICH chooses by size and ranks; every collective");
    registry.add::<dyn Algorithm>(about, |_| Ok(Box::new(Mpich)));
    let about = About::new("synthesized", "made for the network; every collective");
    registry.add::<dyn Algorithm>(about.with_keys::<SynthesizedKeys>(), |setup| {
        Ok(Box::new(Synthesized::with_effort(setup.settings.read::<SynthesizedKeys>()?.effort)))
    });
}
