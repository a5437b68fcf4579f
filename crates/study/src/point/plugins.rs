//! Building the plugins that a point names.

use std::sync::{Arc, PoisonError};

use cubenet_config::{Plugin, Role};
use cubenet_routing::Router;
use cubenet_topology::Network;

use super::Point;
use crate::registry::with_detours;
use crate::{Pluggable, PointError, Setup};

impl Point<'_> {
    /// Builds the plugin that a key names.
    pub fn build<T: Pluggable + ?Sized>(
        &self,
        key: &str,
        network: &Network,
    ) -> Result<Box<T>, PointError> {
        self.build_plugin(self.settings.get(key)?, network).map_err(|error| error.about(key))
    }

    /// Builds a plugin. Its seed depends on its role, its name and its settings.
    pub fn build_plugin<T: Pluggable + ?Sized>(
        &self,
        plugin: &Plugin,
        network: &Network,
    ) -> Result<Box<T>, PointError> {
        self.build_seeded(plugin, network, None)
    }

    /// Builds a plugin, with the [`seed`](Self::seed) of `purpose` if there is one.
    pub fn build_seeded<T: Pluggable + ?Sized>(
        &self,
        plugin: &Plugin,
        network: &Network,
        purpose: Option<&str>,
    ) -> Result<Box<T>, PointError> {
        let identity = &format!("{} {}", T::ROLE, plugin.identity());
        let seed = &|| self.seed(purpose.unwrap_or(identity));
        let note = &|note: String| {
            self.notes.lock().unwrap_or_else(PoisonError::into_inner).insert(note);
        };
        let (settings, point, kept) = (&plugin.settings, self.settings, &self.common.kept);
        self.registry()
            .build_from(plugin, &Setup { network, settings, point, seed, note, identity, kept })
    }

    /// The plugin that a key names, or else the one called `default`.
    pub fn plugin_or(&self, key: &str, role: Role, default: &str) -> Result<Plugin, PointError> {
        match self.settings.optional::<&Plugin>(key)? {
            Some(plugin) => Ok(plugin.clone()),
            None => self.common.registry.parse(role, default).map_err(PointError::skipped),
        }
    }

    /// The router of the key `router`, and its label. Without that key, it is as in
    /// [`Registry::default_router`](crate::Registry::default_router).
    pub fn router(&self) -> Result<(Arc<dyn Router>, String), PointError> {
        self.router_or(self.topology()?.usual_router())
    }

    /// As [`router`](Self::router), with another router in place of the network's usual one.
    pub fn router_or(&self, usual: &str) -> Result<(Arc<dyn Router>, String), PointError> {
        let network = self.network()?;
        let build = |plugin: &Plugin, network: &Network| self.build_plugin(plugin, network);
        let shared = self.share(&["router"], &format!("router or {usual}"), || {
            let plugin = self.plugin_or("router", Role::Router, usual)?;
            let (router, label) = match self.settings.is_given("router") {
                true => (build(&plugin, &network)?, plugin.label),
                false => with_detours(&network, &plugin, build)?,
            };
            Ok((Arc::<dyn Router>::from(router), label))
        });
        Ok(Arc::unwrap_or_clone(shared.map_err(|error| error.about("router"))?))
    }
}
