//! Everything that a file can name.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use cubenet_allocation::Allocator;
use cubenet_routing::Router;
use cubenet_simulation::exchange::Schedule;
use cubenet_simulation::jobs::{Scheduler, Workload};
use cubenet_simulation::traffic::Traffic;
use cubenet_topology::Network;

use crate::input::{Entry, Expander, Origin, Raw, Shape, find_name, same_name};
use crate::{
    ExperimentKind, InputError, Parameter, Plugin, PointError, Settings, Setup, Type, faults,
};

/// The part that a plugin plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// A kind of network.
    Topology,
    /// A [`Router`].
    Router,
    /// An [`Allocator`].
    Allocator,
    /// A [`Schedule`].
    Schedule,
    /// A [`Traffic`] pattern.
    Traffic,
    /// A job [`Scheduler`].
    Scheduler,
    /// A [`Workload`].
    Workload,
    /// An [`ExperimentKind`].
    Experiment,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] = &[
        Self::Topology,
        Self::Router,
        Self::Allocator,
        Self::Schedule,
        Self::Traffic,
        Self::Scheduler,
        Self::Workload,
        Self::Experiment,
    ];

    /// The role as a noun.
    pub fn name(self) -> &'static str {
        match self {
            Self::Topology => "topology",
            Self::Router => "router",
            Self::Allocator => "allocator",
            Self::Schedule => "schedule",
            Self::Traffic => "traffic",
            Self::Scheduler => "scheduler",
            Self::Workload => "workload",
            Self::Experiment => "experiment",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A trait whose implementations are built for a network, and added with [`Registry::add`].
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

impl Pluggable for dyn Traffic {
    const ROLE: Role = Role::Traffic;
}

impl Pluggable for dyn Scheduler {
    const ROLE: Role = Role::Scheduler;
}

impl Pluggable for dyn Workload {
    const ROLE: Role = Role::Workload;
}

/// What users are told of a plugin, and what they may set.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct About {
    /// The name in files, in `kebab-case`.
    pub name: &'static str,
    /// One line.
    pub summary: &'static str,
    /// Its keys.
    pub parameters: Vec<Parameter>,
    /// A bare path with one of these extensions means this plugin, with the path as its `file`.
    pub extensions: &'static [&'static str],
}

impl About {
    /// A plugin with no parameters yet.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, parameters: Vec::new(), extensions: &[] }
    }

    /// Sets the [`extensions`](Self::extensions).
    pub fn reads(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    /// Adds a parameter.
    pub fn with(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self
    }
}

type Factory<T> = Box<dyn Fn(&Setup) -> Result<Box<T>, PointError> + Send + Sync>;
type TopologyFactory = Box<dyn Fn(&Settings) -> Result<Network, PointError> + Send + Sync>;

/// Maps names to plugins. The built-in ones are added in the same way as anyone's.
///
/// A plugin replaces a built-in one of the same role and name, so a new built-in breaks nobody.
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<(Role, About, Arc<dyn Any + Send + Sync>)>,
    /// How many of the first entries are built in.
    built_in: usize,
}

impl Registry {
    /// Lets later plugins replace those that have been added so far.
    pub(crate) fn mark_built_in(&mut self) {
        self.built_in = self.entries.len();
    }

    fn push(&mut self, role: Role, about: About, factory: Arc<dyn Any + Send + Sync>) -> &mut Self {
        let mut built_in = self.entries[..self.built_in].iter();
        if let Some(at) =
            built_in.position(|old| old.0 == role && same_name(old.1.name, about.name))
        {
            self.entries.remove(at);
            self.built_in -= 1;
        }
        self.entries.push((role, about, factory));
        self
    }

    /// Adds anything [`Pluggable`]: `add::<dyn Router>(about, |setup| ...)`.
    pub fn add<T: Pluggable + ?Sized>(
        &mut self,
        about: About,
        build: impl Fn(&Setup) -> Result<Box<T>, PointError> + Send + Sync + 'static,
    ) -> &mut Self {
        self.push(T::ROLE, about, Arc::new(Box::new(build) as Factory<T>))
    }

    /// Adds a kind of network. It gets the keys `name`, `faulty_nodes` and `faulty_links` too.
    pub fn add_topology(
        &mut self,
        about: About,
        build: impl Fn(&Settings) -> Result<Network, PointError> + Send + Sync + 'static,
    ) -> &mut Self {
        let about = about.with(Parameter::optional(
            "name",
            Type::Text,
            "what results and figures call the network",
        ));
        let about = faults::listed_parameters().into_iter().fold(about, About::with);
        self.push(Role::Topology, about, Arc::new(Box::new(build) as TopologyFactory))
    }

