//! The plugins that come with cubenet. They use only what a stranger's crate can use, which the tests
//! show by compiling this module outside the crate.

mod allocators;
mod imports;
mod kinds;
mod patterns;
mod routers;
mod schedules;
#[cfg(feature = "script")]
mod scripts;
mod subcube_strategies;
mod topologies;
mod workloads;

use cubenet_config::{Type, keys};

use crate::Registry;

keys! {
    struct Named {
        /// what results and figures call it
        name: Option<String> => Type::Text;
    }
}

pub(crate) fn register(registry: &mut Registry) {
    topologies::register(registry);
    routers::register(registry);
    patterns::register(registry);
    allocators::register(registry);
    subcube_strategies::register(registry);
    schedules::register(registry);
    #[cfg(feature = "script")]
    scripts::register(registry);
    imports::register(registry);
    workloads::register(registry);
    kinds::register(registry);
}
