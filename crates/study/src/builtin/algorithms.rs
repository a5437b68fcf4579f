//! The built-in algorithms for collectives.

use cubenet_config::{About, Type, keys};
use cubenet_simulation::collective::{Algorithm, Synthesized, Textbook};

use crate::Registry;

keys! {
    struct SynthesizedKeys {
        /// multiplies the work of the search
        effort: f64 = "1" => Type::Real(0.0, 1000.0);
    }
}

const TEXTBOOK: [(&str, Textbook, &str); 6] = [
    (
        "ring",
        Textbook::Ring,
        "each rank sends to the next; broadcast, reduce, all-gather, reduce-scatter, all-reduce",
    ),
    (
        "recursive-doubling",
        Textbook::RecursiveDoubling,
        "with halving for sums; all-gather, reduce-scatter, all-reduce",
    ),
    (
        "binomial",
        Textbook::Binomial,
        "a binomial tree; broadcast, scatter, gather, reduce, all-reduce",
    ),
    ("bruck", Textbook::Bruck, "in step i, to the rank that is 2^i away; all-gather, all-to-all"),
    ("pairwise", Textbook::Pairwise, "each pair of ranks directly; reduce-scatter, all-to-all"),
    (
        "dimension-exchange",
        Textbook::DimensionExchange,
        "one bit of the rank in each step; all-reduce, all-to-all; k a power of two",
    ),
];

pub(super) fn register(registry: &mut Registry) {
    for (name, algorithm, summary) in TEXTBOOK {
        registry.add::<dyn Algorithm>(About::new(name, summary), move |_| Ok(Box::new(algorithm)));
    }
    let about = About::new(
        "synthesized",
        "fitted to the network, one chunk on a link in a step; every collective",
    );
    registry.add::<dyn Algorithm>(about.with_keys::<SynthesizedKeys>(), |setup| {
        Ok(Box::new(Synthesized::with_effort(setup.settings.read::<SynthesizedKeys>()?.effort)))
    });
}
