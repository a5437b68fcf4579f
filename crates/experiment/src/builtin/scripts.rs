//! Routers, schedules and traffic patterns as scripts.

use cubenet_formats::script::{Parameters, ScriptRouter, ScriptSchedule, ScriptTraffic};
use cubenet_formats::text;
use cubenet_routing::Router;
use cubenet_simulation::exchange::Schedule;
use cubenet_simulation::traffic::Traffic;

use crate::{About, InputFile, Parameter, PointError, Registry, Settings, Type};

pub(super) fn register(registry: &mut Registry) {
    registry.add::<dyn Router>(
        about("the next node from x, given source, destination and hops"),
        |setup| {
            let router = ScriptRouter::new(
                setup.network,
                &source(setup.settings)?,
                &parameters(setup.settings)?,
            );
            Ok(Box::new(router?))
        },
    );

    registry.add::<dyn Traffic>(about("the destination of x, given 63 random bits"), |setup| {
        let traffic = ScriptTraffic::new(
            setup.network,
            &source(setup.settings)?,
            &parameters(setup.settings)?,
        );
        Ok(Box::new(traffic?))
    });
    let schedule = about("the destination's rank, given round, rank, task and k; () idles").with(
        Parameter::defaulted("rounds", Type::Text, "k", "the number of rounds, as a script of k"),
    );
    registry.add::<dyn Schedule>(schedule, |setup| {
        let (script, rounds) = (source(setup.settings)?, setup.settings.get("rounds")?);
        Ok(Box::new(ScriptSchedule::new(
            setup.network,
            &script,
            rounds,
            &parameters(setup.settings)?,
        )?))
    });
}

fn about(summary: &'static str) -> About {
    About::new("script", summary)
        .with(Parameter::optional("script", Type::Text, "its text"))
        .with(Parameter::optional("file", Type::File, "or the path of its text"))
        .with(Parameter::optional("name", Type::Text, "what results and figures call it"))
        .with(parameters_key())
}

fn source(settings: &Settings) -> Result<String, PointError> {
    match (settings.optional("script")?, settings.optional::<&InputFile>("file")?) {
        (Some(script), None) => Ok(script),
        (None, Some(file)) => file.read(|input| text::decode(&text::read_all(input, 1 << 20)?)),
        _ => Err(PointError::skipped("give either `script` or `file`")),
    }
}

pub(super) fn parameters_key() -> Parameter {
    Parameter::optional(
        "parameters",
        Type::Map(Box::new(Type::Integer(i64::MIN, i64::MAX))),
        "named numbers for the script, which can be swept",
    )
}

pub(super) fn parameters(settings: &Settings) -> Result<Parameters, PointError> {
    let Some(table) = settings.optional::<&Settings>("parameters")? else { return Ok(Vec::new()) };
    table.iter().map(|(name, _)| Ok((name.to_owned(), table.get(name)?))).collect()
}
