//! Reading a study: its document is checked, its networks are built and its figures are matched with
//! its columns, so that a mistake is found before any point runs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use cubenet_config::{Design, Document, InputError, Role, Type, Value};
use cubenet_topology::Network;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::plugin::Cache;
use crate::point::Common;
use crate::{Column, DetailTable, ExperimentKind, FigureSpec, Outline, Registry};

/// A sweep of points whose keys, names, ranges, networks and figures are all known to be valid.
pub struct Study {
    pub(crate) design: Design,
    pub(crate) kind: Arc<dyn ExperimentKind>,
    pub(crate) measures: Vec<Column>,
    pub(crate) details: Vec<DetailTable>,
    pub(crate) outline: Outline,
    pub(crate) common: Common,
    figures: Option<Vec<FigureSpec>>,
}

impl Study {
    /// Reads a TOML file. Each of `overrides` is a `KEY=VALUE` that wins over it.
    pub fn load(
        registry: &Registry,
        path: &Path,
        overrides: &[String],
    ) -> Result<Self, InputError> {
        Self::new(registry, Document::read(path)?, overrides)
    }

    /// Reads TOML text.
    pub fn from_text(registry: &Registry, text: &str) -> Result<Self, InputError> {
        Self::new(registry, Document::from_text(text)?, &[])
    }

    /// Takes a struct or a map with the keys of an experiment file.
    pub fn from_values(registry: &Registry, values: &impl Serialize) -> Result<Self, InputError> {
        Self::new(registry, Document::from_values(values)?, &[])
    }

    /// Checks a document, with `overrides` as in [`load`](Self::load).
    pub fn new(
        registry: &Registry,
        document: Document,
        overrides: &[String],
    ) -> Result<Self, InputError> {
        let design = Design::new(&registry.catalog, document, overrides, FigureSpec::parameters())?;
        let kind = registry.kind(design.kind.name).map_err(InputError::new)?.clone();
        let (measures, details) = (kind.columns(), kind.details());
        let outline = Outline::new(&design, &measures, &details);
        let networks = build_networks(registry, &design)?;

        let figures =
            design.plots.as_ref().map(|plots| FigureSpec::read_all(plots, &outline)).transpose()?;
        let is_set = |key: &str| {
            design.sweep.values(key).any(|(value, _)| matches!(value, Value::Bool(true)))
        };
        let can_trace =
            outline.find(|it| matches!(it.content, crate::Content::Trace { .. })).is_some();
        figures.iter().flatten().try_for_each(|figure| figure.check_stored(is_set, can_trace))?;
        if let Some(file) = design.files.iter().find(|file| file.has_changed()) {
            return Err(InputError::new(format!(
                "{} changed while it was being read",
                file.path.display()
            )));
        }
        let common = Common {
            registry: registry.clone(),
            networks,
            shared: Cache::default(),
            kept: Cache::default(),
            settled: OnceLock::new(),
        };
        Ok(Self { design, kind, measures, details, outline, common, figures })
    }

    /// Its name, its points and its input files.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The names and columns of its tables.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Equal for two points only if their rows must be.
    pub(crate) fn row_key(&self, settings: &cubenet_config::Settings) -> [u8; 32] {
        let key = self.design.point_key(settings);
        match self.common.settled.get().filter(|settled| !settled.is_empty()) {
            None => key,
            Some(settled) => Sha256::new()
                .chain_update(key)
                .chain_update(format!("{settled:?}"))
                .finalize()
                .into(),
        }
    }

    /// The plugins that it was read with.
    pub fn registry(&self) -> &Registry {
        &self.common.registry
    }

    /// The figures that it asks for, or `None` if it leaves them to its kind.
    pub fn figures(&self) -> Option<&[FigureSpec]> {
        self.figures.as_deref()
    }
}

fn build_networks(
    registry: &Registry,
    design: &Design,
) -> Result<HashMap<String, Network>, InputError> {
    let mut networks = HashMap::new();
    let declared =
        design.kind.parameters.iter().any(|key| key.takes == Type::Plugin(Role::Topology));
    for (value, origin) in design.sweep.values("topology").filter(|_| declared) {
        let Value::Plugin(topology) = value else { continue };
        if let Entry::Vacant(slot) = networks.entry(topology.identity()) {
            let located = |error: InputError| origin.iter().fold(error, InputError::or_at);
            slot.insert(registry.network(topology).map_err(located)?);
        }
    }
    Ok(networks)
}
