//! The built-in schedules, each with the memory that it needs. The constants are fitted to measured runs.

use cubenet_config::{About, InputFile, Type, keys};
use cubenet_formats::trace;
use cubenet_simulation::exchange::{
    CollisionModel, Matched, Optimized, Planned, Recorded, Schedule, Shift, Translate, Xor,
    XorShared,
};

use super::Named;
use super::kinds::proof_memory;
use crate::{ExchangeSize, PointError, Registry};

keys! {
    struct OptimizedKeys {
        /// multiplies the steps of the search
        effort: f64 = "1" => Type::Real(0.0, 1000.0);
    }

    struct TraceKeys {
        /// the trace
        file: InputFile => Type::File;
    }
}

/// A bit for each link touched and each clock, of which there are about k. A small plan also
/// searches a graph of all shortest paths.
fn plan_memory(ExchangeSize { sources, messages, links, .. }: ExchangeSize) -> f64 {
    let search = if messages > 1e6 { 0.0 } else { (700.0 * messages).min(2.5e8) };
    60.0 * messages + search + links * (messages / sources.max(1.0)) / 8.0
}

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
    registry.estimating(|_, size| plan_memory(size));

    let about =
        About::new("optimized", "any path and a start for each message, with a proved bound")
            .with_keys::<OptimizedKeys>();
    registry.add::<dyn Schedule>(about, |setup| {
        Ok(Box::new(Optimized::with_effort(setup.settings.read::<OptimizedKeys>()?.effort)))
    });
    registry.estimating(|_, size| plan_memory(size) + proof_memory(size));

    let about = About::new(
        "matched",
        "few rounds without collisions; either direction of dSPordering, or the router's path",
    );
    registry.add::<dyn Schedule>(about, |setup| {
        Ok(Box::new(match setup.point.is_given("router") {
            true => Matched::default(),
            false => Matched::either_direction(setup.network),
        }))
    });

    // A table of rounds and two lists of partners, and then the negotiation of the last rounds.
    registry.estimating(|_, size| 7.0 * size.messages + (4000.0 * size.messages).min(6e7));

    let about = About::new("trace", "the starts and paths of a trace, from any program")
        .with_keys::<TraceKeys>()
        .with_keys::<Named>();
    registry.add::<dyn Schedule>(about, |setup| {
        let TraceKeys { file } = setup.settings.read()?;
        let model = setup.point.optional("collision_model")?.and_then(CollisionModel::named);
        let read =
            file.read(|input| trace::read(setup.network, model.unwrap_or_default(), input))?;
        read.notes.iter().for_each(|note| setup.note(format!("{}: {note}", file.name())));
        if !read.has_rounds && read.trace.messages().any(|(row, _)| row.round > 0) {
            return Err(PointError::Failed(format!(
                "{}: some rows have no round: give one in every row, or in none",
                file.name()
            )));
        }
        Ok(Box::new(Recorded::new(setup.network, &read.trace, &read.tasks)?))
    });
    registry.estimating(|settings, _| {
        settings.read().map_or(0.0, |TraceKeys { file }| 4.0 * file.size() as f64)
    });
}

fn add(
    registry: &mut Registry,
    name: &'static str,
    schedule: impl Schedule + Copy + 'static,
    summary: &'static str,
) {
    registry.add::<dyn Schedule>(About::new(name, summary), move |_| Ok(Box::new(schedule)));
}
