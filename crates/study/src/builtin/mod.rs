//! The plugins that come with cubenet. They use only what a stranger's crate can use, which the tests
//! show by compiling this module outside the crate.

mod algorithms;
mod allocators;
mod imports;
mod kinds;
mod mappings;
mod patterns;
mod routers;
mod schedules;
#[cfg(feature = "script")]
mod scripts;
mod subcube_strategies;
mod topologies;
mod workloads;

use cubenet_config::{Quantity, Settings, Type, keys};
use cubenet_topology::{Network, Node, OwnSpeed};

use crate::{PointError, Registry};

keys! {
    struct Named {
        /// what results and figures call it
        name: Option<String> => Type::Text;
    }

    struct SwitchKeys {
        /// only this many of the first nodes are processors, and the others are switches
        processors: Option<u64> => Type::at_least(1);
    }

    struct SpeedKeys {
        /// one for each dimension, level from the processors up, or port of a rule
        bandwidths: Option<Vec<f64>> => Type::list(Type::Quantity(Quantity::Bandwidth));
        /// likewise
        latencies: Option<Vec<f64>> => Type::list(Type::Quantity(Quantity::Time));
    }
}

/// The speeds that a topology lists, if it lists any. It needs `count` of them, one for each `what`.
fn listed_speeds(
    settings: &Settings,
    count: usize,
    what: &str,
) -> Result<Option<Vec<OwnSpeed>>, PointError> {
    let SpeedKeys { bandwidths, latencies } = settings.read()?;
    for (key, list) in [("bandwidths", &bandwidths), ("latencies", &latencies)] {
        if let Some(listed) = list.as_ref().map(Vec::len).filter(|&listed| listed != count) {
            let problem = format!("`{key}` has {listed} values: give {count}, one for each {what}");
            return Err(PointError::skipped(problem).about(key));
        }
    }
    let speed = |at: usize| {
        OwnSpeed::new(bandwidths.as_ref().map(|it| it[at]), latencies.as_ref().map(|it| it[at]))
    };
    Ok((bandwidths.is_some() || latencies.is_some()).then(|| (0..count).map(speed).collect()))
}

/// A processor whose only link leads to a switch is a terminal of that switch.
fn with_switches(network: Network, settings: &Settings) -> Result<Network, PointError> {
    match settings.read::<SwitchKeys>()?.processors {
        None => Ok(network),
        Some(_) if network.has_switches() => {
            Err(PointError::skipped("it has switches already: remove `processors`"))
        }
        // Names are numbered as they appear, so the last nodes need not be the switches that were meant.
        Some(processors)
            if network.has_names()
                && (processors..network.nodes())
                    .any(|it| network.neighbors(Node(it)).count() < 2) =>
        {
            Err(PointError::skipped(
                "this would make a switch of a node with one link: name the `switches` instead",
            ))
        }
        Some(processors) => network.with_switches(processors, |_| true).map_err(Into::into),
    }
    .map_err(|error| error.about("processors"))
}

pub(crate) fn register(registry: &mut Registry) {
    topologies::register(registry);
    routers::register(registry);
    patterns::register(registry);
    allocators::register(registry);
    subcube_strategies::register(registry);
    schedules::register(registry);
    algorithms::register(registry);
    mappings::register(registry);
    #[cfg(feature = "script")]
    scripts::register(registry);
    imports::register(registry);
    workloads::register(registry);
    kinds::register(registry);
}
