//! The plugins that come with cubenet, added through the same calls as anyone's.

mod allocators;
mod own_networks;
mod patterns;
mod routers;
mod schedules;
mod scripts;
mod subcube_strategies;
mod topologies;
mod workloads;

use crate::{Registry, kinds};

impl Registry {
    /// A registry of all built-in plugins.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        topologies::register(&mut registry);
        own_networks::register(&mut registry);
        routers::register(&mut registry);
        patterns::register(&mut registry);
        allocators::register(&mut registry);
        subcube_strategies::register(&mut registry);
        schedules::register(&mut registry);
        scripts::register(&mut registry);
        workloads::register(&mut registry);
        kinds::register(&mut registry);
        registry.mark_built_in();
        registry
    }
}