    /// Adds a kind of experiment. It gets the key `seed` too.
    pub fn add_experiment(
        &mut self,
        about: About,
        kind: impl ExperimentKind + 'static,
    ) -> &mut Self {
        let about = about.with(Parameter::defaulted(
            "seed",
            Type::at_least(0),
            "1",
            "keys every random draw",
        ));
        self.push(Role::Experiment, about, Arc::new(Arc::new(kind) as Arc<dyn ExperimentKind>))
    }

    /// The plugins of a role, in the order in which they were added.
    pub fn entries(&self, role: Role) -> impl Iterator<Item = &About> {
        self.entries.iter().filter(move |entry| entry.0 == role).map(|entry| &entry.1)
    }

    /// Fails if two plugins of one role have the same name.
    pub fn check(&self) -> Result<(), InputError> {
        for (index, (role, about, _)) in self.entries.iter().enumerate() {
            if self.entries[..index]
                .iter()
                .any(|(other, earlier, _)| other == role && same_name(earlier.name, about.name))
            {
                return Err(InputError::new(format!(
                    "the {role} `{}` is registered twice",
                    about.name
                )));
            }
        }
        Ok(())
    }

    /// Reads a plugin as it is written on a command line: a name, a shorthand or a TOML file.
    pub fn parse(&self, role: Role, text: &str) -> Result<Plugin, InputError> {
        let origin = Origin::argument(text);
        let only =
            <[Plugin; 1]>::try_from(Expander::new(self).plugins(role, &Raw::text(text, &origin))?);
        only.map(|[plugin]| plugin)
            .map_err(|_| origin.error("this holds a sweep, which only an experiment can run"))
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
        let (settings, point) = (&plugin.settings, &Settings::default());
        self.build_from(plugin, &Setup { network, settings, point, seed, note: &drop })
    }

    pub(crate) fn build_from<T: Pluggable + ?Sized>(
        &self,
        plugin: &Plugin,
        setup: &Setup,
    ) -> Result<Box<T>, PointError> {
        self.factory::<Factory<T>>(T::ROLE, &plugin.name)?(setup)
    }

    /// The router for when none is named: `dsp` on an HHC, `shortest` elsewhere.
    pub fn default_router(&self, network: &Network) -> Result<Plugin, InputError> {
        self.parse(Role::Router, if network.layout().hhc().is_some() { "dsp" } else { "shortest" })
    }

    pub(crate) fn kind(&self, name: &str) -> Result<&Arc<dyn ExperimentKind>, PointError> {
        self.factory(Role::Experiment, name)
    }

    fn factory<F: 'static>(&self, role: Role, name: &str) -> Result<&F, PointError> {
        let entry = self.entries.iter().find(|entry| entry.0 == role && entry.1.name == name);
        entry
            .and_then(|entry| entry.2.downcast_ref())
            .ok_or_else(|| PointError::Failed(format!("there is no {role} `{name}`")))
    }

    /// The entry of a name as typed, or advice.
    pub(crate) fn find(&self, role: Role, name: &str) -> Result<&About, String> {
        let entries: Vec<&About> = self.entries(role).collect();
        find_name(name, entries.iter().map(|about| about.name)).map(|index| entries[index])
    }

    /// The plugin that reads a file of this name, which may also end in `.gz`.
    pub(crate) fn reader_of(&self, role: Role, path: &str) -> Option<&About> {
        let path = path.to_ascii_lowercase();
        let (_, extension) = path.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default();
        // Logs have all kinds of names.
        let log =
            (role == Role::Workload && extension != "toml").then(|| self.find(role, "swf").ok());
        self.entries(role)
            .filter(|about| about.extensions.contains(&extension))
            .last()
            .or(log.flatten())
    }

    pub(crate) fn advice(&self, role: Role) -> String {
        format!(
            "the choices are {}",
            self.entries(role).map(|about| about.name).collect::<Vec<_>>().join(", ")
        )
    }

    /// Removes the key `kind` from a table, and looks it up.
    pub(crate) fn take_kind(
        &self,
        role: Role,
        entries: &mut Vec<Entry>,
        table: &Origin,
    ) -> Result<&About, InputError> {
        let Some(Entry { value, .. }) = Entry::take(entries, "kind") else {
            let misspelt =
                entries.iter().find(|entry| strsim::osa_distance(&entry.key, "kind") <= 1);
            return Err(match misspelt {
                Some(entry) => entry
                    .origin
                    .error(format!("unknown key `{}`", entry.key))
                    .help("did you mean `kind`?"),
                None => table
                    .error(format!("`kind` is missing from this {role}"))
                    .help(self.advice(role)),
            });
        };
        let name = if let Shape::Text(name) = &value.shape { name.as_str() } else { "" };
        self.find(role, name).map_err(|advice| {
            value.origin.error(format!("{} is not a known {role}", value.describe())).help(advice)
        })
    }
}
