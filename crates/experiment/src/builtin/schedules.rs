//! The built-in schedules.

use cubenet_formats::trace;
use cubenet_simulation::exchange::{
    CollisionModel, Matched, Optimized, Planned, Recorded, Schedule, Shift, Translate, Xor,
    XorShared,
};

use crate::{About, InputFile, Parameter, PointError, Registry, Type};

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

    let about =
        About::new("optimized", "any path and a start for each message, with a proved bound").with(
            Parameter::defaulted(
                "effort",
                Type::Real(0.0, 1000.0),
                "1",
                "multiplies the steps of the search",
            ),
        );
    registry.add::<dyn Schedule>(about, |setup| {
        Ok(Box::new(Optimized::with_effort(setup.settings.get("effort")?)))
    });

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

    let about = About::new("trace", "the starts and paths of a trace, from any program")
        .with(Parameter::required("file", Type::File, "the trace"))
        .with(Parameter::optional("name", Type::Text, "what results and figures call it"));
    registry.add::<dyn Schedule>(about, |setup| {
        let file: &InputFile = setup.settings.get("file")?;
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
}

fn add(
    registry: &mut Registry,
    name: &'static str,
    schedule: impl Schedule + Copy + 'static,
    summary: &'static str,
) {
    registry.add::<dyn Schedule>(About::new(name, summary), move |_| Ok(Box::new(schedule)));
}
