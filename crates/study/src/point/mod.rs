//! One replication of one point, as a kind of experiment sees it: its settings, its seeds and its network.

mod files;
mod plugins;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cubenet_config::{Plugin, Settings, Value};
use cubenet_simulation::Progress;
use cubenet_topology::Network;
use sha2::{Digest, Sha256};

use self::files::OpenFile;
pub use self::files::PointFile;
use crate::plugin::Cache;
use crate::{Bytes, PointError, Registry, faults};

/// What [`ExperimentKind::settle`](crate::ExperimentKind::settle) chose, by names of its own.
pub type Settled = BTreeMap<&'static str, u64>;

/// What all points of a study have in common.
pub(crate) struct Common {
    pub(crate) registry: Registry,
    /// By the identity of their topology.
    pub(crate) networks: HashMap<String, Network>,
    /// For [`Point::share`].
    pub(crate) shared: Cache,
    /// For [`Setup::once`](crate::Setup::once).
    pub(crate) kept: Cache,
    pub(crate) settled: OnceLock<Settled>,
}

/// One replication of one combination of settings.
pub struct Point<'a> {
    pub(crate) common: &'a Common,
    pub(crate) settings: &'a Settings,
    pub(crate) index: u64,
    pub(crate) replication: u64,
    /// Where files go; `None` keeps them in memory.
    pub(crate) folder: Option<&'a Path>,
    pub(crate) progress: Progress<'a>,
    pub(crate) memory_limit: u64,
    pub(crate) random: AtomicBool,
    pub(crate) network: OnceLock<Result<Network, PointError>>,
    pub(crate) files: Mutex<Vec<OpenFile>>,
    /// What its plugins noted while they were built.
    pub(crate) notes: Mutex<BTreeSet<String>>,
}

impl<'a> Point<'a> {
    /// The first replication, as a dry run sees it.
    pub(crate) fn new(common: &'a Common, settings: &'a Settings, index: u64) -> Self {
        Self {
            common,
            settings,
            index,
            replication: 0,
            folder: None,
            progress: &|_, _| {},
            memory_limit: u64::MAX,
            random: AtomicBool::new(false),
            network: OnceLock::new(),
            files: Mutex::default(),
            notes: Mutex::default(),
        }
    }

    /// The value of every key.
    pub fn settings(&self) -> &Settings {
        self.settings
    }

    /// The number of the replication, from 0.
    pub fn replication(&self) -> u64 {
        self.replication
    }

    /// Shows the user how far a long point has come.
    pub fn progress(&self) -> Progress<'_> {
        self.progress
    }

    /// The seed of one random stream. Only a point that asks for one is run again for each replication.
    ///
    /// `purpose` names the draw and the parameters that shape it, and nothing else. Then points
    /// that differ only in what is being compared meet the same draws.
    pub fn seed(&self, purpose: &str) -> u64 {
        self.random.store(true, Ordering::Relaxed);
        let seed: u64 = self.settings.get("seed").unwrap_or(1);
        let hash = Sha256::digest(format!("{seed}/{}/{purpose}", self.replication));
        hash[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    /// The network of the key `topology`, with this point's faults. Without any, it and its tables
    /// are shared with all points that name the same one.
    pub fn network(&self) -> Result<Network, PointError> {
        self.network
            .get_or_init(|| {
                faults::apply(self.topology()?, self.settings, |purpose| self.seed(purpose))
            })
            .clone()
    }

    /// The network of the key `topology`, before this point adds its own faults. It costs nothing.
    pub fn topology(&self) -> Result<&Network, PointError> {
        let topology: &Plugin = self.settings.get("topology")?;
        let built = self.common.networks.get(&topology.identity());
        built.ok_or_else(|| PointError::Failed("`topology` is not declared as one".to_owned()))
    }

    /// Whether this point lists or draws faults of its own.
    pub fn has_faults(&self) -> bool {
        faults::LISTED.iter().any(|key| self.settings.is_given(key))
            || faults::are_drawn(self.settings)
    }

    /// The plugins that the experiment was read with.
    pub fn registry(&self) -> &Registry {
        &self.common.registry
    }

    /// A default that the kind [settled](crate::ExperimentKind::settle) for all points.
    pub fn settled(&self, name: &str) -> Option<u64> {
        self.common.settled.get()?.get(name).copied()
    }

    /// Equal for points that agree in their network and in `keys`.
    pub(crate) fn identity(&self, keys: &[&str]) -> String {
        let network = ["topology"].iter().chain(&faults::LISTED).chain(&faults::DRAWN);
        let values = network.chain(keys).map(|key| self.settings.value(key).map(Value::identity));
        format!("{:?}", values.collect::<Vec<_>>())
    }

    /// Builds something once for all points that agree in `what`, in their network and in `keys`.
    ///
    /// Nothing is kept that depends on a random draw. Two threads may both build it, since one
    /// that waited could be holding up the other's parallel work.
    pub fn share<T: Send + Sync + 'static>(
        &self,
        keys: &[&str],
        what: &str,
        build: impl FnOnce() -> Result<T, PointError>,
    ) -> Result<Arc<T>, PointError> {
        let key = format!("{what} {}", self.identity(keys));
        let cache = || self.common.shared.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = cache().get(&key).and_then(|found| found.clone().downcast().ok()) {
            return Ok(found);
        }
        let was_random = self.random.swap(false, Ordering::Relaxed);
        let built = build();
        let is_random = self.random.fetch_or(was_random, Ordering::Relaxed);
        let built = Arc::new(built?);
        let has_notes = !self.notes.lock().unwrap_or_else(PoisonError::into_inner).is_empty();
        if !is_random && !faults::are_drawn(self.settings) && !has_notes {
            cache().insert(key, built.clone());
        }
        Ok(built)
    }

    /// Fails if this much memory is more than the run may use. It is for sizes that a point learns
    /// only as it runs, which [`ExperimentKind::memory`](crate::ExperimentKind::memory) cannot tell.
    pub fn check_memory(&self, bytes: u64) -> Result<(), PointError> {
        if bytes <= self.memory_limit {
            return Ok(());
        }
        let sizes = ["k", "tasks", "task", "grid", "parts", "demand", "workload", "topology"];
        let keys = Vec::from_iter(sizes.into_iter().filter(|key| self.settings.is_given(key)));
        let what =
            if keys.is_empty() { "it".to_owned() } else { format!("`{}`", keys.join("` or `")) };
        Err(PointError::Failed(format!(
            "it needs about {} of memory, and the limit is {}: shrink {what}, or raise --memory",
            Bytes(bytes),
            Bytes(self.memory_limit)
        )))
    }

    /// What was noted of its network, and by its plugins.
    pub(crate) fn all_notes(&self) -> Vec<String> {
        let of_network = self.topology().map_or(&[][..], Network::notes);
        of_network
            .iter()
            .chain(&*self.notes.lock().unwrap_or_else(PoisonError::into_inner))
            .cloned()
            .collect()
    }
}

/// A plugin that panics fails its own point, not the run.
pub(crate) fn guarded<T>(run: impl FnOnce() -> Result<T, PointError>) -> Result<T, PointError> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(PointError::Failed(format!("panicked: {}", message.unwrap_or("no message"))))
    })
}
