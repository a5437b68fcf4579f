//! An experiment file, read and checked.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use cubenet_simulation::jobs::Stream;
use cubenet_topology::Network;

use crate::figures::FigureSpec;
use crate::input::{Entry, Expander, MAX_POINTS, Origin, Raw, same_name};
use crate::point::Shared;
use crate::run::Tables;
use crate::sweep::{RUN_KEYS, Sweep};
use crate::{ExperimentKind, InputError, InputFile, Registry, Role, RunOptions, Type, Value};

/// A sweep of points whose keys, names, ranges, networks and figures are all known to be valid.
pub struct Experiment {
    /// How it is run.
    pub options: RunOptions,
    pub(crate) name: String,
    pub(crate) kind_name: &'static str,
    pub(crate) kind: Arc<dyn ExperimentKind>,
    pub(crate) registry: Registry,
    pub(crate) sweep: Sweep,
    pub(crate) replications: u64,
    pub(crate) tables: Tables,
    pub(crate) plots: Vec<FigureSpec>,
    /// Whether the file says `plot = []`.
    pub(crate) no_plots: bool,
    /// The file, and each `--set`.
    pub(crate) source: Origin,
    pub(crate) overrides: Vec<String>,
    pub(crate) files: BTreeSet<InputFile>,
    pub(crate) networks: HashMap<String, Network>,
    pub(crate) shared: Shared,
    /// The logs that have been read, by their identity.
    pub(crate) logs: Mutex<HashMap<String, Arc<Stream>>>,
}

impl Experiment {
    /// Reads a file. Each of `assignments` is a `KEY=VALUE` that overrides it.
    pub fn load(
        registry: &Registry,
        path: &Path,
        assignments: &[String],
    ) -> Result<Self, InputError> {
        let (mut entries, origin, file) = Raw::read(path)?;
        let mut changes = Vec::new();
        for assignment in assignments {
            let change = Raw::assignment(assignment)?;
            if RUN_KEYS.iter().any(|key| same_name(key, change.head())) {
                change.set_in(&mut entries);
            } else {
                changes.push(change);
            }
        }
        let mut expander = Expander::new(registry);
        let about = registry.take_kind(Role::Experiment, &mut entries, &origin)?;
        let kind = registry.kind(about.name).map_err(InputError::new)?;
        let mut take = |key: &str, takes: Type| {
            let entry = Entry::take(&mut entries, key);
            entry.map(|entry| expander.single(key, &takes, &entry.value)).transpose()
        };
        let stem = || path.file_stem().unwrap_or_default().display().to_string();
        let name = take("name", Type::Text)?.map_or_else(stem, |name| name.to_string());
        let replications = match take("replications", Type::Integer(1, MAX_POINTS as i64))? {
            Some(Value::Integer(count)) => count as u64,
            _ => 1,
        };
        let plots = Entry::take(&mut entries, "plot");

        let sweep =
            Sweep::new(&mut expander, entries, &changes, &about.parameters, replications, &origin)?;
        let tables = Tables::new(&sweep, &**kind);
        let networks = build_networks(
            registry,
            &sweep,
            about
                .parameters
                .iter()
                .any(|parameter| parameter.takes == Type::Plugin(Role::Topology)),
        )?;
        let mut experiment = Self {
            options: RunOptions::default(),
            name,
            kind_name: about.name,
            kind: kind.clone(),
            registry: registry.clone(),
            sweep,
            replications,
            tables,
            plots: Vec::new(),
            no_plots: false,
            source: origin,
            overrides: assignments.to_vec(),
            files: BTreeSet::from([file]),
            networks,
            shared: Shared::default(),
            logs: Mutex::default(),
        };
        if let Some(plots) = plots {
            experiment.plots =
                FigureSpec::read_raw(&mut expander, &plots.value, &experiment.outline())?;
            experiment.no_plots = experiment.plots.is_empty();
        }
        for figure in &experiment.plots {
            figure.check_stored(|key| experiment.sweep.is_ever_true(key), about.name)?;
        }
        experiment.files.extend(expander.files);
        match experiment.files.iter().find(|file| file.has_changed()) {
            Some(file) => Err(InputError::new(format!(
                "{} changed while it was being read",
                file.path.display()
            ))),
            None => Ok(experiment),
        }
    }

    /// The key `name`, or else the file's name without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of combinations of settings.
    pub fn points(&self) -> u64 {
        self.sweep.points
    }

    /// The number of rows for each point.
    pub fn replications(&self) -> u64 {
        self.replications
    }

    /// `results/<name>`, with the name made safe as one file name. A shard has its own.
    pub fn default_folder(&self) -> PathBuf {
        let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '-' };
        let name: String = self.name.chars().take(60).map(safe).collect();
        let name = name.trim_matches(['.', '-']);
        let name = if name.is_empty() { "experiment" } else { name };
        let shard =
            self.options.shard.map(|shard| format!("-shard-{}-of-{}", shard.index, shard.count));
        Path::new("results").join(format!("{name}{}", shard.unwrap_or_default()))
    }
}

/// Every network now, so that a faulty one is reported before any point runs.
fn build_networks(
    registry: &Registry,
    sweep: &Sweep,
    declared: bool,
) -> Result<HashMap<String, Network>, InputError> {
    let mut networks = HashMap::new();
    let axes = sweep
        .cases
        .iter()
        .flat_map(|case| &case.axes)
        .filter(|axis| declared && &*axis.key == "topology");
    for (value, origin) in axes.flat_map(|axis| &axis.values) {
        let Value::Plugin(topology) = value else { continue };
        if let std::collections::hash_map::Entry::Vacant(slot) = networks.entry(topology.identity())
        {
            let located = |error: InputError| origin.iter().fold(error, InputError::or_at);
            slot.insert(registry.network(topology).map_err(located)?);
        }
    }
    Ok(networks)
}
