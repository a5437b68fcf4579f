//! A whole experiment, checked against a catalog: its kind, its sweep and its `[[plot]]` tables.

use std::collections::BTreeSet;

use crate::expand::Expander;
use crate::names::same_name;
use crate::raw::{Entry, Raw};
use crate::sweep::RUN_KEYS;
use crate::{
    About, Catalog, Document, FromValue, InputError, InputFile, MAX_POINTS, Origin, Parameter,
    Role, Settings, Sweep, Type, Value,
};

/// An experiment whose keys, names and ranges are known to be valid.
#[derive(Debug)]
pub struct Design {
    /// The key `name`, or else the file's name without its extension.
    pub name: String,
    /// The kind of experiment.
    pub kind: About,
    /// Its points.
    pub sweep: Sweep,
    /// The number of rows for each point.
    pub replications: u64,
    /// `None` if it leaves its figures to its kind.
    pub plots: Option<PlotTables>,
    /// The TOML as it was written.
    pub source: String,
    /// Each `KEY=VALUE` that overrides it.
    pub overrides: Vec<String>,
    /// Every file that it depends on, its own included.
    pub files: BTreeSet<InputFile>,
}

/// The `[[plot]]` tables of a document.
#[derive(Debug)]
pub struct PlotTables {
    /// In the order written.
    pub tables: Vec<Settings>,
    /// Where they are, for an error that can blame none of their keys.
    pub origin: Origin,
}

impl Design {
    /// Checks a document. `plot_keys` are those that a `[[plot]]` table may have.
    pub fn new(
        catalog: &Catalog,
        document: Document,
        overrides: &[String],
        plot_keys: Vec<Parameter>,
    ) -> Result<Self, InputError> {
        let Document { mut entries, origin, file } = document;
        let mut changes = Vec::new();
        for assignment in overrides {
            let change = Raw::assignment(assignment)?;
            if RUN_KEYS.iter().any(|key| same_name(key, change.head())) {
                change.set_in(&mut entries);
            } else {
                changes.push(change);
            }
        }
        let mut expander = Expander::new(catalog);
        let kind = catalog.take_kind(Role::Experiment, &mut entries, &origin)?.clone();
        let mut take = |key: &str, takes: Type| {
            let entry = Entry::take(&mut entries, key);
            entry.map(|entry| expander.single(key, &takes, &entry.value)).transpose()
        };
        let stem = file.as_ref().and_then(|file| file.path.file_stem());
        let stem = stem.map_or("experiment".to_owned(), |stem| stem.display().to_string());
        let name = take("name", Type::Text)?.map_or(stem, |name| name.to_string());
        let replications = match take("replications", Type::Integer(1, MAX_POINTS as i64))? {
            Some(Value::Integer(count)) => count as u64,
            _ => 1,
        };
        let plots = Entry::take(&mut entries, "plot");
        let sweep =
            Sweep::new(&mut expander, entries, &changes, &kind.parameters, replications, &origin)?;
        let plots = plots.map(|plots| PlotTables::check(&mut expander, plots.value, plot_keys));
        Ok(Self {
            name,
            kind,
            sweep,
            replications,
            plots: plots.transpose()?,
            source: origin.source_text().to_owned(),
            overrides: overrides.to_vec(),
            files: expander.files.into_iter().chain(file).collect(),
        })
    }
}

impl PlotTables {
    /// Takes them from a document that holds nothing else, or from a whole experiment.
    pub fn of(document: Document, keys: Vec<Parameter>) -> Result<Self, InputError> {
        let Document { mut entries, origin, .. } = document;
        let plots = Entry::take(&mut entries, "plot").ok_or_else(|| {
            let error = origin.error("this file has no [[plot]] table");
            error.help("`cubenet list --markdown` ends with their keys")
        })?;
        let is_experiment = entries.iter().any(|entry| same_name(&entry.key, "kind"));
        if let Some(Entry { key, origin, .. }) = entries.first().filter(|_| !is_experiment) {
            let error = origin.error(format!("unknown key `{key}`"));
            return Err(error.help("move it into a [[plot]] table"));
        }
        Self::check(&mut Expander::new(&Catalog::default()), plots.value, keys)
    }

    fn check(expander: &mut Expander, raw: Raw, keys: Vec<Parameter>) -> Result<Self, InputError> {
        let list = expander.single("plot", &Type::list(Type::Table(keys)), &raw)?;
        let tables = Vec::<&Settings>::from_value(&list).unwrap_or_default();
        Ok(Self { tables: tables.into_iter().cloned().collect(), origin: raw.origin })
    }
}
