//! The registry: for each name that a file can use, the keys that it declares and the code that builds it.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use cubenet_config::{About, Catalog, InputError, Plugin, Role, Settings, Type, keys};
use cubenet_routing::{Detours, Router};
use cubenet_topology::Network;

use crate::PointError;
use crate::faults::{self, ListedFaults};
use crate::plugin::{Cache, ExchangeSize, Pluggable, Setup};

type Factory<T> = Box<dyn Fn(&Setup) -> Result<Box<T>, PointError> + Send + Sync>;
type TopologyFactory = Box<dyn Fn(&Settings) -> Result<Network, PointError> + Send + Sync>;
type Estimate = Arc<dyn Fn(&Settings, ExchangeSize) -> f64 + Send + Sync>;

keys! {
    struct Name {
        /// what results and figures call the network
        name: Option<String> => Type::Text;
    }
}

#[derive(Clone)]
struct Entry {
    factory: Arc<dyn Any + Send + Sync>,
    memory: Option<Estimate>,
}

/// Maps names to plugins. The built-in ones are added in the same way as anyone's.
///
/// A plugin replaces a built-in one of the same role and name, so a new built-in breaks nobody.
#[derive(Clone, Default)]
pub struct Registry {
    pub(crate) catalog: Catalog,
    entries: HashMap<(Role, &'static str), Entry>,
    last: Option<(Role, &'static str)>,
}

impl Registry {
    pub(crate) fn push(
        &mut self,
        role: Role,
        about: About,
        factory: impl Any + Send + Sync,
    ) -> &mut Self {
        self.last = Some((role, about.name));
        self.entries.insert((role, about.name), Entry { factory: Arc::new(factory), memory: None });
        self.catalog.add(role, about);
        self
    }

    /// Adds anything [`Pluggable`]: `add::<dyn Router>(about, |setup| ...)`.
    pub fn add<T: Pluggable + ?Sized>(
        &mut self,
        about: About,
        build: impl Fn(&Setup) -> Result<Box<T>, PointError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.push(T::ROLE, about, Box::new(build) as Factory<T>)
    }

    /// Says roughly how many bytes a point needs for the plugin that was added last, given that
    /// plugin's settings. The runner starts no more points at once than fit in memory.
    pub fn estimating(
        &mut self,
        bytes: impl Fn(&Settings, ExchangeSize) -> f64 + Send + Sync + 'static,
    ) -> &mut Self {
        if let Some(entry) = self.last.and_then(|last| self.entries.get_mut(&last)) {
            entry.memory = Some(Arc::new(bytes));
        }
        self
    }

    /// Adds a kind of network. It gets the keys `name`, `faulty_nodes` and `faulty_links` too.
    pub fn add_topology(
        &mut self,
        about: About,
        build: impl Fn(&Settings) -> Result<Network, PointError> + Send + Sync + 'static,
    ) -> &mut Self {
        let about = about.with_keys::<Name>().with_keys::<ListedFaults>();
        self.push(Role::Topology, about, Box::new(build) as TopologyFactory)
    }

    /// The plugins of a role, in the order in which they were added.
    pub fn entries(&self, role: Role) -> impl Iterator<Item = &About> {
        self.catalog.entries(role)
    }

    /// Fails if two plugins of one role have the same name.
    pub fn check(&self) -> Result<(), InputError> {
        self.catalog.check()
    }

    /// Reads a plugin as it is written on a command line: a name, a shorthand or a TOML file.
    pub fn parse(&self, role: Role, text: &str) -> Result<Plugin, InputError> {
        self.catalog.parse(role, text)
    }

    /// Reads a plugin from a struct or a map with its keys, `kind` among them.
    pub fn parse_values(
        &self,
        role: Role,
        values: &impl serde::Serialize,
    ) -> Result<Plugin, InputError> {
        self.catalog.parse_values(role, values)
    }

    /// Builds a network.
    pub fn network(&self, topology: &Plugin) -> Result<Network, InputError> {
        let settings = &topology.settings;
        self.factory::<TopologyFactory>(Role::Topology, &topology.name)
            .and_then(|build| faults::apply_listed(&build(settings)?, settings))
            .map_err(|error| match error.key().and_then(|key| settings.origin(key)) {
                Some(origin) => origin.error(&error),
                None => InputError::new(&error),
            })
    }

    /// Builds anything [`Pluggable`]. `seed` is asked for only if the plugin is random.
    pub fn build<T: Pluggable + ?Sized>(
        &self,
        plugin: &Plugin,
        network: &Network,
        seed: &dyn Fn() -> u64,
    ) -> Result<Box<T>, PointError> {
        let (settings, point, kept) = (&plugin.settings, &Settings::default(), &Cache::default());
        self.build_from(
            plugin,
            &Setup { network, settings, point, seed, note: &drop, identity: "", kept },
        )
    }

    pub(crate) fn build_from<T: Pluggable + ?Sized>(
        &self,
        plugin: &Plugin,
        setup: &Setup,
    ) -> Result<Box<T>, PointError> {
        self.factory::<Factory<T>>(T::ROLE, &plugin.name)?(setup)
    }

    /// What a plugin has said by [`estimating`](Self::estimating), or else zero.
    pub fn memory(&self, role: Role, plugin: &Plugin, size: ExchangeSize) -> f64 {
        let estimate = self.entry(role, &plugin.name).and_then(|entry| entry.memory.as_ref());
        estimate.map_or(0.0, |bytes| bytes(&plugin.settings, size))
    }

    /// The router for when none is named, and its label. It is the one that the network itself names.
    /// Where faults break a path of that router, the pair goes round.
    pub fn default_router(
        &self,
        network: &Network,
    ) -> Result<(Box<dyn Router>, String), PointError> {
        let usual = self.parse(Role::Router, network.usual_router());
        with_detours(network, &usual.map_err(PointError::skipped)?, |plugin, intact| {
            self.build(plugin, intact, &|| 1)
        })
    }

    fn entry(&self, role: Role, name: &str) -> Option<&Entry> {
        let about = self.entries(role).find(|about| about.name == name)?;
        self.entries.get(&(role, about.name))
    }

    pub(crate) fn factory<F: 'static>(&self, role: Role, name: &str) -> Result<&F, PointError> {
        let factory = self.entry(role, name).and_then(|entry| entry.factory.downcast_ref());
        factory.ok_or_else(|| PointError::Failed(format!("there is no {role} `{name}`")))
    }
}

/// Builds a router for the network without its faults, and lets its broken paths go round them.
pub(crate) fn with_detours(
    network: &Network,
    usual: &Plugin,
    build: impl FnOnce(&Plugin, &Network) -> Result<Box<dyn Router>, PointError>,
) -> Result<(Box<dyn Router>, String), PointError> {
    let router = build(usual, network.intact())?;
    Ok(match network.faults() {
        None => (router, usual.label.clone()),
        Some(_) => (Box::new(Detours::new(network, router)), format!("{}+detours", usual.label)),
    })
}
