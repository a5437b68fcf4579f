//! What the plugins that work on a network have in common: their roles, what they are built from,
//! and what their estimates of memory are told.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use cubenet_allocation::Allocator;
use cubenet_config::{Role, Settings};
use cubenet_packets::traffic::Traffic;
use cubenet_routing::Router;
use cubenet_simulation::collective::Algorithm;
use cubenet_simulation::exchange::Schedule;
use cubenet_simulation::jobs::{Scheduler, Workload};
use cubenet_simulation::mapping::Mapping;
use cubenet_topology::Network;

use crate::PointError;

/// A trait whose implementations are built for a network, and added with [`Registry::add`](crate::Registry::add).
pub trait Pluggable: 'static {
    /// The part that they play.
    const ROLE: Role;
}

impl Pluggable for dyn Router {
    const ROLE: Role = Role::Router;
}

impl Pluggable for dyn Allocator {
    const ROLE: Role = Role::Allocator;
}

impl Pluggable for dyn Schedule {
    const ROLE: Role = Role::Schedule;
}

impl Pluggable for dyn Algorithm {
    const ROLE: Role = Role::Algorithm;
}

impl Pluggable for dyn Mapping {
    const ROLE: Role = Role::Mapping;
}

impl Pluggable for dyn Traffic {
    const ROLE: Role = Role::Traffic;
}

impl Pluggable for dyn Scheduler {
    const ROLE: Role = Role::Scheduler;
}

impl Pluggable for dyn Workload {
    const ROLE: Role = Role::Workload;
}

/// What has been built for several points, by a key that names all that it depends on.
pub(crate) type Cache = Mutex<HashMap<String, Arc<dyn Any + Send + Sync>>>;

/// What a [`Pluggable`] is built from.
#[non_exhaustive]
pub struct Setup<'a> {
    /// The network that it will work on.
    pub network: &'a Network,
    /// Its own parameters.
    pub settings: &'a Settings,
    /// The settings of the point that it is built for. They are empty outside an experiment.
    pub point: &'a Settings,
    pub(crate) seed: &'a dyn Fn() -> u64,
    pub(crate) note: &'a dyn Fn(String),
    /// The plugin's role and identity.
    pub(crate) identity: &'a str,
    pub(crate) kept: &'a Cache,
}

impl Setup<'_> {
    /// The seed for this plugin and replication. Asking for it marks the point as random.
    pub fn seed(&self) -> u64 {
        (self.seed)()
    }

    /// Adds a caveat to the row, such as what was skipped in a file.
    pub fn note(&self, note: impl ToString) {
        (self.note)(note.to_string());
    }

    /// Reads something once for all points that give this plugin the same settings.
    ///
    /// It must depend on those settings alone. Other points wait for it, so `read` must not use rayon.
    pub fn once<T: Send + Sync + 'static>(
        &self,
        read: impl FnOnce() -> Result<T, PointError>,
    ) -> Result<Arc<T>, PointError> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = kept.get(self.identity).and_then(|found| found.clone().downcast().ok())
        {
            return Ok(found);
        }
        let built = Arc::new(read()?);
        kept.insert(self.identity.to_owned(), built.clone());
        Ok(built)
    }
}

/// How much a point sends, for a plugin's estimate of its memory. All are zero if it is no exchange.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ExchangeSize {
    /// The sources of all tasks.
    pub sources: f64,
    /// The messages of all tasks.
    pub messages: f64,
    /// Roughly the directed links that they touch.
    pub links: f64,
}

impl ExchangeSize {
    /// The size of an exchange on a network.
    pub fn new(network: &Network, sources: f64, messages: f64) -> Self {
        let links = (network.nodes() as f64 * f64::from(network.ports())).min(8.0 * messages);
        Self { sources, messages, links }
    }
}
