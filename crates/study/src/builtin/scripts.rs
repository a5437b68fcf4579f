//! Networks, routers, traffic patterns and schedules that a user gives as scripts, without a compiler.

use cubenet_config::{About, InputFile, Settings, Type, keys};
use cubenet_packets::traffic::Traffic;
use cubenet_routing::Router;
use cubenet_script::{Parameters, Rule, ScriptRouter, ScriptSchedule, ScriptTraffic};
use cubenet_simulation::exchange::Schedule;
use indexmap::IndexMap;

use super::{Named, SpeedKeys, SwitchKeys, listed_speeds, with_switches};
use crate::{PointError, Registry};

keys! {
    struct RuleKeys {
        /// their number, or an expression in the parameters
        nodes: String => Type::Text;
        /// for each port, the neighbour of address x, or () for none
        ports: Vec<String> => Type::list(Type::Text);
        /// the number of ports, if one expression in x and p serves all
        degree: Option<String> => Type::Text;
        /// an expression in x that is the same for the members of a cluster
        cluster: Option<String> => Type::Text;
    }

    struct SourceKeys {
        /// its text
        script: Option<String> => Type::Text;
        /// or the path of its text
        file: Option<InputFile> => Type::File;
    }

    struct ParameterKeys {
        /// named numbers for the script, which can be swept
        parameters: Option<IndexMap<String, i64>> => Type::Map(Box::new(Type::Integer(i64::MIN, i64::MAX)));
    }

    struct RoundKeys {
        /// the number of rounds, as a script of k
        rounds: String = "k" => Type::Text;
    }
}

pub(super) fn register(registry: &mut Registry) {
    let rule = About::new("rule", "a network given as an expression for each port");
    registry.add_topology(
        rule.with_keys::<RuleKeys>()
            .with_keys::<ParameterKeys>()
            .with_keys::<SwitchKeys>()
            .with_keys::<SpeedKeys>(),
        |settings| {
            let mut rule = Rule::default();
            RuleKeys {
                nodes: rule.nodes,
                ports: rule.ports,
                degree: rule.degree,
                cluster: rule.cluster,
            } = settings.read()?;
            rule.parameters = parameters(settings)?;
            let topology =
                rule.build().map_err(|error| PointError::skipped(error).about("ports"))?;
            let network = with_switches(topology.into_network(), settings)?;
            let Some(speeds) = listed_speeds(settings, network.ports().into(), "port")? else {
                return Ok(network);
            };
            network
                .with_speeds(|_, port| speeds[port.index()])
                .map_err(|error| PointError::from(error).about("ports"))
        },
    );
    registry.add::<dyn Router>(
        about("the next node from x, given source, destination and hops"),
        |setup| {
            let (script, parameters) = (source(setup.settings)?, parameters(setup.settings)?);
            Ok(Box::new(ScriptRouter::new(setup.network, &script, &parameters)?))
        },
    );
    registry.add::<dyn Traffic>(about("the destination of x, given 63 random bits"), |setup| {
        let (script, parameters) = (source(setup.settings)?, parameters(setup.settings)?);
        Ok(Box::new(ScriptTraffic::new(setup.network, &script, &parameters)?))
    });
    let schedule = about("the destination's rank, given round, rank, task and k; () idles");
    registry.add::<dyn Schedule>(schedule.with_keys::<RoundKeys>(), |setup| {
        let (script, parameters) = (source(setup.settings)?, parameters(setup.settings)?);
        let RoundKeys { rounds } = setup.settings.read()?;
        Ok(Box::new(ScriptSchedule::new(setup.network, &script, &rounds, &parameters)?))
    });
}

fn about(summary: &'static str) -> About {
    About::new("script", summary)
        .with_keys::<SourceKeys>()
        .with_keys::<Named>()
        .with_keys::<ParameterKeys>()
}

fn source(settings: &Settings) -> Result<String, PointError> {
    match settings.read()? {
        SourceKeys { script: Some(script), file: None } => Ok(script),
        SourceKeys { script: None, file: Some(file) } => {
            Ok(file.read(|input| cubenet_text::decode(&cubenet_text::read_all(input, 1 << 20)?))?)
        }
        _ => Err(PointError::skipped("give either `script` or `file`")),
    }
}

fn parameters(settings: &Settings) -> Result<Parameters, PointError> {
    Ok(settings.read::<ParameterKeys>()?.parameters.into_iter().flatten().collect())
}
