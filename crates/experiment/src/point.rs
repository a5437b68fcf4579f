//! What a plugin is told while it runs.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use cubenet_routing::Router;
use cubenet_simulation::Progress;
use cubenet_topology::Network;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Experiment, Pluggable, Plugin, PointError, Role, Settings, faults};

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
}

/// Routers that took a table to build, by topology and router.
pub(crate) type Routers = Mutex<HashMap<(String, String), Arc<dyn Router>>>;

/// One replication of one combination of settings.
pub struct Point<'a> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) settings: &'a Settings,
    pub(crate) index: u64,
    pub(crate) replication: u64,
    /// Where files go; `None` in a dry run.
    pub(crate) folder: Option<&'a Path>,
    pub(crate) progress: Progress<'a>,
    pub(crate) random: AtomicBool,
    pub(crate) network: OnceLock<Result<Network, PointError>>,
    pub(crate) files: Mutex<Vec<PointFile>>,
    /// What its plugins noted while they were built.
    pub(crate) notes: Mutex<BTreeSet<String>>,
}

/// A file that one row wrote.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PointFile {
    subfolder: String,
    extension: String,
    /// The name that the row was given, relative to the folder.
    pub(crate) name: String,
    /// Known once the row is finished.
    pub(crate) sha256: String,
}

impl PointFile {
    pub(crate) fn name_for(&self, index: u64, replication: u64) -> String {
        let Self { subfolder, extension, .. } = self;
        match replication {
            0 => format!("{subfolder}/point-{index:04}.{extension}"),
            _ => format!("{subfolder}/point-{index:04}-{replication}.{extension}"),
        }
    }
}

impl<'a> Point<'a> {
    /// The first replication, as a dry run sees it.
    pub(crate) fn new(experiment: &'a Experiment, settings: &'a Settings, index: u64) -> Self {
        Self {
            experiment,
            settings,
            index,
            replication: 0,
            folder: None,
            progress: &|_, _| {},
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
        self.network.get_or_init(|| faults::apply(self.shared_network()?, self)).clone()
    }

    pub(crate) fn shared_network(&self) -> Result<&Network, PointError> {
        let topology: &Plugin = self.settings.get("topology")?;
        let built = self.experiment.networks.get(&topology.identity());
        built.ok_or_else(|| PointError::Failed("`topology` is not declared as one".to_owned()))
    }

    /// Builds the plugin that a key names.
    pub fn build<T: Pluggable + ?Sized>(
        &self,
        key: &str,
        network: &Network,
    ) -> Result<Box<T>, PointError> {
        self.build_plugin(self.settings.get(key)?, network).map_err(|error| error.about(key))
    }

    pub(crate) fn build_plugin<T: Pluggable + ?Sized>(
        &self,
        plugin: &Plugin,
        network: &Network,
    ) -> Result<Box<T>, PointError> {
        let seed = || self.seed(&format!("{} {}", T::ROLE, plugin.identity()));
        let note = |note: String| {
            self.notes.lock().unwrap_or_else(PoisonError::into_inner).insert(note);
        };
        let setup = Setup {
            network,
            settings: &plugin.settings,
            point: self.settings,
            seed: &seed,
            note: &note,
        };
        self.experiment.registry.build_from(plugin, &setup)
    }

    /// The plugin that a key names, or else the one called `default`.
    pub(crate) fn plugin_or(
        &self,
        key: &str,
        role: Role,
        default: &str,
    ) -> Result<Plugin, PointError> {
        match self.settings.optional::<&Plugin>(key)? {
            Some(plugin) => Ok(plugin.clone()),
            None => self.experiment.registry.parse(role, default).map_err(PointError::skipped),
        }
    }

    /// The router of the key `router` or else the network's default, and its label.
    pub fn router(&self) -> Result<(Arc<dyn Router>, String), PointError> {
        let (network, registry) = (self.network()?, &self.experiment.registry);
        let plugin = match self.settings.optional::<&Plugin>("router")? {
            Some(plugin) => plugin.clone(),
            None => registry.default_router(&network).map_err(PointError::skipped)?,
        };
        let key = (self.settings.get::<&Plugin>("topology")?.identity(), plugin.identity());
        let cache = || self.experiment.routers.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = std::ptr::addr_eq(network.topology(), self.shared_network()?.topology());
        if let Some(router) = cache().get(&key).filter(|_| shared) {
            return Ok((router.clone(), plugin.label));
        }
        let was_random = self.random.swap(false, Ordering::Relaxed);
        let built = self.build_plugin::<dyn Router>(&plugin, &network);
        let is_random = self.random.fetch_or(was_random, Ordering::Relaxed);
        let router: Arc<dyn Router> = built.map_err(|error| error.about("router"))?.into();
        if shared && !is_random {
            cache().insert(key, router.clone());
        }
        Ok((router, plugin.label))
    }

    /// Creates this point's own CSV file in a subfolder of the results, and gives its relative path.
    ///
    /// A cell that holds exactly this path follows the file if a later sweep renumbers the point.
    pub fn create_file(&self, subfolder: &str) -> Result<(String, BufWriter<File>), PointError> {
        self.create_file_as(subfolder, "csv")
    }

    pub(crate) fn create_file_as(
        &self,
        subfolder: &str,
        extension: &str,
    ) -> Result<(String, BufWriter<File>), PointError> {
        let folder = self
            .folder
            .ok_or_else(|| PointError::Failed("a dry run writes no files".to_owned()))?;
        let (subfolder, extension) = (subfolder.to_owned(), extension.to_owned());
        let mut own = PointFile { subfolder, extension, ..PointFile::default() };
        let name = own.name_for(self.index, self.replication);
        let file = fs::create_dir_all(folder.join(&own.subfolder))
            .and_then(|()| File::create(folder.join(&name)));
        let file =
            file.map_err(|error| PointError::Failed(format!("cannot write {name}: {error}")))?;
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        own.name.clone_from(&name);
        files.retain(|earlier| earlier.name != name);
        files.push(own);
        Ok((name, BufWriter::new(file)))
    }
}
