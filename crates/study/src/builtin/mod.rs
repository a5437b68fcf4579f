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

use cubenet_config::{Settings, Type, keys};
use cubenet_topology::Network;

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
}

/// A processor whose only link leads to a switch is a terminal of that switch.
fn with_switches(network: Network, settings: &Settings) -> Result<Network, PointError> {
    match settings.read::<SwitchKeys>()?.processors {
        None => Ok(network),
        Some(_) if network.has_switches() => {
            Err(PointError::skipped("the file has its own switches: remove `processors`"))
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
